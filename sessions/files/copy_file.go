package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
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
	c.place(n, func(temporary string) error {
		return c.To.Create(temporary, metered{c.ctx, c.meter, source}, n.Entry, n.exists)
	})
}

func (c *copying) copyLink(n *node) {
	if target, err := c.From.ReadLink(n.path); c.ok(err) {
		c.place(n, func(temporary string) error { return c.To.Symlink(target, temporary) })
	}
}

// place gives what write makes its real name, or removes it.
func (c *copying) place(n *node, write func(temporary string) error) {
	temporary := temporaryBeside(n.target)
	c.mu.Lock()
	c.temporaries[temporary] = true
	c.mu.Unlock()
	err := write(temporary)
	if err == nil {
		err = c.ctx.Err()
	}
	if err == nil {
		err = c.To.Rename(temporary, n.target, n.exists)
	}
	if !c.ok(renamed(err, temporary, n.target)) {
		c.discard(temporary)
		return
	}
	c.forget(temporary)
	c.meter.files.Add(1)
}

func (c *copying) discard(temporary string) {
	// Where it may not be removed, it could not be made either.
	if err := c.To.Remove(temporary); err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		c.forget(temporary)
	}
}

func (c *copying) forget(temporary string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.temporaries, temporary)
}

// metered counts what passes, and fails once ctx has ended. It can be read from
// or asked to write, so that the remote end of a copy sets the pace.
type metered struct {
	ctx    context.Context
	meter  *Meter
	source io.Reader
}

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

func (w meteredWriter) Write(p []byte) (int, error) { return w.metered.pass(w.to.Write, p) }
