package knowledgepage

import (
	"context"
	"fmt"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/knowledge"
)

// card holds the controls of one store.
type card struct {
	*Page
	search, refresh, remove, extend, skipped widget.Button
	removeSource                             map[string]*widget.Button
	roles                                    []widget.Switch
}

func newCard(p *Page) *card {
	return &card{
		Page: p, removeSource: map[string]*widget.Button{}, roles: make([]widget.Switch, len(knowledge.Roles())),
		remove: widget.Button{Kind: widget.IconOnly, Icon: theme.IconClose},
	}
}

// button draws b under a label. A click runs do after the frame, which may have drawn only half the card.
func (c *card) button(b *widget.Button, label string, do func()) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b.Label = label
		if b.Clicked(gtx) {
			c.env.Post(func(layout.Context) { do() })
		}
		return b.Layout(gtx, c.ui)
	}
}

func (c *card) widget(s knowledge.Store) layout.Widget {
	return page.Rows(c.ui, c.head(s), c.sources(s), c.assignment(s))
}

func (c *card) head(s knowledge.Store) layout.Widget {
	dot, details := c.ui.OK, s.Size()+" · "+s.Method()
	refresh := c.button(&c.refresh, "Sync", func() { c.sync(s.Name, nil) })
	var below []layout.Widget
	switch progress, busy := c.syncing[s.Name]; {
	case busy:
		dot, details = c.ui.Accent, progress.String()
		refresh = c.button(&c.refresh, "Stop", func() { go c.library.Stop(s.Name) })
		below = append(below, c.ui.Progress(string(progress.Stage), float32(progress.Done)/float32(max(progress.Total, 1))))
	case s.Problem != "":
		dot = c.ui.Error
		below = append(below, c.ui.Label(widget.Sentence(s.Problem)).In(c.ui.Error).Lines(4).Layout)
	case s.Unfinished:
		dot, details = c.ui.NeedsYou, details+" · the last sync has not finished"
	default:
		details += " · synced " + s.Synced.Local().Format("2 Jan 15:04")
	}
	row := beside(widget.Row(gap, layout.Rigid(c.ui.Dot(dot)), layout.Flexed(1, c.titled(s.Name, details))),
		c.button(&c.search, "Search", func() { c.openSearch(s.Name) }), refresh,
		c.button(&c.remove, "Remove "+s.Name, func() {
			c.confirm("Remove "+s.Name+"?", "Its index is deleted. Your files stay where they are.", func() {
				c.env.Change(func(ctx context.Context) error { return c.library.Remove(ctx, s.Name) })
			})
		}))
	return widget.Column(gap, append([]layout.Widget{row}, below...)...)
}

func (c *card) confirm(title, text string, do func()) {
	(&widget.Dialog{Title: title, Text: text, Default: "Cancel", Actions: []widget.Action{
		{Label: "Remove", Do: func(layout.Context) { do() }}, {Label: "Cancel"},
	}}).Open(c.ui)
}

func (c *card) sources(s knowledge.Store) layout.Widget {
	var rows []layout.Widget
	for _, path := range s.Sources {
		if c.removeSource[path] == nil {
			c.removeSource[path] = &widget.Button{Kind: widget.IconOnly, Icon: theme.IconClose}
		}
		label := c.ui.Label(short(path)).Mono().Lines(1)
		rows = append(rows, beside(label.Layout, c.button(c.removeSource[path], "Take out "+short(path), func() {
			c.confirm("Remove this source?", short(path)+" leaves the store "+s.Name+". Your files stay where they are.", func() {
				c.sync(s.Name, func(ctx context.Context) error { return c.library.Drop(ctx, s.Name, []string{path}) })
			})
		})))
	}
	buttons := []layout.Widget{c.button(&c.extend, "Add a file or folder", func() { c.askSource(s.Name) })}
	if s.Skipped > 0 {
		buttons = append(buttons, c.button(&c.skipped, fmt.Sprintf("Show %d skipped", s.Skipped), func() { c.openSkipped(s.Name) }))
	}
	return widget.Column(theme.Step, append(rows, widget.Flow(gap, gap, buttons...))...)
}

var roleLabels = map[inference.Use]string{
	inference.ForText:   "Text",
	inference.ForCoding: "Coding",
	inference.ForAgent:  "Agent, plans, swarms and jobs",
}

func (c *card) assignment(s knowledge.Store) layout.Widget {
	parts := []layout.Widget{c.dim("Used for")}
	var leaving []layout.Widget
	for i, role := range knowledge.Roles() {
		toggle, on := &c.roles[i], slices.Contains(s.Roles, role)
		parts = append(parts, widget.Row(gap, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			toggle.Label, toggle.On = "Use "+s.Name+" for "+string(role), on
			if toggle.Changed(gtx) {
				c.env.Post(func(layout.Context) { c.toggle(s, role) })
			}
			toggle.On = on // show the old state until the change is stored
			return toggle.Layout(gtx, c.ui)
		}), layout.Rigid(c.ui.Label(roleLabels[role]).Layout)))
		if on && c.leaves[role] != "" {
			leaving = append(leaving, c.ui.Label(c.leaves[role]).Sized(theme.TextSmall).In(c.ui.NeedsYou).Layout)
		}
	}
	if len(s.Roles) == 0 {
		const hint = "No chat or agent gets its passages until one of these is on."
		leaving = append(leaving, c.ui.Label(hint).Sized(theme.TextSmall).In(c.ui.Dim).Layout)
	}
	return widget.Column(gap, append([]layout.Widget{widget.Flow(3*gap, gap, parts...)}, leaving...)...)
}

func (c *card) toggle(s knowledge.Store, role inference.Use) {
	roles := slices.DeleteFunc(slices.Clone(s.Roles), func(r inference.Use) bool { return r == role })
	assign := func(layout.Context) {
		c.env.Change(func(ctx context.Context) error { return c.library.Assign(ctx, s.Name, roles) })
	}
	if len(roles) == len(s.Roles) {
		roles = append(roles, role)
		if c.leaves[role] != "" {
			(&widget.Dialog{Title: "Send passages of " + s.Name + "?", Text: c.leaves[role], Default: "Cancel", Actions: []widget.Action{
				{Label: "Allow", Do: assign}, {Label: "Cancel"},
			}}).Open(c.ui)
			return
		}
	}
	assign(layout.Context{})
}
