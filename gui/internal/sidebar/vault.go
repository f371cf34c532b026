package sidebar

import (
	"context"
	"errors"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/question"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
	"hearth/store/vault"
)

var guards = map[vault.Protection]string{
	vault.None:           "There is no vault yet. It is made when you first let Hearth keep a password or a key.",
	vault.Keychain:       "The system's keychain guards the vault.",
	vault.MasterPassword: "Your master password guards the vault.",
}

// vaultDialog shows the names of the secrets, and never their values.
type vaultDialog struct {
	s     *Sidebar
	ui    *widget.UI
	modal widget.Modal
	card  *question.Card
	// cancel ends the change of password; it is nil unless one is under way.
	cancel context.CancelFunc

	protection vault.Protection // empty until it is known
	names      []string
	problem    string

	list                         widget.List
	forget, lock, password, done widget.Button
}

func (s *Sidebar) openVault(ui *widget.UI) *vaultDialog {
	d := &vaultDialog{s: s, ui: ui}
	d.card = question.New(s.host.Wake, func(text string) { s.queue.Post(func(layout.Context) { ui.Toast(text) }) })
	d.list = widget.List{Label: "Secrets", Empty: "No secrets. Choose “Keep it in the vault” when a host asks for a password."}
	d.forget.Label = "Forget…"
	d.lock.Label = "Lock"
	d.done.Label = "Close"
	d.done.Kind = widget.Accent
	d.modal = widget.Modal{Width: 520, Content: d.layout, Focus: &d.list, OnCancel: func(layout.Context) {
		if d.cancel != nil {
			d.cancel()
		}
	}}
	d.modal.Open(ui)
	d.after(func() error { return nil }, "")
	return d
}

// after runs work in the background, and then shows the vault as it is.
func (d *vaultDialog) after(work func() error, success string) {
	var names []string
	var protection vault.Protection
	secrets := d.s.core.Vault
	future.Do(d.s.ctx, d.s.queue, func(context.Context) error {
		err := work()
		var namesErr, protectionErr error
		names, namesErr = secrets.Names()
		protection, protectionErr = secrets.Protection()
		return errors.Join(err, namesErr, protectionErr)
	}, func(err error) {
		d.names, d.protection = names, protection
		switch {
		case errors.Is(err, ask.ErrCancelled) || errors.Is(err, context.Canceled):
		case err != nil && d.modal.IsOpen():
			d.problem = err.Error()
		case err != nil || success != "":
			report(d.ui, success, err)
		}
	})
}

func (s *Sidebar) lockVault(ui *widget.UI) {
	lock := func(context.Context) error { return s.core.Vault.Lock() }
	future.Do(s.ctx, s.queue, lock, func(err error) { report(ui, "The vault is locked.", err) })
}

func (d *vaultDialog) changePassword() {
	ctx, cancel := context.WithCancel(ask.With(d.s.ctx, d.card))
	d.cancel, d.problem = cancel, ""
	d.after(func() error {
		defer d.s.queue.Post(func(layout.Context) {
			cancel()
			d.cancel = nil
		})
		return d.s.core.Vault.ChangePassword(ctx)
	}, "The master password is set.")
}

func (d *vaultDialog) confirmForgetting() {
	i := d.list.Selected()
	if i < 0 || i >= len(d.names) {
		return
	}
	name := d.names[i]
	forget := func(layout.Context) {
		d.names, d.problem = slices.Delete(d.names, i, i+1), ""
		d.after(func() error { return d.s.core.Vault.Delete(name) }, "")
	}
	confirm := &widget.Dialog{Title: "Forget this secret?", Text: name, Default: "Cancel",
		Actions: []widget.Action{{Label: "Forget", Do: forget}, {Label: "Cancel"}}}
	confirm.Open(d.ui)
}

func (d *vaultDialog) update(gtx layout.Context) {
	d.forget.Disabled = ""
	d.lock.Disabled = ""
	d.password.Label = "Set a master password…"
	if len(d.names) == 0 {
		d.forget.Disabled = "There are no secrets"
	}
	switch d.protection {
	case vault.None:
		d.lock.Disabled = "There is no vault yet"
	case vault.MasterPassword:
		d.password.Label = "Change the password…"
	}
	d.list.Activated(gtx, len(d.names))
	e, _ := gtx.Event(key.Filter{Focus: &d.list, Name: key.NameDeleteForward})
	if e, ok := e.(key.Event); d.forget.Clicked(gtx) || ok && e.State == key.Press {
		d.confirmForgetting()
	}
	if d.lock.Clicked(gtx) {
		d.s.lockVault(d.ui)
	}
	if d.password.Clicked(gtx) {
		d.changePassword()
	}
	if d.done.Clicked(gtx) {
		d.modal.Close()
	}
}

func (d *vaultDialog) layout(gtx layout.Context) layout.Dimensions {
	ui, asked := d.ui, d.card.Update(gtx)
	if d.cancel == nil {
		d.update(gtx)
	}
	parts := []layout.Widget{ui.Label("Vault").Sized(theme.TextHeading).Bold().Layout}
	switch {
	case d.card.Asking():
		parts = append(parts, func(gtx layout.Context) layout.Dimensions { return d.card.Layout(gtx, ui) })
	case d.cancel != nil:
		status := ui.Label("Working out the key…").In(ui.Dim)
		parts = append(parts, widget.Row(8, layout.Rigid(ui.Spinner("Working")), layout.Rigid(status.Layout)))
	default:
		parts = append(parts, ui.Label(guards[d.protection]).In(theme.Mix(ui.Text, ui.Dim, 0.4)).Layout)
		if d.problem != "" {
			parts = append(parts, ui.Label(d.problem).In(ui.Error).Layout)
		}
		parts = append(parts, d.layoutNames, d.layoutButtons)
	}
	dims := widget.Pad(20, 16).Layout(gtx, widget.Column(12, parts...))
	if asked && d.card.Asking() {
		gtx.Execute(key.FocusCmd{Tag: d.card.Tag()})
	}
	return dims
}

func (d *vaultDialog) layoutNames(gtx layout.Context) layout.Dimensions {
	ui := d.ui
	gtx.Constraints.Max.Y = max(min(gtx.Constraints.Max.Y-gtx.Dp(2*theme.ControlHeight+20), gtx.Dp(240)), 0)
	return widget.Card{Fill: ui.Background, Inset: widget.Pad(4, 4)}.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		return d.list.Layout(gtx, ui, len(d.names), func(gtx layout.Context, i int) layout.Dimensions {
			return ui.Label(d.names[i]).Lines(2).Layout(gtx)
		})
	})
}

func (d *vaultDialog) layoutButtons(gtx layout.Context) layout.Dimensions {
	ui := d.ui
	return layout.Flex{Alignment: layout.End, Gap: gtx.Dp(8)}.Layout(gtx,
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			dims := widget.Flow(8, 8, d.forget.Widget(ui), d.lock.Widget(ui), d.password.Widget(ui))(gtx)
			dims.Size.X = gtx.Constraints.Max.X
			return dims
		}), layout.Rigid(d.done.Widget(ui)))
}
