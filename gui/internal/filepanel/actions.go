package filepanel

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// action is something that the panel does, from a key, the menu or the palette.
type action struct {
	widget.MenuItem
	title string     // its label in the palette
	key   key.Filter // empty if the browser handles the key
	group int        // its group in the menu; 0 leaves it out
	host  bool       // only for a host's files
}

func (p *Panel) actions() []action {
	b := p.browser
	ctrl := func(name key.Name) key.Filter { return key.Filter{Name: name, Required: key.ModShortcut} }
	item := func(label, hint, disabled string, do func()) widget.MenuItem {
		return widget.MenuItem{Label: label, Hint: hint, Disabled: disabled, Do: func(layout.Context) { do() }}
	}
	hidden := item("Show hidden files", "Ctrl+H", "", b.toggleHidden)
	hidden.Checked = b.hidden
	sorting := func(o order, name string) action {
		a := action{MenuItem: item("Sort by "+name, "", "", func() { b.sortBy(o) }), title: "Sort the files by " + name, group: 4}
		a.Checked = b.order == o
		return a
	}
	newFileKey := key.Filter{Name: "N", Required: key.ModShortcut}
	edit := func() { b.source.Edit(b.chosenPaths()[0]) }
	return []action{
		{item("Download…", "Ctrl+D", p.whyNoDownload(), p.pickDownload), "Download the selected file…", ctrl("D"), 1, true},
		{item("Edit", "F4", cmp.Or(p.whyNoEdit(), p.whyNotOne()), edit), "Edit the selected file", key.Filter{Name: key.NameF4}, 1, false},
		{
			item("Rename…", "F2", cmp.Or(p.whyNoRow(), p.whyNotOne()), p.askRename),
			"Rename the selected file…", key.Filter{Name: key.NameF2}, 1, false,
		},
		{
			widget.MenuItem{Label: "Copy path", Hint: "Ctrl+C", Disabled: p.whyNoRow(), Do: p.copyPath},
			"Copy the selected file's path", ctrl("C"), 1, false,
		},
		{
			item("Permissions…", "F9", p.whyNoRow(), p.askPermissions),
			"Permissions of the selected files…", key.Filter{Name: key.NameF9}, 1, false,
		},
		{
			item("Delete…", "Delete", p.whyNoRow(), p.askDelete),
			"Delete the selected file…", key.Filter{Name: key.NameDeleteForward}, 1, false,
		},
		{item("Upload…", "Ctrl+U", p.whyNoUpload(), p.pickUpload), "Upload a file or folder…", ctrl("U"), 2, true},
		{item("New file…", "Ctrl+N", p.whyNoFolder(), p.askNewFile), "New file…", newFileKey, 2, false},
		{item("New folder…", "F7", p.whyNoFolder(), p.askNewFolder), "New folder…", key.Filter{Name: key.NameF7}, 2, false},
		{widget.MenuItem{Label: "Filter", Hint: "Ctrl+F", Do: b.startFilter}, "Filter the files", key.Filter{}, 3, false},
		{hidden, "Show or hide hidden files", key.Filter{}, 3, false},
		{item("Refresh", "F5", "", func() { b.refresh("") }), "Refresh the file list", key.Filter{}, 3, false},
		{item("Back to the pane's folder", "", "", func() { b.goTo(b.source.Dir, "") }), "Show the pane's folder", key.Filter{}, 3, false},
		sorting(byName, "name"), sorting(bySize, "size"), sorting(byTime, "time"),
		{MenuItem: item("", "", b.whyNoParent(), b.goUp), title: "Show the folder above"},
		{MenuItem: widget.MenuItem{Do: b.editPath}, title: "Go to a folder…"},
	}
}

// Actions lists what the panel can do, for the command palette.
func (p *Panel) Actions() []widget.MenuItem {
	var items []widget.MenuItem
	for _, a := range p.actions() {
		// The keys work only in the list, so the palette does not advertise them.
		a.Label = a.title
		a.Hint = ""
		a.Checked = false
		if !p.visible && !p.drawn {
			a.Disabled = "Open the file panel first"
		}
		items = append(items, a.MenuItem)
	}
	cancel := widget.MenuItem{Label: "Cancel all transfers", Do: func(layout.Context) {
		for _, j := range p.jobs {
			p.stop(j)
		}
	}}
	if !p.Transferring() {
		cancel.Disabled = "No transfer is under way"
	}
	return append(items, cancel)
}

func (p *Panel) menu() (items []widget.MenuItem) {
	group := 1
	for _, a := range p.actions() {
		if a.group == 0 || a.host && p.browser.source.Name == "" {
			continue
		}
		if a.group != group {
			items, group = append(items, widget.MenuItem{}), a.group
		}
		items = append(items, a.MenuItem)
	}
	return items
}

func (p *Panel) keys() (filters []key.Filter) {
	for _, a := range p.actions() {
		if a.key.Name != "" {
			filters = append(filters, a.key)
		}
	}
	return filters
}

// press runs a key's action. Return on a file downloads it.
func (p *Panel) press(gtx layout.Context, e key.Event) {
	if e.Name == key.NameReturn {
		e.Name = "D"
	}
	actions := p.actions()
	i := slices.IndexFunc(actions, func(a action) bool { return a.key.Name == e.Name })
	if i >= 0 && actions[i].Disabled == "" && !p.ui.HasPopup() {
		actions[i].Do(gtx)
	}
}

func (p *Panel) copyPath(gtx layout.Context) {
	paths := p.browser.chosenPaths()
	for i := range paths {
		paths[i] = files.Shown(paths[i])
	}
	clip.Write(gtx, clip.Clipboard, strings.Join(paths, "\n"))
}

func (p *Panel) whyNotOne() string {
	if len(p.browser.list.Marked) > 1 {
		return "Several files are selected"
	}
	return ""
}

func (p *Panel) whyNoFolder() string {
	if b := p.browser; b.err != nil || b.listing.Dir == "" {
		return "No folder is shown"
	}
	return ""
}

func (p *Panel) whyNoRow() string {
	if p.browser.selected() == nil {
		return "No file is selected"
	}
	return ""
}

func (p *Panel) whyNoEdit() string {
	if rows := p.browser.chosen(); len(rows) == 0 || rows[0].Folder || p.browser.source.Edit == nil {
		return "No file is selected"
	}
	return ""
}

func (p *Panel) whyNoHost() string {
	if p.browser.source.Name == "" {
		return "This needs a pane on an SSH host"
	}
	return ""
}

func (p *Panel) whyNoUpload() string   { return cmp.Or(p.whyNoHost(), p.whyNoFolder()) }
func (p *Panel) whyNoDownload() string { return cmp.Or(p.whyNoHost(), p.whyNoRow()) }
