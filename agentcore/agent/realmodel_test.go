package agent_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/replace"
	"hearth/internal/testkit/realmodel"
	"hearth/sessions/runner"
	"hearth/store/config"
)

// pretend is a machine on which nothing runs, since nobody has read what a real model proposes.
type pretend struct{}

func (pretend) Run(_ context.Context, c runner.Command, output io.Writer) (int, error) {
	text := "48M\t./video.mp4\n2.0M\t./photo.jpg\n4.0K\t./notes.txt\n"
	if strings.HasPrefix(c.Line, `echo "user: `) {
		text = "user: sam\nhost: box\nsystem: Debian GNU/Linux 13\nfolder: /home/sam\n"
	}
	_, err := io.WriteString(output, text)
	return 0, err
}

func (pretend) ReadFile(context.Context, string, int64) ([]byte, error)               { return nil, fs.ErrNotExist }
func (pretend) WriteFile(context.Context, string, []byte, replace.Precondition) error { return nil }
func (pretend) RemoveFile(context.Context, string, replace.Precondition) error        { return nil }

// realCore has the small test model as its one profile.
func realCore(t testing.TB) *agentcore.Core {
	settings := config.Default()
	settings.Models.LlamaServer, settings.Models.PreventSleep = realmodel.Server(t), false
	core := agentcore.Open(config.DirsUnder(t.TempDir()), settings)
	t.Cleanup(func() { _ = core.Close() })
	err := errors.Join(
		core.Profiles.AddModel(profile.Model{Name: "small", Path: realmodel.File(t), ContextSize: 8192}),
		core.Profiles.Add(profile.Profile{Name: "small", Provider: profile.Local, Model: "small"}))
	if err != nil {
		t.Fatal(err)
	}
	return core
}

// The model is too small to be wise, so only the protocol is asserted.
// It takes a grammar to hold this one to any, so it writes decisions.
func TestRealModelKeepsToTheProtocol(t *testing.T) {
	core := realCore(t)
	small, err := core.Profiles.Find("small")
	small.Protocol = profile.ProtocolJSON
	small.MaxTokens = 128 // or it may ramble for minutes
	if err := errors.Join(err, core.Profiles.Update(small.Name, small)); err != nil {
		t.Fatal(err)
	}
	task := agent.Task{Dir: "/home/sam", Mode: agent.ApproveAll, MaxTurns: 2, Runner: pretend{}}
	laterTurns := 0
	for _, goal := range []string{"show the 5 largest files here", "run ls -l to list the files", "look at the disk with run_commands"} {
		var events []event.Event
		task.Goal, task.Emit = goal, func(e event.Event) { events = append(events, e); t.Logf("%T %+v", e, e) }
		end := core.Agent.Run(t.Context(), task)
		if end.Outcome == event.Failed || end.Answer == "" && !strings.Contains(end.Reason, "cut off") {
			t.Fatalf("%s: %+v", goal, end)
		}
		for _, notice := range all[event.Notice](events) {
			// Running into a length limit is the one fault that a grammar cannot prevent.
			if strings.Contains(notice.Text, "no valid decision") && !strings.Contains(notice.Text, "cut off") {
				t.Errorf("%s: %s", goal, notice.Text)
			}
		}
		replies := all[event.Replied](events)
		for i, r := range replies[1:] {
			laterTurns++
			if r.Cached < replies[i].Prompt*9/10 {
				t.Errorf("%s: only %d of the %d earlier tokens came from the cache", goal, r.Cached, replies[i].Prompt)
			}
		}
		if laterTurns > 0 {
			return
		}
	}
	t.Error("no run had a second turn")
}

// firstReply runs one turn on a model that is not loaded, and returns its cost and how long it took.
func firstReply(t testing.TB, core *agentcore.Core, goal string) (reply event.Replied, took time.Duration) {
	t.Helper()
	if err := core.Gateway.StopModel(t.Context(), "small"); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	start := time.Now()
	end := core.Agent.Run(ctx, agent.Task{Goal: goal, Dir: "/home/sam", Runner: pretend{}, Emit: func(e event.Event) {
		if replied, ok := e.(event.Replied); ok && took == 0 {
			reply, took = replied, time.Since(start)
			stop()
		}
	}})
	if took == 0 {
		t.Fatalf("%+v", end)
	}
	return reply, took
}

func TestTheFixedPromptOutlastsTheServer(t *testing.T) {
	core := realCore(t)
	firstReply(t, core, "list the files")
	saved, _ := filepath.Glob(filepath.Join(core.Installer.DataDir, "run", "prompts", "*"))
	if len(saved) != 1 {
		t.Fatalf("saved: %v", saved)
	}
	before, _ := os.Stat(saved[0])
	reply, _ := firstReply(t, core, "show the disks")
	const fixedTokens = 200 // the system prompt has more, and a server that restores nothing has none
	if after, _ := os.Stat(saved[0]); reply.Cached < fixedTokens || !os.SameFile(before, after) {
		t.Errorf("%d of %d tokens were restored", reply.Cached, reply.Prompt)
	}
}
