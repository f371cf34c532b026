package foreground

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"hearth/sessions/runner"
)

// fakeProcess is a process of a fakeHost. One without a uid has ended since it was listed.
type fakeProcess struct {
	pid, parent               int
	terminal, name, uid, from string
}

// fakeHost answers the two scripts. Our own commands run as root, over a connection from port 1.
type fakeHost []fakeProcess

func (h fakeHost) Run(_ context.Context, c runner.Command, output io.Writer) (int, error) {
	if c.Line == tableScript {
		for _, p := range h {
			fmt.Fprintln(output, p.pid, p.parent, p.pid, p.terminal, p.pid, 0, p.name)
		}
		return 0, nil
	}
	byID := map[string]fakeProcess{"$$": {name: "sh", uid: "0", from: "1"}}
	for _, p := range h {
		byID[fmt.Sprint(p.pid)] = p
	}
	ids, _, _ := strings.Cut(strings.TrimPrefix(c.Line, "set -- "), "\n")
	for id := range strings.FieldsSeq(ids) {
		parts := make([]string, 8)
		if p := byID[id]; p.uid != "" {
			copy(parts, []string{p.uid + " user" + p.uid, p.name, "SSH_CONNECTION=10.0.0.1 " + p.from + " 10.0.0.2 22\x00"})
		}
		fmt.Fprint(output, strings.Join(parts, strings.TrimSpace(c.Input)))
	}
	return 0, nil
}

func TestOtherLoginsDoNotHideOurTerminal(t *testing.T) {
	var crowd []fakeProcess
	for i := range 30 {
		crowd = append(crowd, fakeProcess{100 + i, 2, fmt.Sprint(100 + i), "zsh", "0", "2"})
	}
	for name, others := range map[string][]fakeProcess{
		"one that has just ended": {{20, 2, "20", "zsh", "", ""}},
		"another account's":       {{20, 2, "20", "zsh", "1000", "2"}},
		"many at once":            crowd,
	} {
		host := append(fakeHost{{2, 1, "0", "sshd", "0", "2"}, {3, 1, "0", "sshd", "0", "1"}}, others...)
		host = append(host, fakeProcess{10, 3, "10", "bash", "0", "1"})
		front, err := Find(t.Context(), host, Start{Since: time.Now().Add(-time.Minute), SameConnection: true, ShowsPrompt: true})
		if err != nil || front.Process.PID != 10 {
			t.Errorf("%s: found %+v, %v", name, front.Process, err)
		}
	}
}
