package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/internal/ask"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// onHost moves the trial to a real sshd; with sudoers, as an unprivileged user.
func (tr *trial) onHost(sudoers string) *sshd.Server {
	return tr.on(sshd.Start(tr.T, sshd.Options{Sudoers: sudoers}))
}

func (tr *trial) on(server *sshd.Server) *sshd.Server {
	tr.core.Hosts.ConfigFile, tr.Dir = server.ConfigFile, server.Home
	host, err := tr.core.Hosts.Resolve(tr.Context(), server.Alias)
	tr.check(err)
	tr.Host = &host
	return server
}

// typist types its passwords in turn, and then cancels.
type typist struct {
	passwords []string
	asked     []ask.Question
}

func (*typist) Notice(string) {}

func (p *typist) Ask(_ context.Context, q ask.Question) (ask.Answer, error) {
	p.asked = append(p.asked, q)
	if len(p.asked) > len(p.passwords) || q.Kind != ask.Secret {
		return ask.Answer{}, ask.ErrCancelled
	}
	return ask.Answer{Text: p.passwords[len(p.asked)-1]}, nil
}

func (tr *trial) types(passwords ...string) *typist {
	p := &typist{passwords: passwords}
	tr.asker = p
	return p
}

const right = sshd.AccountPassword

func TestSudo(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t)
	tr.onHost(sshd.SudoWithPassword)
	sudoRun(tr)
}

// sudoRun needs an account whose sudo asks for a password.
func sudoRun(tr *trial) {
	tr.server.Add(runs(`sudo -n sh -c 'id -un; cat; mkdir -p etc; echo "port 1" >etc/secret; `+
		`chmod 600 etc/secret; echo a >etc/open'`, "cat note"),
		edits("etc/secret", "1", "2", "etc/open", "a", "b", "mine", "", "x"),
		runs("sudo -n stat -c '%U %a' etc/secret", "/usr/bin/sudo cat etc/secret"), done)
	tr.write("note", "my password is "+right+"\n")
	user := tr.types("wrong", right, right)
	tr.Approve = func(context.Context, event.Approval) event.Choice { return event.AllowOnce }
	end := tr.expect(event.Done, 4)
	tr.told(1, "<tool-output>\nroot\n</tool-output>", "my password is ***")
	tr.told(3, "root 600", "port 2")
	questions := all[event.Approval](tr.events)
	if len(user.asked) != 2 || user.asked[1].Problem == "" || all[event.Probed](tr.events)[0].Sudo != sudo.Password || len(questions) != 4 {
		tr.Fatalf("%+v\n%+v", user.asked, tr.events)
	}
	if text := user.asked[0].Text; !strings.Contains(text, "For: sudo -n sh -c") || strings.Contains(text, "cat note") {
		tr.Errorf("the password was asked for with %q", text)
	}
	if e := questions[2].Edits; !strings.HasPrefix(questions[1].Commands[0].Line, "sudo cat") || !e[0].Sudo || !e[1].Sudo || e[2].Sudo {
		tr.Errorf("%+v", questions)
	}
	if seen, _ := json.Marshal([]any{tr.events, tr.server.Requests()}); strings.Contains(string(seen), "c0rrect") {
		tr.Errorf("the password shows in %s", seen)
	}
	tr.neverStored("c0rrect")

	tr.holds("etc/open", "b\n")
	for _, f := range tr.undo(end.Run, history.UndoUnchanged).Files {
		if !f.Restored {
			tr.Errorf("%+v", f)
		}
	}
	tr.holds("etc/open", "a\n")
}

// inAccount runs the calling test again, logged in to the unprivileged account, and reports whether this is that second run.
func inAccount(t *testing.T, sudoers string) bool {
	if os.Getenv("IN_ACCOUNT") != "" {
		return true
	} else if !sshd.AsRoot(t) {
		return false
	}
	tr := newTrial(t)
	server := tr.onHost(sudoers)
	program, err := os.ReadFile(os.Args[0])
	tr.check(err)
	tr.check(os.WriteFile(filepath.Join(server.Home, "test"), program, 0o755))
	conn, err := tr.core.Hosts.Connect(t.Context(), *tr.Host)
	tr.check(err)
	defer conn.Release()
	var output strings.Builder
	line := "IN_ACCOUNT=1 ./test -test.v -test.run '^" + t.Name() + "$'"
	status, err := conn.Runner().Run(t.Context(), runner.Command{Line: line}, &output)
	if err != nil || status != 0 || !strings.Contains(output.String(), "--- PASS") {
		t.Errorf("%v\n%s", err, &output)
	}
	return false
}

func TestSudoOnThisComputer(t *testing.T) {
	t.Parallel()
	if inAccount(t, sshd.SudoWithPassword) {
		tr := newTrial(t)
		tr.Dir = os.Getenv("HOME") // the first run can remove root's files
		sudoRun(tr)
	}
}

func TestSudoQuestions(t *testing.T) {
	t.Parallel()
	if !sshd.AsRoot(t) {
		return
	}
	tr := newTrial(t)
	tr.onHost(sshd.SudoWithPassword)
	tr.Mode = agent.ApproveAll
	for _, c := range []struct {
		cache   agent.SudoCache
		typed   []string
		outcome event.Outcome
		asked   int
	}{
		{agent.CacheRun, []string{"a", "b", "c", "d", right}, event.Blocked, 4},
		{agent.CacheRun, nil, event.Declined, 1},
		{agent.CacheStep, []string{right, right}, event.Done, 2},
		{agent.CacheRun, []string{"a", "b", "c", right}, event.Done, 4},
		{agent.CacheSession, []string{right}, event.Done, 1},
		{agent.CacheSession, nil, event.Done, 0},
	} {
		requests := len(tr.server.Requests()) + 1
		tr.server.Add(runs("sudo -n id -u"))
		if c.outcome == event.Done {
			tr.server.Add(runs("sudo -n id -g"), done)
			requests += 2
		}
		tr.events, tr.SudoCache = nil, c.cache
		user := tr.types(c.typed...)
		tr.expect(c.outcome, requests)
		ended := all[event.CommandEnded](tr.events)
		if len(user.asked) != c.asked || c.outcome == event.Done && ended[1].Output != "0\n" || c.outcome != event.Done && len(ended) > 0 {
			t.Errorf("%+v: %d questions, %+v", c, len(user.asked), ended)
		}
	}

	tr.server.Add(someOptions, planOf("run sudo id"), runs("sudo -n id -u"), done)
	tr.events = nil
	tr.Kind = event.Planning
	tr.Accept = implement
	tr.SudoCache = agent.CacheRun
	tr.types(right)
	tr.expect(event.Done, len(tr.server.Requests())+4)
	var order string
	for _, e := range tr.events {
		order += " " + e.Type()
	}
	if !strings.Contains(order, "plan_answered password_needed password_accepted turn") || strings.Count(order, "password_needed") != 1 {
		t.Errorf("no preflight in%s", order)
	}
}

func TestAPasswordOfAnEarlierRunIsKeptFromTheModel(t *testing.T) {
	tr := newTrial(t, done, runs("cat note"), done)
	tr.session, tr.Passwords = tr.core.Agent.NewSession(), []string{"open sesame"}
	tr.expect(event.Done, 1)
	tr.Passwords = nil
	tr.write("note", "say open sesame\n")
	tr.expect(event.Done, 3)
	tr.told(2, "say ***")
	tr.neverStored("sesame")
}

func TestALoginsPasswordIsKeptFromTheModel(t *testing.T) {
	tr := newTrial(t, runs("cat note"), done)
	tr.on(sshd.StartLogin(t, sshd.Login{Password: "open sesame"}, sshd.Options{}))
	tr.types("open sesame")
	tr.write("note", "say open sesame\n")
	tr.expect(event.Done, 2)
	tr.told(1, "say ***")
}

// The disks are small mounts that only the account sees. Its sudo needs no password.
func TestAFullDiskEndsTheRun(t *testing.T) {
	t.Parallel()
	if !inAccount(t, sshd.SudoWithout) {
		return
	}
	shell := func(format string, a ...any) {
		status, err := (runner.Local{}).Run(t.Context(), runner.Command{Line: fmt.Sprintf(format, a...), Dir: "/"}, io.Discard)
		if err != nil || status != 0 {
			t.Fatalf("%s: %d, %v", format, status, err)
		}
	}
	disk := func(name, size string) string {
		dir := filepath.Join(os.Getenv("HOME"), name)
		shell("mkdir %s && sudo -n mount -n -t tmpfs -o size=%s,uid=%d tmpfs %[1]s", dir, size, sshd.AccountID)
		return dir
	}

	tr := newTrial(t, edits("f", "", "x"), runs("sudo -n sh -c 'head -c 1G /dev/zero >filler'"), edits("f", "x", "y"), done)
	tr.Dir = disk("work", "64k")
	tr.fails(3, runner.ErrNoSpace, "no space left")

	// Now the disk of the store fills up, and then stays full.
	tr = newTrial(t, edits("f", "", "x"))
	scripted, err := tr.core.Profiles.Find("scripted")
	tr.check(err)
	scripted.Trusted, tr.home.Data, tr.Mode = true, disk("store", "300m"), agent.ApproveAll
	tr.restart()
	tr.check(tr.core.Profiles.Add(scripted))
	tr.server.Add(runs("head -c 1G /dev/zero >"+tr.home.Data+"/filler", "touch late"), runs("echo still here"), edits("g", "", "x"))
	end := tr.expect(event.Failed, 2)
	tr.holds("late", "missing")
	if !strings.Contains(end.Reason, "can no longer be stored") || !strings.Contains(end.Reason, "space") {
		t.Errorf("%+v", end)
	}
	tr.restart()
	if again := tr.expect(event.Failed, 4); again.Run != "" || !strings.Contains(again.Reason, "no copy for undo") {
		t.Errorf("%+v", again)
	}
	tr.told(3, "still here")
	tr.holds("g", "missing")

	shell("rm %s/filler", tr.home.Data)
	run, err := tr.core.History.Load(end.Run)
	if err != nil || run.Outcome != event.Stopped || !strings.Contains(fmt.Sprint(run.Events), "/filler") {
		t.Errorf("%+v, %v", run, err)
	}
	tr.undo(end.Run, history.UndoUnchanged)
	tr.holds("f", "missing")
}
