package agentpanel

import (
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/inference/service"
)

// existingOption is a button of the offer for a server, tool or API key that the user already has. It opens the wizard.
type existingOption struct {
	// found is zero for an API key.
	found  gateway.Found
	button widget.Button
}

func existingOptions(found []gateway.Found, offline bool) (options []*existingOption) {
	add := func(f gateway.Found, label string) {
		options = append(options, &existingOption{f, widget.Button{Label: label, Tooltip: f.Where, Small: true, NoFocus: true}})
	}
	for _, f := range found {
		if f.Service.ID == service.Other {
			add(f, "The server at "+f.Where+"…")
		} else {
			add(f, f.Service.Name+"…")
		}
	}
	if !offline {
		add(gateway.Found{}, "An API key…")
	}
	return options
}

func (p *Panel) updateExisting(gtx layout.Context, o *offer) {
	for _, way := range o.existing {
		if way.button.Clicked(gtx) {
			p.host.Services().OpenWizard(way.found)
		}
	}
}

func (o *offer) layoutExisting(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	parts := []layout.Widget{ui.Label("Or use what you have:").In(ui.Dim).Layout}
	for _, way := range o.existing {
		parts = append(parts, way.button.Widget(ui))
	}
	return widget.Pad(0, 5).Layout(gtx, widget.Flow(gap, theme.Step, parts...))
}
