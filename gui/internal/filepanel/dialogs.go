package filepanel

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// Each dialog keeps the machine and the path that it was opened for, since the
// panel may follow the pane elsewhere meanwhile.

func machineName(s Source) string { return cmp.Or(files.Shown(s.Name), "this computer") }

func (p *Panel) askRename() {
	row := p.browser.selected()
	if row == nil {
		return
	}
	old, shown := p.browser.pathOf(row), files.Shown(row.Name)
	p.askName("Rename "+shortName(row.Name), "Rename", shown, func(fsys files.FS, name string) error {
		return fsys.Rename(old, name)
	})
}

func (p *Panel) askNewFolder() { p.askName("New folder", "Create", "", files.FS.Mkdir) }

// askName asks for a name in the folder that shows, and stays open until apply has worked with it.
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
		switch d.Actions[1].Disabled = ""; {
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
	row := p.browser.selected()
	if row == nil {
		return
	}
	source, name := p.browser.source, p.browser.pathOf(row)
	text := "%s is deleted from %s. This cannot be undone."
	if row.IsLink() {
		text = "The link %s is deleted from %s. What it leads to stays."
	} else if row.Folder {
		text = "The folder %s and everything in it are deleted from %s. This cannot be undone."
	}
	d := &widget.Dialog{
		Title: "Delete " + shortName(row.Name) + "?", Text: fmt.Sprintf(text, files.Shown(name), machineName(source)), Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: func(layout.Context) {
			p.start(task{kind: deleting, source: source, from: name})
		}}, {Label: "Cancel"}},
	}
	d.Open(p.ui)
}

// askExisting is called by a transfer, and waits for the user.
func (p *Panel) askExisting(ctx context.Context, machine string, c files.Conflict) (files.Choice, error) {
	answer := make(chan files.Choice, 1)
	choose := func(choice files.Choice) func(layout.Context) {
		return func(gtx layout.Context) {
			// This dialog can follow the picker too closely to learn who had the keyboard.
			if answer <- choice; p.inUse && p.visible {
				p.browser.list.Focus(gtx)
			}
		}
	}
	replace := widget.Action{Label: "Replace", Do: choose(files.Replace)}
	text := fmt.Sprintf("In %s on %s.\n\nThere now: %s\nNew: %s", files.Shown(path.Dir(c.Target)), machine, describe(c.Old), describe(c.New))
	if !c.CanReplace() {
		replace.Disabled = "Only a folder can replace a folder, and only a file a file"
	} else if c.Old.Mode.IsDir() {
		text += "\n\nReplace merges the folders: files with the same name are replaced, and the others stay."
	}
	d := &widget.Dialog{Title: shortName(path.Base(c.Target)) + " already exists", Text: text, Default: "Skip", OnCancel: choose(files.Skip),
		Actions: []widget.Action{replace, {Label: "Keep both", Do: choose(files.KeepBoth)}, {Label: "Skip", Do: choose(files.Skip)}}}
	p.queue.Post(func(layout.Context) { d.Open(p.ui) })
	select {
	case choice := <-answer:
		return choice, nil
	case <-ctx.Done():
		p.queue.Post(func(layout.Context) { d.Close() })
		return files.Skip, ctx.Err()
	}
}
