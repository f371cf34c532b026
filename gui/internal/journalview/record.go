package journalview

import (
	"image"
	"slices"
	"sort"
	"strings"
	"time"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/agentcore/journal"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// content is a journal, cut into rows.
type content struct {
	journal.Journal
	rows    []row
	summary *markdown.View
	answers map[string]*markdown.View // by run
	// working says that a run's card will still change, even if the journal does not grow.
	working bool
}

// row is a line of text, or a run's card.
type row struct {
	text  string
	line  int // the line number as a search counts it; for a card, its first line
	entry *journal.Entry
	// starts says that a command or a card begins here.
	starts bool
}

// newContent is safe on any goroutine.
func newContent(j journal.Journal, wake func()) content {
	c, number := content{Journal: j, summary: markdown.NewView(wake)}, 1
	c.summary.Append(j.Summary.Text)
	c.summary.Finish()
	c.answers = map[string]*markdown.View{}
	for run, of := range j.Chats {
		c.answers[run] = markdown.NewView(wake)
		if all := of.Exchanges(); len(all) > 0 {
			c.answers[run].Append(all[0].Answer.Text)
		}
		c.answers[run].Finish()
		c.working = c.working || slices.ContainsFunc(of.Exchanges(), func(e chat.Exchange) bool { return e.Answer.State == chat.Answering })
	}
	for i := range j.Entries {
		e := &j.Entries[i]
		lines := j.Lines(*e)
		if e.Kind == journal.Agent {
			c.rows, number = append(c.rows, row{line: number, entry: e, starts: true}), number+len(lines)
			continue
		}
		starts := j.Starts(i)
		for _, line := range lines {
			for _, text := range widget.Lines(line) {
				c.rows, starts = append(c.rows, row{text, number, e, starts}), false
			}
			number++
		}
	}
	return c
}

// record is the view of the shown journal.
type record struct {
	screen *Screen
	content
	found  int // the line that a search led to
	scroll widget.Scroll
	style  markdown.Style
	cards  page.RowButtons

	summarize, copy, export, remove widget.Button
}

// above is how many rows the summary takes.
func (r *record) above() int {
	if r.Summary.Text == "" {
		return 0
	}
	return r.summary.Len() + 2
}

func (r *record) goTo(line int) {
	if i := sort.Search(len(r.rows), func(i int) bool { return r.rows[i].line > line }) - 1; i >= 0 {
		r.found, r.scroll.Follow = r.rows[i].line, false
		first := sort.Search(len(r.rows), func(i int) bool { return r.rows[i].line >= r.found })
		r.scroll.StartAt(r.above() + max(0, first-3))
	}
}

func (r *record) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	r.update(gtx)
	r.style.Scroll = &r.scroll
	margin := widget.Pad(5*theme.Step, 0)
	facts := append([]string{r.Started.Local().Format("2 Jan 2006 15:04"), humanize.Bytes(uint64(r.Bytes)), r.ID}, r.Notes()...)
	about := ui.Label(strings.Join(facts, " · ")).In(ui.Dim)
	if job := r.screen.summaries[r.ID]; job != nil {
		about = ui.Label(widget.Sentence(job.status) + "…").In(ui.Accent)
	} else if err := r.screen.problem; err != nil {
		about = ui.Label(widget.Sentence(err.Error())).In(ui.Error)
	}
	header := widget.Column(theme.Step, widget.Row(2*theme.Step, layout.Flexed(1, ui.Title(r.Title).Lines(1).Layout),
		layout.Rigid(r.summarize.Widget(ui)), layout.Rigid(r.copy.Widget(ui)),
		layout.Rigid(r.export.Widget(ui)), layout.Rigid(r.remove.Widget(ui)),
	), about.Sized(theme.TextSmall).Lines(3).Layout)
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(5*theme.Step, 3*theme.Step).Layout(gtx, header)
		}),
		layout.Rigid(ui.Rule),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			return r.scroll.Layout(gtx, ui, r.above()+len(r.rows)+1, func(gtx layout.Context, i int) layout.Dimensions {
				return margin.Layout(gtx, func(gtx layout.Context) layout.Dimensions { return r.layoutRow(gtx, ui, i) })
			})
		}))
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

func (r *record) layoutRow(gtx layout.Context, ui *widget.UI, i int) layout.Dimensions {
	spaced := layout.Inset{Top: 3 * theme.Step}
	switch above := r.above(); {
	case i == above+len(r.rows):
		return layout.Dimensions{Size: image.Pt(0, gtx.Dp(6*theme.Step))}
	case i >= above:
		return r.layoutLine(gtx, ui, r.rows[i-above])
	case i == 0:
		return spaced.Layout(gtx, ui.Section("Summary").Layout)
	case i == above-1:
		return widget.Column(3*theme.Step, ui.Label(r.Summary.About(r.Info)).Sized(theme.TextSmall).In(ui.Dim).Layout, ui.Rule)(gtx)
	}
	return r.summary.Layout(gtx, ui, i-1, &r.style)
}

func (r *record) layoutLine(gtx layout.Context, ui *widget.UI, at row) layout.Dimensions {
	label, stamp, inset := ui.Label(at.text).Mono(), "", layout.Inset{}
	if at.starts {
		stamp, inset.Top = at.entry.Time.Local().Format(time.TimeOnly), 3*theme.Step
	}
	switch at.entry.Kind {
	case journal.Command:
		label = label.In(ui.Accent).Bold()
	case journal.Exit:
		label = label.In(ui.Error)
	default:
	}
	body := label.Layout
	if at.line == r.found {
		body = func(gtx layout.Context) layout.Dimensions {
			return layout.Background{}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
				theme.Fill(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Min}, theme.Mix(ui.Background, ui.NeedsYou, 0.25))
				return layout.Dimensions{Size: gtx.Constraints.Min}
			}, label.Layout)
		}
	}
	if at.entry.Kind == journal.Agent {
		body, inset.Bottom = r.card(gtx, ui, at), theme.Step
	}
	return inset.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		stampLabel := ui.Label(stamp).Mono().Sized(theme.TextSmall).In(ui.Dim).Lines(1)
		return layout.Flex{}.Layout(gtx, layout.Rigid(widget.Width(68, stampLabel.Layout)), layout.Flexed(1, body))
	})
}

func (r *record) card(gtx layout.Context, ui *widget.UI, at row) layout.Widget {
	run, card := at.entry.Run, widget.Card{}
	if at.line == r.found {
		card.Border = ui.NeedsYou
	}
	top := []layout.FlexChild{layout.Rigid(ui.Chip("agent", ui.Accent)), layout.Flexed(1, ui.Label(at.entry.Text).Bold().Lines(3).Layout)}
	var parts []layout.Widget
	facts := []string{"The run was deleted before it ended"}
	if c := r.Chats[run]; c != nil && len(c.Exchanges()) > 0 {
		all := c.Exchanges()
		top = append(top, r.cards.Of(gtx, ui, run, "Open the chat", func() { r.screen.openChat(run) }))
		if answer := r.answers[run]; answer.Len() > 0 {
			parts = append(parts, r.answerStart(ui, answer))
		}
		facts = append([]string{english.Plural(len(all[0].Answer.Steps), "step", "")}, all[0].Answer.Remarks()...)
		if len(all) > 1 {
			facts = append(facts, english.Plural(len(all)-1, "follow-up", ""))
		}
		if all[0].Answer.State == chat.Answering {
			facts = append(facts, "under way")
		}
		if c.ReadOnly() {
			facts = append(facts, "the chat was deleted, and this copy is read-only")
		}
	}
	footer := ui.Label(strings.Join(facts, " · ")).Sized(theme.TextSmall).In(ui.Dim)
	parts = append(append([]layout.Widget{widget.Row(2*theme.Step, top...)}, parts...), footer.Layout)
	return func(gtx layout.Context) layout.Dimensions {
		return card.Layout(gtx, ui, widget.Column(2*theme.Step, parts...))
	}
}

// answerStart shows the first rows of an answer. The chat has the rest.
func (r *record) answerStart(ui *widget.UI, answer *markdown.View) layout.Widget {
	const shown = 12
	var rows []layout.Widget
	for i := range min(answer.Len(), shown) {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions { return answer.Layout(gtx, ui, i, &r.style) })
	}
	if answer.Len() > shown {
		rows = append(rows, ui.Label("…").In(ui.Dim).Layout)
	}
	return widget.Column(0, rows...)
}
