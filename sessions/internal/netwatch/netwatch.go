// Package netwatch notices when this computer wakes from sleep or changes its network. Either can leave a connection
// dead without any error from the other side.
package netwatch

import (
	"fmt"
	"net"
	"sync"
	"time"
)

const (
	pollInterval = time.Second
	// minSleep is the shortest gap between polls that counts as a sleep. It is longer than a busy computer delays a poll.
	minSleep = 4 * time.Second
)

// watcher polls for as long as anybody listens.
type watcher struct {
	addresses func() string

	mu        sync.Mutex
	listeners map[chan struct{}]bool
	polling   bool
}

var system = &watcher{addresses: func() string {
	addresses, _ := net.InterfaceAddrs() // without them, only a sleep is noticed
	return fmt.Sprint(addresses)
}}

// Watch returns a channel that gets a value after each change, until stop is called.
func Watch() (changes <-chan struct{}, stop func()) { return system.watch() }

// Announce notifies all watchers of a change. Tests use it to simulate one.
func Announce() { system.announce() }

func (w *watcher) watch() (<-chan struct{}, func()) {
	changes := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.polling {
		w.polling, w.listeners = true, map[chan struct{}]bool{}
		go w.poll()
	}
	w.listeners[changes] = true
	return changes, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.listeners, changes)
	}
}

func (w *watcher) poll() {
	// The monotonic clock may stand still in a sleep, and Round strips its reading.
	addresses, polled := w.addresses(), time.Now().Round(0)
	for w.wanted() {
		time.Sleep(pollInterval)
		now := w.addresses()
		if now != addresses || time.Since(polled) > pollInterval+minSleep {
			w.announce()
		}
		addresses, polled = now, time.Now().Round(0)
	}
}

func (w *watcher) wanted() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.polling = len(w.listeners) > 0
	return w.polling
}

func (w *watcher) announce() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for changes := range w.listeners {
		select {
		case changes <- struct{}{}:
		default:
		}
	}
}
