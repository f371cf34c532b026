package store

import (
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hearth/internal/localsock"
)

// request and response cross the socket. Processes of different releases may
// meet there, so fields and verbs are only ever added.
type request struct {
	Verb verb
	Key  string
	Ops  []Op
}

type verb int

const (
	verbGet verb = iota + 1
	verbScan
	verbBatch
	verbEssentials
)

type response struct {
	Format  int
	Entries []Entry
	Exists  bool
	Err     string
}

// owner has the database open and answers clients. It is safe for concurrent use.
type owner struct {
	*database
	lock     *flock.Flock
	socket   string
	listener net.Listener
	clients  sync.Map // of net.Conn
	accepted chan struct{}
	serving  sync.WaitGroup
}

func newOwner(path, socket string, lock *flock.Flock) (*owner, error) {
	db, err := openDatabase(path)
	if err != nil {
		return nil, err
	}
	listener, err := localsock.Listen(socket)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot share the store (%w); set HEARTH_HOME to a folder on a local disk", err), db.close())
	}
	o := &owner{database: db, lock: lock, socket: socket, listener: listener, accepted: make(chan struct{})}
	go o.accept()
	return o, nil
}

func (o *owner) accept() {
	defer close(o.accepted)
	for {
		conn, err := o.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // out of descriptors, for now
			continue
		}
		o.clients.Store(conn, nil)
		o.serving.Go(func() {
			defer o.clients.Delete(conn)
			defer conn.Close()
			o.serve(conn)
		})
	}
}

func (o *owner) serve(conn net.Conn) {
	in, out := gob.NewDecoder(conn), gob.NewEncoder(conn)
	// The greeting lets an older client refuse a newer store before it writes.
	for resp := (response{Format: format}); out.Encode(resp) == nil; {
		var req request
		if in.Decode(&req) != nil {
			return
		}
		entries, err := o.do(req)
		resp = response{Entries: entries, Exists: errors.Is(err, ErrExists)}
		if err != nil {
			resp.Err = err.Error()
		}
	}
}

func (o *owner) close() error {
	err := o.listener.Close()
	<-o.accepted
	for conn := range o.clients.Range {
		conn.(net.Conn).Close()
	}
	o.serving.Wait()
	localsock.Release(o.socket)
	return errors.Join(err, o.database.close(), o.lock.Unlock())
}

// client is a connection to the owner. It is not safe for concurrent use.
type client struct {
	dir    string
	conn   net.Conn
	in     *gob.Decoder
	out    *gob.Encoder
	broken bool
}

func dialOwner(dir, socket string) (backend, error) {
	conn, err := localsock.Dial(socket)
	if err != nil {
		return nil, errOwnerGone
	}
	c := &client{dir: dir, conn: conn, in: gob.NewDecoder(conn), out: gob.NewEncoder(conn)}
	var greeting response
	if err = errors.Join(conn.SetDeadline(time.Now().Add(takeoverWait)), c.in.Decode(&greeting)); err != nil {
		err = c.lost(err)
	} else if greeting.Format > format {
		err = errNewer(dir)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *client) do(req request) ([]Entry, error) {
	var resp response
	if err := errors.Join(c.conn.SetDeadline(time.Now().Add(takeoverWait)), c.out.Encode(req)); err != nil {
		return nil, c.lost(err)
	}
	if err := c.in.Decode(&resp); err != nil {
		return nil, c.lost(err)
	}
	switch {
	case resp.Exists:
		return nil, ErrExists
	case resp.Err != "":
		return nil, errors.New(resp.Err)
	}
	return resp.Entries, nil
}

func (c *client) lost(err error) error {
	c.broken = true
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errBusy(c.dir)
	}
	return errOwnerGone
}

func (c *client) close() error { return c.conn.Close() }
