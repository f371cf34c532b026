package agentpanel

import (
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	runevent "hearth/agentcore/event"
	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

// pane stands in for the window. Its clock moves only when a test says so.
type pane struct {
	*Panel
	t        *testing.T
	services Services
	dir      string
	machine  string
	hub      *mockhub.Hub
	server   *scripted.Server
	work     *Work // drawn in place of the panel
	woken    pagetest.Waker

	ui      *widget.UI
	router  input.Router
	size    image.Point
	now     time.Time
	idle    time.Duration // added to the time of day
	shell   int           // the tag of what has the keyboard at first
	drawn   int           // the panel's height
	restive bool
}

// newPane has no model.
func newPane(t *testing.T) *pane {
	p := &pane{t: t, dir: t.TempDir(), woken: pagetest.NewWaker(), ui: pagetest.NewUI(), size: image.Pt(1000, 800), now: time.Unix(1e9, 0)}
	p.hub = mockhub.Start(mockhub.GGUF())
	t.Cleanup(p.hub.Close)
	t.Setenv("HF_ENDPOINT", p.hub.URL)
	settings := config.Default()
	settings.Models.LlamaServer = filepath.Join(p.dir, "no-llama-server")
	core := agentcore.Open(config.DirsUnder(t.TempDir()), settings)
	p.services = Services{Core: core, Settings: settings, Save: p.set, Machine: func() string { return p.machine }}
	p.services.NewRun = func(goal string, kind runevent.Kind) (agent.Task, Locate) {
		return agent.Task{Goal: goal, Kind: kind}, p.locate
	}
	p.Panel, p.ui.Home = New(p), &p.shell
	p.clock = func() time.Time { return time.Now().Add(p.idle) }
	t.Cleanup(func() { <-p.Close(); core.Close() })
	p.router.Source().Execute(key.FocusCmd{Tag: &p.shell})
	p.frame()
	return p
}

func scriptedPane(t *testing.T, replies ...scripted.Reply) *pane {
	p, server := newPane(t), scripted.Start(replies...)
	p.server = server
	t.Cleanup(server.Close)
	office := profile.Profile{Name: "office", Provider: profile.OpenAI, Model: "test", URL: server.URL}
	if err := p.services.Profiles.Add(office); err != nil {
		t.Fatal(err)
	}
	return p
}

func proposes(command string) scripted.Reply {
	quoted, _ := json.Marshal(command)
	return scripted.Say(`{"action":"run_commands","summary":"Doing it.","commands":[{"command":` +
		string(quoted) + `,"purpose":"as asked"}]}`)
}

func answers(text string) scripted.Reply {
	quoted, _ := json.Marshal(text)
	return scripted.Say(`{"action":"done","summary":"Done.","answer":` + string(quoted) + `}`)
}

func (p *pane) Services() Services        { return p.services }
func (p *pane) Hint(action string) string { return action[len(action)-4:] }

func (p *pane) Wake() { p.woken.Wake() }

// frame draws until no further frame is wanted at once. during runs where the window reads its shortcuts.
func (p *pane) frame(during ...func(layout.Context)) {
	p.t.Helper()
	for range 10 {
		gtx := pagetest.Context(&p.router, new(op.Ops), p.now, p.size)
		p.Update(gtx)
		p.ui.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			pagetest.Terminal(gtx, &p.shell)
			for _, do := range during {
				do(gtx)
			}
			during = nil
			call, size := record(gtx, func(gtx layout.Context) layout.Dimensions {
				if p.work != nil {
					return p.work.Layout(gtx, p.ui)
				}
				return p.Layout(gtx, p.ui)
			})
			place(gtx, p.size.Y-size.Y, call)
			p.drawn = size.Y
			if p.Maximized() {
				p.drawn = p.LayoutMaximized(gtx, p.ui).Size.Y
			}
			return layout.Dimensions{}
		})
		p.router.Frame(gtx.Ops)
		var at time.Time
		at, p.restive = p.router.WakeupTime()
		if !p.restive || at.After(p.now) {
			return
		}
	}
	p.t.Fatal("the panel keeps asking for frames")
}

// until draws a frame whenever the panel asks for one, until done.
func (p *pane) until(what string, done func() bool) {
	p.t.Helper()
	if !p.woken.Await(func() { p.frame() }, done) {
		p.t.Fatalf("no %s; the window shows:\n%s", what, p.text())
	}
}

func (p *pane) set(key, value string) {
	if err := p.services.Settings.Set(key, value); err != nil {
		p.t.Fatal(err)
	}
}

func (p *pane) locate(context.Context) (Place, error) { return Place{Dir: p.dir}, nil }

func (p *pane) start(goal string) { p.Start(agent.Task{Goal: goal}, p.locate) }

// enter types into the field that has the keyboard, and presses Enter.
func (p *pane) enter(text string) {
	p.t.Helper()
	p.expect(!p.shellHasKeyboard(), "a field to have the keyboard")
	p.send(key.EditEvent{Range: p.router.EditorState().Selection.Range, Text: text})
	p.send(key.Event{Name: key.NameReturn})
}

// choose waits for a card that shows text, reads it, and answers.
func (p *pane) choose(text string, choices ...runevent.Choice) {
	p.t.Helper()
	p.until(text, func() bool { return p.Asking() && p.shows(text) })
	for _, choice := range choices {
		p.read()
		p.answer(choice)
	}
}

func (p *pane) told(request int, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.expect(strings.Contains(p.server.Requests()[request].Body, text), "the model to be told "+text)
	}
}

func (p *pane) write(name, text string) {
	p.expect(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600) == nil, "a file")
}

func (p *pane) holds(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(text)
}

func (p *pane) see(text string) {
	p.t.Helper()
	p.until(text, func() bool { return p.shows(text) })
}

func (p *pane) reach(state State) {
	p.t.Helper()
	p.until("change of state", func() bool { return p.State() == state })
}

// read waits for a card, and looks at it for a moment.
func (p *pane) read() {
	p.t.Helper()
	p.until("card", p.Asking)
	p.now = p.now.Add(time.Second)
}

func (p *pane) answer(choice runevent.Choice) { p.frame(func(layout.Context) { p.Answer(choice) }) }

func (p *pane) text() string { return pagetest.Labels(&p.router) }

func (p *pane) shows(text string) bool { return strings.Contains(p.text(), text) }

func (p *pane) bounds(label string) image.Rectangle {
	return pagetest.Labelled(p.t, &p.router, label)[0]
}

func (p *pane) send(events ...event.Event) { p.router.Queue(events...); p.frame() }

func (p *pane) mouse(kind pointer.Kind, at image.Point, buttons pointer.Buttons) {
	p.send(pointer.Event{Kind: kind, Source: pointer.Mouse, Buttons: buttons, Position: f32.Pt(float32(at.X), float32(at.Y))})
}

func (p *pane) click(label string) {
	p.t.Helper()
	for _, e := range pagetest.ClickIn(p.bounds(label), pointer.ButtonPrimary) {
		p.send(e)
	}
}

func (p *pane) shellHasKeyboard() bool { return p.router.Source().Focused(&p.shell) }

func (p *pane) exists(name string) bool {
	_, err := os.Stat(filepath.Join(p.dir, name))
	return err == nil
}

func (p *pane) expect(ok bool, what string) {
	p.t.Helper()
	if !ok {
		p.t.Fatalf("expected %s; the panel shows:\n%s", what, p.text())
	}
}
