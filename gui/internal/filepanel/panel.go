// Package filepanel is the side panel that browses the active pane's files.
package filepanel

import (
	"context"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// Source is the machine and the folder of a pane.
type Source struct {
	Name string // the host's name; "" for this computer
	Open func(ctx context.Context) (fs files.FS, release func(), err error)
	Dir  string // "" if unknown
}

// Panel belongs to the goroutine that draws the window.
type Panel struct{ wake func() }

// New returns a panel; wake asks for a frame.
func New(wake func()) *Panel { return &Panel{wake: wake} }

// Follow names the active pane.
func (p *Panel) Follow(Source) {}

// Refresh reads the folder again.
func (p *Panel) Refresh() {}

// Update takes in results.
func (p *Panel) Update(layout.Context, *widget.UI) {}

// Layout fills the constraints.
func (p *Panel) Layout(gtx layout.Context, _ *widget.UI) layout.Dimensions {
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

// Tag gets the keyboard when the panel opens.
func (p *Panel) Tag() event.Tag { return p }

// Focused reports whether the panel has the keyboard.
func (p *Panel) Focused(gtx layout.Context) bool { return gtx.Focused(p) }

// Actions lists what the panel can do.
func (p *Panel) Actions() []widget.MenuItem { return nil }

// Transferring reports whether a transfer is under way.
func (p *Panel) Transferring() bool { return false }

// Close cancels the transfers.
func (p *Panel) Close() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}
