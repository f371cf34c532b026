package files

import (
	"context"
	"slices"
)

// Delete removes files, links, and folders with all in them. It follows no link.
// meter may be nil.
func Delete(ctx context.Context, fsys FS, meter *Meter, names ...string) (Result, error) {
	w := newWork(ctx, meter)
	return w.run(func() {
		var roots []*node
		for _, name := range names {
			if entry, err := fsys.Lstat(name); w.check(err) {
				roots = append(roots, &node{Entry: entry, path: name})
			}
		}
		for _, level := range slices.Backward(w.scan(fsys.List, roots)) {
			each(w.ctx, workers, level, func(n *node) {
				// The parents of an item that failed are kept, and are not reported as failures.
				childKept := slices.ContainsFunc(n.children, func(c *node) bool { return c.dropped })
				n.dropped = n.dropped || childKept || !w.check(fsys.Remove(n.path))
				if !n.dropped && !n.Mode.IsDir() {
					w.meter.files.Add(1)
				}
			})
		}
	})
}
