package app

import (
	"context"
	"reflect"
	"slices"
	"time"

	"hearth/store/layoutfile"
)

const (
	// saveEvery spaces the writes of a layout that keeps changing.
	saveEvery = time.Second
	// closedTogether is how soon after a window the last one must close for both to be restored.
	// A logout closes them one by one, and so do many users.
	closedTogether = 10 * time.Second
)

// layoutKeeper keeps the layout file up to date, so that the windows also come back after a crash.
type layoutKeeper struct {
	app     *App
	file    *layoutfile.File // nil unless this process keeps the layout
	changed chan struct{}
	closed  []closedWindow
	stop    context.CancelFunc
	stopped chan struct{}
}

type closedWindow struct {
	layout layoutfile.Window
	at     time.Time
}

// NoteFrame tells the app that a window may have changed.
func (a *App) NoteFrame() { signal(a.layout.changed) }

// claim returns the saved layout, and starts to keep it. The layout is empty if another process keeps it.
func (k *layoutKeeper) claim() (saved layoutfile.Layout, err error) {
	if !k.wanted() {
		return saved, nil
	}
	k.file, saved, err = layoutfile.Claim(k.app.Dirs.Data)
	if k.file != nil {
		ctx, stop := context.WithCancel(k.app.Context)
		k.stop, k.stopped = stop, make(chan struct{})
		go k.keep(ctx)
	}
	return saved, err
}

func (k *layoutKeeper) wanted() bool { return k.app.Settings.Config.Window.RestoreLayout }

// keep writes each change until ctx ends. It runs without the lock.
func (k *layoutKeeper) keep(ctx context.Context) {
	defer close(k.stopped)
	var saved layoutfile.Layout
	for sleep(ctx, saveEvery) {
		select {
		case <-ctx.Done():
			return
		case <-k.changed:
		}
		if now, ok := k.describe(); ok && !reflect.DeepEqual(now, saved) {
			saved = now
			_ = k.file.Save(now) // the last write, at the end, reports a failure
		}
	}
}

// describe takes the lock, and returns the open windows if they are to be saved.
func (k *layoutKeeper) describe() (now layoutfile.Layout, ok bool) {
	k.app.Lock()
	defer k.app.Unlock()
	for _, w := range k.app.windows {
		now.Windows = append(now.Windows, w.Describe(false))
	}
	return now, k.wanted() && len(now.Windows) > 0 && !k.app.quitting
}

// noteClosed remembers a window, in case that the others close too.
func (k *layoutKeeper) noteClosed(w Window, now time.Time) {
	if k.file == nil || k.app.quitting {
		return
	}
	k.closed = slices.DeleteFunc(k.closed, func(c closedWindow) bool { return now.Sub(c.at) > closedTogether })
	k.closed = append(k.closed, closedWindow{w.Describe(true), now})
	signal(k.changed)
}

// noteQuit remembers exactly the windows that are open.
func (k *layoutKeeper) noteQuit() {
	k.closed = nil
	for _, w := range k.app.windows {
		k.noteClosed(w, time.Now())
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
	if !k.wanted() || k.app.Result.Err != nil {
		return nil
	}
	var last layoutfile.Layout
	for _, c := range k.closed {
		last.Windows = append(last.Windows, c.layout)
	}
	return k.file.Save(last)
}
