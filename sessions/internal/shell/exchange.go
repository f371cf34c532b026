package shell

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hearth/sessions/runner"
)

// maxAnswer is far above what the system lets a process have as its environment.
const maxAnswer = 8 << 20

// Exchange asks a shell without our integration about itself. A command on the shell's machine prepares a script, a
// typed line makes the shell read that script, and the command prints the answer. The command's output is written to
// the Exchange.
type Exchange struct {
	kind        string
	typeLine    func(string)
	typed       bool
	integration string // the script that loads ours, or empty
	quiet       bool
	output      []byte
	uid         string // of the command
}

// Answer is a shell's report about itself.
type Answer struct {
	Status int
	PID    int
	Dir    string
	// History is its last commands, the latest last.
	History []string
	Env     runner.Env
	// Integrated says that the shell has now loaded our integration.
	Integrated bool
}

// NewExchange returns an exchange with a shell of a kind, as Name gives it. typeLine is called once the script is ready.
func NewExchange(kind string, typeLine func(string)) *Exchange {
	return &Exchange{kind: kind, typeLine: typeLine}
}

// exchangeScript gets one line of input for the shell to print, and then the shell's script.
const exchangeScript = `umask 077
for base in /dev/shm /tmp "$HOME" ''; do
	[ -n "$base" ] || exit
	dir=$(mktemp -d "$base/hearth.XXXXXX" 2>/dev/null) && break
done
trap 'rm -rf "$dir"' EXIT; trap exit HUP INT TERM PIPE
IFS= read -r shown
mkfifo "$dir/out" "$dir/in" && sed "s|@DIR@|$dir|g" >"$dir/r" || exit
echo "hearth-ready $dir $(id -u)"
cat "$dir/out" && printf '%s\n' "$shown" >"$dir/in"`

// The scripts keep the exit status, and bash's history, as they were. They run the system's programs, bypassing aliases
// and a project's programs.
const (
	posixReport = `__hearth_status=$?
{
	printf '%s\0' "$__hearth_status" "$$" "$(@SYSTEM@ id -u)" "${__hearth_token:+integrated}" "$PWD"
	if [ -n "${BASH_VERSION-}" ]; then
		case $(HISTTIMEFORMAT= builtin history 1) in *@DIR@*)
			builtin history -d "$(HISTTIMEFORMAT= builtin history 1 | @SYSTEM@ sed 's/^ *\([0-9]*\).*/\1/')" ;;
		esac
		HISTTIMEFORMAT= builtin history 5 | @SYSTEM@ sed 's/^ *[0-9]*[* ] //'
	elif [ -n "${ZSH_VERSION-}${KSH_VERSION-}" ]; then
		fc -ln -5
	fi
	printf '\0'
	/usr/bin/env -0
} >|@DIR@/out 2>/dev/null
@SYSTEM@ cat @DIR@/in
@MORE@
eval "unset __hearth_status; return $__hearth_status"`

	fishReport = `begin
	printf '%s\0' $argv[1] $fish_pid (@SYSTEM@ id -u) (set -q __hearth_token; and echo integrated; or echo) $PWD
	printf '%s\n' $history[5..1]
	printf '\0'
	/usr/bin/env -0
end >@DIR@/out 2>/dev/null
@SYSTEM@ cat @DIR@/in
@MORE@
return $argv[1]`
)

// Integrate makes the shell load our integration too, if one exists for its kind and is not loaded yet.
func (e *Exchange) Integrate(channel *Channel, agent Command) {
	name := runner.Quote(agent.encoded())
	start := `if [ -z "${__hearth_token-}" ]; then HEARTH_TOKEN=` + channel.token + " HEARTH_AGENT=" + name
	switch e.kind {
	case "bash":
		e.integration = start + " HEARTH_STARTUP=\n" + script("hearth.bash") + "fi"
	case "zsh": // it parses the text only once the user's aliases are off
		e.integration = start + " HEARTH_STARTUP=${ZDOTDIR-}\n" + "__hearth_aliases=$options[aliases]; unsetopt aliases\n" +
			"eval " + runner.Quote(script(".zshenv")) + "\noptions[aliases]=$__hearth_aliases; fi"
	case "fish":
		e.integration = "if not set -q __hearth_token; set -g HEARTH_TOKEN " + channel.token + "; set -g HEARTH_AGENT " + name + "\n" +
			script("hearth.fish") + "end"
	}
}

// WipePrompt is called after Integrate, for an exchange that the user has not asked for. It wipes the prompt too,
// since the shell then shows another.
func (e *Exchange) WipePrompt() {
	e.quiet = true
	e.integration = wipeUpperRows[e.kind] + "\n" + e.integration
}

// wipeUpperRows wipes the rows of a prompt above its last. Only the shell knows how many those are.
var wipeUpperRows = map[string]string{
	"bash": `[ "$BASH_VERSINFO" -lt 5 ] || builtin eval '__hearth_rows=${PS1@P}'` + "\n" + wipeRows,
	"zsh":  `__hearth_rows=$(builtin print -rnP -- "$PS1"; builtin print -n .)` + "\n" + wipeRows,
	"fish": `for row in (fish_prompt 2>/dev/null)[2..]; printf '\e[A\e[J'; end`,
}

const wipeRows = `__hearth_rows=${__hearth_rows-}; __hearth_rows=${__hearth_rows//[^$'\n']/}
[ -z "$__hearth_rows" ] || builtin printf '\033[%dA\033[J' "${#__hearth_rows}"; unset __hearth_rows`

// remember adds an agent line to the shell's history.
func (e *Exchange) remember(line string) string {
	add := map[string]string{"bash": "builtin history -s -- ", "zsh": "print -rs -- "}[e.kind]
	if add == "" || line == "" {
		return ""
	}
	return "\n" + add + runner.Quote(line)
}

// typedLine is a syntax error if anything is before it, so it never adds to a command of the user's.
func (e *Exchange) typedLine(dir string) string {
	if e.kind == "fish" {
		return " begin; source " + dir + "/r $status; end"
	}
	return " { . " + dir + "/r; }"
}

// Command returns the command to run on the shell's machine, as its user. Afterwards the screen shows the text shown in
// place of the typed line, which starts at a column of a screen of that width.
func (e *Exchange) Command(shown string, column, width int) runner.Command {
	report := posixReport
	if e.kind == "fish" {
		report = fishReport
	}
	report = strings.NewReplacer("@SYSTEM@", `/usr/bin/env PATH="/usr/bin:/bin:$PATH"`, "@MORE@", e.integration+e.remember(shown)).
		Replace(report)
	rows := 1 + (column+len(e.typedLine("/dev/shm/hearth.XXXXXX"))-1)/max(width, 1)
	redraw := fmt.Sprintf("\x1b[%dA\x1b[%dG\x1b[J%s\n", rows, column+1, shown)
	if e.quiet {
		redraw = fmt.Sprintf("\x1b[%dA\r\x1b[J\x1b[A\n", rows)
	}
	// The token is sent on stdin, so that it is in no command line.
	return runner.Command{Line: exchangeScript, Dir: "/", Input: redraw + report + "\n", SystemOnly: true}
}

var ready = regexp.MustCompile(`(?m)^hearth-ready (/[A-Za-z0-9_./-]+) (\d*)\n`)

func (e *Exchange) Write(p []byte) (int, error) {
	if len(e.output) < maxAnswer {
		e.output = append(e.output, p...)
	}
	if e.typed {
		return len(p), nil
	}
	if match := ready.FindSubmatchIndex(e.output); match != nil {
		e.typeLine(e.typedLine(string(e.output[match[2]:match[3]])))
		e.uid = string(e.output[match[4]:match[5]])
		e.typed, e.output = true, bytes.Clone(e.output[match[1]:])
	}
	return len(p), nil
}

// Answer reports false if the shell gave none, or is another user's. Call it after the command has ended.
func (e *Exchange) Answer() (answer Answer, ok bool) {
	parts := strings.SplitN(string(e.output), "\x00", 7)
	if !e.typed || len(parts) < 7 {
		return answer, false
	}
	status, pid, uid, integrated, dir, history, env := parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	answer = Answer{Integrated: integrated == "" && e.integration != "", Dir: dir, Env: runner.ParseEnv(env)}
	answer.PID, _ = strconv.Atoi(pid) // zero stands for unknown
	var err error
	answer.Status, err = strconv.Atoi(status)
	if err != nil || uid != e.uid { // root can read anyone's folder
		return Answer{}, false
	}
	for line := range strings.Lines(history) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.Contains(line, "/hearth.") {
			answer.History = append(answer.History, line)
		}
	}
	return answer, true
}
