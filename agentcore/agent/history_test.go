package agent_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/internal/replace"
	"hearth/internal/testkit/scripted"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
	"hearth/store"
)

// The history's format and limits, as docs/runs.md has them.
const keptRuns, copyLifetime, maxCopyBytes = 200, 30 * 24 * time.Hour, 512 << 20

var runTable = store.Table[history.RunInfo]{Name: "run", Version: 1}

type eventRecord struct {
	Time   time.Time       `json:"time"`
	Type   string          `json:"type"`
	Fields json.RawMessage `json:"fields"`
}

func eventTable(run string) store.Table[eventRecord] {
	return store.Table[eventRecord]{Name: "run-event/" + run, Version: 1}
}

func copyTable(run string) store.Table[[]byte] {
	return store.Table[[]byte]{Name: "run-copy/" + run, Version: 2}
}

// stored checks that the history has all that was emitted.
func (tr *trial) stored(end event.Ended) history.StoredRun {
	tr.Helper()
	run, err := tr.core.History.Load(end.Run)
	tr.check(err)
	var got, want []string
	for _, e := range run.Events {
		got = append(got, e.Type())
	}
	for _, e := range tr.events {
		if event.Stored(e) {
			want = append(want, e.Type())
		}
	}
	last := run.Events[len(got)-1].Event.(event.Ended)
	if !slices.Equal(got, want) || run.Outcome != end.Outcome || last.Reason != end.Reason {
		tr.Errorf("stored %s: %s, want %s", run.Outcome, got, want)
	}
	return run
}

// neverStored looks at the records, and at the bytes of every file in the home.
func (tr *trial) neverStored(secrets ...string) {
	tr.Helper()
	entries, err := tr.core.Profiles.Records().Scan("")
	tr.check(err)
	tr.check(filepath.WalkDir(tr.home.Data, func(name string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(name) // folders and sockets have none
		entries = append(entries, store.Entry{Key: name, Value: data})
		return nil
	}))
	for _, e := range entries {
		for _, secret := range secrets {
			if bytes.Contains(e.Value, []byte(secret)) {
				tr.Errorf("%s holds %s", e.Key, secret)
			}
		}
	}
}

func TestRunsAreStoredAsTheyGo(t *testing.T) {
	tr := newTrial(t, runs("echo hello"), done)
	record := tr.Emit
	tr.Emit = func(e event.Event) {
		record(e)
		if e.Type() == "command_started" {
			run, err := tr.core.History.Load("last")
			if err != nil || run.Outcome != event.Running || !reflect.DeepEqual(run.Events[len(run.Events)-1].Event, e) ||
				tr.core.History.Remove(run.ID) == nil {
				t.Errorf("%+v, %v", run, err)
			}
		}
	}
	end := tr.expect(event.Done, 2)
	tr.restart()
	tr.stored(end)
	tr.check(tr.core.History.Remove(end.Run[:4]))
	if left, _ := tr.core.Profiles.Records().Scan("run"); len(left) > 0 {
		t.Errorf("%s is left", left[0].Key)
	}
}

func TestACrashedRunKeepsItsWaitsApart(t *testing.T) {
	tr, start := newTrial(t), time.Now().Add(-time.Hour)
	ops := []store.Op{runTable.Put("cut", history.RunInfo{ID: "cut", Outcome: event.Running, Started: start})}
	for second, e := range map[int]event.Event{
		2: event.Approval{}, 62: event.Answered{}, 65: event.Paused{}, 75: event.Resumed{}, 76: event.Approval{},
	} {
		ops = append(ops, eventTable("cut").Put(fmt.Sprintf("%06d", second),
			eventRecord{start.Add(time.Duration(second) * time.Second), e.Type(), []byte("{}")}))
	}
	tr.check(tr.core.Profiles.Records().Batch(ops...))
	run, err := tr.core.History.Load("cut")
	tr.check(err)
	if end := run.Events[len(run.Events)-1].Event.(event.Ended); end.Outcome != event.Stopped || end.Seconds != 76 || end.Waited != 70 {
		t.Errorf("%+v", end)
	}
}

// tornDisk fails in the middle of a write in place.
type tornDisk struct{ runner.Local }

func (d tornDisk) WriteFile(ctx context.Context, path string, data []byte, expected replace.Precondition) error {
	return errors.Join(d.Local.WriteFile(ctx, path, data[:1], expected), runner.ErrNoSpace)
}

func TestAHalfWrittenFileCanBeUndone(t *testing.T) {
	tr := newTrial(t, edits("f", "old", "new"))
	tr.write("f", "old\n")
	tr.Runner, tr.Mode = tornDisk{}, agent.ApproveAll
	tr.undo(tr.expect(event.Failed, 1).Run, history.UndoAll)
	tr.holds("f", "old\n")
}

func TestEveryEventReadsBack(t *testing.T) {
	for _, e := range event.All {
		line, _ := event.Marshal(e)
		if got, err := event.Unmarshal(e.Type(), line); err != nil || !reflect.DeepEqual(got, e) {
			t.Errorf("%s: %+v, %v", line, got, err)
		}
	}
}

func TestSecretsAreNotStored(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2)
	key := "-----BEGIN PRIVATE KEY-----\n" + body + "\n" + body + "\n-----END PRIVATE KEY-----\n"
	tr := newTrial(t, runs("cat conf"), edits("conf", "port=1", "port=2", "k", "", key), done)
	tr.write("conf", "port=1\nDB_PASSWORD=correct-horse-9\n")
	tr.Goal, tr.Passwords = "log in with letmein99", []string{"letmein99"}
	tr.responds(agent.Response{Choice: event.AllowOnce})
	run := tr.stored(tr.expect(event.Done, 3))
	tr.neverStored("correct-horse-9", body, "letmein99")
	shown := all[event.CommandEnded](tr.events)[0].Output
	if !strings.Contains(shown, "correct-horse-9") || !strings.Contains(fmt.Sprint(run.Events), "port=2") {
		t.Errorf("too much is masked: %q", shown)
	}
}

func TestUndoLastsItsTimeWhateverRunsFollow(t *testing.T) {
	tr := newTrial(t, edits("f", "old", "new"), done, done)
	tr.write("f", "old")
	tr.Mode = agent.ApproveAll
	edited := tr.expect(event.Done, 2)
	expired := history.RunInfo{
		ID:      "expired",
		Outcome: event.Done,
		Started: time.Now().Add(-copyLifetime - time.Hour),
		Files:   []history.KeptFile{{Path: "/f"}},
	}
	ops := []store.Op{runTable.Put(expired.ID, expired), copyTable(expired.ID).Put("/f", []byte("x"))}
	for i := range keptRuns + 60 {
		info := history.RunInfo{ID: fmt.Sprint("later", i), Outcome: event.Done, Started: time.Now()}
		ops = append(ops, runTable.Put(info.ID, info))
	}
	tr.check(tr.core.Profiles.Records().Batch(ops...))
	tr.expect(event.Done, 3)
	list, _ := tr.core.History.List()
	copies, _ := tr.core.Profiles.Records().Scan("run-copy/")
	if len(list) != keptRuns+1 || len(copies) != 1 {
		t.Errorf("%d runs, %d copies", len(list), len(copies))
	}
	tr.undo(edited.Run, history.UndoUnchanged)
	tr.holds("f", "old")
}

func TestAnEditIsRefusedRatherThanAnOlderCopyDropped(t *testing.T) {
	tr := newTrial(t, edits("f", "old", "new"), done)
	tr.write("f", "old")
	tr.Mode = agent.ApproveAll
	full := history.RunInfo{
		ID:      "full",
		Outcome: event.Done,
		Started: time.Now(),
		Sealed:  true,
		Files:   []history.KeptFile{{Path: "/f", Size: maxCopyBytes}},
	}
	tr.check(tr.core.Profiles.Records().Batch(runTable.Put(full.ID, full)))
	tr.expect(event.Done, 2)
	tr.holds("f", "old")
	if problem := all[event.Edited](tr.events)[0].Error; !strings.Contains(problem, "delete runs") {
		t.Errorf("got %q", problem)
	}
}

func TestCopiesForUndoAreSealed(t *testing.T) {
	const before, after = "DB_PASSWORD=correct-horse-9\nport=1\n", "DB_PASSWORD=correct-horse-9\nport=2\n"
	encoded, hashed := base64.StdEncoding.EncodeToString([]byte(before)), fmt.Sprintf("%x", sha256.Sum256([]byte(after)))
	for _, format1 := range []bool{false, true} {
		tr := newTrial(t, edits("conf", "port=1", "port=2"), done)
		id := "old"
		if format1 {
			tr.write("conf", after)
			path := filepath.Join(tr.Dir, "conf")
			info := history.RunInfo{ID: id, Outcome: event.Done, Started: time.Now(), Files: []history.KeptFile{{Path: path, Left: hashed}}}
			plain := store.Table[[]byte]{Name: "run-copy/old", Version: 1}
			tr.check(tr.core.Profiles.Records().Batch(runTable.Put(id, info), plain.Put(path, []byte(before))))
		} else {
			tr.write("conf", before)
			tr.Mode = agent.ApproveAll
			id = tr.expect(event.Done, 2).Run
		}
		_, err := tr.core.History.List()
		tr.check(err)
		tr.restart()
		tr.neverStored("correct-horse-9", encoded, hashed)
		tr.undo(id, history.UndoUnchanged)
		tr.holds("conf", before)
	}
}

func (tr *trial) undo(id string, choice history.UndoChoice) history.Undo {
	tr.Helper()
	u, err := tr.core.History.Undo(tr.ctx(), id, func(history.Undo) history.UndoChoice { return choice })
	tr.check(err)
	return u
}

func TestUndo(t *testing.T) {
	const original = "\ufeffone\r\ncaf\xe9\r\n"
	for _, where := range []string{"here", "on a host"} {
		t.Run(where, func(t *testing.T) {
			tr := newTrial(t, edits("link", "one", "two", "new", "", "x", "mine", "a", "b", "mixed", "a", "b"),
				runs("sh -c 'echo c >> mixed'"),
				edits("link", "two", "three", "mixed", "b", "d"), done)
			if where != "here" {
				tr.onHost("")
			}
			tr.write("conf", original)
			tr.write("mine", "a")
			tr.write("mixed", "a")
			tr.check(errors.Join(os.Chmod(filepath.Join(tr.Dir, "conf"), 0o751), os.Symlink("conf", filepath.Join(tr.Dir, "link"))))
			tr.Mode = agent.ApproveAll
			end := tr.expect(event.Done, 4)
			tr.holds("conf", "\ufeffthree\r\ncaf\xe9\r\n")
			tr.write("mine", "my work")
			tr.restart()

			u := tr.undo(end.Run, history.UndoNothing)
			if end.Edits != 4 || !slices.Equal(u.Commands, []string{"sh -c 'echo c >> mixed'"}) ||
				u.Files[0].Changed || !u.Files[1].Removes || !u.Files[2].Changed || !u.Files[3].Changed {
				t.Errorf("%+v", u)
			}
			tr.holds("new", "x")
			tr.undo(end.Run, history.UndoUnchanged)
			tr.holds("conf", original)
			tr.holds("new", "missing")
			tr.holds("mine", "my work")
			if info, _ := os.Stat(filepath.Join(tr.Dir, "conf")); info.Mode() != 0o751 {
				t.Error(info.Mode())
			}

			_, err := tr.core.History.Undo(t.Context(), end.Run, func(history.Undo) history.UndoChoice {
				tr.write("mine", "unseen")
				return history.UndoAll
			})
			tr.check(err)
			tr.holds("mine", "unseen")
			tr.holds("mixed", "a")
			tr.undo(end.Run, history.UndoAll)
			tr.holds("mine", "a")
			copies, _ := tr.core.Profiles.Records().Scan("run-copy/")
			if _, err := tr.core.History.Undo(t.Context(), end.Run, nil); err == nil || len(copies) > 0 {
				t.Errorf("%d copies are left: %v", len(copies), err)
			}
		})
	}
}

// fails checks that a run ends with its cause, and that the edit before it is stored and can be undone.
func (tr *trial) fails(requests int, cause error, words string) {
	tr.Helper()
	tr.Mode = agent.ApproveAll
	end := tr.expect(event.Failed, requests)
	if cause != nil && !errors.Is(end.Err, cause) || !strings.Contains(end.Reason, words) {
		tr.Errorf("%+v", end)
	}
	tr.stored(end)
	tr.holds("f", "x")
	tr.undo(end.Run, history.UndoUnchanged)
	tr.holds("f", "missing")
}

func TestADeadModelEndsTheRun(t *testing.T) {
	tr := newTrial(t, edits("f", "", "x"))
	record := tr.Emit
	tr.Emit = func(e event.Event) {
		record(e)
		if e.Type() == "edited" {
			tr.server.Close()
		}
	}
	tr.fails(1, nil, "127.0.0.1")
}

func TestADroppedConnectionEndsTheRun(t *testing.T) {
	for at, step := range map[string]scripted.Reply{"output": runs("echo running; sleep 300"), "step": edits("f", "x", "y")} {
		tr := newTrial(t, edits("f", "", "x"), step, done)
		server, record := tr.onHost(""), tr.Emit
		tr.Emit = func(e event.Event) {
			record(e)
			if e.Type() == at && len(all[event.Edited](tr.events)) > 0 {
				server.Proxy.Cut()
			}
		}
		tr.fails(2, ssh.ErrLost, "box")
	}
}
