package manager

import (
	"context"

	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/ledger"
)

// showSent opens the text of a ledger entry.
func showSent(env *page.Env, e ledger.Entry) {
	ui, sent := env.UI, env.Core.Gateway.Ledger()
	page.Go(env, func(context.Context) (string, error) { return sent.Text(e) }, func(text string, err error) {
		if err != nil {
			ui.Toast(widget.Sentence(err.Error()) + ".")
			return
		}
		box := &widget.TextBox{Height: 380}
		box.SetText(text)
		copyText := func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, text) }
		dialog := &widget.Dialog{
			Title: "Sent to " + e.To, Text: describe(e), Width: 760, Default: "Close",
			Body:    box.Widget(ui),
			Actions: []widget.Action{{Label: "Copy", Do: copyText}, {Label: "Close"}},
		}
		dialog.Open(ui)
	})
}
