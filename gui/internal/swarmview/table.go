package swarmview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/swarm"
	"hearth/agentcore/swarm/table"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// tableView is the tab with the table of a swarm's answers, and the request that makes it.
type tableView struct {
	view   *view
	table  *table.Table // nil while there is none
	sorted []table.Row
	order  order
	cells  map[cellKey]*widget.Control

	stop     context.CancelFunc // nil unless a table is being made
	attempts int
	progress string
	problem  error
}

// order is how the rows are sorted. The zero value has the outliers first.
type order struct {
	byColumn, descending bool
	column               int
}

type cellKey struct{ host, column int }

func (t *tableView) making() bool { return t.stop != nil }

func (t *tableView) show(made *table.Table) {
	t.table = made
	t.sort(order{})
}

// discard drops the table and cancels its request, because the answers are about to change.
func (t *tableView) discard() {
	if t.making() {
		t.stop()
	}
	t.attempts++
	t.stop, t.problem = nil, nil
	t.show(nil)
}

// make asks a model for the table. An empty profile is the one that the hosts used.
func (t *tableView) make(profile string) {
	if t.making() {
		return
	}
	v, env, id := t.view, t.view.s.env, t.view.status.ID
	t.attempts++
	attempt := t.attempts
	t.progress, t.problem = "Making a table", nil
	report := func(done, total int) {
		env.Post(func(layout.Context) { t.progress = fmt.Sprintf("Making a table: %d of %d answers read", done, total) })
	}
	tabulate := func(ctx context.Context) (*table.Table, error) { return v.s.store.Tabulate(ctx, id, profile, report) }
	t.stop = page.Go(env, tabulate, func(made *table.Table, err error) {
		if attempt != t.attempts {
			return
		}
		t.stop = nil
		if !page.Cancelled(err) {
			t.problem = err
		}
		if made == nil {
			return
		}
		t.show(made)
		if v.tab == groupsTab {
			v.tab = tableTab
		}
	})
}

func (t *tableView) sort(by order) {
	t.order = by
	switch {
	case t.table == nil:
		t.sorted = nil
	case by.byColumn:
		t.sorted = t.table.Sorted(by.column, by.descending)
	default:
		t.sorted = t.table.Rows
	}
}

// sortBy goes from ascending to descending, and then back to the outliers first.
func (t *tableView) sortBy(column int) {
	switch same := t.order.byColumn && t.order.column == column; {
	case same && t.order.descending:
		t.sort(order{})
	default:
		t.sort(order{byColumn: true, column: column, descending: same})
	}
}

// layoutProgress draws the progress beside the tabs.
func (t *tableView) layoutProgress(gtx layout.Context) layout.Dimensions {
	ui := t.view.s.env.UI
	if t.problem != nil {
		problem := ui.Label("No table: " + t.problem.Error()).In(ui.Dim).Sized(theme.TextSmall).Lines(1)
		return widget.Pad(2*theme.Step, 0).Layout(gtx, problem.Layout)
	}
	if !t.making() {
		return layout.Dimensions{}
	}
	stop := t.view.button(gtx, "stop table", widget.MenuItem{Label: "Stop", Do: func(layout.Context) { t.stop() }})
	stop.Small = true
	progress := ui.Label(t.progress).In(ui.Dim).Sized(theme.TextSmall).Lines(1)
	spinner := ui.Spinner("Making a table")
	return widget.Row(2*theme.Step, widget.Spring(), layout.Rigid(spinner),
		layout.Rigid(progress.Layout), layout.Rigid(stop.Widget(ui)))(gtx)
}

func (t *tableView) rows() []layout.Widget {
	ui := t.view.s.env.UI
	if t.table == nil {
		return []layout.Widget{t.layoutOffer}
	}
	rows := []layout.Widget{t.layoutSummary, t.layoutHeadings, ui.Rule}
	for _, row := range t.sorted {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions { return t.layoutRow(gtx, row) })
	}
	return rows
}

// layoutOffer stands in for a table that has not been made.
func (t *tableView) layoutOffer(gtx layout.Context) layout.Dimensions {
	v, ui := t.view, t.view.s.env.UI
	text := "A model can put the hosts' answers side by side. Each value is checked against its host's answer."
	item := widget.MenuItem{Label: "Make a table", Disabled: locked.Why(policy.AI), Do: func(layout.Context) { t.make("") }}
	switch {
	case t.making():
		item.Disabled = "It is being made"
	case !v.status.CanTabulate():
		item.Disabled = "It needs all hosts to have ended, and at least one answer"
	case errors.Is(t.problem, swarm.ErrNoCommonProfile):
		item.Label, item.Do = "Choose a profile…", func(layout.Context) { v.chooseProfile(t.make) }
	}
	if t.problem != nil {
		text = widget.Sentence(t.problem.Error()) + "."
	}
	return widget.Column(3*theme.Step, ui.Label(text).In(ui.Dim).Layout, v.button(gtx, "make table", item).Widget(ui))(gtx)
}

func (t *tableView) layoutSummary(gtx layout.Context) layout.Dimensions {
	ui := t.view.s.env.UI
	copyTable := t.view.button(gtx, "copy table", widget.MenuItem{Label: "Copy", Do: func(gtx layout.Context) {
		shown := table.Table{Columns: t.table.Columns, Rows: t.sorted}
		clip.Write(gtx, clip.Clipboard, swarm.TabSeparated(shown.Grid()))
		ui.Toast("Copied the table.")
	}})
	copyTable.Kind, copyTable.Small = widget.Ghost, true
	row := widget.Row(2*theme.Step, layout.Flexed(1, ui.Label(t.table.Summary).Layout), layout.Rigid(copyTable.Widget(ui)))
	return layout.Inset{Bottom: 3 * theme.Step}.Layout(gtx, row)
}

func (t *tableView) layoutHeadings(gtx layout.Context) layout.Dimensions {
	v := t.view
	parts := []layout.FlexChild{layout.Rigid(v.followUp.chooser(swarm.All))}
	for i, name := range append([]string{"Host"}, t.table.Columns...) {
		column := i + table.HostColumn
		sortColumn := func(layout.Context) { t.sortBy(column) }
		heading := v.button(gtx, fmt.Sprint("heading ", column), widget.MenuItem{Label: name, Do: sortColumn})
		heading.Kind = widget.Ghost
		heading.Icon = 0
		heading.Tooltip = "Sort by " + name
		if t.order.byColumn && t.order.column == column {
			heading.Icon = theme.IconUp
			if t.order.descending {
				heading.Icon = theme.IconDown
			}
		}
		parts = append(parts, layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			return layout.W.Layout(gtx, heading.Widget(v.s.env.UI))
		}))
	}
	return widget.Row(0, parts...)(gtx)
}

func (t *tableView) layoutRow(gtx layout.Context, row table.Row) layout.Dimensions {
	v, ui := t.view, t.view.s.env.UI
	name := []layout.FlexChild{layout.Rigid(ui.Dot(stateColor(ui, v.status.Rows[row.Index].State)))}
	var chips []layout.FlexChild
	for _, flag := range row.Flags() {
		chips = append(chips, layout.Rigid(ui.Chip(flag, ui.NeedsYou)))
	}
	name = append(name, layout.Flexed(1, widget.Squeeze(2*theme.Step, ui.Label(row.Host).Bold().Lines(1).Layout, chips...)))
	parts := []layout.FlexChild{
		layout.Rigid(v.followUp.chooser(row.Index)),
		layout.Flexed(1, t.cell(row, table.HostColumn, widget.Row(2*theme.Step, name...))),
	}
	if row.Blank() {
		note := ui.Label(strings.TrimSpace(row.Note)).In(ui.Dim).Lines(2)
		return widget.Row(0, append(parts, layout.Flexed(float32(len(row.Cells)), t.cell(row, 0, note.Layout)))...)(gtx)
	}
	for column, c := range row.Cells {
		label := ui.Label(cmp.Or(c.Value, "–")).Lines(3)
		if c.Outlier {
			label = label.Bold().In(ui.NeedsYou)
		}
		parts = append(parts, layout.Flexed(1, t.cell(row, column, label.Layout)))
	}
	return widget.Row(0, parts...)(gtx)
}

// cell makes content clickable, to open its host's transcript. Tab stops only once in each row.
func (t *tableView) cell(row table.Row, column int, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		ui, key := t.view.s.env.UI, cellKey{row.Index, column}
		if t.cells[key] == nil {
			t.cells[key] = &widget.Control{NoFocus: column != table.HostColumn, Tooltip: "Show what " + row.Host + " did"}
		}
		control := t.cells[key]
		if control.Clicked(gtx) {
			t.view.s.env.Post(func(layout.Context) { t.view.showTranscript(row.Index) })
		}
		return control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
			highlight := func(gtx layout.Context) layout.Dimensions {
				if control.Hovered() {
					ui.DrawBox(gtx.Ops, image.Rectangle{Max: gtx.Constraints.Min}, theme.Box{Fill: ui.Panel, Radius: gtx.Dp(theme.Corner)})
				}
				return layout.Dimensions{Size: gtx.Constraints.Min}
			}
			return layout.Background{}.Layout(gtx, highlight, func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Min.X = gtx.Constraints.Max.X
				return widget.Pad(3*theme.Step, 2*theme.Step).Layout(gtx, content)
			})
		})
	}
}
