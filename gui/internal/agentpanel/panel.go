// Package agentpanel is the panel under a terminal that shows the agent's runs.
package agentpanel

import (
	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/store/config"
)

type Services struct {
	Gateway   *gateway.Gateway
	Profiles  *profile.Registry
	Installer setup.Installer
	Settings  config.Config
}
type Host interface {
	Services() Services
	Wake()
	Hint(action string) string
}
type State uint8

const (
	Idle State = iota
	Working
	NeedsYou
	Done
	Failed
)

type Panel struct{}

func New(Host) *Panel                                                { return &Panel{} }
func (p *Panel) Start(goal, dir string)                              {}
func (p *Panel) Update(layout.Context)                               {}
func (p *Panel) State() State                                        { return Idle }
func (p *Panel) Visible() bool                                       { return false }
func (p *Panel) Toggle()                                             {}
func (p *Panel) HasRuns() bool                                       { return false }
func (p *Panel) Asking() bool                                        { return false }
func (p *Panel) Answer(agentcore.Choice)                             {}
func (p *Panel) Running() bool                                       { return false }
func (p *Panel) Stop()                                               {}
func (p *Panel) NextRun()                                            {}
func (p *Panel) CopyAnswer(layout.Context) bool                      { return false }
func (p *Panel) Close() <-chan struct{}                              { c := make(chan struct{}); close(c); return c }
func (p *Panel) Layout(layout.Context, *widget.UI) layout.Dimensions { return layout.Dimensions{} }
func Describe(Services) (string, bool)                               { return "No model yet", false }
