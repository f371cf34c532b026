package agentpanel

import (
	"fmt"
	"strings"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// picker is a prompt with a list to pick one item from, and a field for free text.
type picker struct {
	prompt
	items    []pickItem
	picked   int // -1 for none
	unfolded bool
	either   bool // typed words replace the pick
}

type pickItem struct {
	title, chip, summary string
	details              []string
	control              widget.Control
}

func newPicker(head []row, items []pickItem, placeholder string) *picker {
	k := &picker{items: items}
	k.fields = []*widget.Field{{Placeholder: placeholder}}
	k.step = func(by int) { // the cycle includes -1, for no item
		n := len(items) + 1
		k.picked = (k.picked+1+by+n)%n - 1
		k.scroll.Reveal(len(head) + k.picked)
	}
	k.rows = func() []row {
		rows := append([]row{}, head...)
		for i := range items {
			rows = append(rows, func(gtx layout.Context, ui *widget.UI) layout.Dimensions { return k.layoutItem(gtx, ui, i) })
		}
		return rows
	}
	if len(items) == 0 {
		k.picked = -1
	}
	return k
}

func (k *picker) layoutItem(gtx layout.Context, ui *widget.UI, i int) layout.Dimensions {
	item := &k.items[i]
	if item.control.Clicked(gtx) {
		if k.picked == i {
			i = -1
		}
		k.picked = i
		gtx.Execute(op.InvalidateCmd{})
	}
	item.control.NoFocus, item.control.Label, item.control.Selected = true, item.title, k.picked == i && (!k.either || k.typed() == "")
	icon := ui.Icon(theme.IconUnpicked, ui.Dim)
	if item.control.Selected {
		icon = ui.Icon(theme.IconPicked, ui.Accent)
	} else if item.control.Hovered() {
		icon = ui.Icon(theme.IconUnpicked, ui.Text)
	}
	words := []layout.Widget{ui.Label(item.title).Layout}
	if item.chip != "" {
		words = append(words, tag(ui, item.chip))
	}
	if item.summary != "" {
		words = append(words, ui.Label(item.summary).In(ui.Dim).Layout)
	}
	lines := []layout.Widget{widget.Flow(gap, 2, words...)}
	if k.unfolded {
		for _, detail := range item.details {
			lines = append(lines, ui.Label(detail).Sized(theme.TextSmall).In(ui.Dim).Layout)
		}
	}
	return item.control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions { return marked(gtx, icon, widget.Column(2, lines...)) })
}

func (k *picker) next(label string) *choice {
	return &choice{key: event.AllowNext, label: label, short: "Next", do: func() { k.step(1) }}
}

func cancelChoice(do func()) *choice { return &choice{key: event.Decline, label: "Cancel", do: do} }

// questionPrompt asks the first question that has no answer yet.
func questionPrompt(r *run, all []event.Question, given []string, reply func([]string)) *prompt {
	question := all[len(given)]
	var items []pickItem
	for _, text := range question.Choices {
		items = append(items, pickItem{title: text})
	}
	position := when(len(all) > 1, fmt.Sprintf("Question %d of %d", len(given)+1, len(all)))
	k := newPicker([]row{heading(question.Text, position)}, items, "An answer in your own words")
	k.either = true
	answer := func(text string) {
		given = append(given, text)
		if len(given) == len(all) {
			reply(given)
			return
		}
		r.prompt = questionPrompt(r, all, given, reply)
		r.prompt.wantsKeyboard = k.hasKeyboard || k.typed() != "" // or what the user types next would go to the shell
	}
	k.takesReply = always(answer)
	k.submit = func() {
		if k.typed() == "" && k.picked >= 0 {
			answer(question.Choices[k.picked])
		} else {
			answer(k.typed())
		}
	}
	k.choices = []*choice{
		{key: event.AllowOnce, label: "Answer", do: k.submit},
		{key: event.AllowRun, label: "Leave it to the agent", short: "Skip", do: func() { answer("") }},
	}
	if len(items) > 0 {
		k.choices = append(k.choices, k.next("Next answer"))
	}
	k.choices = append(k.choices, k.write("Write an answer", "Write"), cancelChoice(r.stop))
	return &k.prompt
}

func optionsPrompt(o event.Options, reply func(event.Pick)) *prompt {
	var items []pickItem
	for i, option := range o.Options {
		chip := when(i == 0, "recommended")
		items = append(items, pickItem{title: option.Title, chip: chip, summary: option.Summary, details: option.Details()})
	}
	var reasons []string
	for _, reason := range o.Reasons {
		reasons = append(reasons, strings.TrimSuffix(reason, "."))
	}
	head := []row{heading("How should the agent proceed?", joined(reasons...))}
	k := newPicker(head, items, "An idea of your own, with an option or in place of one")
	k.takesReply = always(func(idea string) { reply(event.Pick{Idea: idea}) })
	k.submit = func() { reply(event.Pick{Option: k.picked + 1, Idea: k.typed()}) }
	k.choices = []*choice{
		{key: event.AllowOnce, label: "Proceed", do: k.submit},
		{key: event.AllowRun, label: "Run as asked", short: "As asked", do: func() { reply(event.Pick{}) }},
		k.next("Next option"),
		k.write("Own idea", "Idea"),
		{key: Explain, label: "Details", tip: "Steps, risks and prerequisites", do: func() { k.unfolded = !k.unfolded }},
		cancelChoice(func() { reply(event.Pick{Cancel: true}) }),
	}
	return &k.prompt
}

func (r *run) planRows(plan event.Plan) []row {
	return r.proseRows(parseMarkdown(plan.Markdown(), r.host.Wake), nil)
}

func planPrompt(r *run, plan event.Plan, reply func(event.Acceptance)) *prompt {
	q := &prompt{
		rows:   fixed(append([]row{heading("The plan", "Nothing has run yet."+when(plan.Sudo, " It needs sudo."))}, r.planRows(plan)...)),
		fields: []*widget.Field{{Placeholder: "What should change? Enter has the plan written again"}},
	}
	q.takesReply = always(func(change string) { reply(event.Acceptance{Feedback: change}) })
	q.submit = func() {
		if q.typed() != "" {
			reply(event.Acceptance{Feedback: q.typed()})
		}
	}
	implement := func() { reply(event.Acceptance{Implement: true, Feedback: q.typed()}) }
	q.choices = []*choice{
		{key: event.AllowOnce, label: "Implement", grants: true, do: implement},
		{key: event.AllowRun, label: "Only keep the plan", short: "Keep", do: func() { reply(event.Acceptance{Keep: true}) }},
		{key: event.Revise, label: "Have it changed", short: "Change", do: func() {
			q.wantsKeyboard = true
			q.submit()
		}},
		cancelChoice(func() { reply(event.Acceptance{}) }),
	}
	return q
}

// limitPrompt is the card of a run that has used all of its turns.
func limitPrompt(r *run, limit event.LimitReached, reply func(bool)) *prompt {
	q := &prompt{replyHint: "Tell the agent how to go on"}
	q.rows = fixed([]row{heading("The agent has used "+english.Plural(limit.Turns, "turn", ""), "It has not finished.")})
	q.takesReply = func(string) bool {
		reply(true)
		return false
	}
	q.choices = []*choice{
		{key: event.AllowOnce, label: fmt.Sprintf("Go on for %d more", limit.More), short: "Go on", do: func() { reply(true) }},
		{key: event.AllowRun, label: "Answer now", do: func() { reply(false) }},
		cancelChoice(r.stop),
	}
	return q
}
