// Package filepanel is the side panel that browses the files of the active pane's machine, and moves files between that
// machine and this one.
//
// The window passes the active pane to [Panel.Follow] as a [Source], which opens that machine's file system.
// Listings, transfers and deletions run in the background, and [Panel.Update] applies their results.
// Transfers wait in a queue, and wait for a connection that is down.
// Each dialog and each transfer keeps the machine that it was started for, even if the panel follows the pane elsewhere.
//
// A [Panel] belongs to the goroutine that draws.
package filepanel

import (
	"context"
	"slices"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// Source is the machine and the folder of a pane.
type Source struct {
	// Name is the host's, or "" for this computer. Sources with one Name are one machine.
	Name string
	// Open may block. It is called for each piece of work, which then calls release.
	Open func(ctx context.Context) (fs files.FS, release func(), err error)
	// Dir is the pane's current directory, or "" if that is unknown.
	Dir string
	// Edit, if set, opens a file in the editor.
	Edit func(path string)
}

var thisComputer = Source{Open: func(context.Context) (files.FS, func(), error) { return files.Local(), func() {}, nil }}

// use runs work with the source's files. It blocks.
func (s Source) use(ctx context.Context, work func(files.FS) error) error {
	fsys, release, err := s.Open(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work(fsys)
}

// Panel belongs to the goroutine that draws the window. Work runs on others,
// and comes back through the queue.
type Panel struct {
	ui      *widget.UI
	queue   *future.Queue
	ctx     context.Context // of all work
	cancel  context.CancelFunc
	browser *browser
	jobs    []*job
	// leftovers are unfinished files on each host, to remove once it answers again.
	leftovers map[string][]string
	// The folders of this computer that were last chosen.
	uploadDir, downloadDir string

	inUse           bool // the focus has not returned to the pane since a job started
	following       bool
	stale           bool
	visible, drawn  bool // in the last frame, and in this one
	upload, receive widget.Button
	more            widget.Button
	jobScroll       widget.Scroll
}

// New returns a window's panel. wake asks for a frame, from any goroutine.
func New(wake func()) *Panel {
	p := &Panel{queue: future.NewQueue(wake), leftovers: map[string][]string{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.browser = newBrowser(p.ctx, p.queue, "Files")
	p.browser.list.Menu = p.menu
	p.browser.list.Keys = append(p.browser.list.Keys, p.keys()...)
	p.browser.loaded = p.removeLeftovers
	return p
}

// Follow tells the panel of the active pane. Call it in every frame that shows the panel.
// The panel goes to s.Dir when Name or Dir changes, and otherwise stays where the user browsed.
func (p *Panel) Follow(s Source) {
	b := p.browser
	old := b.source
	b.source = s
	switch {
	case !p.following || s.Name != old.Name:
		b.clear()
		b.goTo(s.Dir, "")
	case s.Dir != old.Dir:
		b.goTo(s.Dir, "")
	case p.stale:
		b.refresh("")
	}
	p.following, p.stale = true, false
}

// Refresh reads the folder again, as soon as the panel shows.
func (p *Panel) Refresh() {
	p.stale = true
	if p.visible {
		p.queue.Wake()
	}
}

// Update applies the results of background work. Call it in every frame, even while the panel is hidden.
func (p *Panel) Update(gtx layout.Context, ui *widget.UI) {
	p.ui = ui
	p.visible = p.drawn
	p.drawn = false
	p.stale = p.stale || !p.visible
	p.inUse = p.inUse && !gtx.Focused(ui.Home)
	p.queue.Run(gtx)
}

// Tag returns the control to focus when the panel opens.
func (p *Panel) Tag() event.Tag { return p.browser.list.Tag() }

// Focused reports whether the focus is in the panel.
func (p *Panel) Focused(gtx layout.Context) bool { return slices.ContainsFunc(p.tags(), gtx.Focused) }

// tags returns the tags of all focusable controls.
func (p *Panel) tags() []event.Tag {
	tags := []event.Tag{p.Tag(), p.browser.path.Tag(), p.browser.filter.Tag()}
	for _, j := range p.jobs {
		tags = append(tags, j.close.Tag(), j.retry.Tag(), j.details.Tag())
	}
	return tags
}

// Transferring reports whether a transfer or a deletion is under way.
func (p *Panel) Transferring() bool { return slices.ContainsFunc(p.jobs, (*job).running) }

// Close cancels all work. The channel is closed once the temporary files are
// gone, or within seconds if a host does not answer.
func (p *Panel) Close() <-chan struct{} {
	p.cancel()
	jobs, done := slices.Clone(p.jobs), make(chan struct{})
	go func() {
		defer close(done)
		for _, j := range jobs {
			if j.work != nil {
				<-j.work.Finished()
			}
		}
	}()
	return done
}

// changed reloads a folder that work has changed, if it is shown, and selects name.
func (p *Panel) changed(machine, dir, name string) {
	if b := p.browser; p.visible && b.source.Name == machine && b.wanted == dir {
		b.refresh(name)
	}
}
