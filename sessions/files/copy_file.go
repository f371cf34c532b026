package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"hearth/internal/replace"
)

// A few large files at once saturate the link. More would only use more memory and leave more files unfinished.
const (
	largeFile    = 256 << 10
	largeWorkers = 8
)

// maxRestarts is how often a file is restarted because its source changed while it was read.
const maxRestarts = 2

var errSourceChanged = replace.Refusal("its source kept changing while it was read, so it was not copied; " +
	"try again when nothing writes to that")

// fileCopy is the state of one file, which outlasts a lost link.
type fileCopy struct {
	*node
	partial replace.Partial
	torn    *replace.TornError // set while a write in place is unfinished
	counted atomic.Int64       // its bytes in the meter
}

func (c *copyJob) copyFile(n *node) {
	f := &fileCopy{node: n}
	var err error
	for restarts := 0; restarts == 0 || restarts <= maxRestarts && errors.Is(err, errSourceChanged); restarts++ {
		err = c.tryWhile(func() int64 { return f.partial.Kept }, func(s *endpoints, again bool) error {
			if again || restarts > 0 {
				if done, err := c.prepareAgain(s, f); done || err != nil {
					return err
				}
			}
			return c.writeFile(s, f)
		})
	}
	if f.torn != nil && err != nil {
		c.noteTorn(f)
	}
	c.finish(err)
}

func (c *copyJob) writeFile(s *endpoints, f *fileCopy) error {
	source, err := s.from.Open(f.path, f.partial.Kept)
	if err != nil {
		return err
	}
	defer source.Close()
	o := replace.Options{
		Overwrite: f.exists, EvenReadOnly: true, NoSync: true,
		Mode: cmp.Or(f.Mode.Perm(), replace.Closed), Modified: f.Modified,
	}
	if c.Reconnect != nil {
		o.Partial = &f.partial
	}
	if f.Size > largeFile { // a small one is read in a moment
		o.Check = func(draft string) error { return checkSource(c.endpoints.Load(), f, draft) }
	}
	content := metered{c.ctx, c.meter, source, f}
	if f.torn != nil {
		err = f.torn.Finish(content)
	} else {
		err = c.writer.Write(c.ctx, f.target, content, o)
	}
	f.torn, _ = errors.AsType[*replace.TornError](err)
	if f.torn != nil {
		err = f.torn.Err
	}
	if errors.Is(err, errSourceChanged) {
		return fail(err, f.target, err.Error())
	}
	return s.to.ExplainWrite(f.target, err)
}

// checkSource fails if what was read may be a mixture of two versions. A log that only grew passes.
func checkSource(s *endpoints, f *fileCopy, draft string) error {
	now, err := s.from.Stat(f.path)
	if fatal(err) {
		return err
	}
	if err != nil || now.Size == f.Size && now.Modified.Equal(f.Modified) {
		return nil //nolint:nilerr // a file that was moved away stayed open
	}
	read := f.counted.Load()
	if draft != "" && now.Size >= read {
		source, sourceErr := s.from.Checksum(f.path, read)
		copied, copiedErr := s.to.Checksum(draft, read)
		if sourceErr == nil && copiedErr == nil && source != copied {
			return errSourceChanged
		} else if sourceErr == nil && copiedErr == nil {
			return nil
		}
	}
	if now.Size > f.Size {
		return nil
	}
	return errSourceChanged
}

// noteTorn reports a file that is left incomplete. It does so also after a cancel.
func (c *copyJob) noteTorn(f *fileCopy) {
	text := "it is incomplete, and the server does not let it be removed"
	if f.torn.Saved != "" {
		text = "it may be incomplete; its old content is in " + Shown(f.torn.Saved)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.problems = append(c.problems, fail(f.torn, f.target, text))
}

func (c *copyJob) copyLink(n *node) {
	c.finish(c.try(func(s *endpoints, again bool) error {
		target, err := s.from.ReadLink(n.path)
		if err != nil {
			return err
		}
		if again {
			if made, _ := s.to.ReadLink(n.target); made == target { // the link was made, and only the reply was lost
				return nil
			}
		}
		return s.to.ExplainWrite(n.target, c.writer.Link(n.target, n.exists, func(name string) error { return s.to.Symlink(target, name) }))
	}))
}

func (c *copyJob) finish(err error) {
	if c.check(err) {
		c.meter.files.Add(1)
	}
}

// metered counts the bytes that pass, and fails once ctx has ended. It has both Read and WriteTo, so that the remote
// end of a copy can set the pace.
type metered struct {
	ctx    context.Context
	meter  *Meter
	source io.Reader
	file   *fileCopy
}

// Size lets an upload choose how many requests to keep in flight.
func (m metered) Size() int64 { return m.file.Size - m.file.partial.Kept }

func (m metered) Read(p []byte) (int, error) { return m.pass(m.source.Read, p) }

func (m metered) WriteTo(w io.Writer) (int64, error) { return io.Copy(meteredWriter{m, w}, m.source) }

func (m metered) pass(move func([]byte) (int, error), p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := move(p)
	m.meter.bytes.Add(int64(n))
	m.file.counted.Add(int64(n))
	return n, err
}

type meteredWriter struct {
	metered metered
	to      io.Writer
}

// Write explains its errors, so that a download does not blame them on the host.
func (w meteredWriter) Write(p []byte) (int, error) {
	n, err := w.metered.pass(w.to.Write, p)
	return n, explain(w.metered.file.target, err)
}
