package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hearth/internal/replace"
)

// Choice says what to do with an item whose target exists.
type Choice uint8

// The values of Choice.
const (
	Skip     Choice = iota
	Replace         // for a folder: merge, and replace the files that have the same name
	KeepBoth        // copy to "name (2)"
)

// Conflict is an item whose target exists.
type Conflict struct {
	Target   string
	Old, New Entry
}

// Item is a file or a folder to copy, and the path that the copy gets. A Source
// that is a link is followed; links within a folder stay links.
type Item struct{ Source, Target string }

// Copy copies files and trees, with their permissions and modification times.
// A file that it replaces keeps its own permissions, owner and links; see package replace.
type Copy struct {
	From, To FS
	Items    []Item
	// Existing is asked about one item at a time, before anything is written; its
	// error ends the copy. Without it, such an item is a problem with fs.ErrExist.
	Existing func(context.Context, Conflict) (Choice, error)
	Meter    *Meter // optional
	// Reconnect, if set, is called when the link is lost. It waits for a new one, and returns both file systems again.
	// The copy then goes on where it was. An error ends it.
	Reconnect func(context.Context) (from, to FS, err error)
}

// copyJob is a Copy under way.
type copyJob struct {
	Copy
	*work
	writer *replace.Writer
	asking sync.Mutex

	endpoints    atomic.Pointer[endpoints]
	reconnecting sync.Mutex

	targets []string // under work.mu
}

// Run copies until it is done, ctx ends, or an error makes the rest pointless:
// ErrFull, or ssh.ErrLost without Reconnect. Files that were complete by then stay. It returns
// within a few seconds of a cancel, even if the link is frozen; a file that is being
// rewritten in place is given longer.
func (c Copy) Run(ctx context.Context) (Result, error) {
	job := &copyJob{Copy: c, work: newWork(ctx, c.Meter), writer: replace.NewWriter(c.To.System())}
	job.endpoints.Store(&endpoints{c.From, c.To})
	result, err := job.run(job.copyAll)
	limit := rewriteGrace + time.Duration(result.Bytes/slowRate)*time.Second
	if saved := job.writer.AwaitRewrites(limit); len(saved) > 0 {
		text := "stopped while a file was being rewritten in place; if it stays incomplete, its old content is in "
		err = errors.New(text + Shown(strings.Join(saved, ", ")))
	}
	// A worker that waits for a frozen source cannot clean up after itself.
	await(background(func() { each(context.Background(), workers, job.writer.Leftovers(), job.writer.Discard) }))
	result.Leftovers = job.writer.Leftovers()
	job.mu.Lock()
	result.Targets, result.Problems = job.targets, job.sortedProblems()
	job.mu.Unlock()
	if len(result.Leftovers) > 0 {
		text := "cancelled, but the host does not answer"
		if err != nil && !errors.Is(err, context.Canceled) {
			text = err.Error()
		}
		text += ". An unfinished file may be left, and can be deleted: " + Shown(result.Leftovers[0])
		if more := len(result.Leftovers) - 1; more > 0 {
			text += fmt.Sprintf(", and %d more with such names", more)
		}
		if err != nil {
			err = &failure{err, text}
		}
	}
	return result, err
}

func (c *copyJob) copyAll() {
	levels := c.scan(c.listSource, c.roots())
	var small, large, links []*node
	for _, level := range levels {
		each(c.ctx, workers, level, c.prepare)
		for _, n := range level {
			switch {
			case n.dropped || n.Mode.IsDir():
			case n.IsLink():
				links = append(links, n)
			case n.Size > largeFile:
				large = append(large, n)
			default:
				small = append(small, n)
			}
		}
	}
	each(c.ctx, workers, small, c.copyFile)
	each(c.ctx, largeWorkers, large, c.copyFile)
	// Links come last, so that nothing is ever written through one.
	each(c.ctx, workers, links, c.copyLink)
	for _, level := range slices.Backward(levels) {
		each(c.ctx, workers, level, func(n *node) {
			if n.Mode.IsDir() && !n.dropped && !n.exists {
				c.setLike(n.target, n.Entry)
			}
		})
	}
}

// roots settles what each item is, and where it goes.
func (c *copyJob) roots() []*node {
	var roots []*node
	taken := map[string]bool{}
	for _, item := range c.Items {
		if taken[item.Target] {
			c.check(fail(nil, item.Source, "another source has the same name; copy it by itself"))
			continue
		}
		taken[item.Target] = true
		roots = append(roots, &node{path: item.Source, target: item.Target})
	}
	each(c.ctx, workers, roots, func(n *node) { n.dropped = !c.check(c.settle(n)) || n.dropped })
	roots = slices.DeleteFunc(roots, func(n *node) bool { return n.dropped })
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range roots {
		c.targets = append(c.targets, n.target)
	}
	return roots
}

func (c *copyJob) settle(n *node) (err error) {
	if n.Entry, err = fetch(c, func(s *endpoints) (Entry, error) { return s.from.Stat(n.path) }); err != nil {
		return err
	}
	old, err := c.lstatTarget(n.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case c.Existing == nil:
		return fail(fs.ErrExist, n.target, "it already exists")
	}
	c.asking.Lock()
	defer c.asking.Unlock()
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	switch choice, err := c.Existing(c.ctx, Conflict{Target: n.target, Old: old, New: n.Entry}); {
	case err != nil:
		c.stop(err)
		return err
	case choice == Replace:
		n.exists, n.old = true, old
		return replaceable(n, old)
	case choice == KeepBoth:
		n.target, err = fetch(c, func(s *endpoints) (string, error) { return freeName(s.to, n.target, n.Mode.IsDir()) })
		return err
	}
	n.dropped = true
	return nil
}

// CanReplace reports whether Replace would work: a folder merges only with a real folder.
func (c Conflict) CanReplace() bool {
	return c.Old.Mode.IsDir() == c.New.Mode.IsDir() && !c.Old.IsSpecial()
}

func replaceable(n *node, old Entry) error {
	if (Conflict{Old: old, New: n.Entry}).CanReplace() {
		return nil
	}
	return fail(nil, n.target, fmt.Sprintf("it is %s, which %s cannot replace; rename or delete it first", kind(old), kind(n.Entry)))
}

func kind(e Entry) string {
	switch {
	case e.Mode.IsDir():
		return "a folder"
	case e.IsLink():
		return "a link"
	case e.IsSpecial():
		return "a device, socket or pipe"
	}
	return "a file"
}

// prepare checks what already exists at a node's target, and creates the target if it is a folder.
func (c *copyJob) prepare(n *node) {
	if n.parent != nil {
		n.target, n.dropped = path.Join(n.parent.target, n.Name), n.dropped || n.parent.dropped
	}
	n.dropped = n.dropped || !c.check(c.makeWay(n))
}

func (c *copyJob) makeWay(n *node) error {
	if n.IsSpecial() {
		return fail(nil, n.path, "it is "+kind(n.Entry)+", and was left out")
	}
	if n.parent != nil && n.parent.exists {
		if old, err := c.lstatTarget(n.target); err == nil {
			n.exists, n.old = true, old
			return cmp.Or(replaceable(n, old), c.checkLink(n, old))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if !n.Mode.IsDir() || n.exists {
		return nil
	}
	if err := c.makeFolder(n.target); err != nil {
		return err
	}
	if n.Mode&0o055 != 0o055 { // a private folder must be private from the start
		writable := n.Entry
		writable.Mode |= 0o700
		c.setLike(n.target, writable)
	}
	return nil
}

// checkLink lets a merge write through a link only to a file inside the folder that the user named.
// An earlier copy from the same source may have made that link.
func (c *copyJob) checkLink(n *node, old Entry) error {
	if !old.IsLink() || !n.Mode.IsRegular() {
		return nil
	}
	root := n
	for root.parent != nil {
		root = root.parent
	}
	folder, err := c.realTarget(root.target)
	if err != nil {
		return err
	}
	target, err := c.realTarget(n.target)
	if err == nil && strings.HasPrefix(target, strings.TrimSuffix(folder, "/")+"/") {
		return nil
	}
	if fatal(err) {
		return err
	}
	return fail(nil, n.target, "it is a link that leads out of the folder, and was left as it is; copy that file by itself")
}

// setLike copies the mode and time of like. It tolerates file systems without modes.
func (c *copyJob) setLike(name string, like Entry) {
	if err := c.try(func(s *endpoints, _ bool) error { return s.to.SetLike(name, like) }); fatal(err) {
		c.stop(err)
	}
}
