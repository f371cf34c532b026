package agentpanel

import (
	"cmp"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// replyBar is the panel's last line: the field in which the user steers a run or follows it up.
// All tabs share it, so that the focus never returns to the shell in the middle of a sentence.
type replyBar struct {
	field         widget.Field
	wantsKeyboard bool
	hasKeyboard   bool // as of the last frame

	undo, chat, workflow, fresh widget.Button
}

// CanReply reports whether the panel is on screen, and so can open its reply field.
func (p *Panel) CanReply() bool { return p.visible && !p.embedded }

// Reply gives the focus to the open card's field, or else to the reply field.
func (p *Panel) Reply() {
	if !p.CanReply() {
		return
	}
	p.Expand()
	if q := p.shown.prompt; q != nil && len(q.fields) > 0 {
		q.wantsKeyboard = true
	} else {
		p.reply.wantsKeyboard = true
	}
}

// writing reports whether the user is in the middle of a reply.
func (p *Panel) writing() bool { return p.reply.hasKeyboard && p.reply.field.Text() != "" }

func (p *Panel) updateReply(gtx layout.Context, ui *widget.UI) {
	bar := &p.reply
	bar.field.Multiline = true
	bar.hasKeyboard = gtx.Focused(bar.field.Tag())
	p.readReasoningKey(gtx, ui, &bar.field)
	if widget.Pressed(gtx, bar.field.Tag(), key.NameEscape) {
		p.maximized = false
		gtx.Execute(key.FocusCmd{Tag: ui.Home})
	}
	if !bar.field.Submitted(gtx) {
		return
	}
	text := strings.TrimSpace(bar.field.Text())
	bar.field.SetText("")
	switch c := p.shown.conversation; {
	case text == "":
	case c.blank():
		p.StartNew(p.host.Services().NewRun(text, event.Act))
	default:
		p.send(c, message{text: text})
	}
}

// showsReply reports whether to draw the reply field.
// A card hides it, unless the field has the focus, or the card takes a reply and both fit.
func (p *Panel) showsReply(gtx layout.Context) bool {
	r, bar := p.shown, &p.reply
	switch {
	case p.embedded:
		return false
	case r.prompt != nil && r.prompt.secret: // a password must not be sent to the model
		return false
	case bar.hasKeyboard || bar.wantsKeyboard:
		return true
	case r.card() == nil:
		return gtx.Constraints.Max.Y >= gtx.Dp(64)
	}
	needed := gtx.Dp(240)
	if r.prompt != nil && r.prompt.mustSee > 0 {
		needed = gtx.Dp(340)
	}
	return r.prompt != nil && r.prompt.replyHint != "" && gtx.Constraints.Max.Y >= needed
}

func (p *Panel) replyHint() string {
	r, c := p.shown, p.shown.conversation
	switch {
	case c.blank():
		return "What should the agent do?"
	case r.prompt != nil && r.prompt.replyHint != "":
		return r.prompt.replyHint
	case r.unfinished():
		return "Tell the agent something while it works"
	case c.machine != p.machine():
		return "Follow up on " + cmp.Or(c.hostName, "this computer")
	}
	hints := map[event.Kind]string{event.AskOnly: "Ask a follow-up", event.Planning: "Go on planning", event.Act: "Follow up"}
	return hints[c.followUpKind()]
}

func (p *Panel) layoutReply(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	bar := &p.reply
	if !p.showsReply(gtx) {
		return layout.Dimensions{}
	}
	bar.field.Label, bar.field.Placeholder = "Reply", p.replyHint()
	if !bar.hasKeyboard {
		bar.field.Placeholder = joined(bar.field.Placeholder, p.host.Hint("agent_reply"))
	}
	field := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(88))
		dims := bar.field.Layout(gtx, ui)
		ui.KeepClear(gtx, dims.Size)
		return dims
	}
	buttons := p.followUpButtons(gtx, ui)
	line := widget.Row(gap, append([]layout.FlexChild{layout.Flexed(1, field)}, rigid(buttons)...)...)
	if len(buttons) > 1 && !wider(gtx, 400) {
		line = widget.Column(theme.Step, widget.Flow(gap, theme.Step, buttons...), field)
	}
	dims := layout.Inset{Left: margin, Right: margin, Top: theme.Step, Bottom: gap}.Layout(gtx, line)
	if bar.wantsKeyboard && gtx.Enabled() {
		bar.wantsKeyboard, bar.hasKeyboard = false, true
		bar.field.Focus(gtx)
	}
	return dims
}

// followUpButtons returns the buttons that are offered once a conversation's run has ended.
func (p *Panel) followUpButtons(gtx layout.Context, ui *widget.UI) (buttons []layout.Widget) {
	bar, services := &p.reply, p.host.Services()
	if p.shown.busy() || p.shown.card() != nil || p.shown.conversation.blank() {
		return nil
	}
	roomy := wider(gtx, 700) // otherwise the header's menu has the rarer ones
	buttons = p.undoButton(gtx, ui)
	if roomy {
		buttons = append(buttons, p.workflowButton(gtx, ui)...)
	}
	if p.embedded || p.collapsed {
		return buttons
	}
	if roomy && services.ContinueInChat != nil && p.ShownRun() != "" {
		bar.chat.Label = "Continue in chat"
		bar.chat.Kind = widget.Ghost
		bar.chat.NoFocus = true
		if bar.chat.Clicked(gtx) {
			services.ContinueInChat(p.ShownRun())
		}
		buttons = append(buttons, bar.chat.Widget(ui))
	}
	bar.fresh.Label = "New"
	bar.fresh.Icon = theme.IconPlus
	bar.fresh.NoFocus = true
	bar.fresh.Tooltip = "Start a new conversation, in which the model knows nothing of this one"
	return append(buttons, bar.fresh.Widget(ui))
}

func rigid(widgets []layout.Widget) (children []layout.FlexChild) {
	for _, w := range widgets {
		children = append(children, layout.Rigid(w))
	}
	return children
}

// waitingRows shows the messages that the model has not received yet.
func (c *conversation) waitingRows() (rows []row) {
	for _, m := range c.waiting {
		rows = append(rows, note{icon: theme.IconPerson, text: title(m.text), detail: "waiting"}.layout)
	}
	return rows
}
