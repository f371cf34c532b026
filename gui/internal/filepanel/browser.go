package filepanel

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/system"
	"hearth/sessions/files"
)

// browser is a path and the list of that folder, in the panel or in a dialog.
type browser struct {
	ctx         context.Context
	queue       *future.Queue
	source      Source
	foldersOnly bool
	hidden      bool // dot files show
	order       order
	reversed    bool
	loaded      func()
	fallback    string // the folder to show if the first one cannot be read

	listing files.Listing
	rows    []*files.Row // those that show
	err     error
	// wanted is the folder last asked for, and listing.Dir once that is read.
	wanted  string
	reading *future.Future[files.Listing] // nil unless a folder is being read
	started time.Time

	path       widget.Field
	edited     bool // the user has edited the path, so no listing overwrites it
	inField    bool // the path field had the focus in the last frame
	filter     widget.Field
	filtering  bool // the filter field is shown
	list       widget.Items
	up, reload widget.Button
	again      widget.Button
}

func newBrowser(ctx context.Context, queue *future.Queue, label string) *browser {
	b := &browser{ctx: ctx, queue: queue}
	b.path.Label, b.list.Label = label+": path", label
	b.filter.Label = label + ": filter"
	b.filter.Placeholder = "Part of a name, or *.log"
	b.filter.Icon = theme.IconSearch
	b.list.Multiple = true
	b.list.Find = func(lower string) int {
		return slices.IndexFunc(b.rows, func(r *files.Row) bool { return r.HasPrefix(lower) })
	}
	b.list.Keys = []key.Filter{{Name: key.NameDeleteBackward}, {Name: key.NameUpArrow, Required: key.ModAlt}, {Name: key.NameF5},
		{Name: "L", Required: key.ModShortcut}, {Name: "H", Required: key.ModShortcut}, {Name: "F", Required: key.ModShortcut}}
	return b
}

func (b *browser) loading() bool { return b.reading != nil }

// clear drops the listing, so that no action applies its paths to another machine.
func (b *browser) clear() {
	b.edited = false
	b.show(files.Listing{}, nil, "")
}

// goTo reads a folder, and then selects a name in it. The old listing shows meanwhile.
func (b *browser) goTo(dir, selectName string) {
	source, fallback := b.source, b.fallback
	b.wanted = dir
	b.fallback = ""
	b.started = time.Time{}
	read := func(ctx context.Context) (files.Listing, error) {
		listing := files.Listing{Dir: dir}
		err := source.use(ctx, func(fsys files.FS) (err error) {
			listing, err = files.Browse(ctx, fsys, dir)
			if err != nil && fallback != "" {
				listing, err = files.Browse(ctx, fsys, fallback)
			}
			return err
		})
		return listing, err
	}
	b.reading.Discard()
	b.reading = future.Go(b.ctx, b.queue, read, func(listing files.Listing, err error) {
		b.reading, b.wanted = nil, listing.Dir
		b.show(listing, err, cmp.Or(listing.File, selectName))
		if b.loaded != nil && err == nil {
			b.loaded()
		}
	})
}

func (b *browser) refresh(selectName string) { b.goTo(b.wanted, selectName) }

func (b *browser) goUp() {
	if b.whyNoParent() == "" {
		b.goTo(path.Dir(b.wanted), path.Base(b.wanted))
	}
}

func (b *browser) whyNoParent() string {
	if !strings.Contains(b.wanted, "/") || b.wanted == path.Dir(b.wanted) {
		return "There is no folder above"
	}
	return ""
}

// show keeps the selection and the scroll position while the folder is the same.
func (b *browser) show(listing files.Listing, err error, selectName string) {
	at, name := 0, selectName
	sameDir := listing.Dir == b.listing.Dir
	if row := b.selected(); row != nil && sameDir {
		at, name = b.list.Selected(), cmp.Or(name, row.Name)
	}
	marked := b.markedNames()
	if !sameDir || selectName != "" {
		marked = nil
	}
	if !sameDir {
		b.endFilter()
	}
	b.listing = listing
	b.err = err
	b.list.Marked = map[int]bool{}
	b.rows = b.arrange(selectName)
	for i, row := range b.rows {
		if row.Name == name {
			at = i
		}
		if marked[row.Name] {
			b.list.Marked[i] = true
		}
	}
	if !sameDir || selectName != "" || at != b.list.Selected() {
		b.list.Select(at)
	}
	if !b.edited {
		b.showPath()
	}
}

func (b *browser) showPath() {
	b.edited = false
	if text := files.Shown(b.listing.Dir); text != b.path.Text() {
		b.path.SetText(text)
	}
}

func (b *browser) toggleHidden() {
	b.hidden = !b.hidden
	b.show(b.listing, b.err, "")
}

func (b *browser) startFilter(gtx layout.Context) {
	b.filtering = true
	b.filter.SelectAll()
	b.filter.Focus(gtx)
}

func (b *browser) endFilter() {
	b.filtering = false
	b.filter.SetText("")
}

func (b *browser) updateFilter(gtx layout.Context) {
	if b.filter.Changed(gtx) {
		b.show(b.listing, b.err, "")
	}
	if b.filter.Submitted(gtx) {
		b.list.Focus(gtx)
	}
}

func (b *browser) selected() *files.Row {
	if i := b.list.Selected(); i >= 0 && i < len(b.rows) {
		return b.rows[i]
	}
	return nil
}

func (b *browser) pathOf(row *files.Row) string { return path.Join(b.listing.Dir, row.Name) }

func (b *browser) editPath(gtx layout.Context) {
	b.edited = true
	b.path.SelectAll()
	b.path.Focus(gtx)
}

// update handles input. It calls other for the keys that it does not handle itself, and for Return on a file.
func (b *browser) update(gtx layout.Context, other func(key.Event)) {
	if b.up.Clicked(gtx) {
		b.goUp()
	}
	if b.reload.Clicked(gtx) || b.again.Clicked(gtx) {
		b.refresh("")
	}
	b.updatePath(gtx)
	b.updateFilter(gtx)
	for e, ok := b.list.Update(gtx, len(b.rows)); ok; e, ok = b.list.Update(gtx, len(b.rows)) {
		switch row := b.selected(); {
		case e.Name == key.NameReturn && e.Modifiers == 0 && row != nil && row.Folder:
			b.goTo(b.pathOf(row), "")
		case e.Name == key.NameDeleteBackward || e.Name == key.NameUpArrow:
			b.goUp()
		case e.Name == key.NameF5:
			b.refresh("")
		case e.Name == "L":
			b.editPath(gtx)
		case e.Name == "F":
			b.startFilter(gtx)
		case e.Name == "H":
			b.toggleHidden()
		default:
			other(e)
		}
	}
}

// completion lists folders for the path field. What it needs is copied, since it runs in the background.
func (b *browser) completion() widget.Path {
	source, shown := b.source, cmp.Or(b.listing.Dir, "~")
	list := func(ctx context.Context, dir string) (listing files.Listing, err error) {
		if !system.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
			dir = path.Join(shown, dir)
		}
		err = source.use(ctx, func(fsys files.FS) error {
			listing, err = files.Browse(ctx, fsys, dir)
			return err
		})
		return listing, err
	}
	return widget.Path{Kind: widget.AnyPath, Source: source.Name + ":" + shown, List: list, NoButton: true}
}

func (b *browser) updatePath(gtx layout.Context) {
	b.path.Path = b.completion()
	b.edited = b.path.Changed(gtx) || b.edited
	if b.path.Submitted(gtx) {
		switch typed := b.path.Text(); {
		case typed == files.Shown(b.listing.Dir):
			b.refresh("")
		case system.IsAbs(typed) || typed == "" || typed == "~" || strings.HasPrefix(typed, "~/"):
			b.goTo(typed, "")
		default:
			b.goTo(path.Join(cmp.Or(b.listing.Dir, "~"), typed), "")
		}
		b.edited = false
		b.list.Focus(gtx)
	}
	inField := gtx.Focused(b.path.Tag())
	if b.edited && b.inField && !inField {
		b.showPath()
	}
	b.inField = inField
}
