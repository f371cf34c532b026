// Package exporting is the dialog that writes runs or a chat to a file.
package exporting

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/export"
	"hearth/gui/internal/future"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/replace"
	"hearth/internal/system"
)

// Dialog belongs to the goroutine that draws.
type Dialog struct {
	Title, Text string
	// Name is the suggested file name, without an extension.
	Name    string
	Formats []export.Format
	// Write is called from another goroutine.
	Write func(io.Writer, export.Format) error
	Queue *future.Queue

	ui     *widget.UI
	dialog widget.Dialog
	format widget.Select
	path   widget.Field
}

// Open shows the dialog, which stays until the file is written.
func (d *Dialog) Open(ui *widget.UI) {
	d.path = widget.Field{Label: "File", Mono: true, Path: widget.Path{Kind: widget.NewFilePath}}
	d.ui, d.format = ui, widget.Select{Label: "Format", Value: d.Formats[0].Title()}
	for _, f := range d.Formats {
		d.format.Options = append(d.format.Options, f.Title())
	}
	d.path.SetText("~/" + d.Name + "." + string(d.Formats[0]))
	d.path.SelectAll()
	d.dialog = widget.Dialog{
		Title: d.Title, Text: d.Text, Width: 520, Focus: d.path.Tag(), Default: "Export", Body: d.layout,
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Export", KeepOpen: true, Do: func(layout.Context) { d.start(false) }}},
	}
	d.dialog.Open(ui)
}

// layout keeps the format and the file's extension in step.
func (d *Dialog) layout(gtx layout.Context) layout.Dimensions {
	if d.path.Changed(gtx) {
		d.path.Error = ""
		if f, err := export.ParseFormat(filepath.Ext(strings.Trim(d.path.Text(), ` '"`))); err == nil && slices.Contains(d.Formats, f) {
			d.format.Value = f.Title()
		}
	}
	if d.format.Changed(gtx) {
		d.path.SetText(strings.TrimSuffix(d.path.Text(), filepath.Ext(d.path.Text())) + "." + string(d.chosen()))
	}
	return layout.Flex{Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, layout.Flexed(1, d.path.Widget(d.ui)), layout.Rigid(d.format.Widget(d.ui)))
}

func (d *Dialog) chosen() export.Format {
	return d.Formats[slices.Index(d.format.Options, d.format.Value)]
}

func (d *Dialog) start(overwrite bool) {
	typed, format := d.path.Text(), d.chosen()
	d.dialog.Actions[1].Disabled = "It is under way"
	work := func(context.Context) (string, error) {
		path := system.TypedPath(typed, system.Home())
		return path, d.write(path, format, overwrite)
	}
	future.Go(context.Background(), d.Queue, work, d.finish)
}

func (d *Dialog) finish(path string, err error) {
	d.dialog.Actions[1].Disabled = ""
	switch {
	case err == nil:
		d.dialog.Close()
		d.ui.Toast("Exported to " + path)
	case !d.dialog.IsOpen():
		d.ui.ToastError(widget.Sentence(err.Error()))
	case errors.Is(err, fs.ErrExist):
		ConfirmOverwrite(d.ui, path, func() { d.start(true) })
	default:
		d.path.Error = widget.Sentence(err.Error())
	}
}

func (d *Dialog) write(path string, format export.Format, overwrite bool) error {
	var content bytes.Buffer
	if err := d.Write(&content, format); err != nil {
		return err
	}
	return replace.WriteFile(path, content.Bytes(), replace.Options{Overwrite: overwrite})
}

// ConfirmOverwrite asks whether a file that exists is to be overwritten.
func ConfirmOverwrite(ui *widget.UI, path string, overwrite func()) {
	confirm := &widget.Dialog{
		Title: "Overwrite " + filepath.Base(path) + "?", Text: path + " exists already.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Overwrite", Do: func(layout.Context) { overwrite() }}, {Label: "Cancel"}},
	}
	confirm.Open(ui)
}
