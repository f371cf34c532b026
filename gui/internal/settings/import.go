package settings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/system"
	"hearth/store/config"
	"hearth/store/lookimport"
)

// importDialog asks for another terminal's configuration, and previews it.
type importDialog struct {
	pickers Pickers
	dialog  widget.Dialog
	path    widget.Field
	found   []lookimport.Found
	buttons []widget.Button // one for each of found

	look    *lookimport.Look // nil unless the file in path has been read
	problem string           // why it could not be
	waiting bool             // Import was chosen before the file had been read
	reads   int              // counts reads, so that the result of an older one is dropped
}

// Import opens the dialog that takes over the looks of Alacritty, kitty or Ghostty.
func (l Pickers) Import() {
	d := &importDialog{pickers: l}
	d.path = widget.Field{Label: "Configuration file", Placeholder: "A configuration or a theme file", Mono: true}
	d.path.Path.Kind = widget.FilePath
	cancel := func(layout.Context) { l.Preview() }
	d.dialog = widget.Dialog{
		Title: "Import looks", Text: "Takes the colours, the font and the opacity of Alacritty, kitty or Ghostty.",
		Width: 560, Body: d.layout, Focus: d.path.Tag(), Default: "Import", OnCancel: cancel,
		Actions: []widget.Action{{Label: "Cancel", Do: cancel}, {Label: "Import", KeepOpen: true, Do: func(layout.Context) { d.accept() }}},
	}
	d.dialog.Open(l.Env.UI)
	find := func(context.Context) ([]lookimport.Found, error) { return lookimport.Find(), nil }
	page.Go(l.Env, find, func(found []lookimport.Found, _ error) {
		d.found, d.buttons = found, make([]widget.Button, len(found))
		if len(found) > 0 && d.path.Text() == "" {
			d.take(found[0].Path)
		}
	})
}

func (d *importDialog) take(path string) {
	d.path.SetText(path)
	d.path.SelectAll()
	d.read()
}

func (d *importDialog) read() {
	d.reads++
	d.look = nil
	d.problem = ""
	d.path.Error = ""
	d.waiting = false
	number, path := d.reads, system.TypedPath(d.path.Text(), system.Home())
	read := func(context.Context) (lookimport.Look, error) { return lookimport.Read(path) }
	page.Go(d.pickers.Env, read, func(look lookimport.Look, err error) {
		if number != d.reads || !d.dialog.IsOpen() {
			return
		}
		if err != nil {
			d.problem = widget.Sentence(err.Error())
			d.pickers.Preview()
		} else {
			d.look = &look
			d.pickers.Preview(d.changes()...)
		}
		if d.waiting {
			d.accept()
		}
	})
}

func (d *importDialog) changes() []config.Change { return d.look.Changes(d.pickers.Env.Config()) }

func (d *importDialog) accept() {
	switch {
	case strings.TrimSpace(d.path.Text()) == "":
		d.path.Error = "Type the path of a file, or browse for it."
	case d.problem != "":
		d.path.Error = d.problem
	case d.look == nil:
		d.waiting = true
	default:
		d.dialog.Close()
		d.save()
	}
}

// save applies the import, and offers to take it back.
func (d *importDialog) save() {
	before, changes := d.pickers.Env.Config(), d.changes()
	undo := make([]config.Change, len(changes))
	for i, change := range changes {
		undo[i] = config.Change{Key: change.Key, Value: before.Get(change.Key)}
	}
	d.pickers.SaveAll(changes...)
	d.pickers.Preview()
	d.pickers.Env.UI.ToastAction(fmt.Sprintf("Imported the looks of %s.", d.look.Terminal), "Undo", func() { d.pickers.SaveAll(undo...) })
}

func (d *importDialog) layout(gtx layout.Context) layout.Dimensions {
	ui := d.pickers.Env.UI
	if d.path.Changed(gtx) {
		d.read()
	}
	var parts, offers []layout.Widget
	for i, found := range d.found {
		b := &d.buttons[i]
		if b.Clicked(gtx) {
			d.take(found.Path)
		}
		b.Label, b.Tooltip, b.Selected = string(found.Terminal), found.Path, found.Path == d.path.Text()
		offers = append(offers, b.Widget(ui))
	}
	if len(offers) > 0 {
		parts = append(parts, widget.Flow(2*theme.Step, theme.Step, offers...))
	}
	parts = append(parts, d.path.Widget(ui))
	switch {
	case d.look != nil:
		parts = append(parts, d.summary(ui)...)
	case d.path.Error == "" && d.problem != "" && d.path.Text() != "":
		parts = append(parts, ui.Label(d.problem).Sized(theme.TextSmall).In(ui.Dim).Layout)
	}
	return widget.Column(2*theme.Step, parts...)(gtx)
}

func (d *importDialog) summary(ui *widget.UI) (parts []layout.Widget) {
	for _, v := range d.look.Variants {
		parts = append(parts, sampleSession(ui, v))
	}
	var facts []string
	if d.look.FontFamily != "" {
		facts = append(facts, d.look.FontFamily)
	}
	if d.look.FontSize != 0 {
		facts = append(facts, fmt.Sprintf("%g points", d.look.FontSize))
	}
	if d.look.Opacity != nil {
		facts = append(facts, fmt.Sprintf("opacity %g", *d.look.Opacity))
	}
	if len(facts) > 0 {
		parts = append(parts, ui.Label(strings.Join(facts, " · ")).Layout)
	}
	notes := slices.Clone(d.look.Notes)
	if len(d.look.Variants) > 0 && len(d.pickers.Env.Config().Colors.Clearing()) > 0 {
		notes = append(notes, "your own settings under Colours will be cleared")
	}
	for _, note := range notes {
		parts = append(parts, ui.Label(widget.Sentence(note)).Sized(theme.TextSmall).In(ui.NeedsYou).Layout)
	}
	return parts
}
