package workform

import (
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/sanitize"
	"hearth/sessions/hosts"
)

// chooser is the dialog in which hosts are ticked. They stay in the order that they were ticked in.
type chooser struct {
	ui        *widget.UI
	all       []hosts.Entry
	chosen    []string
	query     widget.Field
	list      widget.List
	tick, off widget.Button
}

func chooseHosts(env *page.Env, chosen []string, done func([]string)) {
	c := &chooser{
		ui: env.UI, chosen: chosen, query: widget.Field{Placeholder: "Search by name, group or address", Icon: theme.IconSearch},
		tick: widget.Button{Label: "Tick all shown"}, off: widget.Button{Label: "Untick all"},
	}
	c.list = widget.List{Label: "Known hosts", Driver: &c.query}
	page.Go(env, func(context.Context) (hosts.Listing, error) { return env.Core.Hosts.List() }, func(listing hosts.Listing, err error) {
		env.Report(err)
		c.all, c.list.Empty = listing.Entries, "No host is listed. Add one in the sidebar, or type user@host into the form."
	})
	dialog := &widget.Dialog{
		Title: "Choose hosts", Width: 560, Body: c.layout, Focus: c.query.Tag(),
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Use these", Do: func(layout.Context) { done(c.chosen) }}},
	}
	dialog.Open(env.UI)
}

func (c *chooser) layout(gtx layout.Context) layout.Dimensions {
	ui := c.ui
	if c.query.Changed(gtx) {
		c.list.Select(0)
	}
	words := strings.Fields(strings.ToLower(c.query.Text()))
	shown := slices.DeleteFunc(slices.Clone(c.all), func(e hosts.Entry) bool { return !e.Matches(words) })
	if i, ok := c.list.Activated(gtx, len(shown)); ok {
		if at := slices.Index(c.chosen, shown[i].Name); at >= 0 {
			c.chosen = slices.Delete(c.chosen, at, at+1)
		} else {
			c.chosen = append(c.chosen, shown[i].Name)
		}
	}
	if c.tick.Clicked(gtx) {
		for _, e := range shown {
			if !slices.Contains(c.chosen, e.Name) {
				c.chosen = append(c.chosen, e.Name)
			}
		}
	}
	if c.off.Clicked(gtx) {
		c.chosen = nil
	}
	row := func(gtx layout.Context, i int) layout.Dimensions {
		e, mark := shown[i], ui.Icon(theme.IconUnpicked, ui.Dim)
		if slices.Contains(c.chosen, e.Name) {
			mark = ui.Icon(theme.IconCheck, ui.Accent)
		}
		parts := []layout.FlexChild{
			layout.Rigid(mark), layout.Rigid(ui.Label(sanitize.Name(e.Name)).Lines(1).Layout),
			layout.Flexed(1, ui.Label(sanitize.Name(e.Target)).In(ui.Dim).Sized(theme.TextSmall).Lines(1).Layout),
		}
		if e.AgentDisabled {
			parts = append(parts, layout.Rigid(ui.Chip("agent disabled", ui.Dim)))
		}
		if e.Group != "" {
			parts = append(parts, layout.Rigid(ui.Chip(e.Group, ui.Dim)))
		}
		return widget.Row(2*theme.Step, parts...)(gtx)
	}
	return widget.Column(2*theme.Step,
		c.query.Widget(ui),
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = gtx.Dp(280), gtx.Dp(280)
			return c.list.Layout(gtx, ui, len(shown), row)
		},
		widget.Row(2*theme.Step, layout.Rigid(c.tick.Widget(ui)), layout.Rigid(c.off.Widget(ui)), widget.Spring(),
			layout.Rigid(ui.Label(swarm.Hosts(len(c.chosen))).In(ui.Dim).Layout)),
	)(gtx)
}
