package files

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// maxLinks bounds the requests that find out which links of a folder lead to folders.
const maxLinks = 5000

// Listing is the content of a folder, ready to display.
type Listing struct {
	Dir string
	// Rows has the folders first, and is sorted by name regardless of letter case.
	Rows []Row
	// File is the name in Dir that was asked for, if that was not a folder.
	File string
}

// Row is an entry whose name passes CheckName.
type Row struct {
	Entry
	Folder bool // it is a folder, or a link to one

	sortKey string
}

// Browse lists a folder, or the folder of a file. name is as for Expand. With an
// error, Dir is still set if it is known.
func Browse(ctx context.Context, fsys FS, name string) (l Listing, err error) {
	if name, err = Expand(fsys, name); err != nil {
		return l, err
	}
	l.Dir = name
	entry, err := fsys.Stat(name)
	if err != nil {
		return l, err
	}
	if !entry.Mode.IsDir() {
		l.Dir, l.File = path.Dir(name), path.Base(name)
	}
	entries, err := fsys.List(ctx, l.Dir)
	if err != nil {
		return l, err
	}
	var links []int
	l.Rows = make([]Row, 0, len(entries))
	for _, e := range entries {
		if CheckName(e.Name) != nil {
			continue
		}
		if e.IsLink() && len(links) < maxLinks {
			links = append(links, len(l.Rows))
		}
		l.Rows = append(l.Rows, Row{Entry: e, Folder: e.Mode.IsDir(), sortKey: strings.ToLower(e.Name)})
	}
	each(ctx, workers, links, func(i int) {
		if target, err := fsys.Stat(path.Join(l.Dir, l.Rows[i].Name)); err == nil {
			l.Rows[i].Folder, l.Rows[i].Size = target.Mode.IsDir(), target.Size
		}
	})
	slices.SortFunc(l.Rows, func(a, b Row) int {
		switch {
		case a.Folder == b.Folder:
			return cmp.Or(strings.Compare(a.sortKey, b.sortKey), strings.Compare(a.Name, b.Name))
		case a.Folder:
			return -1
		}
		return 1
	})
	return l, ctx.Err()
}

// HasPrefix reports whether the name starts with a text in lower case, in any letter case.
func (r Row) HasPrefix(lower string) bool { return strings.HasPrefix(r.sortKey, lower) }
