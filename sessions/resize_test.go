package sessions

import (
	"fmt"
	"strings"
	"testing"
)

func TestResizeLeavesOnePromptAndTheOutputAboveIt(t *testing.T) {
	// fish colours its line in the background, and may then still draw for the old width.
	eachShell(t, "bash,zsh", func(u *user) {
		u.run("echo kept")
		typed := ": " + strings.Repeat("0123456789", 6)
		u.keys(typed)
		u.see(typed)
		for i, cols := range []int{50, 30, 21, 80, 40, 100} {
			u.Resize(cols, 24, 8, 16)
			// A shell has redrawn its line by the time it has echoed two more keys.
			for _, key := range []string{"-", fmt.Sprint(i)} {
				u.keys(key)
				typed += key
				want := "keptdone1[0]ready>" + strings.Join(strings.Fields(typed), "")
				u.await(fmt.Sprintf("%q at %d columns", want, cols), func() bool {
					return strings.Join(strings.Fields(u.screen()), "") == want
				})
			}
		}
	})
}

func TestResizeLeavesOneCopyOfAWideFirstPromptLine(t *testing.T) {
	rule := strings.Repeat("=", 70)
	for shell, setPrompt := range map[string]string{
		"bash": "PROMPT_COMMAND=${PROMPT_COMMAND/'[$?]'/" + rule + "}",
		"zsh":  "PS1=$'" + rule + `\nready> '`,
	} {
		eachShell(t, shell, func(u *user) {
			u.run(setPrompt)
			u.see(rule)
			u.Resize(40, 24, 8, 16)
			u.keys("x")
			u.await("one whole prompt", func() bool { return strings.Join(strings.Fields(u.screen()), "") == "done1"+rule+"ready>x" })
		})
	}
}
