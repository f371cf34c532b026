package sessions

import (
	"errors"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/vt"
)

func TestTheAgentTypesIntoAProgram(t *testing.T) {
	check := func(u *user) {
		u.keys("clear; python3 -q\r")
		u.atCursor(">>>")
		python, enter := u.locate().Program, []vt.Key{{Code: vt.KeyEnter}}
		expect := func(text string, want error) {
			u.t.Helper()
			if err := python.Type(u.t.Context(), text, enter); !errors.Is(err, want) {
				u.t.Fatalf("typing %s: %v; the screen is:\n%s", text, err, u.screen())
			}
		}
		if screen := python.Screen(); python.Name() != "python3" || !strings.Contains(screen, ">>>") {
			u.t.Fatalf("%s shows %q", python.Name(), screen)
		}
		expect("6*7", nil)
		u.see("42")

		u.keys("1+1\r")
		expect("too_late", ErrUserTyped)
		python.Screen()

		// One prompt is known by the terminal's settings, and the other by its words.
		for prompt, line := range map[string]string{
			"Say it":      `import getpass; getpass.getpass("Say it ")`,
			"Passphrase:": `input("Passphrase: ")`,
		} {
			expect(line, nil)
			u.atCursor(prompt)
			expect("guess", ErrPasswordPrompt)
			u.keys("\r")
			u.atCursor(">>>")
			python.Screen()
		}

		expect("exit()", nil)
		u.atCursor(u.prompt)
		expect("touch made", ErrProgramGone)
		if screen := u.screen(); strings.Contains(screen, "guess") ||
			strings.Contains(screen, "too_late") || strings.Contains(screen, "made") {
			u.t.Errorf("refused keys were typed:\n%s", screen)
		}
	}
	eachShell(t, "bash", check)
	t.Run("tmux", func(t *testing.T) {
		eachShell(t, "bash", func(u *user) {
			u.descend(u.multiplexer("tmux") + " new bash")
			check(u)
		})
	})
	t.Run("remote", func(t *testing.T) { eachRemoteShell(t, "bash", func(u *user, _ *sshd.Server) { check(u) }) })
}
