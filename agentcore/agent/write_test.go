package agent_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/store/config"
)

func TestWritingAsksAndCanBeUndoneWithoutAModel(t *testing.T) {
	core, dir := agentcore.Open(config.Dirs{Data: t.TempDir()}, config.Default()), t.TempDir()
	defer core.Close()
	path := filepath.Join(dir, "a.conf")
	content := func() string { data, _ := os.ReadFile(path); return string(data) }
	if err := os.WriteFile(path, []byte("old\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	task := agent.Task{
		Goal: "Write a.conf",
		Kind: event.Writing,
		Dir:  dir,
		Mode: agent.ApproveAll,
		File: agent.File{Path: "a.conf", Content: "new\n"},
	}
	if end := core.Agent.Run(t.Context(), task); end.Outcome != event.Declined || content() != "old\r\n" {
		t.Fatalf("unasked: %+v", end)
	}
	task.Approver = agent.ReviewOnly(func(context.Context, event.Approval) agent.Response {
		return agent.Response{Choice: event.AllowOnce}
	})
	end := core.Agent.Run(t.Context(), task)
	if end.Outcome != event.Done || content() != "new\r\n" {
		t.Fatalf("%+v, %q", end, content())
	}
	undoAll := func(history.Undo) history.UndoChoice { return history.UndoAll }
	if _, err := core.History.Undo(t.Context(), end.Run, undoAll); err != nil || content() != "old\r\n" {
		t.Fatalf("%v, %q", err, content())
	}
	task.File.Content = "key=***"
	if core.Agent.Run(t.Context(), task).Outcome != event.Blocked {
		t.Error("the mask was written")
	}
}

func TestMayBeComplex(t *testing.T) {
	if agent.MayBeComplex("why did nginx fail?") || !agent.MayBeComplex("Set up backups") {
		t.Error("the goals are judged the wrong way round")
	}
}
