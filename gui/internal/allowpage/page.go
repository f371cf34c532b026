// Package allowpage is the AI Manager's page of remembered approvals: the commands and MCP tools that run unasked.
// Everything here belongs to the goroutine that draws.
package allowpage

import (
	"context"
	"errors"
	"maps"
	"slices"

	"gioui.org/layout"

	"hearth/agentcore/allow"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/mcp"
	"hearth/internal/text"
	"hearth/store/policy"
)

// Page implements page.Page.
type Page struct {
	env     *page.Env
	frame   page.Frame
	add     widget.Button
	buttons page.RowButtons
	records
	loads int
}

type records struct {
	rules []allow.Rule
	tools []allowedTool
	err   error
}

// allowedTool is a tool that the user has allowed. Its server may no longer list it.
type allowedTool struct{ server, name, state string }

// New returns the page.
func New(env *page.Env) *Page {
	return &Page{env: env, add: widget.Button{Label: "Allow a command…", Kind: widget.Accent}}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.loads++
	core, load := p.env.Core, p.loads
	page.Go(p.env, func(context.Context) (records, error) {
		rules, rulesErr := core.Allowed.List()
		servers, serversErr := core.MCP.List()
		return records{rules: rules, tools: allowedTools(servers)}, errors.Join(rulesErr, serversErr)
	}, func(r records, err error) {
		r.err = err
		if load == p.loads {
			p.records = r
		}
	})
}

func allowedTools(servers []mcp.Server) (tools []allowedTool) {
	for _, s := range servers {
		for _, name := range slices.Sorted(maps.Keys(s.Allowed)) {
			state := "with any arguments"
			switch tool, listed := s.FindTool(name); {
			case !listed:
				state = "which no longer lists it"
			case s.Disabled || s.Permission(tool) == mcp.Off:
				state = "switched off"
			case s.Permission(tool) == mcp.Lapsed:
				state = "which has changed it, so it asks again"
			}
			tools = append(tools, allowedTool{s.Name, name, state})
		}
	}
	return tools
}

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	all := []page.Topic{{Label: "Remembered approvals", Words: "always allow command tool unasked"}}
	for _, r := range p.rules {
		all = append(all, page.Topic{Label: r.Command(), Words: "approval " + r.Scope()})
	}
	for _, t := range p.tools {
		all = append(all, page.Topic{Label: text.Line(t.name), Words: "approval " + t.server})
	}
	return all
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	p.add.Disabled = locked.Why(policy.Unasked)
	if p.add.Clicked(gtx) {
		openForm(p.env)
	}
	about := ui.Label("These run without a question. On a host that is read-only or confirms each step, none of them does.").In(ui.Dim)
	if p.err != nil {
		about = ui.Label(widget.Sentence(p.err.Error())).In(ui.Error)
	} else if p.add.Disabled != "" {
		about = ui.Label("None of these holds now. " + p.add.Disabled).In(ui.NeedsYou)
	}
	group := func(title, empty string, rows []layout.Widget) layout.Widget {
		if len(rows) == 0 {
			rows = append(rows, ui.Label(empty).In(ui.Dim).Layout)
		}
		return widget.Column(2*theme.Step, ui.Section(title).Layout, page.Rows(ui, rows...))
	}
	return p.frame.Layout(gtx, ui, "Approvals", []*widget.Button{&p.add},
		about.Layout,
		group("Commands", "No command is remembered. “Always in this folder” on an approval adds one.", p.commandRows(gtx)),
		group("MCP tools", "No tool is allowed. “Always allow this tool” on an approval adds one.", p.toolRows(gtx)),
	)
}

func (p *Page) commandRows(gtx layout.Context) (rows []layout.Widget) {
	ui, store := p.env.UI, p.env.Core.Allowed
	for _, r := range p.rules {
		remove := p.buttons.Of(gtx, ui, r.ID, "Remove", func() {
			p.env.Change(func(context.Context) error {
				_, err := store.Remove(r.ID)
				return err
			})
		})
		about := widget.Sentence(r.Scope()) + " · since " + r.Added.Local().Format("2 Jan 2006")
		rows = append(rows, page.Record(ui, ui.Label(r.Command()).Mono().Layout, about, remove))
	}
	return rows
}

func (p *Page) toolRows(gtx layout.Context) (rows []layout.Widget) {
	ui, registry := p.env.UI, p.env.Core.MCP
	for _, t := range p.tools {
		remove := p.buttons.Of(gtx, ui, t.server+"/"+t.name, "Remove", func() {
			p.env.Change(func(context.Context) error {
				return registry.Change(t.server, func(s *mcp.Server) error {
					s.AllowTool(mcp.Tool{Name: t.name}, false)
					return nil
				})
			})
		})
		rows = append(rows, page.Record(ui, ui.Label(text.Line(t.name)).Mono().Layout, "Of the server "+t.server+", "+t.state, remove))
	}
	return rows
}
