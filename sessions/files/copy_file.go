package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"hearth/internal/replace"
)

// A few large files fill the link; more would only hold more memory and leave more unfinished.
const (
	largeFile    = 256 << 10
	largeWorkers = 8
)

// fileCopy is the state of one file, which outlasts a lost link.
type fileCopy struct {
	*node
	partial replace.Partial
	counted atomic.Int64 // its bytes in the meter
}

func (c *copying) copyFile(n *node) {
	f := &fileCopy{node: n}
	c.finish(c.tryWhile(func() int64 { return f.partial.Kept }, func(s *sides, again bool) error {
		if again {
			if done, err := c.prepareAgain(s, f); done || err != nil {
				return err
			}
		}
		return c.writeFile(s, f)
	}))
}

func (c *copying) writeFile(s *sides, f *fileCopy) error {
	source, err := s.from.Open(f.path, f.partial.Kept)
	if err != nil {
		return err
	}
	defer source.Close()
	o := replace.Options{
		Overwrite: f.exists, EvenReadOnly: true, NoSync: true,
		Mode: cmp.Or(f.Mode.Perm(), replace.Closed), Modified: f.Modified,
	}
	if f.Size > largeFile && c.Reconnect != nil {
		o.Partial = &f.partial
	}
	return explainWrite(s.to, f.target, c.writer.Write(c.ctx, f.target, metered{c.ctx, c.meter, source, f}, o))
}

func (c *copying) copyLink(n *node) {
	c.finish(c.try(func(s *sides, again bool) error {
		target, err := s.from.ReadLink(n.path)
		if err != nil {
			return err
		}
		if again {
			if made, _ := s.to.ReadLink(n.target); made == target { // only the answer was lost
				return nil
			}
		}
		return explainWrite(s.to, n.target, c.writer.Link(n.target, n.exists, func(name string) error { return s.to.Symlink(target, name) }))
	}))
}

func explainWrite(to FS, name string, err error) error {
	if torn, ok := errors.AsType[*replace.TornError](err); ok {
		cause := to.ExplainWrite(name, torn.Err)
		return &failure{errors.Join(cause, errTorn), cause.Error() + ". The file may be incomplete; its old content is in " + Shown(torn.Saved)}
	}
	return to.ExplainWrite(name, err)
}

func (c *copying) finish(err error) {
	if c.ok(err) {
		c.meter.files.Add(1)
	}
}

// metered counts what passes, and fails once ctx has ended. It can be read from
// or asked to write, so that the remote end of a copy sets the pace.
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
