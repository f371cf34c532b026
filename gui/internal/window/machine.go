package window

import (
	"cmp"
	"image"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/agentcore/agent"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/sessions"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
)

// whereaboutsDelay is how soon after a frame a pane is asked where its command has led. It spares a flood a look in each frame.
const whereaboutsDelay = 150 * time.Millisecond

// paneMachine is where a pane is, as its tab, its edge and the status bar show it.
type paneMachine struct {
	// name is empty for the user's own account on this computer.
	name string
	hosts.Traits
	// typedHost is set after a typed ssh in a local pane.
	typedHost *hosts.Target
	// joined says that the user has asked for its files, and that Hearth has logged in for them.
	joined bool

	led         sessions.Whereabouts
	multiplexed bool
	lookups     int
	watching    atomic.Bool
}

// watchMachine notices a typed ssh, sudo or docker exec, and its end. It asks for a frame only then.
func (p *pane) watchMachine() {
	m, session := &p.where, p.session
	if m.watching.Swap(true) {
		return
	}
	was, wasMultiplexed := m.led, m.multiplexed
	time.AfterFunc(whereaboutsDelay, func() {
		m.watching.Store(false)
		led, multiplexed := session.Whereabouts(), session.Multiplexed()
		if led.Inside == was.Inside && led.Hop.Same(was.Hop) && multiplexed == wasMultiplexed {
			return
		}
		p.w.post(func(layout.Context) {
			m.led, m.multiplexed, m.typedHost, m.joined = led, multiplexed, nil, false
			p.describeMachine()
		})
	})
}

// describeMachine names the pane's machine at once, and looks up its colour and its mode in the background.
func (p *pane) describeMachine() {
	w, m, session, led := p.w, &p.where, p.session, p.where.led
	m.name = termview.Legible(cmp.Or(led.Host, session.Host()))
	if led.Inside != "" {
		m.name = strings.TrimSuffix(led.Inside+" on "+m.name, " on ")
	}
	m.lookups++
	if session.Host() == "" && led.Host == "" {
		m.Traits = hosts.Traits{}
		return
	}
	lookup := m.lookups
	go func() {
		traits, typedHost := w.lookUpMachine(session, led)
		w.post(func(layout.Context) {
			if lookup == m.lookups {
				m.Traits, m.typedHost = traits, typedHost
			}
		})
	}()
}

// lookUpMachine may block. A host that cannot be looked up has no traits here; a run there reports the cause.
func (w *Window) lookUpMachine(session *sessions.Pane, led sessions.Whereabouts) (_ hosts.Traits, typedHost *hosts.Target) {
	book, host := w.core.Hosts, session.Target()
	var way route.Route
	switch {
	case session.Host() == "":
		typed, err := book.ResolveCommandLine(w.life, led.Hop.Argv[1:], session.Directory(), nil)
		if err != nil {
			return hosts.Traits{}, nil
		}
		host, typedHost = &typed, &typed
	case host == nil: // it has not connected yet
		saved, err := book.Resolve(w.life, session.Host())
		if err != nil {
			return hosts.Traits{}, nil
		}
		host = &saved
	case led.Host != "":
		way = route.Route{led.Hop}
	case led.Inside != "":
		way = route.Route{{Name: led.Inside}}
	}
	traits, _ := book.TraitsAlong(w.life, host, way)
	return traits, typedHost
}

// describeMachines is for when a host or a group may have changed.
func (w *Window) describeMachines() {
	for _, p := range w.panes() {
		p.describeMachine()
	}
}

// layoutEdge draws the machine's colour down the left side of a terminal.
func (p *pane) layoutEdge(gtx layout.Context, size image.Point) {
	if tint, ok := p.w.ui.Tint(string(p.where.Color)); ok {
		theme.Fill(gtx.Ops, image.Rect(0, 0, gtx.Dp(3), size.Y), tint)
	}
}

// color is that of the machine of a tab's active pane, if any.
func (t *tab) color() hosts.Color {
	if t.active == nil {
		return ""
	}
	return t.active.where.Color
}

// label returns the machine of a tab's active pane, if that needs naming, and the title to show after it.
func (t *tab) label() (machine, title string) {
	if t.active == nil || t.name != "" || t.active.where.name == "" {
		return "", t.title()
	}
	title = t.title()
	if title == t.active.session.Host() {
		title = ""
	}
	return t.active.where.name, title[len(loginPrefix().FindString(title)):]
}

// loginPrefix finds the user@host that many prompts put in the title. That host name may not be the user's name for it.
var loginPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]+@[\w.-]+(: ?| |$)`) })

// fullLabel is label in one piece.
func (t *tab) fullLabel() string {
	machine, title := t.label()
	if machine == "" || title == "" {
		return machine + title
	}
	return machine + " · " + title
}

// machineStatus is the status bar's part about the active pane's machine. It is empty on a screen.
func (w *Window) machineStatus() []layout.FlexChild {
	p, ui := w.activePane(), w.ui
	if p == nil {
		return nil
	}
	small := func(text string) layout.Widget {
		return ui.Label(text).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout
	}
	name := small("This computer")
	if p.where.name != "" {
		name = ui.Machine(p.where.name, string(p.where.Color))
	}
	space := func(width unit.Dp) layout.FlexChild { return layout.Rigid(layout.Spacer{Width: width}.Layout) }
	parts := []layout.FlexChild{layout.Rigid(atMost(240, name))}
	if p.where.multiplexed { // its active pane may be anywhere
		parts = append(parts, space(theme.Step), layout.Rigid(small("· tmux or screen")))
	}
	if p.where.Mode != "" {
		parts = append(parts, space(2*theme.Step), layout.Rigid(small(p.usualMode().Under(w.core.Policy()).String())))
	}
	return append(parts, space(5*theme.Step))
}

// usualMode is the mode of a run from this pane, unless the user chooses another.
func (p *pane) usualMode() agent.Mode {
	mode, _ := agent.ParseMode(cmp.Or(string(p.where.Mode), p.w.config.Agent.Mode)) // both were checked, and the fallback asks
	return mode
}

// atMost keeps a long name from taking all of a row.
func atMost(width unit.Dp, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		return content(gtx)
	}
}
