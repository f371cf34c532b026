package chatview

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"strings"
	"time"
	"unicode/utf8"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/text"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// A question over these limits shows only its start. The rest is collapsed.
const bubbleBytes, bubbleLines = 1500, 14

// turn is one question and its answer as rows: the head rows, the answer's rows and a footer.
type turn struct {
	chat.Exchange
	screen *Screen
	head   []layout.Widget
	view   *markdown.View
	work   *agentpanel.Work // set if the agent ran while the chat was open

	question widget.Selection
	rule     ruleControls
	folds    map[string]*fold
	// thoughts is the reasoning as lines, of which the last may still grow.
	thoughts          []string
	copy, retry, undo widget.Button
	edit, remove      widget.Button
	// replaced holds the turns that an edit replaced with this one.
	replaced []*turn
	restore  widget.Button
	// found is the start and the end of the search's match in the question, or nil.
	found []int
}

type fold struct {
	button, chart widget.Button
	open          bool
}

func (s *Screen) newTurn(e chat.Exchange) *turn {
	t := &turn{Exchange: e, screen: s, view: markdown.NewView(s.wake)}
	t.view.Append(e.Answer.Text)
	if e.Answer.State != chat.Answering {
		t.view.Finish()
	}
	t.arrange()
	return t
}

func (t *turn) len() int { return len(t.head) + t.view.Len() + 1 }

func (t *turn) layout(gtx layout.Context, row int) layout.Dimensions {
	switch {
	case row < len(t.head):
		return t.head[row](gtx)
	case row < len(t.head)+t.view.Len():
		t.screen.style.Open = t.follow
		return t.view.Layout(gtx, t.screen.env.UI, row-len(t.head), &t.screen.style)
	}
	return layout.Inset{Top: theme.Step, Bottom: 2 * theme.Step}.Layout(gtx, t.layoutFoot)
}

// arrange rebuilds the rows above the answer.
func (t *turn) arrange() {
	t.head = []layout.Widget{t.layoutQuestion}
	if len(t.Question) > bubbleBytes || strings.Count(t.Question, "\n") >= bubbleLines {
		t.addFold("question", "The whole question", nil, func() { t.addLines(widget.Lines(t.Question), true) })
	}
	for i, a := range t.Attachments {
		var file *chat.Attachment
		if a.File {
			file = &a
		}
		t.addFold(fmt.Sprint("attachment ", i), a.Name, file, func() { t.addLines(widget.Lines(a.Text), true) })
	}
	t.addSources()
	t.addResearch()
	if len(t.thoughts) > 0 {
		t.addFold("reasoning", "Reasoning", nil, func() { t.addLines(t.thoughts, false) })
	}
	switch a := t.Answer; {
	case t.work != nil && a.State == chat.Answering:
		t.addWork()
	case t.Agent && a.State != chat.Answering:
		label := "Worked for " + duration(a.Seconds)
		if len(a.Steps) > 0 {
			label += " · " + english.Plural(len(a.Steps), "step", "")
		}
		t.addFold("work", label, nil, t.addWork)
	}
}

func duration(seconds float64) string {
	if whole := int(seconds + 0.5); whole >= 60 {
		return fmt.Sprintf("%d min %d s", whole/60, whole%60)
	}
	return fmt.Sprintf("%.0f s", seconds)
}

func (t *turn) fold(key string) *fold {
	if t.folds == nil {
		t.folds = map[string]*fold{}
	}
	if t.folds[key] == nil {
		t.folds[key] = &fold{button: widget.Button{Kind: widget.Ghost, Small: true}, chart: widget.Button{Label: "Flowchart", Small: true}}
	}
	return t.folds[key]
}

// addFold adds a line that expands to the rows that inside adds. For a file it also offers a flowchart.
func (t *turn) addFold(key, label string, file *chat.Attachment, inside func()) {
	f, s := t.fold(key), t.screen
	f.button.Label, f.button.Icon = label, theme.IconRight
	if f.open {
		f.button.Icon = theme.IconDown
	}
	t.head = append(t.head, func(gtx layout.Context) layout.Dimensions {
		if f.button.Clicked(gtx) {
			// Toggle in the next frame, because this frame has already counted its rows.
			s.env.Post(func(layout.Context) {
				f.open = !f.open
				t.arrange()
			})
		}
		row := []layout.FlexChild{layout.Rigid(f.button.Widget(s.env.UI))}
		if file != nil {
			f.chart.Disabled = s.CannotAsk()
			if f.chart.Clicked(gtx) {
				s.env.Post(func(layout.Context) { s.Ask(chat.ChartOf(*file)) })
			}
			row = append(row, layout.Rigid(f.chart.Widget(s.env.UI)))
		}
		return layout.Inset{Bottom: theme.Step}.Layout(gtx, widget.Row(2*theme.Step, row...))
	})
	if f.open {
		inside()
	}
}

func (t *turn) addLines(lines []string, mono bool) {
	for i, line := range lines {
		t.head = append(t.head, func(gtx layout.Context) layout.Dimensions {
			ui := t.screen.env.UI
			label := ui.Label(line).Sized(t.screen.style.Size - 2).In(ui.Dim)
			if mono {
				label = label.Mono()
			}
			return widget.Band{Fill: ui.Panel, First: i == 0, Last: i == len(lines)-1}.Layout(gtx, ui, label.Layout)
		})
	}
	t.head = append(t.head, layout.Spacer{Height: 2 * theme.Step}.Layout)
}

func (t *turn) addWork() {
	if t.work != nil {
		t.head = append(t.head, func(gtx layout.Context) layout.Dimensions { return t.work.Layout(gtx, t.screen.env.UI) })
		return
	}
	for _, step := range t.Answer.Steps {
		t.head = append(t.head, func(gtx layout.Context) layout.Dimensions {
			ui := t.screen.env.UI
			mark := ui.Icon(theme.IconClose, ui.Error)
			if step.OK {
				mark = ui.Icon(theme.IconCheck, ui.OK)
			}
			result := ui.Label(step.Result).In(ui.Dim).Lines(2)
			return widget.Pad(0, theme.Step).Layout(gtx, widget.Row(2*theme.Step, layout.Rigid(mark),
				layout.Flexed(2, ui.Label(step.Title).Mono().Lines(4).Layout), layout.Flexed(1, result.Layout)))
		})
		if step.Output != "" {
			t.addLines(widget.Lines(strings.TrimRight(step.Output, "\n")), true)
		}
	}
}

// appendReasoning appends streamed reasoning text.
func (t *turn) appendReasoning(text string) {
	first := len(t.thoughts) == 0
	if last := len(t.thoughts) - 1; !first {
		text, t.thoughts = t.thoughts[last]+text, t.thoughts[:last]
	}
	for line := range strings.SplitSeq(text, "\n") {
		t.thoughts = append(t.thoughts, widget.Lines(line)...)
	}
	if first || t.fold("reasoning").open {
		t.arrange()
	}
}

// questionLabel shows the start of the question, or the part of it that the search has found.
func (t *turn) questionLabel() widget.Label {
	ui := t.screen.env.UI
	cut := func(from, to int) string { return strings.ToValidUTF8(t.Question[from:min(to, len(t.Question))], "") }
	if t.found == nil {
		return ui.Label(cut(0, bubbleBytes)).Selectable(&t.question)
	}
	start, end := t.found[0], t.found[1]
	before := cut(0, start)
	if end > bubbleBytes || strings.Count(before, "\n") >= bubbleLines {
		const lead = 80
		before = "… " + strings.ReplaceAll(cut(max(0, start-lead), start), "\n", " ")
	}
	return ui.Label(before + cut(start, end+bubbleBytes)).Styled([]widget.Span{
		{End: utf8.RuneCountInString(before), Color: ui.Text},
		{End: utf8.RuneCountInString(before + cut(start, end)), Color: ui.Text, Fill: ui.Selection()},
	})
}

func (t *turn) layoutQuestion(gtx layout.Context) layout.Dimensions {
	ui, width := t.screen.env.UI, gtx.Constraints.Max.X
	return layout.Inset{Top: 3 * theme.Step, Bottom: 3 * theme.Step}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints = layout.Constraints{Max: image.Pt(width*7/8, gtx.Constraints.Max.Y)}
		content := op.Record(gtx.Ops)
		dims := widget.Pad(3*theme.Step, 2*theme.Step).Layout(gtx, t.questionLabel().Sized(t.screen.style.Size).Lines(bubbleLines).Layout)
		call := content.Stop()
		defer op.Offset(image.Pt(width-dims.Size.X, 0)).Push(gtx.Ops).Pop()
		gtx.Constraints = layout.Exact(dims.Size)
		widget.Card{Fill: ui.Raised, Border: ui.Raised, Flush: true}.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
			call.Add(gtx.Ops)
			return dims
		})
		return layout.Dimensions{Size: image.Pt(width, dims.Size.Y)}
	})
}

func (t *turn) layoutFoot(gtx layout.Context) layout.Dimensions {
	s, ui, a := t.screen, t.screen.env.UI, t.Answer
	small := func(text string, fg color.NRGBA) layout.Widget {
		return ui.Label(text).Sized(theme.TextSmall).In(fg).Layout
	}
	if a.State == chat.Answering {
		if s.job == nil || t.work != nil {
			return layout.Dimensions{}
		}
		elapsed := duration(gtx.Now.Sub(s.job.started).Truncate(time.Second).Seconds())
		status := small(widget.Sentence(s.job.status)+" · "+elapsed, ui.Dim)
		return widget.Row(2*theme.Step, layout.Rigid(ui.Spinner("Answering")), layout.Rigid(status))(gtx)
	}
	parts := t.manualSources()
	for i, remark := range a.Remarks() {
		fg := ui.Dim
		if i == 0 && a.State == chat.Failed {
			fg = ui.Error
		}
		parts = append(parts, small(widget.Sentence(remark), fg))
	}
	var buttons []layout.FlexChild
	button := func(b *widget.Button, label string, icon theme.Icon, do func(layout.Context)) {
		b.Label, b.Icon, b.Kind, b.Small = label, icon, widget.Ghost, true
		if b.Clicked(gtx) {
			s.env.Post(do)
		}
		buttons = append(buttons, layout.Rigid(b.Widget(ui)))
	}
	if a.Text != "" {
		button(&t.copy, "Copy", theme.IconCopy, func(gtx layout.Context) {
			clip.Write(gtx, clip.Clipboard, a.Text)
			ui.Toast("Copied the answer.")
		})
	}
	if t == s.last() {
		t.retry.Disabled = s.CannotAsk()
		button(&t.retry, "Retry", theme.IconRefresh, func(layout.Context) { s.Retry() })
	}
	if t == s.last() && t.replaced != nil {
		t.restore.Disabled = s.CannotAsk()
		button(&t.restore, "Back to the old question", theme.IconUndo, func(layout.Context) { s.undoEdit() })
	}
	if t.work != nil && t.work.Panel().CanUndo() {
		button(&t.undo, "Undo the edits", theme.IconUndo, func(layout.Context) {
			t.fold("work").open = true
			t.arrange()
			t.work.Undo()
		})
	}
	t.rule.open.Disabled = locked.Why(policy.Memory)
	button(&t.rule.open, "Remember as rule…", theme.IconPlus, func(layout.Context) { t.remember(t.Question) })
	iconButton := func(b *widget.Button, label string, icon theme.Icon, do func(*turn)) {
		b.Disabled = s.CannotAsk()
		button(b, label, icon, func(layout.Context) { do(t) })
		b.Kind = widget.IconOnly
	}
	iconButton(&t.edit, "Edit the question", theme.IconPencil, s.edit)
	iconButton(&t.remove, "Delete this message", theme.IconClose, s.askToDelete)
	about := strings.Trim(a.Author()+" · "+a.Usage.Speed(), " ·")
	aboutLabel := ui.Label(cmp.Or(about, " ")).Sized(theme.TextSmall).In(ui.Faint()).Lines(1).Aligned(text.End)
	buttons = append(buttons, layout.Flexed(1, aboutLabel.Layout))
	return widget.Column(theme.Step, append(parts, widget.Row(theme.Step, buttons...), t.layoutRule)...)(gtx)
}
