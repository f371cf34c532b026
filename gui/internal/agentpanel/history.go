package agentpanel

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/history"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const dateFormat = "2 Jan 15:04"

// browser is the list of stored runs.
type browser struct {
	widget.Modal
	query      widget.Field
	list       widget.List
	all, found []history.RunInfo
	open       func(id string)
}

// Browse lists stored runs to search, and calls open with the one that the user picks.
func Browse(ui *widget.UI, runs []history.RunInfo, open func(id string)) {
	b := &browser{all: runs, found: runs, open: open, query: widget.Field{Placeholder: "Search earlier runs", Icon: theme.IconSearch}}
	b.list = widget.List{Label: "Earlier runs", Driver: &b.query, Empty: "No run matches. Try fewer words."}
	if len(runs) == 0 {
		b.list.Empty = "No runs yet. Type agent and a goal at a prompt."
	}
	content := func(gtx layout.Context) layout.Dimensions { return b.layout(gtx, ui) }
	b.Modal = widget.Modal{Width: 720, Palette: true, Focus: b.query.Tag(), Content: content}
	b.Open(ui)
}

func (b *browser) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	if b.query.Changed(gtx) {
		words := strings.Fields(strings.ToLower(b.query.Text()))
		b.found = slices.DeleteFunc(slices.Clone(b.all), func(run history.RunInfo) bool {
			text := strings.ToLower(joined(run.Goal, run.Place(), run.Dir, run.Profile, string(run.Outcome), run.ID))
			return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		})
		b.list.Select(0)
	}
	if i, ok := b.list.Activated(gtx, len(b.found)); ok {
		b.Close()
		b.open(b.found[i].ID)
	}
	return layout.UniformInset(gap).Layout(gtx, widget.Column(gap, b.query.Widget(ui), func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(400))
		return b.list.Layout(gtx, ui, len(b.found), func(gtx layout.Context, i int) layout.Dimensions {
			run := b.found[i]
			var chips []layout.FlexChild
			if len(run.Files) > 0 {
				chips = append(chips, layout.Rigid(ui.Chip(english.Plural(len(run.Files), "file", "")+" to undo", ui.Dim)))
			}
			facts := joined(string(run.Outcome), run.Place(), run.Started.Local().Format(dateFormat))
			return widget.Row(gap,
				layout.Rigid(ui.Icon(stateOf(run.Outcome).Mark(ui))),
				layout.Flexed(1, widget.Squeeze(gap, ui.Label(cmp.Or(title(run.Goal), "No goal")).Lines(1).Layout, chips...)),
				layout.Rigid(ui.Label(facts).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout))(gtx)
		})
	}))
}
