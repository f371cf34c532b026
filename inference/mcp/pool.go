package mcp

import (
	"context"
	"errors"
	"slices"
	"sync"
)

var errClosed = errors.New("the call came while Hearth was closing")

// pool holds at most one connection for each server. The zero value is ready.
type pool struct {
	mu     sync.Mutex
	slots  map[string]*slot
	closed bool
}

type slot struct {
	// turn is held while a connection is chosen or started.
	turn    chan struct{}
	current *connection // guarded by the pool's mutex; may be nil
}

// get returns the server's connection, and whether it had one already. Without one that works, it starts fresh.
func (p *pool) get(ctx context.Context, s Server, start func(*connection) error) (_ *connection, reused bool, _ error) {
	place := p.slot(s.Name)
	select {
	case place.turn <- struct{}{}:
		defer func() { <-place.turn }()
	case <-ctx.Done():
		return nil, false, context.Cause(ctx)
	}
	if old := p.current(place); old != nil {
		if old.life.Err() == nil && old.saved.Equal(s.Saved) {
			return old, true, nil
		}
		old.close() // a server may not tolerate a second copy of itself
	}
	c := newConnection(s)
	p.mu.Lock()
	closed := p.closed
	place.current = c
	p.mu.Unlock()
	err := errClosed
	if !closed {
		err = start(c)
	}
	c.started()
	if err != nil {
		c.close()
	}
	return c, false, err
}

func (p *pool) slot(name string) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := recordID(name)
	if p.slots == nil {
		p.slots = map[string]*slot{}
	}
	if p.slots[id] == nil {
		p.slots[id] = &slot{turn: make(chan struct{}, 1)}
	}
	return p.slots[id]
}

func (p *pool) current(place *slot) *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	return place.current
}

// stop ends a server, if it runs, and waits for that.
func (p *pool) stop(name string) {
	if c := p.current(p.slot(name)); c != nil {
		c.close()
	}
}

// keepOnly ends the servers that are not enabled in the list, without waiting.
func (p *pool) keepOnly(list []Server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, place := range p.slots {
		wanted := slices.ContainsFunc(list, func(s Server) bool { return recordID(s.Name) == id && !s.Disabled })
		if place.current != nil && !place.current.disabled && !wanted {
			place.current.end(errStopped)
		}
	}
}

func (p *pool) close() {
	var closing sync.WaitGroup
	p.mu.Lock()
	p.closed = true
	for _, place := range p.slots {
		if place.current != nil {
			closing.Go(place.current.close)
		}
	}
	p.mu.Unlock()
	closing.Wait()
}
