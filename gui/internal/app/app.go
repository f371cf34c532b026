// Package app is what the windows of one process share: the core, the
// [Settings], the [Scheduler], the saved layout, and the list of windows.
//
// Each window has a goroutine of its own, as Gio requires. They take turns: a
// window holds the app's lock while it handles an event or lays out a frame, and
// lets go of it before the frame is drawn. So code that runs in a frame may touch
// the state of every window, which is how a tab moves from one to another.
// Everything in this package and above it needs that lock, unless its comment
// says that it is safe from any goroutine.
//
// The package does not know how a window is made. [Run] gets a function for that.
package app

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/gui/internal/future"
	"hearth/store/config"
	"hearth/store/layoutfile"
)

const (
	// shutdownTimeout bounds the wait for agents' commands and for transfers after the last window has closed.
	shutdownTimeout = 5 * time.Second
	// showTimeout is how long a window waits for the previous one to appear. A window that opens hidden may never be drawn.
	showTimeout = time.Second
)

// Options holds the options from the command line.
type Options struct {
	Dirs     config.Dirs
	Source   config.Source
	Settings config.Loaded
	// Grid is the size of the first pane. It is zero for the usual or the restored size.
	Grid image.Point
	// Program replaces the shell in the first pane. Its window has no bars, and no layout is restored.
	Program []string
	// Host replaces the shell in the first pane, and no layout is restored.
	Host string
	// SSHConfig replaces the usual ssh config.
	SSHConfig string
}

// Window is a window, as the app sees it.
type Window interface {
	// Run shows the window until it is closed. It is called without the lock, on a goroutine of its own.
	// It calls drawn after each frame.
	Run(drawn func()) error
	// Handle delivers an event to the window.
	Handle(Event)
	// Close closes the window without asking.
	Close()
	// Describe returns what is needed to open the window again. With exact it may query the operating system, which is slower.
	Describe(exact bool) layoutfile.Window
	// Terminals returns the panes that Describe lists.
	Terminals() Terminals
	// Release ends all that runs in the window, after Run has returned.
	Release()
}

// Result is how the program of [Options] ended, or why the app did.
type Result struct {
	Status int
	Err    error
}

// DisplayError says that a window could not be shown.
type DisplayError struct{ error }

// App is one process of Hearth with its windows.
type App struct {
	sync.Mutex

	// These fields never change, and may be read from any goroutine.
	Dirs config.Dirs
	Core *agentcore.Core
	// Context ends with the app.
	Context context.Context
	// Queue runs calls under the lock, but outside any frame, so their layout.Context is empty. It also works while all windows are hidden.
	Queue     *future.Queue
	Settings  *Settings
	Scheduler *Scheduler

	// Result is what [Run] returns.
	Result Result

	newWindow func(*App, Plan) Window
	windows   []Window // the one in front is last
	layout    layoutKeeper
	lastShown chan struct{} // closed once the newest window has appeared
	instance  instanceServer
	services  sync.Once
	quitting  bool
	posted    chan struct{}
	ending    sync.WaitGroup
}

// New returns an app without windows, which lives until ctx ends.
func New(ctx context.Context, options Options, newWindow func(*App, Plan) Window) *App {
	a := &App{Dirs: options.Dirs, Context: ctx, newWindow: newWindow, posted: make(chan struct{}, 1)}
	a.Queue = future.NewQueue(func() { signal(a.posted) })
	a.Settings = newSettings(a, options.Source, options.Settings)
	a.Core = agentcore.Open(options.Dirs, a.Settings.Config)
	a.Core.Hosts.ConfigFile = options.SSHConfig
	a.Core.Profiles.Records().OnUnreadable(a.reportDamage)
	a.Scheduler = newScheduler(a)
	a.layout = layoutKeeper{app: a, changed: make(chan struct{}, 1)}
	return a
}

// Run shows the first windows, and returns once all windows have closed. They close when ctx ends.
// If Hearth runs already and the options allow it, that process shows the window instead.
func Run(ctx context.Context, options Options, newWindow func(*App, Plan) Window) Result {
	if options.sharesProcess() && askRunningApp(ctx, options) {
		return Result{}
	}
	life, end := context.WithCancel(ctx)
	defer end()
	a := New(life, options, newWindow)
	stop := context.AfterFunc(ctx, func() { a.post(a.Quit) })
	defer stop()

	a.Lock()
	if options.sharesProcess() {
		a.instance.listen(a, options)
	}
	a.openFirstWindows(options)
	go a.Settings.watch(life)
	for len(a.windows) > 0 {
		a.Unlock()
		<-a.posted
		a.Lock()
		a.Queue.Run(layout.Context{})
	}
	a.Unlock()
	return a.shutDown()
}

// Open makes a window, and shows it as soon as the lock is free.
func (a *App) Open(plan Plan) Window {
	w := a.newWindow(a, plan)
	a.windows = append(a.windows, w)
	if len(plan.Program) == 0 {
		a.services.Do(a.startServices)
	}
	// Windows appear in the order in which they were opened, so that the last is in front.
	previous, shown := a.lastShown, make(chan struct{})
	a.lastShown = shown
	go func() {
		if previous != nil {
			<-previous
		}
		markShown := sync.OnceFunc(func() { close(shown) })
		time.AfterFunc(showTimeout, markShown)
		err := w.Run(func() {
			markShown()
			signal(a.layout.changed)
		})
		markShown()
		a.post(func() { a.remove(w, err) })
	}()
	return w
}

func (a *App) remove(w Window, displayErr error) {
	a.windows = slices.DeleteFunc(a.windows, func(other Window) bool { return other == w })
	switch {
	case displayErr == nil:
	case len(a.windows) == 0:
		a.Result.Err = DisplayError{displayErr}
	default:
		a.Report(fmt.Errorf("a window could not be shown: %w", displayErr))
	}
	a.layout.noteClosed(w, time.Now())
	a.instance.noteClosed(w)
	w.Release()
}

// Windows lists the windows. The one that had the focus last is at the end.
func (a *App) Windows() []Window { return slices.Clone(a.windows) }

// NoteFocus records that a window has got the focus.
func (a *App) NoteFocus(w Window) {
	if i := slices.Index(a.windows, w); i >= 0 {
		a.windows = append(slices.Delete(a.windows, i, i+1), w)
	}
}

// Quit closes all windows without asking. The next start restores them all.
func (a *App) Quit() {
	if a.quitting {
		return
	}
	a.layout.noteQuit()
	a.quitting = true
	for _, w := range a.windows {
		w.Close()
	}
}

// Await delays the app's exit until wait returns, for a few seconds at most. wait runs on a goroutine of its own.
func (a *App) Await(wait func()) { a.ending.Go(wait) }

// AwaitClosed is [App.Await] for a channel that will be closed.
func (a *App) AwaitClosed(done <-chan struct{}) { a.Await(func() { <-done }) }

// shutDown runs without the lock, after the last window has gone.
func (a *App) shutDown() Result {
	a.Scheduler.stop()
	saveErr := a.layout.finish()
	a.instance.close()
	a.Settings.awaitWrites()
	ended := make(chan struct{})
	go func() {
		a.ending.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(shutdownTimeout):
	}
	a.Result.Err = cmp.Or(a.Result.Err, saveErr, a.Core.Close())
	return a.Result
}

// post runs do under the lock. It is safe from any goroutine.
func (a *App) post(do func()) { a.Queue.Post(func(layout.Context) { do() }) }

// signal sends to a channel with a buffer of one, without blocking.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
