package mcppage

import (
	"context"
	"fmt"

	"gioui.org/layout"

	"hearth/agentcore/tool"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/mcp"
	"hearth/internal/text"
)

const (
	gap = 2 * theme.Step
	// rowsAtOnce is how many more tools or hosts each click lists.
	rowsAtOnce = 30
)

// section is the list that a card has open.
type section int

const (
	noSection section = iota
	toolsSection
	hostsSection
)

// card holds the controls of one server.
type card struct {
	page *Page
	ui   *widget.UI
	name string

	tools, hosts, edit, remove widget.Button
	buttons                    page.RowButtons
	switches                   map[string]*widget.Switch // by label

	open     section
	listed   int
	stopTest context.CancelFunc // nil unless a test runs
	problem  string             // of the last test
}

func newCard(p *Page, name string) *card {
	return &card{
		page: p, ui: p.env.UI, name: name, switches: map[string]*widget.Switch{}, listed: rowsAtOnce,
		tools:  widget.Button{Label: "Tools"},
		hosts:  widget.Button{Label: "Hosts"},
		edit:   widget.Button{Label: "Edit…"},
		remove: widget.Button{Label: "Remove " + name, Kind: widget.IconOnly, Icon: theme.IconClose},
	}
}

func (c *card) layout(gtx layout.Context, s mcp.Server) layout.Dimensions {
	c.update(gtx, s)
	rows := []layout.Widget{c.head(gtx, s)}
	total := 0
	switch c.open {
	case toolsSection:
		total = len(s.Tools)
		for _, t := range s.Tools[:min(total, c.listed)] {
			rows = append(rows, c.toolRow(gtx, s, t))
		}
	case hostsSection:
		hosts := c.page.hostsOf(s)
		total = len(hosts)
		for _, host := range hosts[:min(total, c.listed)] {
			rows = append(rows, c.hostRow(s, host))
		}
	case noSection:
	}
	if total > c.listed {
		rows = append(rows, widget.Row(gap, widget.Spring(), c.buttons.Of(gtx, c.ui, "", "Show more", func() { c.listed += rowsAtOnce })))
	}
	return page.Rows(c.ui, rows...)(gtx)
}

func (c *card) update(gtx layout.Context, s mcp.Server) {
	for part, button := range map[section]*widget.Button{toolsSection: &c.tools, hostsSection: &c.hosts} {
		if !button.Clicked(gtx) {
			continue
		}
		if c.open == part {
			part = noSection
		}
		c.open, c.listed = part, rowsAtOnce
	}
	c.tools.Selected, c.hosts.Selected = c.open == toolsSection, c.open == hostsSection
	c.tools.Disabled = ""
	if len(s.Tools) == 0 {
		c.tools.Disabled = "The server has listed no tools."
	}
	c.edit.Disabled = whyNoEdit()
	if c.edit.Clicked(gtx) {
		c.page.edit(s)
	}
	if c.remove.Clicked(gtx) {
		c.confirmRemoval()
	}
}

func (c *card) head(gtx layout.Context, s mcp.Server) layout.Widget {
	ui := c.ui
	dot, state := ui.OK, widget.Sentence(s.Summary())
	switch {
	case c.stopTest != nil:
		dot, state = ui.Accent, "Starting…"
	case c.problem != "":
		dot = ui.Error
	case s.Disabled:
		dot = ui.Dim
	case !s.Listed:
		dot = ui.NeedsYou
	}
	if s.Trusted {
		state += " · trusted with secrets"
	}
	name := layout.Rigid(ui.Label(s.Name).Bold().Layout)
	title := widget.Column(2,
		widget.Row(gap, layout.Rigid(ui.Dot(dot)), name, layout.Flexed(1, c.small(state).Lines(1).Layout)),
		c.small(text.Line(s.Address())).Mono().Lines(2).Layout)
	use := c.toggle("Use "+s.Name, !s.Disabled, "", func(s *mcp.Server, on bool) { s.Disabled = !on })
	test := c.buttons.Of(gtx, ui, "", "Test", c.test)
	if c.stopTest != nil {
		test = c.buttons.Of(gtx, ui, "", "Stop", c.stopTest)
	}
	lines := []layout.Widget{
		widget.Row(gap, layout.Flexed(1, title), use),
		widget.Row(gap, layout.Rigid(c.tools.Widget(ui)), layout.Rigid(c.hosts.Widget(ui)), widget.Spring(),
			test, layout.Rigid(c.edit.Widget(ui)), layout.Rigid(c.remove.Widget(ui))),
	}
	if c.problem != "" {
		lines = append(lines, ui.Label(c.problem).In(ui.Error).Lines(12).Layout)
	}
	if why := c.page.env.Core.MCP.CheckAllowance(s); why != nil && len(s.Allowed) > 0 && s.URL == "" {
		lines = append(lines, c.small("For now every tool asks: "+why.Error()+".").In(ui.NeedsYou).Layout)
	}
	return widget.Column(gap, lines...)
}

func (c *card) small(words string) widget.Label {
	return c.ui.Label(words).Sized(theme.TextSmall).In(c.ui.Dim)
}

func (c *card) toolRow(gtx layout.Context, s mcp.Server, t mcp.Tool) layout.Widget {
	ui, permission := c.ui, s.Permission(t)
	name := []layout.Widget{ui.Label(t.Name).Mono().Lines(1).Layout}
	if permission == mcp.Lapsed {
		name = append(name, c.small("The server has changed it since you allowed it.").In(ui.NeedsYou).Layout)
	}
	cannotAllow := ""
	if permission == mcp.Off {
		cannotAllow = "The tool is off."
	}
	return page.Record(ui, widget.Column(2, name...), t.Description,
		c.buttons.Of(gtx, ui, t.Name, "Details", func() { c.describe(t) }),
		layout.Rigid(c.small("Unasked").Layout),
		c.toggle("Run "+t.FullName+" unasked", permission == mcp.Allowed, cannotAllow, func(s *mcp.Server, on bool) { s.AllowTool(t, on) }),
		layout.Rigid(c.small("On").Layout),
		c.toggle("Use "+t.FullName, permission != mcp.Off, "", func(s *mcp.Server, on bool) { s.EnableTool(t, on) }))
}

func (c *card) hostRow(s mcp.Server, host string) layout.Widget {
	label, help := "When the agent works on "+text.Line(host), ""
	if host == mcp.OtherHosts {
		help = "For each host whose own switch you have not set."
	}
	use := c.toggle("Use "+s.Name+" on "+host, s.EnabledOn(host), "", func(s *mcp.Server, on bool) { s.EnableHost(host, on) })
	return page.Labelled(c.ui, label, help, widget.Row(0, use))
}

// toggle returns a switch that shows a stored value. A click applies change to the stored server.
func (c *card) toggle(label string, on bool, disabled string, change func(s *mcp.Server, on bool)) layout.FlexChild {
	if c.switches[label] == nil {
		c.switches[label] = &widget.Switch{Label: label}
	}
	control, env := c.switches[label], c.page.env
	return layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		control.On, control.Disabled = on, disabled
		if control.Changed(gtx) {
			env.Change(func(context.Context) error {
				return env.Core.MCP.Change(c.name, func(s *mcp.Server) error {
					change(s, !on)
					return nil
				})
			})
		}
		control.On = on
		return control.Layout(gtx, c.ui)
	})
}

// test starts the server, and shows its tools or why it does not work.
func (c *card) test() {
	if c.stopTest != nil {
		return
	}
	env := c.page.env
	c.problem = ""
	c.stopTest = page.Go(env, func(ctx context.Context) (mcp.Server, error) {
		return env.Core.MCP.Refresh(ctx, c.name)
	}, func(s mcp.Server, err error) {
		c.stopTest = nil
		switch {
		case err == nil:
			c.open = toolsSection
			c.ui.Toast(fmt.Sprintf("%s works: %s.", s.Name, s.Summary()))
		case !page.Cancelled(err):
			c.problem = "The server does not work: " + err.Error()
		}
		env.Changed()
	})
}

// describe shows all that a model is told of a tool.
func (c *card) describe(t mcp.Tool) {
	body := widget.Column(gap,
		c.ui.Label(t.Description).Layout,
		c.ui.Section("Arguments").Layout,
		c.ui.Label(tool.Indent(string(t.Schema))).Mono().Sized(theme.TextSmall).Layout)
	dialog := &widget.Dialog{Title: t.FullName, Width: 600, Body: body, Default: "Close", Actions: []widget.Action{{Label: "Close"}}}
	dialog.Open(c.ui)
}

func (c *card) confirmRemoval() {
	env := c.page.env
	remove := func(layout.Context) {
		if c.stopTest != nil {
			c.stopTest()
		}
		delete(c.page.cards, c.name)
		env.Change(func(context.Context) error { return env.Core.MCP.Remove(c.name) })
	}
	dialog := &widget.Dialog{
		Title: "Remove " + c.name + "?", Text: "Its secrets and what you have allowed are forgotten.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Remove", Do: remove}},
	}
	dialog.Open(c.ui)
}
