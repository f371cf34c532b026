package agent_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/agentcore/snapshot"
	"hearth/internal/testkit/sshd"
)

func (tr *trial) sh(script string) string {
	tr.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = tr.Dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		tr.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

// tree describes every entry of the folder.
func (tr *trial) tree() string {
	return tr.sh(`find . -mindepth 1 -printf '%p %y %m %U:%G %l\n' | sort; find . -type f -exec cksum {} + | sort`)
}

func (tr *trial) approvesAll() {
	tr.Approve = func(context.Context, event.Approval) event.Choice { return event.AllowOnce }
}

func TestCommandsAreUndone(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.sh(`mkdir -p site/deep empty; echo 'port 80' > a.conf; echo b > 'b c.conf'; printf '\0\377' > site/deep/blob; ` +
			`echo s > site/run.sh
			chmod 600 a.conf; chmod 751 site/run.sh site/deep; ln -s a.conf link; ln -s site current; ln -s ../a.conf site/up`)
		tr.approvesAll()
		original := tr.tree()
		for i, line := range []string{
			"sed -i.bak 's/80/81/' *.conf link", "echo x >> link; date > new",
			"echo y | tee -a 'b c.conf' made >/dev/null", "cat > a.conf <<EOF\nz\nEOF",
			"cp a.conf 'b c.conf' && cp -r site empty", "mv site/ moved; mv a.conf empty/",
			"rm -rf site link", "chmod -R go+w site && chmod 400 link",
			"ln -sfn empty current; ln -sf site/run.sh a.conf; ln 'b c.conf' hard",
			"mkdir -p x/y && echo z > x/y/z", "cd site && rm deep/* && rmdir deep",
			"truncate -s 0 a.conf; touch t",
		} {
			tr.events = nil
			tr.server.Add(runs(line), done)
			end := tr.expect(event.Done, 2*i+2)
			if c := all[event.Approval](tr.events)[0].Commands[0]; c.Undo != event.UndoAll || tr.tree() == original {
				tr.Fatalf("%s %s, and left\n%s", line, c.UndoNote(), tr.tree())
			}
			u := tr.undo(end.Run, history.UndoUnchanged)
			if tr.tree() != original || len(u.Commands) > 0 || len(all[event.CommandChanged](tr.events)) != 1 {
				tr.Fatalf("after %s, undo leaves\n%s\nof\n%s\n%+v", line, tr.tree(), original, u)
			}
		}
	})
}

// Root can read anything, so this takes an ordinary account.
func TestUndoOfACommandThatLocksTheUserOut(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t, runs("sh -c 'mkdir -p site/deep; echo a > site/deep/a; echo b > b; chmod 640 b'"), done)
	tr.onHost(sshd.SudoWithPassword)
	tr.approvesAll()
	tr.expect(event.Done, 2)
	original := tr.tree()
	for i, line := range []string{"chmod 0 b", "chmod -R 644 site", "chmod 0 site/deep/a site/deep site", "rm b; chmod a-r site"} {
		tr.server.Add(runs(line), done)
		end := tr.expect(event.Done, 2*i+4)
		if tr.tree() == original {
			t.Fatalf("%s changed nothing", line)
		}
		u := tr.undo(end.Run, history.UndoUnchanged)
		if tr.tree() != original {
			t.Fatalf("after %s, undo leaves\n%s\nof\n%s\n%+v", line, tr.tree(), original, u.Files)
		}
	}

	tr.server.Add(runs("chmod 0 b"), done)
	end := tr.expect(event.Done, 12)
	tr.sh("echo mine > b")
	if u := tr.undo(end.Run, history.UndoUnchanged); !u.Files[0].Changed {
		t.Errorf("a later change went unnoticed: %+v", u.Files)
	}
	tr.holds("b", "mine\n")
}

func TestEditsAndCommandsOfOneFileAreUndoneTogether(t *testing.T) {
	tr := newTrial(t, edits("f", "a", "b"), runs("chmod 700 f; echo c >> f"), runs("mv f g"), edits("f", "", "new", "g", "b", "d"), done)
	tr.write("f", "a\nDB_PASSWORD=correct-horse-9\n")
	tr.Mode = agent.ApproveAll
	original := tr.tree()
	end := tr.expect(event.Done, 5)
	tr.neverStored("correct-horse-9")
	tr.undo(end.Run, history.UndoUnchanged)
	if tr.tree() != original {
		t.Errorf("undo leaves\n%s", tr.tree())
	}
}

func TestUndoLeavesWhatChangedAfterACommand(t *testing.T) {
	tr := newTrial(t, runs("rm f; mkdir d; echo 1 > d/a"), done)
	tr.write("f", "old")
	tr.Mode = agent.ApproveAll
	end := tr.expect(event.Done, 2)
	tr.write("f", "mine")
	tr.write("d/mine", "mine")
	tr.undo(end.Run, history.UndoUnchanged)
	tr.holds("f", "mine")
	tr.undo(end.Run, history.UndoAll)
	tr.holds("f", "old")
	tr.holds("d/mine", "mine")
}

func TestTheQuestionSaysWhatCannotBeUndone(t *testing.T) {
	for line, want := range map[string]string{
		"rm big": "cannot be undone: it changes more than 32 MiB", "cp big copy": "cannot be undone: it changes more",
		"rm -r many": "more than 500 files",
		"make":       "cannot be undone", "rm $X": "cannot be undone",
		"make > log": "in part: not what `make` does", "rm --weird f": "cannot be undone",
		"sed -i 'w other' f": "in part", "echo 1 > /proc/sys/x": "no file, folder or link", `cd "$X"; rm f`: "cannot be undone",
		"echo $(touch y) > f": "in part", "rm f &": "in part",
	} {
		tr := newTrial(t, runs(line))
		tr.write("big", "")
		tr.check(os.Truncate(filepath.Join(tr.Dir, "big"), snapshot.MaxFileBytes+1))
		if strings.Contains(line, "many") {
			tr.sh("mkdir many; cd many; touch $(seq 501)")
		}
		tr.expect(event.Declined, 1)
		if note := all[event.Approval](tr.events)[0].Commands[0].UndoNote(); !strings.Contains(note, want) {
			t.Errorf("%s %s", line, note)
		}
		tr.holds("y", "missing")
	}
}

func TestACommandIsNotRunWithoutThePromisedCopy(t *testing.T) {
	tr := newTrial(t, runs("rm f"), runs("rm f"), done)
	tr.write("f", "small")
	tr.Approve = func(_ context.Context, q event.Approval) event.Choice {
		if q.Commands[0].Undo == event.UndoAll {
			tr.check(os.Truncate(filepath.Join(tr.Dir, "f"), snapshot.MaxFileBytes+1))
		}
		return event.AllowOnce
	}
	tr.expect(event.Done, 3)
	tr.told(1, "Not run: it was approved as one that can be undone")
	tr.holds("f", "missing")
}

func TestAnApprovalIsRememberedForItsFolder(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.server.Add(runs("touch a"), runs("touch a | cat"), done, runs("touch a"), done,
			runs("touch a"), runs("touch a"), done, runs("touch a"))
		asked := 0
		tr.Approve = func(context.Context, event.Approval) event.Choice { asked++; return event.AllowHere }
		tr.expect(event.Done, 3)
		if asked != 1 {
			tr.Errorf("asked %d times", asked)
		}
		tr.Approve = nil
		top := tr.Dir
		tr.sh("mkdir sub")
		tr.Dir = top + "/sub"
		tr.expect(event.Done, 5)
		tr.holds("a", "")
		tr.Dir = tr.TempDir()
		tr.expect(event.Declined, 6)

		_, err := tr.core.Allowed.Add(allow.Rule{Words: []string{"touch"}}.At(tr.Host, tr.Dir))
		tr.check(err)
		tr.Mode = agent.ReadOnly
		tr.expect(event.Done, 8)
		tr.Mode = agent.ConfirmEach
		tr.expect(event.Declined, 9)
		tr.holds("a", "missing")
	})
}

func TestACommandWithSudoIsUndone(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t, runs("sudo sed -i s/80/81/ private/a.conf && sudo rm private/b && sudo chown 1:1 private"), done)
	tr.onHost(sshd.SudoWithPassword)
	tr.sh("mkdir -m 700 private; echo 'port 80' > private/a.conf; echo b > private/b; chown 2:3 private/b; chmod 640 private/b")
	tr.asker = agreeing{}
	tr.approvesAll()
	original := tr.tree()
	end := tr.expect(event.Done, 2)
	tr.holds("private/a.conf", "port 81\n")
	if u := tr.undo(end.Run, history.UndoUnchanged); tr.tree() != original {
		t.Errorf("undo leaves\n%s\n%+v", tr.tree(), u.Files)
	}
}
