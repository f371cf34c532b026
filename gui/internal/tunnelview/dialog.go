package tunnelview

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
)

// kind is a kind of forward as the dialog shows it.
type kind struct {
	sshconfig.ForwardKind
	option, listen, to string
}

var kinds = []kind{
	{sshconfig.Local, "From this computer to the host", "Port here", "Address that the host reaches"},
	{sshconfig.Remote, "From the host to this computer", "Port on the host", "Address that you reach"},
	{sshconfig.Dynamic, "SOCKS proxy through the host", "Port here", ""},
}

// form is the dialog for one tunnel.
type form struct {
	env    *page.Env
	old    tunnel.Status // its ID is zero for a new one
	dialog widget.Dialog

	kind       widget.Select
	listen, to widget.Field
	save       widget.Switch
}

// AskNew opens the dialog for a new tunnel.
func (p *Panel) AskNew() {
	if host := p.hostForNew(); host != "" {
		openForm(p.env, "New tunnel through "+shown(host), tunnel.Status{Host: host, Forward: sshconfig.Forward{Kind: sshconfig.Local}})
	}
}

func (p *Panel) askEdit(s tunnel.Status) { openForm(p.env, "Tunnel through "+shown(s.Host), s) }

func (p *Panel) askRemove(s tunnel.Status) {
	remove := func(layout.Context) {
		p.env.Do(func(context.Context) error { return p.env.Core.Hosts.RemoveTunnel(s) })
	}
	if !s.Configured {
		remove(layout.Context{})
		return
	}
	d := &widget.Dialog{
		Title: "Remove this tunnel?", Text: "It is also taken out of the saved host " + shown(s.Host) + ".", Default: "Cancel",
		Actions: []widget.Action{{Label: "Remove", Do: remove}, {Label: "Cancel"}},
	}
	d.Open(p.env.UI)
}

func openForm(env *page.Env, title string, old tunnel.Status) {
	f := &form{env: env, old: old, save: widget.Switch{Label: "Save it with the host", On: old.Configured}}
	f.kind.Label = "Direction"
	for _, k := range kinds {
		f.kind.Options = append(f.kind.Options, k.option)
		if k.ForwardKind == old.Forward.Kind {
			f.kind.Value = k.option
		}
	}
	f.listen.Placeholder, f.to.Placeholder = "8080", "localhost, at the same port"
	if old.ID != 0 {
		f.listen.SetText(old.Forward.Listen.String())
	}
	if old.Forward.To != (sshconfig.Endpoint{}) {
		f.to.SetText(old.Forward.To.String())
	}
	f.dialog = widget.Dialog{
		Title: title, Width: 460, Body: f.layout, Focus: f.listen.Tag(), Default: "Start",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Start", KeepOpen: true, Do: f.submit}},
	}
	f.dialog.Open(env.UI)
}

func (f *form) chosenKind() kind {
	return kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.option == f.kind.Value })]
}

func (f *form) layout(gtx layout.Context) layout.Dimensions {
	ui := f.env.UI
	f.save.Changed(gtx)
	if f.kind.Changed(gtx) || f.listen.Changed(gtx) || f.to.Changed(gtx) {
		f.listen.Error = ""
	}
	small := func(text string) layout.Widget { return ui.Label(text).Sized(theme.TextSmall).In(ui.Dim).Layout }
	k := f.chosenKind()
	f.listen.Label, f.to.Label = k.listen, k.to
	reach := small("Only that machine itself can reach it. Write *:8080 to open it to the network.")
	rows := []layout.Widget{f.kind.Widget(ui), widget.Column(4, ui.Label(k.listen).Layout, f.listen.Widget(ui), reach)}
	if k.to != "" {
		rows = append(rows, widget.Column(4, ui.Label(k.to).Layout, f.to.Widget(ui)))
	}
	rows = append(rows, widget.Row(12, layout.Flexed(1, ui.Label(f.save.Label).Layout), layout.Rigid(f.save.Widget(ui))))
	return widget.Column(12, rows...)(gtx)
}

// forward returns the forward that the form describes. It fills in a destination's missing host or port.
func (f *form) forward() (sshconfig.Forward, error) {
	k, listen, to := f.chosenKind(), strings.TrimSpace(f.listen.Text()), strings.TrimSpace(f.to.Text())
	switch {
	case listen == "":
		return sshconfig.Forward{}, errors.New("give a port, such as 8080")
	case k.to == "", to == "" && f.old.ID != 0 && f.old.Forward.Kind == k.ForwardKind && f.old.Forward.To == (sshconfig.Endpoint{}):
		return sshconfig.ParseForward(k.ForwardKind, listen)
	case to != "" && strings.Trim(to, "0123456789") == "":
		to = "localhost:" + to
	case !strings.ContainsAny(to, ":/"):
		to = cmp.Or(to, "localhost") + ":" + listen[strings.LastIndexByte(listen, ':')+1:]
	}
	return sshconfig.ParseForward(k.ForwardKind, listen+":"+to)
}

func (f *form) submit(layout.Context) {
	button := &f.dialog.Actions[1]
	finish := func(_ struct{}, err error) {
		button.Disabled = ""
		switch {
		case err == nil:
			f.dialog.Close()
		case f.dialog.IsOpen():
			f.listen.Error = widget.Sentence(err.Error())
		default:
			f.env.Report(err)
		}
	}
	forward, err := f.forward()
	if err != nil {
		finish(struct{}{}, err)
		return
	}
	button.Disabled = "The tunnel is being opened"
	store, old, save := f.env.Core.Hosts, f.old, f.save.On
	page.Go(f.env, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, replace(ctx, store, old, forward, save)
	}, finish)
}

// replace replaces a tunnel with a new forward. If the new one cannot be opened, the old one is restored. It may block.
func replace(ctx context.Context, store *hosts.Store, old tunnel.Status, forward sshconfig.Forward, save bool) error {
	changed := old.ID != 0 && old.Forward != forward
	if changed {
		store.Tunnels.Stop(old.Host, old.Forward) // both may want the same port
	}
	_, err := store.Tunnels.Add(ctx, old.Host, forward)
	if err == nil && (changed || old.Configured && !save) {
		err = store.RemoveTunnel(old)
		if err != nil && changed {
			store.Tunnels.Remove(old.Host, forward)
		} else if err == nil {
			_, err = store.Tunnels.Add(ctx, old.Host, forward)
		}
	}
	switch {
	case err != nil && changed && old.State != tunnel.Stopped:
		_, _ = store.Tunnels.Add(ctx, old.Host, old.Forward) // its row shows a failure
	case err == nil && save && (changed || !old.Configured):
		return store.SaveForward(ctx, old.Host, forward)
	}
	return err
}
