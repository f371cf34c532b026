package widget

import (
	"cmp"
	"path"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/sessions/files"
)

// pathBrowser is the popup that fills a path field. Its own field holds the folder
// that is shown, and what is typed after that narrows the list.
type pathBrowser struct {
	Picker
	ui     *UI
	target *Field
	name   string // of a new file, which is kept when a folder is chosen
	first  bool   // the target's initial folder has not been read yet

	folder                 folderReader
	rows                   []files.Row
	hidden, cancel, choose Button
}

// parentRow leads to the folder above.
var parentRow = files.Row{Entry: files.Entry{Name: ".."}, Folder: true}

func openPathBrowser(ui *UI, target *Field) {
	dir, name := splitPath(target.Text())
	b := &pathBrowser{ui: ui, target: target, first: true}
	b.hidden = Button{Label: "Hidden files", Kind: Ghost, NoFocus: true}
	b.cancel = Button{Label: "Cancel"}
	b.choose = Button{Label: "Choose this folder", Hint: "Ctrl+Enter", Kind: Accent}
	if target.Path.Kind == NewFilePath {
		b.name, b.choose.Label = name, "Save here"
	}
	b.Picker = Picker{
		Field: Field{Label: "Browse", Mono: true}, List: List{Label: "Files and folders"}, Width: 560, Rows: 12,
		Len: func() int { return len(b.rows) }, Below: b.layoutButtons, OnPick: b.pick, OnFrame: b.update,
		Row:      func(gtx layout.Context, i int) layout.Dimensions { return ui.fileRow(b.rows[i])(gtx) },
		OnQuery:  func(string) { b.filter() },
		OnCancel: func(layout.Context) { b.folder.forget() },
	}
	b.Field.SetText(dir)
	b.Open(ui)
}

func (b *pathBrowser) choosesFolders() bool {
	return b.target.Path.Kind.takesFolders() || b.target.Path.Kind == NewFilePath
}

func (b *pathBrowser) update(gtx layout.Context) {
	dir, _ := splitPath(b.Field.Text())
	if b.folder.read(gtx, b.target.Path, dir) {
		b.arrived()
	}
	if b.hidden.Clicked(gtx) {
		b.hidden.Selected = !b.hidden.Selected
		b.filter()
	}
	b.choose.Disabled = ""
	if b.folder.pending != nil || b.folder.err != nil {
		b.choose.Disabled = "No folder is shown"
	}
	_, pressed := nextKey(gtx, key.Filter{Name: key.NameReturn, Required: key.ModShortcut})
	if (b.choose.Clicked(gtx) || pressed) && b.choosesFolders() && b.choose.Disabled == "" {
		b.chooseFolder(gtx)
	}
	if b.cancel.Clicked(gtx) {
		b.Cancel(gtx)
	}
}

// arrived shows a folder that has been read. The initial folder is shown with its full path.
// If it cannot be read, the start folder is shown instead.
func (b *pathBrowser) arrived() {
	dir, name := splitPath(b.Field.Text())
	switch {
	case !b.first:
	case b.folder.err == nil:
		b.first, b.folder.dir = false, withSlash(b.folder.listing.Dir)
		b.Field.SetText(b.folder.dir + name)
	case dir != "":
		b.Field.SetText("")
	}
	b.filter()
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

func (b *pathBrowser) filter() {
	dir, name := splitPath(b.Field.Text())
	b.rows, b.List.Empty = nil, "Reading the folder…"
	if dir != b.folder.dir || b.folder.pending != nil {
		b.ui.dirty = true
		return
	}
	if err := b.folder.err; err != nil {
		b.List.Empty = Sentence(err.Error())
		return
	}
	b.List.Empty = "No name here starts so."
	if at := b.folder.listing.Dir; name == "" && withSlash(path.Dir(at)) != withSlash(at) {
		b.rows = []files.Row{parentRow}
	}
	b.rows = append(b.rows, b.folder.starting(name, b.target.Path.Kind, b.hidden.Selected)...)
}

func (b *pathBrowser) pick(gtx layout.Context, i int) {
	picked := path.Join(b.folder.listing.Dir, b.rows[i].Name)
	if !b.rows[i].Folder {
		b.finish(gtx, picked)
		return
	}
	b.Field.SetText(withSlash(picked))
	b.List.Select(0)
	b.filter()
}

func (b *pathBrowser) chooseFolder(gtx layout.Context) {
	chosen := b.folder.listing.Dir
	if _, typed := splitPath(b.Field.Text()); b.target.Path.Kind == NewFilePath {
		chosen = withSlash(chosen) + cmp.Or(typed, b.name)
	}
	b.finish(gtx, chosen)
}

func (b *pathBrowser) finish(gtx layout.Context, chosen string) {
	b.Close()
	b.target.edit(b.target.Path.Kind.fieldText(chosen))
	b.target.Focus(gtx)
	if done := b.target.Path.OnBrowsed; done != nil {
		done()
	}
}

func (b *pathBrowser) layoutButtons(gtx layout.Context) layout.Dimensions {
	buttons := []layout.FlexChild{layout.Rigid(b.hidden.Widget(b.ui)), Spring(), layout.Rigid(b.cancel.Widget(b.ui))}
	if b.choosesFolders() {
		buttons = append(buttons, layout.Rigid(b.choose.Widget(b.ui)))
	}
	return Row(2*theme.Step, buttons...)(gtx)
}
