package profilepage

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// strip draws the list of stages. A completed stage shows what was chosen in it.
func (w *wizard) strip(p profile.Profile) layout.Widget {
	ui := w.form.env.UI
	kind := [...]string{service.Cloud: "Cloud", service.Server: "Server", service.Tool: "Tool"}[w.kind]
	chosen := [stageCount]string{kind, w.form.service.Name, cmp.Or(p.Model, "Its default"), p.Name}
	var steps []layout.FlexChild
	for s := range stageCount {
		step, line, fg, choice := &w.steps[s], ui.Line, ui.Dim, " "
		step.Label = stageNames[s]
		switch {
		case s == w.stage:
			line, fg = ui.Accent, ui.Text
		case s < w.stage:
			line, choice = theme.Mix(ui.Accent, ui.Background, 0.55), chosen[s]
			if step.Hovered() {
				fg = ui.Text
			}
		}
		draw := widget.Column(theme.Step, func(gtx layout.Context) layout.Dimensions {
			size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(3))
			theme.Fill(gtx.Ops, image.Rectangle{Max: size}, line)
			return layout.Dimensions{Size: size}
		}, ui.Label(stageNames[s]).Bold().In(fg).Lines(1).Layout, ui.Label(choice).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)
		steps = append(steps, layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			if s < w.stage {
				return step.Layout(gtx, ui, draw)
			}
			return draw(gtx)
		}))
	}
	return widget.Row(2*theme.Step, steps...)
}

func (w *wizard) kindRows() (rows []row) {
	for kind, title := range [...]string{
		service.Cloud: "A cloud service", service.Server: "A model server",
		service.Tool: "A command-line tool", service.BuiltIn: "A model that Hearth downloads",
	} {
		rows = append(rows, entry(w.form.env.UI, color.NRGBA{}, title, about(service.Kind(kind)), &w.kinds[kind]))
	}
	return rows
}

func (w *wizard) serviceTiles() row {
	ui, r := w.form.env.UI, row{name: stageNames[stageService]}
	var tiles []layout.Widget
	for i, s := range service.All() {
		if s.Kind != w.kind && (s.ID != service.Other || w.kind != service.Cloud) {
			continue
		}
		tile, detail := &w.tiles[i], cmp.Or(hostOf(s.URL), "Any URL")
		if s.Kind == service.Tool {
			detail = w.scan.toolState(s)
		} else if s.Regions != nil {
			detail = "AWS, in a region of your choice"
		}
		tile.Label, r.tags = s.Name, append(r.tags, tile)
		tiles = append(tiles, func(gtx layout.Context) layout.Dimensions {
			return tile.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				var c widget.Card
				if tile.Hovered() {
					c.Fill = ui.Raised
				}
				caption := ui.Label(detail).Sized(theme.TextSmall).In(ui.Dim).Lines(1)
				return c.Layout(gtx, ui, widget.Column(2, ui.Label(s.Name).Bold().Lines(1).Layout, caption.Layout))
			})
		})
	}
	r.draw = func(gtx layout.Context) layout.Dimensions {
		across := max(1, gtx.Constraints.Max.X/gtx.Dp(240))
		var lines []layout.Widget
		for some := range slices.Chunk(tiles, across) {
			line := slices.Repeat([]layout.FlexChild{widget.Spring()}, across)
			for i, tile := range some {
				line[i] = layout.Flexed(1, tile)
			}
			lines = append(lines, widget.Row(2*theme.Step, line...))
		}
		return widget.Column(2*theme.Step, lines...)(gtx)
	}
	return r
}

func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

func (w *wizard) summary(p profile.Profile) []row {
	ui, f := w.form.env.UI, w.form
	access := []string{"Reasoning effort: " + f.value("effort").get()}
	switch {
	case p.KeyInVault:
		access = append(access, "key in the vault")
	case p.KeyEnv != "":
		access = append(access, "key from $"+p.KeyEnv)
	}
	privacy, role := "Secrets are masked", "Used when you choose it"
	if !p.Masked() {
		privacy = "Trusted, so nothing is masked"
	}
	if p.Via != "" {
		privacy += " · through " + p.Via
	}
	if f.isDefault.On && !p.Embeds {
		role = "The default profile"
	}
	about := strings.TrimSuffix(privacy+" · "+cmp.Or(p.URL, p.Command), " · ")
	return []row{
		entry(ui, color.NRGBA{}, f.service.Name, about, &w.change[stageService]),
		entry(ui, color.NRGBA{}, cmp.Or(p.Model, "The tool's default model"), strings.Join(access, " · "), &w.change[stageAccess]),
		entry(ui, color.NRGBA{}, p.Name, role, &w.change[stageName]),
	}
}
