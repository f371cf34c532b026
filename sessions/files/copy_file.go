package files

import (
	"cmp"
	"context"
	"errors"
	"io"

	"hearth/internal/replace"
)

// A few large files fill the link; more would only hold more memory and leave more unfinished.
const (
	largeFile    = 256 << 10
	largeWorkers = 8
)

func (c *copying) copyFile(n *node) {
	source, err := c.From.Open(n.path)
	if !c.ok(err) {
		return
	}
	defer source.Close()
	o := replace.Options{
		Overwrite: n.exists, EvenReadOnly: true, NoSync: true,
		Mode: cmp.Or(n.Mode.Perm(), replace.Closed), Modified: n.Modified,
	}
	c.finish(n, c.writer.Write(c.ctx, n.target, metered{c.ctx, c.meter, source, n}, o))
}

func (c *copying) copyLink(n *node) {
	target, err := c.From.ReadLink(n.path)
	if !c.ok(err) {
		return
	}
	c.finish(n, c.writer.Link(n.target, n.exists, func(name string) error { return c.To.Symlink(target, name) }))
}

func (c *copying) finish(n *node, err error) {
	if torn, ok := errors.AsType[*replace.TornError](err); ok {
		cause := c.To.ExplainWrite(n.target, torn.Err)
		err = &failure{cause, cause.Error() + ". The file may be incomplete; its old content is in " + Shown(torn.Saved)}
	}
	if c.ok(c.To.ExplainWrite(n.target, err)) {
		c.meter.files.Add(1)
	}
}

// metered counts what passes, and fails once ctx has ended. It can be read from
// or asked to write, so that the remote end of a copy sets the pace.
type metered struct {
	ctx    context.Context
	meter  *Meter
	source io.Reader
	file   *node
}

// Size lets an upload choose how many requests to keep in flight.
func (m metered) Size() int64 { return m.file.Size }

func (m metered) Read(p []byte) (int, error) { return m.pass(m.source.Read, p) }

func (m metered) WriteTo(w io.Writer) (int64, error) { return io.Copy(meteredWriter{m, w}, m.source) }

func (m metered) pass(move func([]byte) (int, error), p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := move(p)
	m.meter.bytes.Add(int64(n))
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
