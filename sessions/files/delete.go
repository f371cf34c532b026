package files

import (
	"context"
	"slices"
)

// Delete removes a file, a link, or a folder with all in it. It follows no link.
// meter may be nil.
func Delete(ctx context.Context, fsys FS, name string, meter *Meter) (Result, error) {
	w := newWork(ctx, meter)
	return w.run(func() {
		entry, err := fsys.Lstat(name)
		if !w.ok(err) {
			return
		}
		for _, level := range slices.Backward(w.scan(fsys, []*node{{Entry: entry, path: name}})) {
			each(w.ctx, workers, level, func(n *node) {
				// The folders above a problem stay, and are no problems of their own.
				n.dropped = n.dropped || slices.ContainsFunc(n.children, func(c *node) bool { return c.dropped }) || !w.ok(fsys.Remove(n.path))
				if !n.dropped && !n.Mode.IsDir() {
					w.meter.files.Add(1)
				}
			})
		}
	})
}
