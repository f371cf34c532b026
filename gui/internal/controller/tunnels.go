package controller

import (
	"context"
	"fmt"

	"gioui.org/layout"

	"hearth/gui/internal/desktop"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/tunnelview"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/sessions/tunnel"
	"hearth/vt"
)

// tunnelController owns the panel of tunnels, and opens the links that need a tunnel.
type tunnelController struct {
	base
	panel *tunnelview.Panel
	side  side
}

func (c *tunnelController) register() {
	c.panel = tunnelview.New(c.w.Env(), func(address string) { c.w.OpenLink(vt.Link{Target: address}) })
	c.side = side{onRight: true, width: 320}
	c.w.Register(window.Hooks{Busy: c.busy})
	toggle := func(gtx layout.Context) { c.side.toggle(c.w, c.panel.Focused(gtx)) }
	c.w.Actions().Add("tunnels", "Tunnels and port forwards", "", nil, toggle)
	c.add("toggle_tunnels", "Show or hide the tunnels", "", nil, func() { c.side.toggle(c.w, true) })
	onHost := c.needs("This pane is on no host", func(p *pane.Pane) bool { return tunnelHost(p) != "" })
	c.addForPane("new_tunnel", "New tunnel…", "", onHost, func(p *pane.Pane) {
		c.side.shown, c.panel.Host = true, tunnelHost(p)
		c.panel.AskNew()
	})
}

func (c *tunnelController) busy() []string {
	if c.panel.Holding() {
		return []string{"the tunnels"}
	}
	return nil
}

// hold shows a host's tunnels, and opens them without a pane.
func (c *tunnelController) hold(host string) {
	c.panel.Hold(host)
	c.side.toggle(c.w, false)
}

// beside puts the panel to the right of rest.
func (c *tunnelController) beside(rest layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if !c.side.shown {
			return rest(gtx)
		}
		c.panel.Host = tunnelHost(c.w.ActivePane())
		return c.side.layout(gtx, c.w.UI(), c.panel, rest)
	}
}

// tunnelHost names the host that Hearth itself has connected a pane to, or returns "".
func tunnelHost(p *pane.Pane) string {
	switch {
	case p == nil:
		return ""
	case p.Machine.Typed != nil && p.Machine.Shared:
		return p.Machine.Typed.TunnelHost()
	case p.Session.Target() != nil:
		return p.Session.Target().TunnelHost()
	}
	return ""
}

// OpenURL implements [window.Parts]. On a host, "localhost" means that host, so such a link gets a tunnel first.
func (p *controllers) OpenURL(from *pane.Pane, link vt.Link) {
	c, host := &p.tunnels, tunnelHost(from)
	address, onLoopback := tunnel.ParseLoopbackURL(link.Target)
	if host == "" || !onLoopback {
		c.w.OpenLink(link)
		return
	}
	env := c.w.Env()
	forward := func(layout.Context) {
		open := func(ctx context.Context) (struct{}, error) {
			here, err := env.Core.Hosts.Tunnels.Reach(ctx, host, address)
			if err == nil {
				err = desktop.Open(here)
			}
			return struct{}{}, err
		}
		page.Go(env, open, func(_ struct{}, err error) {
			env.Report(err)
			c.side.shown = c.side.shown || err == nil
		})
	}
	const accept = "Forward and open"
	dialog := &widget.Dialog{
		Title: fmt.Sprintf("Forward port %d of %s?", address.To.Port, termview.Legible(from.Machine.Name)),
		Text:  "This link means the host itself. A tunnel lets your browser reach it, from this computer only.",
		Body:  pane.Preview(env.UI, link.Target), Width: 560, Default: accept,
		Actions: []widget.Action{
			{Label: "Cancel"}, {Label: "Open as it is", Do: func(layout.Context) { c.w.OpenLink(link) }}, {Label: accept, Do: forward},
		},
	}
	dialog.Open(env.UI)
}
