package modelpage

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/setup"
)

// download is a model's download: running, paused or failed.
type download struct {
	setup.Candidate
	progress setup.Progress
	status   string
	pause    context.CancelFunc // nil unless it runs
	// cancelled says that the partial file is to be deleted once the work has ended.
	cancelled bool
	problem   error

	toggle, cancel, token widget.Button
}

func (p *Page) downloadOf(c setup.Candidate) *download {
	i := slices.IndexFunc(p.downloads, func(d *download) bool { return d.Name == c.Name && d.Repository == c.Repository })
	if i < 0 {
		i, p.downloads = len(p.downloads), append(p.downloads, &download{Candidate: c, progress: setup.Progress{Total: c.Size}})
	}
	return p.downloads[i]
}

// listUnfinished updates the paused rows from the unfinished downloads on disk.
func (p *Page) listUnfinished() {
	p.downloads = slices.DeleteFunc(p.downloads, func(d *download) bool { return d.pause == nil && d.problem == nil })
	if p.assistant != nil && p.assistant.stage == installing {
		return // the assistant's download has a row already
	}
	for _, u := range p.unfinished {
		if d := p.downloadOf(u.Candidate); d.pause == nil {
			d.progress.Done = u.Done
		}
	}
}

func (p *Page) pull(c setup.Candidate) {
	d := p.downloadOf(c)
	if d.pause != nil {
		return
	}
	var pace setup.Pace
	d.problem, d.status = nil, "Starting…"
	d.pause = page.Go(p.env, func(ctx context.Context) (profile.Profile, error) {
		return p.in.Pull(ctx, c, latest(p.env, func(now setup.Progress) {
			d.progress, d.status = now, "Downloading "+pace.Describe(now, time.Now())
		}))
	}, func(added profile.Profile, err error) {
		d.pause = nil
		switch {
		case err == nil:
			p.forget(d)
			p.added(added, nil)
		case d.cancelled:
			p.discard(d)
		case page.Cancelled(err):
			p.Reload()
		default:
			d.problem = err
		}
	})
}

func (p *Page) forget(d *download) {
	p.downloads = slices.DeleteFunc(p.downloads, func(other *download) bool { return other == d })
}

func (p *Page) discard(d *download) {
	d.cancelled = true
	if d.pause != nil {
		d.pause()
		return
	}
	p.forget(d)
	p.env.Change(func(context.Context) error { return p.in.Discard(d.Candidate) })
}

// latest returns a function that any goroutine may call with a value.
// The next frame calls show with the newest value only, so that values do not queue up while the window is hidden.
func latest[T any](env *page.Env, show func(T)) func(T) {
	var waiting atomic.Pointer[T]
	return func(value T) {
		if waiting.Swap(&value) == nil {
			env.Post(func(layout.Context) { show(*waiting.Swap(nil)) })
		}
	}
}

func (p *Page) bar(now setup.Progress) layout.Widget {
	return p.ui.Progress("Download", float32(now.Done)/float32(max(now.Total, 1)))
}

func (d *download) widget(p *Page) layout.Widget {
	e := entry{lead: p.ui.Dot(p.ui.Accent), name: d.Label(), details: facts(d.Quantisation, d.status)}
	toggle := p.button(&d.toggle, "Pause", d.pause)
	if d.pause == nil {
		e.lead = p.ui.Dot(p.ui.Faint())
		e.details = facts(d.Quantisation, "Paused at "+setup.Bytes(d.progress.Done)+" of "+setup.Bytes(d.progress.Total))
		toggle = p.button(&d.toggle, "Resume", func() { p.pull(d.Candidate) })
	}
	if d.Embeds {
		e.marks = append(e.marks, p.ui.Chip("Embedding", p.ui.Dim))
	}
	below := p.bar(d.progress)
	if d.problem != nil {
		e.lead, e.details, below = p.ui.Dot(p.ui.Error), facts(d.Quantisation, setup.Bytes(d.Size)), p.problem(d.problem)
		toggle = p.button(&d.toggle, "Try again", func() { p.pull(d.Candidate) })
	}
	if errors.Is(d.problem, setup.ErrGated) {
		advice := "This model is gated. Accept its terms at huggingface.co/" + d.Repository + ", then give Hearth a token of that account."
		below = p.ui.Label(advice).In(p.ui.NeedsYou).Layout
		giveToken := func() { p.askToken(func() { p.pull(d.Candidate) }) }
		e.lead, e.buttons = p.ui.Dot(p.ui.NeedsYou), []layout.Widget{p.button(&d.token, "Give a token", giveToken)}
	}
	e.buttons = append(e.buttons, toggle, p.button(&d.cancel, "Cancel", func() { p.discard(d) }))
	return widget.Column(gap, p.show(e), below)
}

// tooBigCard is shown in place of the download of a model that is too big for this computer.
type tooBigCard struct {
	*setup.TooBigError
	wanted                   setup.Candidate
	instead, anyway, dismiss widget.Button
}

func (c *tooBigCard) widget(p *Page) layout.Widget {
	take := func(model setup.Candidate) func() {
		return func() {
			p.tooBig = nil
			p.pull(model)
		}
	}
	c.anyway.Kind = widget.Ghost
	anyway := p.button(&c.anyway, "Get it anyway", take(c.wanted))
	e := entry{name: c.Model.Label() + " does not fit", details: c.Detail(), buttons: []layout.Widget{anyway}}
	if other := c.Instead; other.Repository != "" {
		name := other.Label()
		if other.Repository == c.wanted.Repository {
			name = other.Quantisation
		}
		e.buttons = append(e.buttons, p.button(&c.instead, "Get "+name, take(other)))
	}
	e.buttons = append(e.buttons, p.closer(&c.dismiss, "Dismiss", func() { p.tooBig = nil }))
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Border: p.ui.Error}.Layout(gtx, p.ui, p.show(e))
	}
}
