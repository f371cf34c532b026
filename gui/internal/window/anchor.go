package window

import (
	"context"
	"sync/atomic"

	"hearth/gui/internal/future"
	"hearth/gui/internal/page"
	"hearth/internal/ask"
)

// Anchor ties a screen that can move to the window where it is now.
// Work that the screen has started goes on after a move, and its results and questions follow it.
type Anchor struct {
	// Env is for the screen to keep. Its context ends with the app, not with a window.
	Env    *page.Env
	window atomic.Pointer[Window]
}

// NewAnchor returns an anchor in a window.
func NewAnchor(w *Window) *Anchor {
	env := *w.env
	a := &Anchor{Env: &env}
	a.window.Store(w)
	env.Context = ask.With(w.App.Context, a)
	env.Queue = future.NewRelay(func() *future.Queue { return a.Window().env.Queue })
	env.Perform = func(id string) { a.Window().performSoon(id) }
	return a
}

// Window is safe from any goroutine.
func (a *Anchor) Window() *Window { return a.window.Load() }

// MoveTo follows the screen to another window.
func (a *Anchor) MoveTo(w *Window) {
	a.window.Store(w)
	a.Env.UI = w.UI()
	a.Env.Wake()
}

// Ask implements [ask.Asker].
func (a *Anchor) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	return a.Window().questions.Ask(ctx, q)
}

// Notice implements [ask.Asker].
func (a *Anchor) Notice(text string) { a.Window().questions.Notice(text) }
