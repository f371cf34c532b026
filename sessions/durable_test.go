package sessions

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"

	"hearth/internal/testkit/answers"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/durable"
	"hearth/sessions/hosts"
	"hearth/sessions/internal/netwatch"
	"hearth/store"
	"hearth/store/vault"
	"hearth/vt"
)

// savedHost is a server with a saved host "box", on which a test opens panes.
type savedHost struct {
	*sshd.Server
	t         testing.TB
	hostStore *hosts.Store
	commands  atomic.Int32 // that have reached the history
}

func newSavedHost(t testing.TB, options sshd.Options, host hosts.Host) *savedHost {
	t.Helper()
	h := &savedHost{Server: sshd.Start(t, options), t: t}
	writeRemoteStartFiles(&user{t: t, home: h.Home})
	records := store.New(t.TempDir())
	t.Cleanup(func() { records.Close() })
	h.hostStore = hosts.NewStore(records, vault.New(records))
	h.hostStore.ConfigFile, host.Address = h.ConfigFile, h.Alias
	if _, err := h.hostStore.Save(host, ""); err != nil {
		t.Fatal(err)
	}
	return h
}

func newDurableHost(t testing.TB, shell string) *savedHost {
	t.Helper()
	return newSavedHost(t, sshd.Options{Shell: shell}, hosts.Host{Durable: true})
}

// open starts a pane, on a session if it is given one.
func (h *savedHost) open(session string) *user {
	u := &user{t: h.t, home: h.Home, prompt: remotePrompt}
	_, asker := answers.With(h.t.Context())
	u.Pane = Start(Spec{
		Remote: &Remote{Host: h.Alias, Store: h.hostStore, Asker: asker, Session: session}, Cols: 80, Rows: 24, ScriptDir: h.t.TempDir(),
		Options: vt.Options{Scrollback: 200_000}, OnCommand: func(Command) { h.commands.Add(1) },
	}, u)
	h.t.Cleanup(func() { <-u.Finish() })
	return u
}

func (h *savedHost) sessions() []durable.Info {
	h.t.Helper()
	target, err := h.hostStore.Resolve(h.t.Context(), h.Alias)
	if err != nil {
		h.t.Fatal(err)
	}
	conn, err := h.hostStore.Connect(h.t.Context(), target)
	if err != nil {
		h.t.Fatal(err)
	}
	defer conn.Release()
	all, err := durable.List(h.t.Context(), conn)
	if err != nil {
		h.t.Fatal(err)
	}
	return all
}

func (u *user) allText() (text string) {
	u.With(func(term *vt.Terminal) { text = term.RecentText(200_000) })
	return text
}

func (u *user) awaitFile(name string) (text string) {
	u.t.Helper()
	u.await(name, func() bool {
		data, _ := os.ReadFile(filepath.Join(u.home, name))
		text = string(data)
		return strings.HasSuffix(text, "\n")
	})
	return text
}

// awaitLink does not wait out the pauses between attempts.
func (u *user) awaitLink() {
	u.t.Helper()
	u.await("a connection", func() bool { u.Reconnect(); return u.Link() == Connected })
}

func TestAHundredCutsLoseNoLineAndRepeatNoKey(t *testing.T) {
	t.Parallel()
	h := newDurableHost(t, "bash")
	counter, editor := h.open(""), h.open("")
	counter.seePrompt()
	counter.keys(`clear; n=0; until [ -e stop ]; do echo "line $((++n))"; sleep 0.01; done; echo "last $n"` + "\r")
	editor.seePrompt()
	editor.keys("vim -n -u NONE -c 'set nocompatible' -c startinsert keys\r")
	editor.see("INSERT")

	random, typed := rand.New(rand.NewPCG(19, 100)), 0
	for range 100 {
		// Most cuts come while keys flow, and the others during a login or an attach.
		if random.IntN(3) > 0 {
			counter.awaitLink()
			editor.awaitLink()
		}
		for range 1 + random.IntN(20) {
			for _, u := range []*user{counter, editor} {
				u.Reconnect()
				if strings.Contains(u.LinkNote(), "Enter connects") {
					t.Fatalf("the pane has given up: %s", u.LinkNote())
				}
			}
			typed++
			editor.Type(fmt.Sprint(typed, " "))
			time.Sleep(time.Duration(random.IntN(10)) * time.Millisecond)
		}
		h.Proxy.Cut()
	}
	counter.write("stop", "")
	counter.await("the counter's end", func() bool { counter.Reconnect(); return strings.Contains(counter.screen(), "\nlast ") })
	counter.seePrompt()
	lines := strings.Split(counter.allText(), "\n")
	lines = lines[slices.Index(lines, "line 1"):]
	for i, line := range lines {
		if line == fmt.Sprint("last ", i) {
			break
		}
		if line != fmt.Sprint("line ", i+1) {
			t.Fatalf("line %d is %q", i+1, line)
		}
	}

	editor.await("the last word", func() bool { editor.Reconnect(); editor.Type("end"); return strings.Contains(editor.screen(), "end") })
	editor.keys("\x1b:w\r")
	arrived := strings.Fields(strings.ReplaceAll(editor.awaitFile("keys"), "end", ""))
	numbers := make([]int, len(arrived))
	for i, word := range arrived {
		numbers[i], _ = strconv.Atoi(word)
		if numbers[i] == 0 || i > 0 && numbers[i] <= numbers[i-1] {
			t.Fatalf("vim got %v", arrived[max(i-3, 0):i+1])
		}
	}
	t.Logf("%d lines; %d of %d words arrived", len(lines), len(numbers), typed)
	if len(numbers) < 50 {
		t.Error("too few keys arrived to tell")
	}
}

func TestADurablePaneIsLikeAPlainOne(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			h := newDurableHost(t, shell)
			u := h.open("")
			u.seePrompt()
			u.write("sub/ask",
				`stty raw -echo; printf '\033[c\033[5n'; until grep -q 0n answer; do dd bs=1 count=1 >>answer; done 2>/dev/null; stty sane`)
			u.run("cd sub; sh ask; env >env")
			u.keys("agent why?\r")
			if line := u.expectGoal("why?"); !line.Place.Own || line.Place.Dir != h.Home+"/sub" || u.SessionID() == "" {
				t.Errorf("%+v in the session %q", line.Place, u.SessionID())
			}
			own := vt.New(80, 24, vt.Options{})
			_, _ = own.Write([]byte("\x1b[c\x1b[5n"))
			if got, _ := os.ReadFile(h.Home + "/sub/answer"); string(got) != string(own.TakeReplies()) {
				t.Errorf("the queries got %q", got)
			}
			env := "\n" + u.awaitFile("sub/env")
			if strings.Contains(env, "\nTMUX=") || strings.Contains(env, "\nHEARTH_") || !strings.Contains(env, "\nTERM=xterm-256color") {
				t.Errorf("the variables are %s", env)
			}
			u.Resize(50, 10, 8, 16)
			u.await("the new size", func() bool { u.run("stty size"); return strings.Contains(u.screen(), "10 50") })
			u.keys(`clear; sh -c 'echo sle""eping; exec sleep 100'` + "\r")
			u.see("sleeping")
			u.ctrl('c')
			u.seePrompt()
			u.keys("exit 4\r")
			if got := next[Exited](u); got.Status != 4 {
				t.Errorf("%+v", got)
			}
			u.await("the host to be clean", func() bool { left, _ := filepath.Glob(h.Dir + "/hearth-sessions-*/*"); return len(left) == 0 })
		})
	}
}

func TestASessionOutlastsHearthAndNothingOldHappensAgain(t *testing.T) {
	t.Parallel()
	h := newDurableHost(t, "bash")
	first := h.open("")
	first.seePrompt()
	first.keys("agent old goal\r")
	first.expectGoal("old goal")
	first.keys(`echo be''fore; printf '\a'; tmux new 'echo in""side; cat'` + "\r")
	first.see("inside")
	id, logged := first.SessionID(), h.commands.Load()
	first.Close()
	<-first.done
	first.await("a detached session", func() bool {
		all := h.sessions()
		return len(all) == 1 && all[0].ID == id && !all[0].Attached && strings.HasPrefix(all[0].Program, "tmux") && all[0].Dir == h.Home
	})

	second := h.open(id)
	second.awaitLink()
	second.see("inside")
	for _, e := range second.TakeEvents() {
		switch e.(type) {
		case AgentLine, Requested, CommandEnded:
			t.Errorf("%T came again", e)
		}
	}
	if h.commands.Load() != logged {
		t.Error("a command reached the history again")
	}
	second.ctrl('d')
	second.seePrompt()
	second.keys("agent new goal\r")
	second.expectGoal("new goal")
	if text := second.allText(); strings.Count(text, "before\n") != 1 {
		t.Errorf("the pane shows:\n%s", text)
	}

	third := h.open(id)
	third.awaitLink()
	second.await("word of the other pane", func() bool { return strings.Contains(second.LinkNote(), "somewhere else. Enter connects") })
	third.keys("sh -c 'echo $$ >pid; exec vim -n -u NONE'\r")
	pid := strings.TrimSpace(third.awaitFile("pid"))
	<-third.Finish()
	third.await("vim to end", func() bool {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z")
	})
	second.Reconnect()
	second.see("has ended on box")
	second.seePrompt()
}

func TestProgramsRunOnBehindAFrozenLink(t *testing.T) {
	t.Parallel()
	h := newDurableHost(t, "bash")
	u := h.open("")
	u.seePrompt()
	u.keys("until [ -e go ]; do sleep 0.05; done; head -c 30000000 /dev/zero; echo ta''il; echo >printed\r")
	u.await("the command", func() bool { _, busy := u.Busy(); return busy })
	h.Proxy.Freeze(true)
	u.write("go", "")
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(h.Home + "/printed"); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the program still waits for the link")
		}
	}
	h.Proxy.Cut()
	u.see("some output is missing here.\ntail\n")
	u.seePrompt()
}

// It is not parallel, since a change of network concerns every connection of the process.
func TestAChangeOfNetworkEndsASilentLink(t *testing.T) {
	h := newSavedHost(t, sshd.Options{ClientConfig: []string{"ServerAliveInterval 1h"}}, hosts.Host{Durable: true})
	u := h.open("")
	u.seePrompt()
	h.Proxy.Freeze(true)
	netwatch.Announce()
	u.await("the link to go", func() bool { return u.Link() != Connected })
	u.ctrl('d')
	if screen := u.screen(); !strings.HasSuffix(screen, remotePrompt) || !strings.Contains(u.LinkNote(), "run on") {
		t.Errorf("the note is %q, and the screen:\n%s", u.LinkNote(), screen)
	}
	h.Proxy.Cut()
	u.awaitLink()
}

func TestAHostWithoutTmuxSaysSoAndGetsAPlainPane(t *testing.T) {
	t.Parallel()
	u := newDurableHost(t, "busybox").open("")
	u.see("has no tmux")
	u.seePrompt()
	if u.SessionID() != "" {
		t.Error("the pane counts as durable")
	}
}

func TestAPaneChangesItsKindAndEachShellRunsTheStartCommand(t *testing.T) {
	t.Parallel()
	h := newSavedHost(t, sshd.Options{}, hosts.Host{
		StartCommand: `shopt -q login_shell && ! shopt -qo posix && echo "$PWD $HISTFILE" >>~/started; cd /`,
	})
	u := h.open("")
	want := ""
	for i, dir := range []string{h.Home, "/", "/"} {
		want += dir + " " + h.Home + "/.bash_history\n"
		u.await("the start command", func() bool { return u.awaitFile("started") == want && u.ReportedDirectory() == "/" })
		u.await("the right number of sessions", func() bool { return len(h.sessions()) == i%2 })
		if i < 2 {
			u.SetDurable(i == 0)
		}
	}
	if logins, _ := h.Proxy.Connections(); logins != 1 {
		t.Errorf("%d logins", logins)
	}
}

// BenchmarkDurableBesideTmux times 32 MB of text in a durable pane, parsing included, and through ssh -t and tmux into a bare terminal.
func BenchmarkDurableBesideTmux(b *testing.B) {
	const size = 32 << 20
	h := newDurableHost(b, "bash")
	u := h.open("")
	u.write("text", strings.Repeat(strings.Repeat("the quick brown fox ", 3)+"end\n", size/64))
	u.seePrompt()
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		u.run("cat text")
		ours += time.Since(start)

		start = time.Now()
		cmd := exec.Command("ssh", "-t", "-F", h.ConfigFile, h.Alias, "tmux -f /dev/null new 'cat text'")
		cmd.Env = append(os.Environ(), "TERM=xterm-256color")
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
		if err != nil {
			b.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, terminal) // it ends with an error
		terminal.Close()
		if err := cmd.Wait(); err != nil {
			b.Fatal(err)
		}
		theirs += time.Since(start)
	}
	b.ReportMetric(size*float64(b.N)/1e6/ours.Seconds(), "MB/s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "×tmux")
}

func TestModesAndAClearedScrollbackOutlastARestart(t *testing.T) {
	t.Parallel()
	h := newDurableHost(t, "bash")
	first := h.open("")
	first.seePrompt()
	first.keys(`printf '\033[?1000h\033[?1003h\033[?1003l\033[?1002h\033[?1h'; ` +
		`head -c 20000000 /dev/zero; echo pri''vate; read; echo la''ter; cat` + "\r")
	first.see("private")
	first.ClearScrollback()
	first.await("the mark on the host", func() bool { return strings.Count(h.Log(), "Close session") > 0 })
	first.keys("\r")
	first.see("later")
	id := first.SessionID()
	first.Close()
	<-first.done

	second := h.open(id)
	second.awaitLink()
	if text := second.allText(); strings.Contains(text, "private") || !strings.Contains(text, "later") {
		t.Errorf("the pane shows:\n%s", text)
	}
	if _, busy := second.Busy(); !busy {
		t.Error("closing the pane would ask nothing")
	}
	second.Press(vt.Key{Code: vt.KeyUp})
	second.see("^[OA")
}

func TestTypingFindsAFrozenLinkAndClosingStillAsks(t *testing.T) {
	t.Parallel()
	h := newSavedHost(t, sshd.Options{ClientConfig: []string{"ServerAliveInterval 1h"}}, hosts.Host{Durable: true})
	u := h.open("")
	u.seePrompt()
	u.keys("cat\r")
	u.await("the command", func() bool { _, busy := u.Busy(); return busy })
	h.Proxy.Freeze(true)
	u.await("the link to go", func() bool { u.Type("x"); return u.Link() != Connected })
	if _, busy := u.Busy(); !busy {
		t.Error("closing the pane would ask nothing")
	}
	h.Proxy.Cut()
	u.awaitLink()
}

func TestAHostWithOnlySFTPIsToldFromAShellThatExits(t *testing.T) {
	t.Parallel()
	u := newSavedHost(t, sshd.Options{ServerConfig: []string{"ForceCommand internal-sftp"}}, hosts.Host{}).open("")
	if got := next[Exited](u); !got.NoShell {
		t.Errorf("%+v", got)
	}
}
