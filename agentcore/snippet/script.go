package snippet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"hearth/agentcore/internal/shellword"
	"hearth/agentcore/snippet/internal/quoting"
)

// maxScript keeps a script below Linux's limit for one argument.
const maxScript = 100 << 10

// Script is a shell snippet that runs in a shell of its own, so that its cd, set -e and exit leave the user's alone.
type Script struct {
	// Shell is the program and its options: those of the #! line, or else the snippet's language.
	Shell []string
	Text  string
}

// Script returns the snippet as a script, or says why it cannot be run.
func (s Snippet) Script() (Script, error) {
	script := Script{Shell: []string{cmp.Or(canonical(s.Language), "sh")}, Text: strings.Trim(s.Text, "\n")}
	hidden := func(r rune) bool {
		return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	switch {
	case !s.IsShell():
		return script, errors.New("only a shell script can be run")
	case len(script.Text) > maxScript:
		return script, fmt.Errorf("a script of more than %d KiB runs only from a file", maxScript>>10)
	case strings.ContainsFunc(script.Text, hidden):
		return script, errors.New("the script has hidden characters, which the editor shows; take them out")
	}
	first, _, _ := strings.Cut(script.Text, "\n")
	named := Detect("", first)
	if !(Snippet{Language: named}).IsShell() {
		return script, errors.New("only a shell script can be run, and its first line names " + named)
	}
	if named != "" && named != "powershell" {
		script.Shell = strings.Fields(first[len("#!"):])
	}
	return script, nil
}

// Name returns the shell's name, such as bash.
func (s Script) Name() string { return cmp.Or(Detect("", "#!"+strings.Join(s.Shell, " ")), s.Shell[0]) }

// Typed returns the command that runs the script from a prompt. Its standard input stays the terminal.
func (s Script) Typed() string {
	if s.Shell[0] == "powershell" {
		return "& {\n" + s.Text + "\n}"
	}
	var command strings.Builder
	for _, word := range s.Shell {
		command.WriteString(shellword.Quote(word) + " ")
	}
	return command.String() + "-c " + quoting.Word(s.Text)
}
