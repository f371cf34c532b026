package swarmview

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/internal/testkit/restricted"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/store/config"
)

type window struct {
	*pagetest.Window
	*Screen
	home      string
	scheduled swarm.Spec
	asked     chat.Exchange
}

func (w *window) OpenChat(_ *chat.Chat, first chat.Exchange) { w.asked = first }
func (w *window) Choose([]widget.MenuItem)                   {}
func (w *window) OpenLink(string)                            {}
func (w *window) Workflow(string)                            {}
func (w *window) Schedule(spec swarm.Spec)                   { w.scheduled = spec }
func (w *window) Tell(string, string, bool)                  {}
func (w *window) Hint(string) string                         { return "" }

// open shows the screen. One real sshd answers to the names a and b.
func open(t *testing.T) *window {
	server := sshd.Start(t, sshd.Options{Alias: "a b", Shell: "dash"})
	w := &window{Window: pagetest.New(t.Context(), t, config.Default()), home: server.Home}
	shared, err := os.ReadFile(server.ConfigFile)
	if err == nil {
		err = os.WriteFile(server.ConfigFile, append([]byte(server.Fleet(t, "a", "b")), shared...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Env.Core.Hosts.ConfigFile = server.ConfigFile
	w.Screen = New(w.Env, w)
	w.Content = func(gtx layout.Context) layout.Dimensions { return w.Layout(gtx, w.Env.UI) }
	t.Cleanup(func() { w.Close()() })
	return w
}

func (w *window) ran() int {
	data, _ := os.ReadFile(filepath.Join(w.home, "ran"))
	return strings.Count(string(data), "\n")
}

func (w *window) settle() {
	w.Until("settled card", func() bool { return time.Since(w.current.cards.since) >= answerDelay })
}

func TestAScriptIsConfirmedAndTriedOnOneHost(t *testing.T) {
	w := open(t)
	if _, err := w.Env.Core.Snippets.Add(snippet.Snippet{Name: "mark.sh", Text: "echo >>ran; echo marked"}); err != nil {
		t.Fatal(err)
	}
	w.Click("Choose…")
	w.See("\nb\n")
	w.Click("Tick all shown")
	w.Click("Use these")
	w.Click("A script, without AI")
	w.Click("From a snippet…")
	w.Click("mark.sh")
	w.Click("Try one host first")
	w.Click("Start")
	w.See("Run this script on 2 hosts?")
	w.Frame()
	w.Send(key.Event{Name: key.NameReturn})
	w.Send(key.Event{Name: key.NameReturn, State: key.Release})
	w.Until("closed dialog", func() bool { return !w.Env.UI.HasPopup() })
	if w.starter.starting || w.current != nil {
		t.Fatal("Enter ran the script")
	}
	w.Click("Start")
	w.Click("Run")
	w.See("a was tried first: done")
	w.settle()
	w.Click("Stop here")
	w.See("1 done, 1 not started")

	id := w.current.status.ID
	w.Close()()
	w.current = nil
	w.Open(id) // as after a restart
	w.Click("Continue on 1 host")
	w.Click("Run")
	w.See("2 hosts · done", "marked")
	w.Click("Schedule…")
	if w.ran() != 2 || w.scheduled.ScriptName != "mark.sh" || len(w.scheduled.Hosts) != 2 {
		t.Errorf("it ran %d times, and is scheduled as %+v", w.ran(), w.scheduled)
	}
}

func TestOneKeyApprovesOnlyOneHost(t *testing.T) {
	w := open(t)
	change := scripted.Say(`{"action":"run_commands","summary":"s","commands":[{"command":"echo >>ran"}]}`)
	server := scripted.Start(change, change, scripted.Say(`{"action":"done","answer":"Marked."}`))
	defer server.Close()
	scriptedProfile := profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "m"}
	if err := w.Env.Core.Profiles.Add(scriptedProfile); err != nil {
		t.Fatal(err)
	}
	w.Draft(swarm.Spec{Hosts: []string{"a", "b"}, Goal: "mark it"})
	w.Click("Start")
	w.See("The very same is proposed on", "Run\necho >>ran")
	w.settle()
	w.Answer(event.AllowOnce)
	w.Answer(event.AllowOnce) // a key that bounces
	w.See("1 done, 1 needs you")
	w.settle()
	w.Click("Decline")
	w.See("1 done, 1 declined", "Marked.")
	if w.ran() != 1 {
		t.Errorf("it ran %d times", w.ran())
	}
}

func TestALongStepIsReadBeforeItIsAllowed(t *testing.T) {
	w := open(t)
	command := strings.Repeat(`true\n`, 60) + "echo >>ran"
	change := scripted.Say(`{"action":"run_commands","summary":"s","commands":[{"command":"` + command + `"}]}`)
	server := scripted.Start(change, scripted.Say("Marked."))
	defer server.Close()
	scriptedProfile := profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "m"}
	if err := w.Env.Core.Profiles.Add(scriptedProfile); err != nil {
		t.Fatal(err)
	}
	w.Draft(swarm.Spec{Hosts: []string{"a"}, Goal: "mark it"})
	w.Click("Start")
	for w.See("Read on"); strings.Contains(w.Text(), "Read on"); w.Frame() {
		w.current.cards.since = time.Time{}
		w.Answer(event.AllowOnce)
		w.Frame()
	}
	w.See("\necho >>ran\n", "Allow on a")
	if w.ran() != 0 {
		t.Error("it ran before its end was in view")
	}
}

func TestAJobsResultsStartNoSwarmAgainstThePolicy(t *testing.T) {
	restricted.By(t, "swarm = false")
	w := open(t)
	w.See("turns swarms off")
	form := w.Actions()
	saved := swarm.Saved{Spec: swarm.Spec{Hosts: []string{"a"}}, Rows: []swarm.Row{{Host: "a", State: swarm.Failed}}}
	w.show(newView(w.Screen, nil, swarm.Status{Saved: saved}))
	for _, item := range append(form, w.Actions()...) {
		if starts := strings.Contains(item.Label, "start") || strings.Contains(item.Label, "Use for"); starts != (item.Disabled != "") {
			t.Errorf("%s: %q", item.Label, item.Disabled)
		}
	}
}
