package window

import (
	"cmp"
	"image"
	"regexp"
	"strings"
	"sync"

	"gioui.org/layout"
	"gioui.org/unit"

	"hearth/agentcore/agent"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/sessions/hosts"
)

// paneMachine is where a pane is, as its tab, its edge and the status bar show it.
type paneMachine struct {
	// name is empty for the user's own account on this computer.
	name string
	hosts.Traits
	lookups int
}

// describeMachine names the pane's machine at once, and looks up its colour and its mode in the background.
func (p *pane) describeMachine() {
	w, m := p.w, &p.where
	name, target := p.session.Host(), p.session.Target()
	m.name = termview.Legible(name)
	m.lookups++
	if name == "" {
		m.Traits = hosts.Traits{}
		return
	}
	lookup := m.lookups
	go func() {
		traits, err := w.traitsOf(name, target)
		w.post(func(layout.Context) {
			if lookup == m.lookups && err == nil { // a run reports the error
				m.Traits = traits
			}
		})
	}()
}

// traitsOf may block. target is nil for a pane that has not connected yet.
func (w *Window) traitsOf(name string, target *hosts.Target) (hosts.Traits, error) {
	if target == nil {
		resolved, err := w.core.Hosts.Resolve(w.life, name)
		if err != nil {
			return hosts.Traits{}, err
		}
		target = &resolved
	}
	return w.core.Hosts.Traits(w.life, *target)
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
	return t.active.where.name, withoutLogin(t.title(), t.active.where.name)
}

// withoutLogin takes off the user@host that many prompts put in the title, since that host name may not be the user's name for it.
func withoutLogin(title, machine string) string {
	if title == machine {
		return ""
	}
	if !strings.Contains(title, "@") {
		return title
	}
	return title[len(loginPrefix().FindString(title)):]
}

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
	if mode := p.where.Mode; mode != "" {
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
