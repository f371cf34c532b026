// Package page holds what the pages of the AI Manager and other screens share: [Env], their access to the core and the
// window, and layout helpers that give them one look. Everything here belongs to the goroutine that draws, unless its
// comment says otherwise.
package page

import (
	"context"
	"errors"

	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
	"hearth/store/config"
)

// Page is one entry in the AI Manager's list.
type Page interface {
	// Reload reads the page's records again, in the background. It is called
	// when the page comes into view, and after Env.Changed.
	Reload()
	// Topics lists what the manager's search finds on the page.
	Topics() []Topic
	// Layout takes input and draws the whole page, usually through Frame.
	Layout(gtx layout.Context) layout.Dimensions
}

// Topic is something that the search finds.
type Topic struct {
	Label string
	// Words are further words to find it by.
	Words string
	// Go, if set, runs once its page is shown.
	Go func(layout.Context)
}

// Env is the window and the core, as a page sees them.
type Env struct {
	UI   *widget.UI
	Core *agentcore.Core
	// Context ends with the window, not with the tab. Its ask.Asker opens a dialog.
	Context context.Context
	Config  func() config.Config
	// Save puts a setting in force, and in the file.
	Save func(key, value string)
	// Queue brings results, and calls from any goroutine, to the next frame.
	*future.Queue
	// Changed says that profiles, roles or models have changed.
	Changed func()
	// Perform runs one of the window's actions, such as "model_setup".
	Perform func(action string)
}

// Go is [future.Go] with the context and the queue of env. After cancel, done still runs, usually with context.Canceled.
func Go[T any](env *Env, work func(context.Context) (T, error), done func(T, error)) (cancel context.CancelFunc) {
	return future.Go(env.Context, env.Queue, work, done).Cancel
}

// Change runs work in the background, shows its error, and reloads the pages.
func (env *Env) Change(work func(context.Context) error) {
	future.Do(env.Context, env.Queue, work, func(err error) {
		env.Report(err)
		env.Changed()
	})
}

// Do runs work in the background, and shows its error.
func (env *Env) Do(work func(context.Context) error) {
	future.Do(env.Context, env.Queue, work, env.Report)
}

// Report shows err, unless it is nil or the user's own cancelling.
func (env *Env) Report(err error) {
	if err != nil && !Cancelled(err) {
		env.UI.ToastError(widget.Sentence(err.Error()))
	}
}

// Cancelled reports whether err only says that the user cancelled.
func Cancelled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, ask.ErrCancelled)
}
