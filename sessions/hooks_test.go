package sessions

import (
	"os"
	"strings"
	"testing"
)

func TestTheStatusIsRightWhateverAStartUpFileDoesToTheHooks(t *testing.T) {
	for shell, resets := range map[string][]string{
		"bash": {
			`PROMPT_COMMAND="history -a"`, `PROMPT_COMMAND="true; $PROMPT_COMMAND"`, `PROMPT_COMMAND=(true true)`, `unset PROMPT_COMMAND`,
			`PROMPT_COMMAND+=("PS1='ready> '")`, `export PROMPT_COMMAND=true; PS1='ready> '; PS0=`,
		},
		"zsh": {`precmd_functions=(); preexec_functions=()`, `f() { true }; precmd_functions=(f $precmd_functions f)`, `precmd() { true }`},
	} {
		for _, reset := range resets {
			t.Run(shell+" "+reset, func(t *testing.T) {
				u := start(t, shell)
				u.seePrompt()
				u.write("reset", reset+"\n(exit 3)\n")
				for _, c := range []struct {
					line   string
					status int
				}{{". ./reset", 3}, {"sh -c 'exit 7'", 7}, {". ./reset", 3}} {
					u.enter(c.line)
					u.keys("agent why isn't it ok?\r")
					if last := u.expectGoal("why isn't it ok?").Place.Last; last == nil || last.Line != c.line || last.Status != c.status {
						t.Fatalf("after %s, the last command is %+v", c.line, last)
					}
				}
			})
		}
	}
}

// enter runs a line, and waits for the next prompt.
func (u *user) enter(line string) {
	u.t.Helper()
	u.keys(line + "\r")
	u.await("new prompt", func() bool { return strings.Count(u.screen(), u.prompt) > u.prompts })
	u.seePrompt()
}

// bash-preexec calls its hook from a DEBUG trap, for the first command after its own last prompt command has armed it.
func TestAPreexecHookSeesEachCommandInTime(t *testing.T) {
	u := start(t, "bash")
	u.seePrompt()
	u.write("preexec", `__bp_preexec_interactive_mode=
__bp_interactive_mode() { __bp_preexec_interactive_mode=on; }
hook() { [[ $__bp_preexec_interactive_mode ]] && echo "$BASH_COMMAND" >> seen; __bp_preexec_interactive_mode=; }
PROMPT_COMMAND+=(__bp_interactive_mode); trap hook DEBUG`)
	u.enter(". ./preexec")
	for _, line := range []string{"true 1", "true 2", "true 3"} {
		u.enter(line)
	}
	if seen, _ := os.ReadFile(u.home + "/seen"); string(seen) != "true 1\ntrue 2\ntrue 3\n" {
		t.Errorf("the hook saw %q", seen)
	}
}
