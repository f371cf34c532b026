// Package mcppage is the AI Manager's page of MCP servers. Everything here belongs to the goroutine that draws.
package mcppage

import (
	"context"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/mcp"
	"hearth/store/policy"
)

const introduction = "An MCP server gives the agent more tools, such as those of a database or an issue tracker. " +
	"It starts when a tool is first used, and each tool asks until you allow it."

// Page implements page.Page.
type Page struct {
	env   *page.Env
	frame page.Frame
	add   widget.Button
	cards map[string]*card // by the server's name

	records
	err   error
	loads int
}

type records struct {
	servers []mcp.Server
	hosts   []string
}

// New returns the page.
func New(env *page.Env) *Page {
	return &Page{env: env, add: widget.Button{Label: "Add a server…", Kind: widget.Accent}, cards: map[string]*card{}}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.loads++
	core, load := p.env.Core, p.loads
	page.Go(p.env, func(context.Context) (r records, err error) {
		listing, _ := core.Hosts.List() // the servers can be managed without it
		for _, h := range listing.Entries {
			r.hosts = append(r.hosts, h.Name)
		}
		r.servers, err = core.MCP.List()
		return r, err
	}, func(r records, err error) {
		if load == p.loads {
			p.records, p.err = r, err
		}
	})
}

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	topics := []page.Topic{{Label: "MCP servers", Words: "model context protocol tools"}}
	for i, s := range p.servers {
		words := []string{"mcp", s.Destination()}
		for _, t := range s.Tools {
			words = append(words, t.Name)
		}
		show := func(layout.Context) { p.frame.Scroll.StartAt(i + 1) }
		topics = append(topics, page.Topic{Label: s.Name, Words: strings.Join(words, " "), Go: show})
	}
	return topics
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	p.add.Disabled = whyNoEdit()
	if p.add.Clicked(gtx) {
		p.edit(mcp.Server{})
	}
	blocks := []layout.Widget{ui.Label(introduction).In(ui.Dim).Layout}
	for _, s := range p.servers {
		blocks = append(blocks, func(gtx layout.Context) layout.Dimensions { return p.card(s.Name).layout(gtx, s) })
	}
	if p.err != nil {
		blocks = append(blocks, ui.Label(widget.Sentence(p.err.Error())).In(ui.Error).Layout)
	} else if len(p.servers) == 0 {
		blocks = append(blocks, page.Rows(ui, ui.Label("No servers yet.").In(ui.Dim).Layout))
	}
	return p.frame.Layout(gtx, ui, "MCP servers", []*widget.Button{&p.add}, blocks...)
}

func whyNoEdit() string {
	if why := locked.Why(policy.Agent); why != "" {
		return why
	}
	return locked.Why(policy.NewProfiles)
}

func (p *Page) card(name string) *card {
	if p.cards[name] == nil {
		p.cards[name] = newCard(p, name)
	}
	return p.cards[name]
}

// hostsOf lists the hosts for which a server gets a switch.
func (p *Page) hostsOf(s mcp.Server) []string {
	var unlisted []string
	for host := range s.Hosts {
		listed := slices.ContainsFunc(p.hosts, func(name string) bool { return strings.EqualFold(name, host) })
		if !listed && host != mcp.ThisComputer && host != mcp.OtherHosts {
			unlisted = append(unlisted, host)
		}
	}
	slices.Sort(unlisted)
	return slices.Concat([]string{mcp.ThisComputer, mcp.OtherHosts}, unlisted, p.hosts)
}
