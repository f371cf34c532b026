package agent_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/internal/testkit/container"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/vt"
)

func TestARunInAContainerIsUndoneThere(t *testing.T) {
	box := container.Start(t, "web")
	hop, _ := route.Parse(strings.Fields("docker exec -it web sh"), "/", runner.Env{"PATH=" + box.Bin + ":" + os.Getenv("PATH")})
	tr := newTrial(t, runs("uname -n"), edits("conf", "old", "new"), runs("rm gone"), done)
	tr.Dir = box.Mnt
	tr.write("conf", "old\n")
	tr.write("gone", "kept\n")
	tr.approvesAll()
	_, err := tr.core.Agent.Allowed.Add(allow.Rule{Words: []string{"rm", "gone"}}.At(nil, "/mnt"))
	tr.check(err)

	tr.Route, tr.Dir = route.Route{hop}, "/mnt"
	end := tr.expect(event.Done, 4)
	tr.told(1, "web")
	if cards := all[event.Approval](tr.events); len(cards) != 2 || cards[1].Place != "container web on this computer" {
		t.Errorf("the cards: %+v", cards)
	}
	tr.Dir = box.Mnt
	tr.holds("conf", "new\n")
	tr.holds("gone", "missing")

	// While the name leads to another container, nothing is restored.
	docker := filepath.Join(box.Bin, "docker")
	original, _ := os.ReadFile(docker)
	other, _ := os.ReadFile(filepath.Join(container.Start(t, "other").Bin, "docker"))
	tr.check(os.WriteFile(docker, []byte(strings.ReplaceAll(string(other), `"other"`, `"web"`)), 0o700))
	tr.restart()
	_, err = tr.core.History.Undo(tr.ctx(), end.Run, func(history.Undo) history.UndoChoice { return history.UndoAll })
	if err == nil || !strings.Contains(err.Error(), "another machine or container") {
		t.Errorf("undo in another container: %v", err)
	}
	tr.check(os.WriteFile(docker, original, 0o700))
	tr.undo(end.Run, history.UndoUnchanged)
	tr.holds("conf", "old\n")
	tr.holds("gone", "kept\n")
}

func TestARunAsAnotherUser(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	for _, kind := range []route.Kind{route.Sudo, route.Su} {
		t.Run(string(kind), func(t *testing.T) {
			tr := newTrial(t, runs("id -un; cat"), edits("conf", "old", "new"), done)
			tr.onHost(sshd.SudoWithPassword)
			tr.write("conf", "old\n")
			tr.approvesAll()
			tr.Route = route.Route{route.AsUser(kind, "root")}
			asker := tr.types("wrong", right)
			end := tr.expect(event.Done, 3)
			if told := tr.told(1, "root"); len(asker.asked) != 2 || strings.Contains(told, "horse") {
				t.Errorf("after %d questions, the model is told %s", len(asker.asked), told)
			}
			tr.holds("conf", "new\n")
			tr.neverStored(right)

			tr.restart()
			tr.types(right)
			tr.undo(end.Run, history.UndoUnchanged)
			tr.holds("conf", "old\n")
		})
	}
}

// repl is a program that notes what is typed into it.
type repl struct {
	screen string
	refuse error
}

func (*repl) Name() string                          { return "psql" }
func (r *repl) Screen() string                      { return r.screen }
func (r *repl) Ready(context.Context) error         { return r.refuse }
func (*repl) Settle(context.Context, time.Duration) {}

func (r *repl) Type(_ context.Context, text string, keys []vt.Key) error {
	if r.refuse == nil {
		r.screen += text + strings.Repeat("<key>", len(keys))
	}
	return r.refuse
}

func types(arguments string) scripted.Reply {
	return scripted.Say(`{"summary":"s","action":"use_tool","tool":"terminal","arguments":` + arguments + `}`)
}

func TestEveryKeyForAProgramIsApproved(t *testing.T) {
	tr := newTrial(t, types(`{"text":"select 1;","keys":["Enter"]}`), types(`{"text":"a\nb"}`), types(`{"keys":["Enter","Up"]}`),
		types(`{"text":"select 2;"}`), done)
	psql := &repl{screen: "PGPASSWORD=correct-horse-9\nshop=# "}
	tr.Program, tr.Mode = psql, agent.ApproveAll
	tr.Extend = func(event.LimitReached) bool { return false }
	cards := 0
	tr.Approve = func(context.Context, event.Approval) event.Choice {
		cards++
		if cards == 2 {
			psql.refuse = errors.New("the user has typed")
		}
		return event.AllowRun
	}
	tr.expect(event.Done, 5)
	tr.told(0, "psql", "shop=#")
	tr.told(1, "select 1;<key>")
	tr.told(4, "Nothing was typed: the user has typed")
	tr.neverStored("correct-horse-9")
	if cards != 2 || !strings.HasSuffix(psql.screen, "# select 1;<key>") {
		t.Errorf("after %d cards, the screen is %q", cards, psql.screen)
	}
}
