package settings

import (
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

// Pickers opens the popups that choose a colour scheme or a font, and that import both.
type Pickers struct {
	Env *page.Env
	// DesktopIsLight reports what the desktop prefers.
	DesktopIsLight func() bool
	// Preview shows the window with some settings changed, without saving them. With none, it ends the preview.
	Preview func(changes ...config.Change)
	// SaveAll puts several settings in force, and in the file.
	SaveAll func(changes ...config.Change)
}

// chooser returns the function that opens the picker for a setting, or nil if it has none.
func (l Pickers) chooser(key string) func() {
	switch key {
	case schemeKey, lightSchemeKey:
		return func() { l.chooseScheme(key) }
	case fontKey:
		return l.ChooseFont
	}
	return nil
}

// previewer shows one set of changes at a time, until they are saved or given up.
type previewer struct {
	pickers      Pickers
	picker       widget.Picker
	shown        []config.Change
	onlyShown    []config.Change // previewed with every row, but not saved
	cancel, keep widget.Button
}

// open shows the picker, whose row i stands for changes(i).
func (p *previewer) open(changes func(row int) []config.Change) {
	p.cancel = widget.Button{Label: "Cancel", NoFocus: true}
	p.keep = widget.Button{Label: "Use it", Hint: "Enter", Kind: widget.Accent, NoFocus: true}
	p.picker.OnPreview = func(row int) {
		var wanted []config.Change
		if row >= 0 {
			wanted = changes(row)
		}
		p.show(wanted)
	}
	p.picker.OnPick = func(layout.Context, int) { p.save() }
	p.picker.OnCancel = func(layout.Context) { p.show(nil) }
	p.picker.OnFrame = func(gtx layout.Context) {
		p.keep.Disabled = ""
		if p.shown == nil {
			p.keep.Disabled = "Nothing matches"
		}
		if p.keep.Clicked(gtx) {
			p.save()
		} else if p.cancel.Clicked(gtx) {
			p.picker.Cancel(gtx)
		}
	}
	p.picker.Open(p.pickers.Env.UI)
}

func (p *previewer) show(changes []config.Change) {
	if !slices.Equal(changes, p.shown) {
		p.shown = changes
		if changes != nil {
			changes = slices.Concat(changes, p.onlyShown)
		}
		p.pickers.Preview(changes...)
	}
}

func (p *previewer) save() {
	p.picker.Close()
	p.pickers.SaveAll(p.shown...)
	p.show(nil)
}

// buttons is the picker's last row, with left at its start.
func (p *previewer) buttons(left layout.Widget) layout.Widget {
	ui := p.pickers.Env.UI
	return widget.Row(2*theme.Step, layout.Flexed(1, left), layout.Rigid(p.cancel.Widget(ui)), layout.Rigid(p.keep.Widget(ui)))
}
