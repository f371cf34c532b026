package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/event"
)

// runWithFiles runs once, with choice as the answer to each file. It returns the texts that were offered, and all that was sent.
func (tr *trial) runWithFiles(choice event.FileChoice) (offered, sent string) {
	tr.Helper()
	tr.Trust, tr.events = nil, nil
	if choice != "" {
		tr.Trust = func(found event.InstructionsFound) event.FileChoice {
			offered += found.Text
			return choice
		}
	}
	tr.server.Add(done)
	before := len(tr.server.Requests())
	tr.expect(event.Done, before+1)
	for _, m := range tr.server.Requests()[before].Messages {
		sent += m.Content
	}
	return offered, sent
}

func TestAGENTSIsOfferedWhenFirstMet(t *testing.T) {
	for _, where := range []string{"here", "on a host"} {
		t.Run(where, func(t *testing.T) {
			tr := newTrial(t)
			if where != "here" {
				tr.onHost("")
			}
			tr.check(os.MkdirAll(filepath.Join(tr.Dir, "it's a repo", "src"), 0o755))
			tr.write("AGENTS.md", "Outside.")
			tr.write("it's a repo/.git", "gitdir: elsewhere")
			tr.Dir = filepath.Join(tr.Dir, "it's a repo", "src")
			for i, step := range []struct {
				content       string
				choice        event.FileChoice
				offered, sent bool
			}{
				{"First.", "", false, false}, // nobody is there
				{"First.", event.FileLater, true, false},
				{"First.", event.RefuseFile, true, false},
				{"First.", event.UseFile, false, false},
				{"Second.", event.UseFile, true, true},
				{"Second.", event.RefuseFile, false, true},
				{"Second.", "", false, true},
				{"Third.", "", false, false},
				{"Third.", event.RefuseFile, true, false},
				{"Second.", "", false, false},
			} {
				tr.write("../AGENTS.md", "\ufeff"+step.content+"\r\n")
				offered, sent := tr.runWithFiles(step.choice)
				if offered != map[bool]string{true: step.content}[step.offered] || strings.Contains(sent, step.content) != step.sent {
					t.Errorf("step %d offered %q, and sent:\n%s", i, offered, sent)
				}
				if i == 0 && !strings.Contains(tr.notices(), "you have not approved it") {
					t.Errorf("the notes are %q", tr.notices())
				}
			}

			// Outside a repository, only the folder's own file counts. A conversation asks about it once.
			tr.check(os.Remove(filepath.Join(tr.Dir, "..", ".git")))
			tr.write("AGENTS.md", "Own.")
			tr.session = tr.core.Agent.NewSession()
			defer tr.session.Close()
			for _, want := range []string{"Own.", ""} {
				if offered, _ := tr.runWithFiles(event.FileLater); offered != want {
					t.Errorf("offered %q, want %q", offered, want)
				}
			}
			tr.write("AGENTS.md", strings.Repeat("long ", 5000))
			if offered, _ := tr.runWithFiles(event.UseFile); offered != "" || !strings.Contains(tr.notices(), "at most 16 KiB") {
				t.Errorf("offered %.20q, with the notes %q", offered, tr.notices())
			}
		})
	}
}
