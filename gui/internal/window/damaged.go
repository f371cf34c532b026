package window

import (
	"context"
	"fmt"

	"gioui.org/layout"

	"hearth/agentcore/repair"
	"hearth/gui/internal/widget"
	"hearth/store"
)

// reportUnreadable tells of a record that a list had to leave out. It is safe from any goroutine.
// It opens no dialog, which would take the keys that the user is typing.
func (w *Window) reportUnreadable(record *store.UnreadableError) {
	w.post(func(layout.Context) {
		if !repair.Removable(record) {
			w.showError(record)
			return
		}
		w.ui.ToastAction(fmt.Sprintf("The record %q is damaged, and is left out.", record.Key()), "Remove it…", func() { w.confirmRemoval(record) })
	})
}

func (w *Window) confirmRemoval(record *store.UnreadableError) {
	remove := func(layout.Context) {
		w.pageEnv().Change(func(context.Context) error { return repair.Remove(w.core, record) })
	}
	dialog := &widget.Dialog{
		Title: "Remove the damaged record?", Default: "Cancel",
		Text:    fmt.Sprintf("%q cannot be read: %v. Only a backup can bring it back.", record.Key(), record.Damage),
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Remove", Do: remove}},
	}
	dialog.Open(w.ui)
}
