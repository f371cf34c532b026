package filepanel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
	"hearth/sessions/ssh"
)

type kind uint8

const (
	uploading kind = iota
	downloading
	deleting
)

// task is what the user asked for.
type task struct {
	kind       kind
	source     Source
	from, into string
}

func (t task) name() string { return shortName(path.Base(t.from)) }

// job is a task under way, or its outcome. Only meter is shared with its goroutine.
type job struct {
	task
	work       *future.Future[files.Result]
	cancelling bool
	meter      files.Meter
	pace       files.Pace

	outcome      string // set at the end
	failed       bool
	problems     []error
	close, retry widget.Button
	details      widget.Button
}

func (j *job) running() bool { return j.outcome == "" }

func (j *job) stop() {
	j.cancelling = true
	j.work.Cancel()
}

func (p *Panel) start(t task) {
	j := &job{task: t}
	// A new job takes the place of those that went well.
	p.jobs = append(slices.DeleteFunc(p.jobs, func(j *job) bool { return !j.running() && !j.failed }), j)
	p.jobScroll.Reveal(len(p.jobs) - 1)
	p.inUse = true
	p.queue.Wake()
	work := func(ctx context.Context) (result files.Result, err error) {
		err = t.source.use(ctx, func(fsys files.FS) (err error) {
			result, err = p.perform(ctx, t, fsys, &j.meter)
			return err
		})
		return result, err
	}
	j.work = future.Go(p.ctx, p.queue, work, func(result files.Result, err error) { p.finish(j, result, err) })
}

func (p *Panel) perform(ctx context.Context, t task, fsys files.FS, meter *files.Meter) (files.Result, error) {
	if t.kind == deleting {
		return files.Delete(ctx, fsys, t.from, meter)
	}
	from, to, machine := files.Local(), fsys, machineName(t.source)
	if t.kind == downloading {
		from, to, machine = to, from, machineName(thisComputer)
	}
	return files.Copy{
		From: from, To: to, Meter: meter, Items: []files.Item{{Source: t.from, Target: path.Join(t.into, path.Base(t.from))}},
		Existing: func(ctx context.Context, c files.Conflict) (files.Choice, error) {
			return p.askExisting(ctx, machine, c)
		},
	}.Run(ctx)
}

func (p *Panel) finish(j *job, result files.Result, err error) {
	j.outcome, j.failed = j.summary(result, err)
	j.problems = result.Problems
	target := ""
	if len(result.Targets) > 0 && err == nil {
		target = path.Base(result.Targets[0])
	}
	switch j.kind {
	case uploading:
		p.leftovers[j.source.Name] = append(p.leftovers[j.source.Name], result.Leftovers...)
		p.changed(j.source.Name, j.into, target)
	case downloading:
		p.changed("", j.into, target)
	case deleting:
		p.changed(j.source.Name, path.Dir(j.from), "")
	}
	switch {
	case p.visible:
	case j.failed:
		p.ui.ToastError(j.name() + ": " + j.outcome)
	default:
		p.ui.Toast(j.name() + ": " + j.outcome)
	}
}

func (t task) summary(result files.Result, err error) (text string, failed bool) {
	count := english.Plural(int(result.Files), "file", "")
	switch {
	case errors.Is(err, context.Canceled) && len(result.Leftovers) > 0:
		return "Cancelled. The host does not answer; the unfinished file is removed when it does.", false
	case errors.Is(err, context.Canceled) && result.Files > 0:
		return "Cancelled after " + count, false
	case errors.Is(err, context.Canceled):
		return "Cancelled", false
	case errors.Is(err, ssh.ErrLost) && len(result.Leftovers) > 0:
		return "The connection was lost. Once it is back, the unfinished file is removed and you can retry.", true
	case err != nil:
		return widget.Sentence(err.Error()), true
	case len(result.Problems) == 1 && result.Files == 0:
		return widget.Sentence(result.Problems[0].Error()), true
	case len(result.Problems) > 0:
		return fmt.Sprintf("%s done, %d left out. %s", count, len(result.Problems), widget.Sentence(result.Problems[0].Error())), true
	case t.kind == deleting:
		return "Deleted", false
	case len(result.Targets) == 0:
		return "Skipped", false
	}
	amount := humanize.Bytes(uint64(result.Bytes))
	if result.Files != 1 {
		amount = count + ", " + amount + ","
	}
	if t.kind == uploading {
		return fmt.Sprintf("Uploaded %s to %s", amount, machineName(t.source)), false
	}
	return fmt.Sprintf("Downloaded %s to %s", amount, files.Shown(result.Targets[0])), false
}

// removeLeftovers tidies up after broken uploads, now that the host has answered.
func (p *Panel) removeLeftovers() {
	source := p.browser.source
	names := p.leftovers[source.Name]
	if len(names) == 0 {
		return
	}
	delete(p.leftovers, source.Name)
	dir := path.Dir(names[0])
	remove := func(fsys files.FS) error {
		for ; len(names) > 0; names = names[1:] {
			if err := fsys.Remove(names[0]); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}
	future.Do(p.ctx, p.queue, func(ctx context.Context) error { return source.use(ctx, remove) }, func(err error) {
		p.leftovers[source.Name] = append(p.leftovers[source.Name], names...)
		if err == nil {
			p.changed(source.Name, dir, "")
		}
	})
}
