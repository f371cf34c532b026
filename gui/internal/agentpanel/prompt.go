package agentpanel

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Explain is the answer that opens the field for a reason to decline.
const Explain event.Choice = "reason"

// Every card's buttons share the actions, and so the shortcuts, of the approval's.
var actionOf = map[event.Choice]string{
	event.AllowOnce: "agent_allow_once", event.AllowRun: "agent_allow_run", event.Decline: "agent_decline",
	event.AllowNext: "agent_allow_next", event.Revise: "agent_edit", Explain: "agent_decline_reason",
	event.AllowHere: "agent_allow_here", event.AllowOnHost: "agent_allow_host", event.AllowTool: "agent_allow_tool",
}

// keyOrder is the order of the default shortcuts, Alt+1 to Alt+9. The buttons are shown in this order.
var keyOrder = []event.Choice{
	event.AllowOnce, event.AllowRun, event.Decline, event.AllowNext,
	event.Revise, Explain, event.AllowHere, event.AllowOnHost, event.AllowTool,
}

// hintOrder says which buttons keep showing their shortcuts when space runs out. The first keeps it longest.
var hintOrder = []event.Choice{
	event.AllowOnce, event.Decline, event.AllowRun, event.AllowNext,
	event.Revise, Explain, event.AllowHere, event.AllowOnHost, event.AllowTool,
}

// prompt is a card that waits for the user.
type prompt struct {
	card
	rows    func() []row
	choices []*choice // the first is accented
	// mustSee is how many of the first rows must have been in view before the user can allow anything.
	mustSee int
	// takesReply, if set, gets the text of the reply field, and reports whether it has consumed it.
	// replyHint tells the user what a reply does.
	takesReply func(text string) bool
	replyHint  string
	aboutJobs  bool
	color      string // of the host, if it has one

	fields []*widget.Field
	inline bool         // rows draws the fields; otherwise the footer does
	submit func()       // Enter in a field
	escape func()       // Esc in a field; nil only leaves it
	step   func(by int) // the arrows in a field

	wantsKeyboard bool
	hasKeyboard   bool // as of the last frame
	secret        bool // what is typed for it must never reach the shell
	checking      bool // the answer is being checked; the card keeps the focus in case it is asked again
}

// choice is a button of a prompt.
type choice struct {
	key          event.Choice
	label, short string
	tip          string
	grants       bool   // it allows something, so the card must have been read
	locked       string // why the policy disables it
	do           func()
	button       widget.Button
}

func fixed(rows []row) func() []row { return func() []row { return rows } }

// always returns a takesReply that consumes every reply.
func always(take func(text string)) func(string) bool {
	return func(text string) bool {
		take(text)
		return true
	}
}

// unread reports whether something that the card would allow has not been in view yet.
func (q *prompt) unread() bool { return q.scroll.Seen() < q.mustSee }

// inKeyOrder returns the choices by their shortcuts, and then those without one.
func (q *prompt) inKeyOrder() []*choice {
	rank := func(c *choice) uint { return uint(slices.Index(keyOrder, c.key)) } // -1 becomes the largest
	return slices.SortedStableFunc(slices.Values(q.choices), func(a, b *choice) int { return cmp.Compare(rank(a), rank(b)) })
}

// write returns the choice that focuses the card's field.
func (q *prompt) write(label, short string) *choice {
	return &choice{key: event.Revise, label: label, short: short, do: func() { q.wantsKeyboard = true }}
}

func (q *prompt) typed() string { return strings.TrimSpace(q.fields[0].Text()) }

func (q *prompt) choice(key event.Choice) *choice {
	if i := slices.IndexFunc(q.choices, func(c *choice) bool { return c.key == key }); i >= 0 {
		return q.choices[i]
	}
	return nil
}

func (q *prompt) focused(gtx layout.Context) bool {
	return slices.ContainsFunc(q.fields, func(f *widget.Field) bool { return gtx.Focused(f.Tag()) })
}

func (p *Panel) updatePrompt(gtx layout.Context, ui *widget.UI, q *prompt) {
	q.hasKeyboard = q.focused(gtx)
	for _, c := range q.choices {
		if c.button.Clicked(gtx) && p.shown.prompt == q {
			p.Answer(c.key)
		}
	}
	for _, f := range q.fields {
		p.readReasoningKey(gtx, ui, f)
		switch {
		case p.shown.prompt != q:
		case widget.Pressed(gtx, f.Tag(), key.NameEscape):
			gtx.Execute(key.FocusCmd{Tag: ui.Home})
			if q.escape != nil {
				q.escape()
			}
		case q.step != nil && widget.Pressed(gtx, f.Tag(), key.NameUpArrow):
			q.step(-1)
		case q.step != nil && widget.Pressed(gtx, f.Tag(), key.NameDownArrow):
			q.step(1)
		case f.Submitted(gtx) && !q.checking:
			q.submit()
			p.showNextWaiting()
		}
	}
}

// takeKeyboard focuses the card's field if that was requested.
// A password field takes the focus without a request, but only from its own pane.
func (p *Panel) takeKeyboard(gtx layout.Context, ui *widget.UI, q *prompt) {
	if q.secret && (p.cardTimer.last != &q.card || p.Inactive) {
		q.wantsKeyboard = true
	}
	held := gtx.Focused(ui.Home) || gtx.Focused(nil) || gtx.Focused(p.entered) || gtx.Focused(p.reply.field.Tag())
	if q.wantsKeyboard && gtx.Enabled() && (!q.secret || held && !p.Inactive) {
		q.wantsKeyboard, p.entered = false, q.fields[0].Tag()
		q.fields[0].Focus(gtx)
	}
}

func (p *Panel) layoutPrompt(gtx layout.Context, ui *widget.UI, q *prompt) layout.Dimensions {
	p.takeKeyboard(gtx, ui, q)
	footer := func(gtx layout.Context) layout.Dimensions { return p.layoutChoices(gtx, ui, q) }
	if len(q.fields) > 0 && !q.inline {
		footer = widget.Column(gap, q.fields[0].Widget(ui), footer)
	}
	dims := q.layout(gtx, ui, ui.NeedsYou, q.rows(), footer)
	if tint, ok := ui.Tint(q.color); ok { // it stays in view when the heading has scrolled away
		corner := gtx.Dp(theme.CardCorner)
		theme.Fill(gtx.Ops, image.Rect(0, corner, gtx.Dp(theme.Step), dims.Size.Y-corner), tint)
	}
	return dims
}

// layoutChoices draws the card's buttons. To keep them on one line it first shortens the labels, and then hides the shortcuts.
func (p *Panel) layoutChoices(gtx layout.Context, ui *widget.UI, q *prompt) layout.Dimensions {
	styleButtons := func(long bool, hinted int) (fits bool) {
		width := gtx.Dp(theme.IconSize)
		for i, c := range q.choices {
			b, hint, hints := &c.button, p.host.Hint(actionOf[c.key]), slices.Contains(hintOrder[:hinted], c.key)
			b.Kind, b.NoFocus, b.Label, b.Hint = widget.Plain, true, cmp.Or(when(!long, c.short), c.label), when(hints, hint)
			b.Tooltip = cmp.Or(c.tip, when(!long || !hints, c.label)) + when(!hints, "   "+hint)
			noRoom := when(q.cramped && c.grants, "Enlarge the pane to see what it would do")
			busy := when(q.checking && c.key != event.Decline, "It is being checked")
			b.Disabled = cmp.Or(c.locked, noRoom, busy)
			if i == 0 {
				b.Kind = widget.Accent
			}
			if c.grants && q.unread() && i == 0 {
				b.Label, b.Tooltip = "Read on", "There is more to see before this step can be allowed"
			} else if c.grants && q.unread() {
				b.Disabled = cmp.Or(b.Disabled, "Read the rest of the step first")
			}
			width += b.Width(gtx, ui) + gtx.Dp(gap)
		}
		return width <= gtx.Constraints.Max.X
	}
	tall := gtx.Constraints.Max.Y > gtx.Dp(380)
	oneLine := styleButtons(true, len(hintOrder)) || styleButtons(false, len(hintOrder))
	for hinted := len(hintOrder) - 1; !oneLine && !tall && hinted >= 0; hinted-- {
		oneLine = styleButtons(false, hinted)
	}
	if !oneLine && !tall && wider(gtx, 340) {
		styleButtons(false, 2) // the second line has room for the main shortcuts
	}
	more := func(gtx layout.Context) layout.Dimensions {
		if !q.scroll.MoreBelow() {
			return layout.Dimensions{Size: gtx.Constraints.Min}
		}
		return widget.Row(theme.Step, widget.Spring(), layout.Rigid(ui.Icon(theme.IconDown, ui.NeedsYou)),
			layout.Rigid(ui.Label(when(wider(gtx, 100), "More below")).In(ui.NeedsYou).Lines(1).Layout))(gtx)
	}
	var line []layout.FlexChild
	var flow []layout.Widget
	for _, c := range q.inKeyOrder() {
		line, flow = append(line, layout.Rigid(c.button.Widget(ui))), append(flow, c.button.Widget(ui))
	}
	if oneLine {
		return widget.Row(gap, append(line, layout.Flexed(1, more))...)(gtx)
	}
	return widget.Row(0, layout.Flexed(1, widget.Flow(gap, 6, flow...)), layout.Rigid(widget.Width(theme.IconSize, more)))(gtx)
}

// CardActions lists the buttons of the card on screen for the palette.
// It leaves out an approval's buttons, which are registered actions already.
func (p *Panel) CardActions() (items []widget.MenuItem) {
	if !p.Asking() || p.shown.prompt == nil || p.shown.prompt.choice(Explain) != nil && p.shown.prompt.step == nil {
		return nil
	}
	q := p.shown.prompt
	for _, c := range q.inKeyOrder() {
		items = append(items, widget.MenuItem{Label: "Agent: " + c.label, Hint: p.host.Hint(actionOf[c.key]), Do: func(layout.Context) {
			if p.shown != nil && p.shown.prompt == q {
				p.Answer(c.key)
			}
		}})
	}
	return items
}
