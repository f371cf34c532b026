package sidebar

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/exporting"
	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/internal/replace"
	"hearth/internal/system"
	"hearth/sessions/hosts"
)

// pathDialog asks for a file, and stays open until the work with it has succeeded.
type pathDialog struct {
	widget.Dialog
	ui   *widget.UI
	path widget.Field
}

func newPathDialog(ui *widget.UI, title, text, verb string, start func(d *pathDialog, path string)) *pathDialog {
	d := &pathDialog{ui: ui, path: widget.Field{Label: "File", Mono: true, Path: widget.Path{Kind: widget.FilePath}}}
	if verb == "Export" {
		d.path.Path.Kind = widget.NewFilePath
	}
	d.path.SetText("~/hearth-hosts.json")
	d.path.SelectAll()
	accept := func(layout.Context) {
		path, err := expand(d.path.Text())
		if err != nil {
			d.finish("", err)
			return
		}
		d.Actions[1].Disabled = "It is under way"
		start(d, path)
	}
	d.Dialog = widget.Dialog{Title: title, Text: text, Focus: d.path.Tag(), Default: verb, Body: d.layoutPath,
		Actions: []widget.Action{{Label: "Cancel"}, {Label: verb, KeepOpen: true, Do: accept}}}
	return d
}

func (d *pathDialog) layoutPath(gtx layout.Context) layout.Dimensions {
	if d.path.Changed(gtx) {
		d.path.Error = ""
	}
	return d.path.Layout(gtx, d.ui)
}

func (d *pathDialog) finish(success string, err error) {
	d.Actions[1].Disabled = ""
	if err != nil && d.IsOpen() {
		d.path.Error = err.Error()
		return
	}
	d.Close()
	report(d.ui, success, err)
}

// expand reads a typed or pasted path; a relative one starts in the home folder.
func expand(typed string) (string, error) {
	if strings.Trim(typed, " \t'\"") == "" {
		return "", errors.New("give a file's path, such as ~/hearth-hosts.json")
	}
	return system.TypedPath(typed, system.Home()), nil
}

func (s *Sidebar) openImport(ui *widget.UI) {
	overwrite := widget.Switch{Label: "Replace saved hosts of the same name"}
	const importHelp = "From a file that Hearth exported. Hosts in your ssh config need no import."
	d := newPathDialog(ui, "Import hosts", importHelp, "Import", func(d *pathDialog, path string) {
		var result hosts.Imported
		replacing := overwrite.On
		s.change(func() (string, error) {
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				return "", fmt.Errorf("%s is not a plain file", path)
			}
			file, err := os.Open(path)
			if err != nil {
				return "", err
			}
			defer file.Close()
			result, err = s.core.Hosts.Import(file, replacing)
			return "", err
		}, func(err error) { d.finish(fmt.Sprintf("Hosts: %s.", result), err) })
	})
	d.Body = func(gtx layout.Context) layout.Dimensions {
		overwriteRow := widget.Row(12, layout.Flexed(1, ui.Label(overwrite.Label).Layout), layout.Rigid(overwrite.Widget(ui)))
		return widget.Column(12, d.layoutPath, overwriteRow)(gtx)
	}
	d.Open(ui)
}

func (s *Sidebar) openExport(ui *widget.UI) {
	newPathDialog(ui, "Export hosts", "The saved hosts go into a JSON file, without passwords or keys.", "Export",
		func(d *pathDialog, path string) { s.export(d, path, false) }).Open(ui)
}

func (s *Sidebar) export(d *pathDialog, path string, overwrite bool) {
	var count int
	future.Do(s.ctx, s.queue, func(context.Context) (err error) {
		var data []byte
		if data, count, err = s.core.Hosts.Export(); err != nil {
			return err
		}
		return replace.WriteFile(path, data, replace.Options{Overwrite: overwrite})
	}, func(err error) {
		if !errors.Is(err, fs.ErrExist) || !d.IsOpen() {
			d.finish(fmt.Sprintf("Hosts written to %s: %d.", path, count), err)
			return
		}
		d.Actions[1].Disabled = ""
		exporting.ConfirmOverwrite(d.ui, path, func() { s.export(d, path, true) })
	})
}
