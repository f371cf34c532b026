package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"hearth/store/layoutfile"
)

const (
	// layoutInterval is the least time between writes of the layout, and scrollbackInterval between writes of the scrollback.
	layoutInterval     = time.Second
	scrollbackInterval = 15 * time.Second
	// Windows that close within closedTogether of the last one are all restored. A logout closes them one by one, and so do many users.
	closedTogether = 10 * time.Second
)

// layoutKeeper keeps the layout and the scrollback on disk, so that the windows also come back after a crash.
type layoutKeeper struct {
	app        *App
	file       *layoutfile.File // nil unless this process owns the layout file
	scrollback scrollbackWriter
	changed    chan struct{}
	closed     []windowState
	stop       context.CancelFunc
	stopped    chan struct{}
}

type windowState struct {
	layout    layoutfile.Window
	terminals Terminals
	at        time.Time
}

// snapshot is the state to write to disk.
type snapshot struct {
	layout layoutfile.Layout
	// terminals is empty if the user wants no scrollback saved.
	terminals Terminals
	// keepsLayout and keepsScrollback say whether their files may be touched at all.
	keepsLayout, keepsScrollback bool
}

// claim locks the layout file, returns the saved layout and starts saving changes. The layout is empty if another process owns the file.
func (k *layoutKeeper) claim() (saved layoutfile.Layout, err error) {
	if !k.app.Settings.Config.Window.RestoreLayout {
		return saved, k.discardScrollback()
	}
	k.file, saved, err = layoutfile.Claim(k.app.Dirs.Data)
	if k.file != nil {
		k.scrollback.file, k.scrollback.gateway = k.file, k.app.Core.Gateway
		ctx, stop := context.WithCancel(k.app.Context)
		k.stop, k.stopped = stop, make(chan struct{})
		go k.keep(ctx)
	}
	return saved, err
}

// discardScrollback deletes the scrollback that was saved before the user turned restoring off.
// It deletes nothing if the setting is only overridden with -o.
func (k *layoutKeeper) discardScrollback() error {
	if k.app.Settings.Source.Overridden("window.restore_layout") || !layoutfile.HasScrollback(k.app.Dirs.Data) {
		return nil
	}
	file, _, err := layoutfile.Claim(k.app.Dirs.Data)
	if file == nil {
		return err
	}
	defer file.Close()
	return file.PruneScrollback(nil)
}

// keep writes each change until ctx ends. It runs without the lock. The last write, at the end, reports a failure.
func (k *layoutKeeper) keep(ctx context.Context) {
	defer close(k.stopped)
	var saved layoutfile.Layout
	scrollbackDue := time.Tick(scrollbackInterval)
	for sleep(ctx, layoutInterval) {
		withScrollback := false
		select {
		case <-ctx.Done():
			return
		case <-k.changed:
		case <-scrollbackDue:
			withScrollback = true
		}
		now := k.snapshotOpen()
		if now.keepsLayout && !reflect.DeepEqual(now.layout, saved) {
			saved = now.layout
			_ = k.file.Save(saved)
		}
		if withScrollback {
			_ = k.saveScrollback(now)
		}
	}
}

// snapshotOpen takes the lock, and describes the open windows.
func (k *layoutKeeper) snapshotOpen() snapshot {
	k.app.Lock()
	defer k.app.Unlock()
	if k.app.quitting || len(k.app.windows) == 0 {
		return snapshot{} // finish is about to save them
	}
	k.forgetClosedBefore(time.Now().Add(-closedTogether))
	var open []windowState
	for _, w := range k.app.windows {
		open = append(open, windowState{layout: w.Describe(false), terminals: w.Terminals()})
	}
	return k.snapshotOf(open)
}

func (k *layoutKeeper) snapshotOf(windows []windowState) snapshot {
	settings := k.app.Settings
	wanted := settings.Config.Window
	// If config.toml has never been read, the user may have turned saving the scrollback off, so leave its files alone.
	s := snapshot{terminals: Terminals{}, keepsLayout: wanted.RestoreLayout, keepsScrollback: !settings.NeverRead()}
	for _, w := range windows {
		s.layout.Windows = append(s.layout.Windows, w.layout)
		if wanted.RestoreLayout && wanted.RestoreScrollback {
			maps.Copy(s.terminals, w.terminals)
		}
	}
	return s
}

func (k *layoutKeeper) saveScrollback(s snapshot) error {
	if !s.keepsScrollback {
		return nil
	}
	if err := errors.Join(k.scrollback.keepOnly(s.terminals), k.scrollback.save(s.terminals)); err != nil {
		return fmt.Errorf("saving the scrollback: %w", err)
	}
	return nil
}

// noteClosed remembers a window, in case the others close too.
func (k *layoutKeeper) noteClosed(w Window, now time.Time) {
	if k.file == nil || k.app.quitting {
		return
	}
	k.forgetClosedBefore(now.Add(-closedTogether))
	closed := windowState{layout: w.Describe(true), terminals: w.Terminals(), at: now}
	k.scrollback.learnPasswords(closed.terminals)
	k.closed = append(k.closed, closed)
	signal(k.changed)
}

func (k *layoutKeeper) forgetClosedBefore(limit time.Time) {
	k.closed = slices.DeleteFunc(k.closed, func(c windowState) bool { return c.at.Before(limit) })
}

// noteQuit records the open windows as the only ones to restore.
func (k *layoutKeeper) noteQuit() {
	k.closed = nil
	now := time.Now()
	for _, w := range k.app.windows {
		k.noteClosed(w, now)
	}
}

// finish saves the windows that closed last. It runs without the lock, once no window is left.
func (k *layoutKeeper) finish() error {
	if k.file == nil {
		return nil
	}
	defer k.file.Close()
	k.stop()
	<-k.stopped
	if k.app.Result.Err != nil { // no window could be shown
		return nil
	}
	last := k.snapshotOf(k.closed)
	if !last.keepsLayout {
		return k.saveScrollback(last)
	}
	return errors.Join(k.file.Save(last.layout), k.saveScrollback(last))
}
