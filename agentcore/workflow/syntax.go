package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"hearth/internal/text"
	"hearth/sessions/runner"
)

const checkLimit = 20 * time.Second

// Verdict is the result of a syntax check.
type Verdict struct {
	// Tool looked at the script. If none did, Unchecked says why.
	Tool      string `json:"tool,omitempty"`
	Unchecked string `json:"unchecked,omitempty"`
	// Problem is the tool's error message.
	Problem string `json:"problem,omitempty"`
}

// String is the verdict in a sentence, without the Problem.
func (v Verdict) String() string {
	switch {
	case v.Problem != "":
		return v.Tool + " finds a syntax error"
	case v.Unchecked != "":
		return "the syntax was not checked: " + v.Unchecked
	}
	return v.Tool + " finds no syntax error"
}

// CheckSyntax asks the language's own tool on this computer. It runs nothing of the script.
func CheckSyntax(ctx context.Context, l Language, script string) Verdict {
	if strings.HasPrefix(script, "#!") { // Perl and Ruby take options from it, which can load code
		_, rest, _ := strings.Cut(script, "\n")
		script = "#\n" + rest
	}
	switch l {
	case Bash:
		return runTool(ctx, "bash", "-O extglob -n", script)
	case Python:
		return runTool(ctx, "python3", `-I -c 'import sys; sys.tracebacklimit = 0; `+
			`compile(sys.stdin.buffer.read(), "script", "exec")'`, script)
	case Ruby:
		return runTool(ctx, "ruby", "--disable=gems,rubyopt -Ku -c", script)
	case Perl:
		return checkPerl(ctx, script)
	case PowerShell:
		return checkPowerShell(ctx, script)
	case Ansible:
		return checkAnsible(ctx, script)
	case AppleScript:
		return Verdict{Unchecked: "AppleScript's compiler runs parts of a script"}
	default:
		return Verdict{Unchecked: "cmd cannot read a script without running it"}
	}
}

// runTool gives a program the script as its input, in the sandbox and away from any project's files.
func runTool(ctx context.Context, program, arguments, script string, env ...string) Verdict {
	if _, err := exec.LookPath(program); err != nil {
		return Verdict{Unchecked: program + " is not installed"}
	}
	var output strings.Builder
	line := strings.Join(append(env, program, arguments), " ")
	command := runner.Command{Line: line, Dir: "/", Input: script, Limit: checkLimit, Sandboxed: true}
	status, err := runner.Local{HiddenEnv: []string{"PERL5OPT", "PERL5LIB", "PERLLIB"}}.Run(ctx, command, &output)
	said := text.Clip(strings.TrimSpace(text.Clean(output.String())), 2000)
	switch {
	case errors.Is(err, runner.ErrTimeLimit):
		return Verdict{Unchecked: fmt.Sprintf("%s took longer than %v", program, checkLimit)}
	case err != nil:
		return Verdict{Unchecked: err.Error()}
	case status >= 126 && status < 160: // the shell's own, and signals
		return Verdict{Unchecked: program + " does not work here: " + text.Line(said)}
	case status != 0 || program == "bash" && said != "": // an open here-document only warns
		return Verdict{Tool: program, Problem: cmp.Or(said, fmt.Sprint("exit status ", status))}
	}
	return Verdict{Tool: program}
}

// unsandboxed reports true, with the verdict to give, if there is no sandbox for a tool that could run the script's code.
// Disarming the script is never the only guard.
func unsandboxed(program string) (Verdict, bool) {
	_, err := runner.Sandbox()
	return Verdict{Unchecked: program + " needs the read-only sandbox, which this computer lacks"}, err != nil
}

func checkPerl(ctx context.Context, script string) Verdict {
	if v, no := unsandboxed("perl"); no {
		return v
	}
	script, skipped := disarmPerl(script)
	v := runTool(ctx, "perl", "-c", script)
	if v.Problem != "" && skipped > 0 { // disarming may have caused the error
		return Verdict{Unchecked: fmt.Sprintf("perl would have to run line %d to read the rest", skipped)}
	}
	return v
}

// disarmPerl respells every word that would make `perl -c` run code. It does so in strings and comments too, which is
// harmless, since only Perl can tell those from code. A few core modules still load, with literal arguments. skipped is
// the first line whose meaning seems to have changed.
func disarmPerl(script string) (_ string, skipped int) {
	script = regexp.MustCompile(`\\[pP]\{[^}\n]*\}`).ReplaceAllLiteralString(script, `\w`) // a property can be a sub
	script = regexp.MustCompile(`\b(BEGIN|UNITCHECK|CHECK)\b`).ReplaceAllString(script, "INIT")
	script = regexp.MustCompile(`MODIFY_\w+_ATTRIBUTES`).ReplaceAllString(script, "${0}_")
	const modules = `strict|warnings|utf8|feature|constant|v?5[\d.]*|POSIX|Carp|Cwd|English|` +
		`Fcntl|FindBin|Getopt::(Long|Std)|Pod::Usage|Sys::Hostname|` +
		`File::(Basename|Copy|Find|Path|Spec|Temp|stat)|IPC::Open[23]|(List|Scalar)::Util|Time::(HiRes|Piece|Local)|Symbol|Text::ParseWords`
	loads := regexp.MustCompile(`^(use|no)\s+(` + modules +
		`)(\s(\s|[,(){}*+]|=>|\d+|\w+\s*=>|qw\([\w\s:$@%-]*\)|'[^'\\]*'|"[^"\\$@]*")*)?;`)
	foreign := regexp.MustCompile(`^sub(\s|#.*\n)*\w*(::|')`) // it could replace a module's import
	statement := regexp.MustCompile(`(^|[;{}])\s*$`)
	var out strings.Builder
	done := 0
	for _, at := range regexp.MustCompile(`\b(use|no|package|class|sub)\b`).FindAllStringIndex(script, -1) {
		rest := script[at[0]:]
		if loads.MatchString(rest[:min(len(rest), 4096)]) || strings.HasPrefix(rest, "sub") && !foreign.MatchString(rest) {
			continue
		}
		out.WriteString(script[done:at[1]] + "_")
		done = at[1]
		if skipped == 0 && statement.MatchString(script[strings.LastIndexByte(script[:at[0]], '\n')+1:at[0]]) {
			skipped = strings.Count(script[:at[0]], "\n") + 1
		}
	}
	return out.String() + script[done:], skipped
}

func checkPowerShell(ctx context.Context, script string) Verdict {
	if regexp.MustCompile("(?i)\\busing[\\s`]+(module|assembly|<#)|Import-DscResource").MatchString(script) {
		return Verdict{Unchecked: "PowerShell's parser would load the modules that the script names"}
	}
	const parse = `$e = $null; ` +
		`$null = [Management.Automation.Language.Parser]::ParseInput([Console]::In.ReadToEnd(), [ref]$null, [ref]$e); ` +
		`$e | % { "line $($_.Extent.StartLineNumber): $($_.Message)" }; exit [int]($e.Count -gt 0)`
	v := runTool(ctx, "pwsh", "-NoProfile -NonInteractive -Command "+runner.Quote(parse), script,
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", `HOME="${TMPDIR:-$HOME}"`)
	if v.Problem != "" && !strings.HasPrefix(v.Problem, "line ") {
		return Verdict{Unchecked: "pwsh does not work here: " + text.Line(v.Problem)}
	}
	return v
}

func checkAnsible(ctx context.Context, script string) Verdict {
	// Ansible fills in some templates as it reads a playbook, and a lookup in one can run a command.
	lookup := regexp.MustCompile(`\b(lookup|query|q)\b`)
	script = lookup.ReplaceAllString(script, "${1}_")
	var plays []map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(script), &plays); err != nil || len(plays) == 0 {
		cause := cmp.Or(err, errors.New("it is empty"))
		return Verdict{Tool: "the YAML parser", Problem: text.Clean(fmt.Sprint("this is no list of plays: ", cause))}
	}
	var root yaml.Node
	_ = yaml.Unmarshal([]byte(script), &root) // it has just been read
	var reaches func(*yaml.Node) bool
	reaches = func(n *yaml.Node) bool {
		loadsOthers := regexp.MustCompile(`^(\w+\.\w+\.)?(roles|import_\w+)$`).MatchString(n.Value)
		return lookup.MatchString(n.Value) || loadsOthers || slices.ContainsFunc(n.Content, reaches)
	}
	v, no := unsandboxed("ansible-playbook")
	if reaches(&root) {
		v = Verdict{Unchecked: "ansible-playbook would load the files that it names"}
	} else if !no {
		v = runTool(ctx, "ansible-playbook", `--syntax-check -i localhost, play.yml </dev/null`, script,
			`cd "${TMPDIR:?}" && cat >play.yml &&`, `HOME="$TMPDIR"`, "ANSIBLE_HOST_PATTERN_MISMATCH=ignore")
	}
	if v.Unchecked != "" {
		v.Unchecked += ", so it is only known to be valid YAML"
	}
	return v
}
