package filepanel

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hearth/sessions/files"
)

// order is the sort order of the rows. Folders always come first.
type order uint8

const (
	byName order = iota
	bySize       // the largest first
	byTime       // the newest first
)

// arrange returns the visible rows of the listing, sorted. A hidden file is included if its name is named.
func (b *browser) arrange(named string) []*files.Row {
	rows := make([]*files.Row, 0, len(b.listing.Rows))
	pattern := strings.ToLower(strings.TrimSpace(b.filter.Text()))
	for i := range b.listing.Rows {
		row := &b.listing.Rows[i]
		hidden := !b.hidden && row.Name[0] == '.' && row.Name != named && !strings.HasPrefix(pattern, ".")
		if !hidden && (row.Folder || !b.foldersOnly) && matches(row.Name, pattern) {
			rows = append(rows, row)
		}
	}
	if b.order != byName || b.reversed {
		slices.SortStableFunc(rows, b.compare)
	}
	return rows
}

// matches reports whether pattern matches the whole name as a glob, or is a substring of it.
func matches(name, pattern string) bool {
	if pattern == "" {
		return true
	}
	name = strings.ToLower(name)
	whole, _ := path.Match(pattern, name) // an invalid glob may still match as a substring
	return whole || strings.Contains(name, pattern)
}

func (b *browser) compare(x, y *files.Row) (result int) {
	switch {
	case x.Folder != y.Folder && x.Folder:
		return -1
	case x.Folder != y.Folder:
		return 1
	case b.order == bySize && !x.Folder:
		result = cmp.Compare(y.Size, x.Size)
	case b.order == byTime:
		result = y.Modified.Compare(x.Modified)
	default:
		result = strings.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name))
	}
	if b.reversed {
		return -result
	}
	return result
}

// sortBy chooses an order, or reverses the one in force.
func (b *browser) sortBy(o order) {
	b.order, b.reversed = o, o == b.order && !b.reversed
	b.show(b.listing, b.err, "")
}

// chosen returns the rows that an action is for: the marked ones, or else the selected one.
func (b *browser) chosen() (rows []*files.Row) {
	for _, i := range b.list.Chosen() {
		if i < len(b.rows) {
			rows = append(rows, b.rows[i])
		}
	}
	return rows
}

func (b *browser) chosenPaths() (paths []string) {
	for _, row := range b.chosen() {
		paths = append(paths, b.pathOf(row))
	}
	return paths
}

// markedNames returns the names of the marked rows, so that they can be marked again in a new listing.
func (b *browser) markedNames() map[string]bool {
	names := map[string]bool{}
	for i := range b.list.Marked {
		if i < len(b.rows) {
			names[b.rows[i].Name] = true
		}
	}
	return names
}
