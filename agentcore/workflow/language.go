package workflow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hearth/agentcore/snippet"
	"hearth/internal/bom"
	"hearth/sessions/runner"
)

// Language is a scripting language.
type Language string

// The languages.
const (
	Bash        Language = "bash"
	Python      Language = "python"
	Perl        Language = "perl"
	Ruby        Language = "ruby"
	PowerShell  Language = "powershell"
	Ansible     Language = "ansible"
	CMD         Language = "cmd"
	AppleScript Language = "applescript"
)

// Languages lists them in the order that they are shown.
func Languages() []Language {
	return []Language{Bash, Python, Perl, Ruby, PowerShell, Ansible, CMD, AppleScript}
}

// ParseLanguage takes a language's name or its extension, in any letter case.
func ParseLanguage(name string) (Language, error) {
	var names []string
	for _, l := range Languages() {
		if slices.Contains([]string{string(l), strings.ToLower(l.Title()), l.Extension()[1:]}, strings.ToLower(strings.Trim(name, " ."))) {
			return l, nil
		}
		names = append(names, string(l))
	}
	return "", fmt.Errorf("%q is no language for a workflow; use one of %s", name, strings.Join(names, ", "))
}

// dialect is how a language starts and comments, and what the model is told of it: in general, and of the host list.
type dialect struct{ title, lead, mark, advice, hosts string }

func (l Language) dialect() dialect {
	switch l {
	case Bash:
		return dialect{
			title: "Bash", lead: "#!/usr/bin/env bash", mark: "#", hosts: "the array HOSTS",
			advice: `Quote every expansion. Read a secret as "${NAME:?}".`,
		}
	case Python:
		return dialect{
			title: "Python", lead: "#!/usr/bin/env python3", mark: "#", hosts: "the list HOSTS",
			advice: `Use Python 3 and only its standard library. Read a secret as os.environ["NAME"].`,
		}
	case Perl:
		return dialect{
			title: "Perl", lead: "#!/usr/bin/env perl", mark: "#", hosts: "the array @HOSTS",
			advice: "Use only core modules, and no BEGIN block or package. Read a secret as $ENV{NAME}.",
		}
	case Ruby:
		return dialect{
			title: "Ruby", lead: "#!/usr/bin/env ruby", mark: "#", hosts: "the array HOSTS",
			advice: `Use only the standard library. Read a secret as ENV.fetch("NAME").`,
		}
	case PowerShell:
		return dialect{
			title: "PowerShell", lead: "#!/usr/bin/env pwsh", mark: "#", hosts: "the array $Hosts",
			advice: "Check $LASTEXITCODE after each program. Read a secret as $env:NAME.",
		}
	case Ansible:
		return dialect{
			title: "Ansible", lead: "---", mark: "#", hosts: "the group workflow_hosts",
			advice: `Write a playbook: a YAML list of plays, with ansible.builtin modules. ` +
				`Read a secret as "{{ lookup('env', 'NAME') }}", with no_log.`,
		}
	case CMD:
		return dialect{
			title: "Windows-CMD", lead: "@echo off", mark: "REM", hosts: "the variable %HOSTS%",
			advice: "Write a .cmd batch file with REM comments, and check errorlevel after each command. " +
				"Read a secret as %NAME%.",
		}
	case AppleScript:
		return dialect{
			title: "AppleScript", lead: "#!/usr/bin/osascript", mark: "--", hosts: "the list property HOSTS",
			advice: `Use try and on error, and "quoted form of" with do shell script. ` +
				`Read a secret as system attribute "NAME".`,
		}
	}
	return dialect{}
}

// Title is the language's name for people.
func (l Language) Title() string { return l.dialect().title }

// Syntax is its name after a code fence, and in the snippet library.
func (l Language) Syntax() string {
	if l == Ansible {
		return "yaml"
	}
	return string(l)
}

// Extension is that of its files, with the dot.
func (l Language) Extension() string { return snippet.Extension(l.Syntax()) }

// File returns a script as Windows needs it: cmd loses labels without CRLF, and PowerShell 5 misreads UTF-8 without a byte order mark.
func (l Language) File(script string) string {
	switch {
	case l == CMD:
		return strings.ReplaceAll(script, "\n", "\r\n")
	case l == PowerShell && strings.ContainsFunc(script, func(r rune) bool { return r > unicode.MaxASCII }):
		return bom.Mark + script
	}
	return script
}

// comment makes any text one line of comment.
func (l Language) comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
	text = strings.ReplaceAll(strings.TrimRight(text, " "), "-*-", "- * -") // -*- would set Ruby's options
	switch l {
	case CMD: // % is expanded even here
		text = strings.NewReplacer("%", "%%", "^", "^^", "/?", "/ ?").Replace(text)
	case AppleScript:
		text = strings.ReplaceAll(strings.NewReplacer("(*", "( *", "¬", "-").Replace(text), "*)", "* )")
	case PowerShell:
		text = strings.ReplaceAll(strings.ReplaceAll(text, "<#", "< #"), "#>", "# >")
	default:
	}
	return strings.TrimRight(l.dialect().mark+" "+text, " ") + "\n"
}

// quote makes a text without control characters a literal.
func (l Language) quote(text string) string {
	switch l {
	case Bash:
		return runner.Quote(text)
	case PowerShell: // it treats curly quotes as straight ones
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
	case Ansible:
		return "!unsafe '" + strings.ReplaceAll(text, "'", "''") + "'"
	case AppleScript:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
	default:
		return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
	}
}
