// Package sessions connects terminals to programs. A Pane is a program on a
// pseudo-terminal feeding a vt.Terminal.
package sessions

import (
	"fmt"
	"sync"
	"time"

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
// program. One goroutine reads and parses, and another writes.
type Pane struct {
	observer Observer
	input    inputQueue
	done     chan struct{}

	mu       sync.Mutex
	term     *vt.Terminal
	options  vt.Options
	process  *tty.Process // nil until the program has started
	size     tty.Size
	closing  bool
	used     bool
	dirty    bool // the observer has been told, and no Frame taken since
	received int  // bytes since the last Frame
	syncEnd  *time.Timer
	events   []Event
	shell    shellWatch
}

// Start returns a pane at once, and starts its program in the background.
// A failure to start arrives as an Exited event.
func Start(spec Spec, observer Observer) *Pane {
	p := &Pane{
		observer: observer, done: make(chan struct{}),
		term: vt.New(spec.Cols, spec.Rows, spec.Options), options: spec.Options,
		size:  tty.Size{Cols: spec.Cols, Rows: spec.Rows},
		input: inputQueue{ready: make(chan struct{}, 1)},
		shell: shellWatch{channel: shell.NewChannel(), directory: spec.Dir, program: spec.Program},
	}
	go p.run(spec)
	return p
}

func (p *Pane) run(spec Spec) {
	exited, began := Exited{}, time.Now()
	if process, err := p.launch(spec); err != nil {
		exited.Err = err
	} else {
		p.observer.Events()
		go p.input.copyTo(process, p.done)
		buffer := make([]byte, 64<<10)
		for {
			n, err := process.Read(buffer)
			if err != nil {
				break
			}
			p.Print(buffer[:n])
		}
		exited.Status = process.Wait()
	}
	close(p.done)
	p.mu.Lock()
	exited.Lived, exited.Used = time.Since(began), p.used
	p.events = append(p.events, exited)
	p.mu.Unlock()
	p.observer.Events()
}

// Print shows bytes as if the program had written them.
func (p *Pane) Print(output []byte) {
	p.mu.Lock()
	waiting := len(p.events)
	p.guard(func() {
		_, _ = p.term.Write(output)
		p.input.reply(p.term.TakeReplies())
		for _, event := range p.term.TakeEvents() {
			p.handle(event)
		}
	})
	p.received += len(output)
	news, redraw := len(p.events) > waiting, p.needsRedraw()
	p.mu.Unlock()
	if redraw {
		p.observer.Output()
	}
	if news {
		p.observer.Events()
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

// guard keeps a fault in one terminal from taking the window down: the pane
// gets a new screen, and its program goes on.
func (p *Pane) guard(use func()) {
	defer func() {
		if fault := recover(); fault != nil {
			p.term = vt.New(p.size.Cols, p.size.Rows, p.options)
			p.events = append(p.events, Faulted{fmt.Errorf("this pane's screen was reset after an internal error (%v); please report it", fault)})
		}
	}()
	use()
}

// With calls use with the terminal locked. It must be brief, and keep nothing.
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
	received, p.received, p.dirty = p.received, 0, false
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
	if p.size = size; p.process != nil {
		p.process.Resize(size)
	}
}

// SetOptions applies changed settings.
func (p *Pane) SetOptions(options vt.Options) {
	p.With(func(term *vt.Terminal) {
		p.options = options
		term.SetOptions(options)
	})
}

// Close hangs up on the program.
func (p *Pane) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closing = true; p.process != nil {
		p.process.Hangup()
	}
}
