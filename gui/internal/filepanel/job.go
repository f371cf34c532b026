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

// maxTransfers run at once, so that a small one can pass a large one. The others are queued.
const maxTransfers = 2

// task describes a file operation that the user asked for.
type task struct {
	kind   kind
	source Source
	from   []string
	into   string
}

func (t task) name() string { return nameOfAll(t.from) }

// job is a running task, or its outcome. Only meter is shared with its goroutine.
type job struct {
	task
	work       *future.Future[files.Result] // nil while it is queued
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

func (j *job) queued() bool { return j.running() && j.work == nil }

func (p *Panel) stop(j *job) {
	if j.queued() {
		j.outcome = "Cancelled"
		return
	}
	j.cancelling = true
	j.work.Cancel()
}

func (p *Panel) start(t task) {
	// A new job replaces those that succeeded.
	p.jobs = append(slices.DeleteFunc(p.jobs, func(j *job) bool { return !j.running() && !j.failed }), &job{task: t})
	p.jobScroll.Reveal(len(p.jobs) - 1)
	p.inUse = true
	p.queue.Wake()
	p.runQueued()
}

// runQueued starts jobs in their order, as far as there is room.
func (p *Panel) runQueued() {
	active := 0
	for _, j := range p.jobs {
		if j.running() && !j.queued() {
			active++
		}
	}
	for _, j := range p.jobs {
		if j.queued() && active < maxTransfers && p.ctx.Err() == nil {
			active++
			work := func(ctx context.Context) (files.Result, error) { return p.perform(ctx, j.task, &j.meter) }
			j.work = future.Go(p.ctx, p.queue, work, func(result files.Result, err error) { p.finish(j, result, err) })
		}
	}
}

// perform runs a task, and may block. It waits for a connection that is down, both at the start and later.
func (p *Panel) perform(ctx context.Context, t task, meter *files.Meter) (result files.Result, err error) {
	if t.kind == deleting {
		err = t.source.use(ctx, func(fsys files.FS) (err error) {
			result, err = files.Delete(ctx, fsys, meter, t.from...)
			return err
		})
		return result, err
	}
	var releases []func()
	defer func() {
		for _, release := range releases {
			release()
		}
	}()
	connect := func(ctx context.Context) (from, to files.FS, err error) {
		to, err = files.Retry(ctx, func() (files.FS, error) {
			fsys, release, err := t.source.Open(ctx)
			if err == nil {
				releases = append(releases, release)
			}
			return fsys, err
		})
		if t.kind == downloading {
			return to, files.Local(), err
		}
		return files.Local(), to, err
	}
	machine := machineName(t.source)
	if t.kind == downloading {
		machine = machineName(thisComputer)
	}
	job := files.Copy{Meter: meter, Reconnect: connect, Existing: p.conflictAsker(machine, len(t.from))}
	for _, name := range t.from {
		job.Items = append(job.Items, files.Item{Source: name, Target: path.Join(t.into, path.Base(name))})
	}
	if job.From, job.To, err = connect(ctx); err != nil {
		return result, err
	}
	return job.Run(ctx)
}

func (p *Panel) finish(j *job, result files.Result, err error) {
	j.outcome, j.failed = j.summary(result, err)
	j.problems = result.Problems
	p.runQueued()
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
		p.changed(j.source.Name, path.Dir(j.from[0]), "")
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
	where := result.Targets[0]
	if len(result.Targets) > 1 {
		where = t.into
	}
	if t.kind == uploading {
		return fmt.Sprintf("Uploaded %s to %s", amount, machineName(t.source)), false
	}
	return fmt.Sprintf("Downloaded %s to %s", amount, files.Shown(where)), false
}

// removeLeftovers deletes the temporary files of interrupted uploads, once the host answers again.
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
