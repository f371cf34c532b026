package filepanel

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/internal/replace"
	"hearth/sessions/files"
)

// Each dialog keeps the machine and the path that it was opened for, since the
// panel may follow the pane elsewhere meanwhile.

func machineName(s Source) string { return cmp.Or(files.Shown(s.Name), "this computer") }

func (p *Panel) askRename() {
	row := p.browser.chosen()[0]
	old, shown := p.browser.pathOf(row), files.Shown(row.Name)
	p.askName("Rename "+shortName(row.Name), "Rename", shown, func(fsys files.FS, name string) error {
		return fsys.Rename(old, name)
	})
}

func (p *Panel) askNewFolder() { p.askName("New folder", "Create", "", files.FS.Mkdir) }

func (p *Panel) askNewFile() {
	p.askName("New file", "Create", "", func(fsys files.FS, name string) error {
		err := replace.NewWriter(fsys.System()).Write(p.ctx, name, strings.NewReader(""), replace.Options{Mode: replace.Usual})
		return fsys.ExplainWrite(name, err)
	})
}

// askName asks for a name in the shown folder. The dialog stays open until apply succeeds.
func (p *Panel) askName(title, verb, initial string, apply func(fsys files.FS, name string) error) {
	source, dir := p.browser.source, p.browser.listing.Dir
	field := &widget.Field{Label: "Name"}
	field.SetText(initial)
	field.SelectAll()
	d := &widget.Dialog{Title: title, Default: verb, Focus: field.Tag(), Body: func(gtx layout.Context) layout.Dimensions {
		if field.Changed(gtx) {
			field.Error = ""
		}
		return field.Layout(gtx, p.ui)
	}}
	finish := func(name string, err error) {
		d.Actions[1].Disabled = ""
		switch {
		case err == nil:
			d.Close()
			p.changed(source.Name, dir, name)
		case d.IsOpen():
			field.Error = widget.Sentence(err.Error())
		default:
			p.ui.ToastError(widget.Sentence(err.Error()))
		}
	}
	d.Actions = []widget.Action{{Label: "Cancel"}, {Label: verb, KeepOpen: true, Do: func(layout.Context) {
		name := field.Text()
		if err := files.CheckName(name); err != nil || name == initial {
			finish(name, err)
			return
		}
		d.Actions[1].Disabled = "Waiting for " + machineName(source)
		work := func(ctx context.Context) error {
			return source.use(ctx, func(fsys files.FS) error { return apply(fsys, path.Join(dir, name)) })
		}
		future.Do(p.ctx, p.queue, work, func(err error) { finish(name, err) })
	}}}
	d.Open(p.ui)
}

func (p *Panel) askDelete() {
	source, rows, paths := p.browser.source, p.browser.chosen(), p.browser.chosenPaths()
	text, what := "%s is deleted from %s. This cannot be undone.", files.Shown(paths[0])
	switch {
	case len(rows) > 1:
		var names []string
		for _, row := range rows[:min(len(rows), 8)] {
			names = append(names, shortName(row.Name))
		}
		if more := len(rows) - len(names); more > 0 {
			names = append(names, fmt.Sprint(more, " more"))
		}
		text = "%s are deleted from %s, folders with everything in them. This cannot be undone."
		what = english.WordSeries(names, "and") + " in " + files.Shown(path.Dir(paths[0]))
	case rows[0].IsLink():
		text = "The link %s is deleted from %s. What it leads to stays."
	case rows[0].Folder:
		text = "The folder %s and everything in it are deleted from %s. This cannot be undone."
	}
	d := &widget.Dialog{
		Title: "Delete " + nameOfAll(paths) + "?", Text: fmt.Sprintf(text, what, machineName(source)), Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: func(layout.Context) {
			p.start(task{kind: deleting, source: source, from: paths})
		}}, {Label: "Cancel"}},
	}
	d.Open(p.ui)
}

// askExisting is called by a transfer that finds an existing file, and blocks until the user answers.
// forAll, if not nil, is a switch that applies the answer to later conflicts.
func (p *Panel) askExisting(ctx context.Context, machine string, c files.Conflict, forAll *widget.Switch) (files.Choice, error) {
	answer := make(chan files.Choice, 1)
	choose := func(choice files.Choice) func(layout.Context) {
		return func(gtx layout.Context) {
			// This dialog may open so soon after the picker that it does not know who had the focus, so restore the focus here.
			answer <- choice
			if p.inUse && p.visible {
				p.browser.list.Focus(gtx)
			}
		}
	}
	overwrite := widget.Action{Label: "Replace", Do: choose(files.Replace)}
	folder := files.Shown(path.Dir(c.Target))
	text := fmt.Sprintf("In %s on %s.\n\nThere now: %s\nNew: %s", folder, machine, describe(c.Old), describe(c.New))
	if !c.CanReplace() {
		overwrite.Disabled = "Only a folder can replace a folder, and only a file a file"
	} else if c.Old.Mode.IsDir() {
		text += "\n\nReplace merges the folders: files with the same name are replaced, and the others stay."
	}
	d := &widget.Dialog{Title: shortName(path.Base(c.Target)) + " already exists",
		Text: text, Default: "Skip", OnCancel: choose(files.Skip),
		Actions: []widget.Action{overwrite, {Label: "Keep both", Do: choose(files.KeepBoth)}, {Label: "Skip", Do: choose(files.Skip)}}}
	if forAll != nil {
		d.Body = func(gtx layout.Context) layout.Dimensions {
			forAll.Changed(gtx)
			return widget.Row(12, layout.Flexed(1, p.ui.Label(forAll.Label).Layout), layout.Rigid(forAll.Widget(p.ui)))(gtx)
		}
	}
	p.queue.Post(func(layout.Context) { d.Open(p.ui) })
	select {
	case choice := <-answer:
		return choice, nil
	case <-ctx.Done():
		p.queue.Post(func(layout.Context) { d.Close() })
		return files.Skip, ctx.Err()
	}
}

// conflictAsker returns a [files.Copy.Existing] for a transfer of so many items.
func (p *Panel) conflictAsker(machine string, items int) func(context.Context, files.Conflict) (files.Choice, error) {
	var forAll *widget.Switch
	if items > 1 {
		forAll = &widget.Switch{Label: "Do the same for the others that exist"}
	}
	var last files.Choice
	applyToAll := false
	return func(ctx context.Context, c files.Conflict) (_ files.Choice, err error) {
		if !applyToAll {
			last, err = p.askExisting(ctx, machine, c, forAll)
			applyToAll = err == nil && forAll != nil && forAll.On // safe to read: the dialog has closed
		}
		return last, err
	}
}
