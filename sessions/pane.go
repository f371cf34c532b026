package sessions

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"hearth/sessions/hosts"
	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/tty"
	"hearth/vt"
)

// syncTimeout is how long a synchronized update may hold up drawing.
const syncTimeout = 200 * time.Millisecond

// Observer is told that a pane wants attention. Its methods are called from
// the pane's goroutines, without its lock, and must not block.
type Observer interface {
	// Output is called when the screen first differs from the last Frame.
	Output()
	// Events is called when TakeEvents has something new.
	Events()
}

// Pane is safe for concurrent use, and none of its methods waits for the
// program. One goroutine reads, one parses, and one writes.
type Pane struct {
	observer  Observer
	input     inputQueue
	done      chan struct{}
	life      context.Context // ends when the pane is closed
	cancel    context.CancelFunc
	agent     AgentCommand
	hosts     *hosts.Store // may be nil
	scriptDir string       // empty unless shells are given our integration
	locating  sync.Mutex   // held while a walk may type into the shell
	watched   watchState

	onCommand func(Command) // may be nil

	mu       sync.Mutex
	term     *vt.Terminal
	options  vt.Options
	remote   *remote      // nil for a local pane
	program  program      // nil while none runs
	process  *tty.Process // the program of a local pane, once it has started
	size     tty.Size
	replay   replay
	used     bool
	lastKey  time.Time
	activity activity
	dirty    bool  // the observer has been told, and no Frame taken since
	received int   // bytes since the last Frame
	printed  int64 // bytes since the start
	started  bool  // it has shown Spec.Earlier
	syncEnd  *time.Timer
	events   []Event
	shell    shellWatch
	live     *liveCommand // nil unless one runs
	visits   []visit
	watch    watcher

	keyAt, outputAt time.Time // of the latest key within a line, and of the latest output

	holds int                  // while above zero, the user's input waits
	held  []func(*vt.Terminal) // the input that waits

	recording    *Recording    // nil unless the pane is recorded
	pendingTexts []pendingText // texts that wait for a prompt
}

// Start returns a pane at once, and starts its program in the background.
// A failure to start arrives as an Exited event.
func Start(spec Spec, observer Observer) *Pane {
	p := &Pane{
		observer: observer, done: make(chan struct{}), agent: spec.Agent, hosts: spec.Hosts, scriptDir: spec.ScriptDir,
		term: vt.New(spec.Cols, spec.Rows, spec.Options), options: spec.Options,
		size:  tty.Size{Cols: spec.Cols, Rows: spec.Rows},
		input: inputQueue{ready: make(chan struct{}, 1)},
		shell: shellWatch{channel: shell.NewChannel(), directory: spec.Dir, name: spec.name()},
	}
	p.onCommand = spec.OnCommand
	ctx, cancel := context.WithCancel(context.Background())
	p.life, p.cancel = ctx, cancel
	run := p.runLocal
	if spec.Remote != nil {
		p.hosts = spec.Remote.Store
		p.remote, run = newRemote(*spec.Remote), p.runRemote
	}
	go func() {
		defer cancel()
		p.showEarlier(spec.Earlier)
		began := time.Now()
		status, err := run(ctx, spec)
		close(p.done)
		p.updateAndNotify(func() { p.events = append(p.events, p.exitEvent(status, err, began)) })
	}()
	return p
}

// exitEvent needs the lock.
func (p *Pane) exitEvent(status int, err error, began time.Time) Exited {
	const moment = 3 * time.Second
	noShell := p.remote != nil && p.remote.exited && !p.shell.hooked && !p.used && time.Since(p.shell.opened) < moment
	return Exited{Status: status, Err: err, Lived: time.Since(began), Used: p.used, NoShell: noShell}
}

// program is the other end of a pane: a local process or an SSH channel.
type program interface {
	io.ReadWriter
	Resize(tty.Size)
	// Hangup makes Read end.
	Hangup()
}

// attach connects the pane to a program until its output ends.
func (p *Pane) attach(ctx context.Context, to program) {
	defer context.AfterFunc(ctx, to.Hangup)()
	p.updateAndNotify(func() {
		p.program = to
		to.Resize(p.size)
		p.offer(Relabelled{})
	})
	defer p.updateAndNotify(func() {
		p.program = nil
		if p.remote == nil || p.remote.session == nil {
			p.logHangup()
		}
		p.endLive(true)
		p.endVisits(0)
	})
	ended := make(chan struct{})
	defer close(ended)
	go p.input.copyTo(to, ended)
	ahead := newReadAhead(to)
	for output := ahead.next(nil); len(output) > 0; output = ahead.next(output) {
		p.Print(output)
	}
}

// updateAndNotify runs change under the lock, and calls the observer if that queued events.
func (p *Pane) updateAndNotify(change func()) {
	p.mu.Lock()
	waiting := len(p.events)
	p.guard(change)
	news := len(p.events) > waiting
	p.mu.Unlock()
	if news {
		p.observer.Events()
	}
}

// Print shows bytes as if the program had written them. It releases the lock after each short batch, and while it
// decodes a picture, so that keys and frames are not delayed.
func (p *Pane) Print(output []byte) {
	for more := true; more; {
		used, redraw := len(output), true // all of it, after a fault
		var decode func()
		p.updateAndNotify(func() {
			used = p.term.WriteSome(output)
			decode = p.term.PendingDecode()
			p.react()
			p.watchLive(output[:used])
			if p.recording != nil {
				p.recording.add(output[:used])
			}
			if len(p.pendingTexts) > 0 && used == len(output) {
				p.showPendingTexts()
			}
			p.received += used
			p.printed += int64(used)
			p.activity.outputs++
			p.outputAt = time.Now()
			p.armWatcher()
			redraw = p.needsRedraw()
		})
		output = output[used:]
		if redraw {
			p.observer.Output()
		}
		if decode != nil {
			decode()
		}
		more = len(output) > 0 || decode != nil
	}
}

// react answers the queries of the latest output, and handles its events.
func (p *Pane) react() {
	if replies := p.term.TakeReplies(); p.replay == liveOutput {
		p.input.reply(replies)
	}
	earlier := len(p.events)
	for _, event := range p.term.TakeEvents() {
		p.handle(event)
	}
	if p.replay == oldOutput {
		p.events = p.events[:earlier]
	}
}

func (p *Pane) needsRedraw() bool {
	if p.syncEnd == nil && p.term.Synchronizing() {
		p.syncEnd = time.AfterFunc(syncTimeout, func() {
			p.With(func(term *vt.Terminal) { term.EndSynchronizing() })
			p.Print(nil)
		})
	} else if p.syncEnd != nil && !p.term.Synchronizing() {
		p.syncEnd.Stop()
		p.syncEnd = nil
	}
	wasDirty := p.dirty
	p.dirty = true
	return !wasDirty
}

// guard recovers from a panic in one terminal, so that the window survives: the pane gets a new screen, and its program
// keeps running.
func (p *Pane) guard(use func()) {
	defer func() {
		if fault := recover(); fault != nil {
			p.term = vt.New(p.size.Cols, p.size.Rows, p.options)
			err := fmt.Errorf("this pane's screen was reset after an internal error (%v); please report it", fault)
			p.events = append(p.events, Faulted{err})
		}
	}()
	use()
}

// With calls use with the terminal locked. use must be brief, and must not keep the terminal.
func (p *Pane) With(use func(*vt.Terminal)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.guard(func() { use(p.term) })
}

// Frame returns the screen, and how many bytes of output came since the last.
func (p *Pane) Frame() (frame *vt.Frame, received int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for frame == nil { // a second time only after a fault
		p.guard(func() { frame = p.term.Frame() })
	}
	received = p.received
	p.received = 0
	p.dirty = false
	return frame, received
}

// Resize sets the grid's size, and a cell's in pixels.
func (p *Pane) Resize(cols, rows, cellWidth, cellHeight int) {
	p.With(func(term *vt.Terminal) {
		term.Resize(cols, rows)
		term.SetCellSize(cellWidth, cellHeight)
		cols, rows = term.Size()
		p.setSize(tty.Size{Cols: cols, Rows: rows, Width: cols * cellWidth, Height: rows * cellHeight})
	})
}

func (p *Pane) setSize(size tty.Size) {
	p.size = size
	if p.program != nil {
		p.program.Resize(size)
	}
}

// SetOptions applies changed settings.
func (p *Pane) SetOptions(options vt.Options) {
	p.With(func(term *vt.Terminal) {
		p.options = options
		term.SetOptions(options)
	})
}

// Close hangs up on the program. A durable session goes on.
func (p *Pane) Close() { p.cancel() }

// Closed reports whether the pane has been closed, or its program has ended.
func (p *Pane) Closed() bool { return p.life.Err() != nil }
