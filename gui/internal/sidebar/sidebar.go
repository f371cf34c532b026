// Package sidebar lists the hosts beside the terminal.
package sidebar

import (
	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/gui/internal/widget"
)

// State is how the panes of a host fare.
type State uint8

// The states.
const (
	Idle State = iota
	Connecting
	Connected
	Down
	NeedsYou
)

// Host is the window.
type Host interface {
	Connect(name string)
	Show(name string) bool
	States() map[string]State
	Wake()
}

// Sidebar belongs to the goroutine that draws the window.
type Sidebar struct{ search widget.Field }

func New(*agentcore.Core, Host) *Sidebar                { return &Sidebar{} }
func (s *Sidebar) Reload()                              {}
func (s *Sidebar) HasHosts() bool                       { return false }
func (s *Sidebar) Update(layout.Context, *widget.UI)    {}
func (s *Sidebar) Tag() event.Tag                       { return s.search.Tag() }
func (s *Sidebar) Focused(gtx layout.Context) bool      { return gtx.Focused(s.Tag()) }
func (s *Sidebar) Actions(*widget.UI) []widget.MenuItem { return nil }
func (s *Sidebar) Edit(*widget.UI, string)              {}
func (s *Sidebar) Close()                               {}
func (s *Sidebar) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	s.search.Layout(gtx, ui)
	return layout.Dimensions{Size: gtx.Constraints.Max}
}
