package agentpanel

import (
	"image"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Work is one run for another screen to embed: its rows and its open card,
// without a header and without the answer. It belongs to the goroutine that draws.
type Work struct{ panel *Panel }

// NewWork begins a run, as Panel.Start does. session is nil for a new conversation.
func NewWork(host Host, session *agent.Session, task agent.Task, locate Locate) *Work {
	panel, c := New(host), new(conversation)
	panel.embedded = true
	c.session.Store(session)
	panel.begin(c, request{task, locate})
	return &Work{panel}
}

// Update applies the events that the run has reported. Call it once in every frame, even while it is hidden.
func (w *Work) Update(gtx layout.Context) { w.panel.Update(gtx) }

// Layout draws the run at its natural height. Very long rows or cards scroll within it.
func (w *Work) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	p := w.panel
	if p.maximized {
		return layout.Dimensions{Size: p.size}
	}
	p.readInput(gtx, ui)
	gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, 0)
	dims := widget.Column(0, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(720))
		return p.shown.conversation.layoutRows(gtx, ui, theme.Step)
	}, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(360))
		return p.layoutCard(gtx, ui, layout.Inset{Bottom: gap})
	})(gtx)
	p.size = dims.Size
	return dims
}

// LayoutJobs draws the jobs of the run's session, which outlast the run. A card about them has its own list.
func (w *Work) LayoutJobs(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	r := w.panel.shown
	if r.card() != nil || w.panel.maximized {
		return layout.Dimensions{}
	}
	r.conversation.updateJobs(gtx, w.panel.host.Wake)
	return r.conversation.layoutJobs(gtx, ui, layout.Inset{})
}

// HandOver tells an ended Work that another Work has taken over the jobs of its session.
func (w *Work) HandOver() {
	c := w.panel.shown.conversation
	c.session.Store(nil)
	c.jobs = jobList{}
}

// ReplyHint says what Send would do. It is empty while the run takes no text: after its end, and while sudo asks for a password.
func (w *Work) ReplyHint() string {
	r := w.panel.shown
	if !r.unfinished() || r.stopping || r.prompt != nil && r.prompt.secret {
		return ""
	}
	return w.panel.replyHint()
}

// Send gives text to the open card or else to the run, as a panel's reply field does.
func (w *Work) Send(text string) { w.panel.send(w.panel.shown.conversation, message{text: text}) }

// TakeUnsent returns and clears the text that was sent too late for the run.
func (w *Work) TakeUnsent() string {
	p := w.panel
	unsent := p.reply.field.Text() + "\n" + p.shown.conversation.takeUnsent() // Stop moves unsent text to the field
	p.reply.field.SetText("")
	return strings.TrimSpace(unsent)
}

// Stop cancels the run, or its undo.
func (w *Work) Stop() { w.panel.Stop() }

// State returns the state of the run.
func (w *Work) State() State { return w.panel.shown.state() }

// Answer replies to the card on screen, as Panel.Answer does.
func (w *Work) Answer(choice event.Choice) { w.panel.Answer(choice) }

// Result is how the run ended, once it has. Edits counts what is left to undo.
func (w *Work) Result() (event.Ended, bool) {
	if end := w.panel.shown.end; end != nil {
		return *end, true
	}
	return event.Ended{}, false
}

// Undo asks whether to undo the run's edits, if it has ended and has any.
func (w *Work) Undo() { w.panel.Undo() }

// Panel gives access to the run's other controls, such as Pause, CardActions and Close. Do not lay it out.
func (w *Work) Panel() *Panel { return w.panel }
