package window

import (
	"context"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/desktop"
	"hearth/gui/internal/future"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/internal/notify"
	"hearth/vt"
)

// noticeLimit is a rate limiter: a burst of five notices, then one every two seconds.
type noticeLimit struct{ clear time.Time }

func (l *noticeLimit) allow(now time.Time) bool {
	const burst, each = 5, 2 * time.Second
	if l.clear.Before(now) {
		l.clear = now
	}
	if l.clear.Sub(now) >= burst*each {
		return false
	}
	l.clear = l.clear.Add(each)
	return true
}

// Announce shows a toast, or a desktop notification if the window does not have the focus.
func (w *Window) Announce(title, text string) {
	if !w.notices.allow(time.Now()) {
		return
	}
	if w.Focused() {
		w.UI().Toast(title + ": " + text)
		return
	}
	send := func(context.Context) error { return notify.Desktop(title, text) }
	future.Do(w.env.Context, w.env.Queue, send, func(err error) {
		if err != nil {
			w.UI().Toast(title + ": " + text)
		}
	})
}

// ShowError shows an error as a toast.
func (w *Window) ShowError(err error) { w.UI().ToastError(widget.Sentence(err.Error())) }

// OpenLink follows a link. Where its text is not its target, or it names a file, the user sees the target first.
func (w *Window) OpenLink(link vt.Link) {
	open := func() {
		w.env.Do(func(context.Context) error { return desktop.Open(link.Target) })
	}
	switch scheme, err := desktop.Scheme(link.Target); {
	case err != nil:
		w.ShowError(err)
	case link.Labelled || scheme == "file":
		dialog := &widget.Dialog{
			Title:   "Open this link?",
			Body:    pane.Preview(w.UI(), link.Target),
			Width:   560,
			Actions: []widget.Action{{Label: "Cancel"}, {Label: "Open", Do: func(layout.Context) { open() }}},
			Default: "Open",
		}
		dialog.Open(w.UI())
	default:
		open()
	}
}

// OpenLabelledLink is [Window.OpenLink] for a link whose text is not its target.
func (w *Window) OpenLabelledLink(target string) { w.OpenLink(vt.Link{Target: target, Labelled: true}) }
