package hosteditor

import (
	"context"

	"gioui.org/layout"

	screen "hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
)

// keyDialog makes a key, and installs it on a host.
type keyDialog struct {
	env    *screen.Env
	host   string
	dialog widget.Dialog
	cancel context.CancelFunc

	file, passphrase, again widget.Field
}

// OpenKey shows the dialog that lets a key log in to a host.
func OpenKey(env *screen.Env, host string) {
	d := &keyDialog{env: env, host: host, cancel: func() {}}
	d.file = widget.Field{Label: "Key file", Path: widget.Path{Kind: widget.NewFilePath}}
	d.file.SetText(hosts.UsualKeyFile)
	d.passphrase = widget.Field{Label: "Passphrase", Placeholder: "None", Secret: true}
	d.again = widget.Field{Label: "Once more", Secret: true}
	cancel := func(layout.Context) { d.cancel() }
	d.dialog = widget.Dialog{
		Title: "Log in to " + hosts.Label(host) + " with a key", Width: 520,
		Body: d.layout, Focus: d.passphrase.Tag(), Default: "Install", OnCancel: cancel,
		Text:    "Hearth logs in as it does today, adds the key to ~/.ssh/authorized_keys there, and checks that it works.",
		Actions: []widget.Action{{Label: "Cancel", Do: cancel}, {Label: "Install", KeepOpen: true, Do: d.install}},
	}
	d.dialog.Open(env.UI)
}

func (d *keyDialog) layout(gtx layout.Context) layout.Dimensions {
	ui := d.env.UI
	var rows []layout.Widget
	for _, f := range []*widget.Field{&d.file, &d.passphrase, &d.again} {
		if f.Changed(gtx) {
			f.Error = ""
		}
		rows = append(rows, labelled(ui, f.Label, f.Widget(ui)))
	}
	const help = "If the file exists, that key is used and stays as it is. Otherwise a new Ed25519 key is made, with this passphrase."
	return widget.Column(8, append(rows, ui.Label(help).Sized(theme.TextSmall).In(ui.Dim).Layout)...)(gtx)
}

func (d *keyDialog) install(layout.Context) {
	if d.passphrase.Text() != d.again.Text() {
		d.again.Error = "The two differ."
		return
	}
	button, key := &d.dialog.Actions[1], hosts.Key{File: d.file.Text(), Passphrase: d.passphrase.Text()}
	button.Disabled = "The key is being installed"
	install := func(ctx context.Context) (string, error) { return d.env.Core.Hosts.InstallKey(ctx, d.host, key) }
	d.cancel = screen.Go(d.env, install, func(fingerprint string, err error) {
		button.Disabled = ""
		switch {
		case err == nil:
			d.dialog.Close()
			d.env.UI.Toast(hosts.Label(d.host) + " now takes the key " + fingerprint + ".")
		case !screen.Cancelled(err):
			d.file.Error = widget.Sentence(err.Error())
		}
	})
}
