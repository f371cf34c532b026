// Package tunnelview is the side panel that lists the port forwards of all hosts, and adds, stops and edits them.
package tunnelview

import (
	"context"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
)

// Panel belongs to the goroutine that draws the window.
type Panel struct {
	// Host is the active pane's host, which a new tunnel goes through. It is empty for this computer.
	Host string

	env     *page.Env
	openURL func(string)
	rows    []tunnel.Status
	newest  int // the highest ID so far
	// held maps the hosts that the panel keeps connected without a pane to the functions that release them.
	held map[string]context.CancelFunc

	list        widget.Items
	add, toggle widget.Button
	edit, more  widget.Button
}

// New returns a window's panel.
func New(env *page.Env, openURL func(string)) *Panel {
	p := &Panel{env: env, openURL: openURL, held: map[string]context.CancelFunc{}}
	p.list.Label, p.list.Menu = "Tunnels", p.menu
	p.list.Find = func(string) int { return -1 }
	p.list.Keys = []key.Filter{
		{Name: key.NameSpace},
		{Name: key.NameDeleteForward},
		{Name: key.NameEscape},
		{Name: "N", Required: key.ModShortcut},
	}
	return p
}

// Tag returns the control to focus when the panel opens.
func (p *Panel) Tag() event.Tag { return p.list.Tag() }

// Focused reports whether the focus is in the panel.
func (p *Panel) Focused(gtx layout.Context) bool { return gtx.Focused(p.Tag()) }

// Holding reports whether the panel keeps a connection that no pane needs.
func (p *Panel) Holding() bool { return len(p.held) > 0 }

// Hold connects to a host, and keeps its tunnels open until the user disconnects or the window closes.
func (p *Panel) Hold(host string) {
	if p.held[host] != nil {
		return
	}
	keep := func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.env.Core.Hosts.KeepConnected(ctx, host, func(error) { p.env.Wake() })
	}
	p.held[host] = page.Go(p.env, keep, func(_ struct{}, err error) {
		delete(p.held, host)
		p.env.Report(err)
	})
}

func (p *Panel) selected() (tunnel.Status, bool) {
	if i := p.list.Selected(); i >= 0 && i < len(p.rows) {
		return p.rows[i], true
	}
	return tunnel.Status{}, false
}

func (p *Panel) refresh() {
	was, _ := p.selected()
	p.rows = p.env.Core.Hosts.Tunnels.List()
	for _, s := range p.rows {
		if s.ID > p.newest && p.newest > 0 { // select a tunnel that was just added or edited
			was = s
		}
	}
	for _, s := range p.rows {
		p.newest = max(p.newest, s.ID)
	}
	if i := slices.IndexFunc(p.rows, func(s tunnel.Status) bool { return s.ID == was.ID }); i >= 0 && i != p.list.Selected() {
		p.list.Select(i)
	}
}

func (p *Panel) input(gtx layout.Context) {
	for e, ok := p.list.Update(gtx, len(p.rows)); ok; e, ok = p.list.Update(gtx, len(p.rows)) {
		switch s, chosen := p.selected(); {
		case e.Name == key.NameEscape:
			gtx.Execute(key.FocusCmd{Tag: p.env.UI.Home})
		case e.Name == "N":
			p.AskNew()
		case !chosen:
		case e.Name == key.NameSpace:
			p.startOrStop(s)
		case e.Name == key.NameReturn:
			p.askEdit(s)
		case e.Name == key.NameDeleteForward:
			p.askRemove(s)
		}
	}
	if p.add.Clicked(gtx) {
		p.AskNew()
	}
	s, chosen := p.selected()
	if p.toggle.Clicked(gtx) && chosen {
		p.startOrStop(s)
	}
	if p.edit.Clicked(gtx) && chosen {
		p.askEdit(s)
	}
}

// toggleLabel says what startOrStop would do.
func (p *Panel) toggleLabel(s tunnel.Status) string {
	switch {
	case s.State == tunnel.Open, s.State == tunnel.Waiting && p.held[s.Host] != nil:
		return "Stop"
	case s.State == tunnel.Waiting:
		return "Connect"
	}
	return "Start"
}

func (p *Panel) startOrStop(s tunnel.Status) {
	tunnels := &p.env.Core.Hosts.Tunnels
	switch p.toggleLabel(s) {
	case "Stop":
		tunnels.Stop(s.Host, s.Forward)
	case "Connect":
		p.Hold(s.Host)
	default:
		p.env.Do(func(ctx context.Context) error {
			_, _ = tunnels.Add(ctx, s.Host, s.Forward) // its row shows a failure
			return nil
		})
	}
	p.refresh()
}

func (p *Panel) menu() []widget.MenuItem {
	item := func(label, hint string, do func()) widget.MenuItem {
		return widget.MenuItem{Label: label, Hint: hint, Do: func(layout.Context) { do() }}
	}
	add := item("New tunnel…", "Ctrl+N", p.AskNew)
	add.Disabled = p.whyNoNew()
	s, chosen := p.selected()
	if !chosen {
		return append([]widget.MenuItem{add}, p.disconnectItems()...)
	}
	open := item("Open in the browser", "", func() { p.openURL("http://" + s.Address()) })
	if s.State != tunnel.Open || s.Forward.Kind != sshconfig.Local || s.Port == 0 {
		open.Disabled = "This needs an open tunnel from a port of this computer"
	}
	copyAddress := widget.MenuItem{Label: "Copy the address", Do: func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, s.Address()) }}
	return append([]widget.MenuItem{
		item(p.toggleLabel(s), "Space", func() { p.startOrStop(s) }), open, copyAddress, {},
		item("Edit…", "Enter", func() { p.askEdit(s) }), item("Remove", "Delete", func() { p.askRemove(s) }), {}, add,
	}, p.disconnectItems()...)
}

func (p *Panel) disconnectItems() (items []widget.MenuItem) {
	for host, release := range p.held {
		items = append(items, widget.MenuItem{Label: "Let go of " + shown(host), Do: func(layout.Context) { release() }})
	}
	return items
}

func (p *Panel) whyNoNew() string {
	if _, chosen := p.selected(); p.Host == "" && !chosen && len(p.held) == 0 {
		return "Go to a pane on a host first"
	}
	return ""
}

// hostForNew is the active pane's, or else one that the panel shows.
func (p *Panel) hostForNew() string {
	s, chosen := p.selected()
	switch {
	case p.Host != "":
		return p.Host
	case chosen:
		return s.Host
	}
	for host := range p.held {
		return host
	}
	return ""
}
