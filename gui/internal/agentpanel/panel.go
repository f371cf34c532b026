// Package agentpanel is the panel under a terminal that shows the agent's runs.
//
// Each run has a worker goroutine, which does all that can block and reports
// through an inbox. Everything else belongs to the goroutine that draws.
package agentpanel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/internal/ask"
	"hearth/knowledge/gather"
	"hearth/sessions/hosts"
	"hearth/store/config"
)

const (
	maxUnfinished = 5
	maxRuns       = 10
)

// Services is what a run needs from the program.
type Services struct {
	*agentcore.Core
	Settings config.Config
	// Asker takes the questions of a login, the vault and Locate.
	Asker ask.Asker
	// OpenSetup shows the setup assistant.
	OpenSetup func()
	// ModelInstalled, if set, is called once a run has set up the first model.
	ModelInstalled func()
	// OpenLink, if set, opens a link in an answer.
	OpenLink func(target string)
	// OpenSource, if set, shows what a citation stands for.
	OpenSource func(gather.Source)
	// ContinueInChat, if set, is offered for a stored run that has ended.
	ContinueInChat func(runID string)
	// Remember, if set, opens the card for a new rule.
	Remember func(text string)
	// SaveSnippet, if set, offers to keep a command.
	SaveSnippet func(snippet.Snippet)
	// Workflow, if set, is offered for a stored run that has succeeded.
	Workflow func(runID string)
	// Save, if set, changes a setting.
	Save func(key, value string)
	// Menu, if set, fills the header's menu.
	Menu func() []widget.MenuItem
}

// Place is where a run works.
type Place struct {
	Host *hosts.Target // nil for this computer
	Dir  string
}

// Locate finds a run's place, and may wait or ask. If the user declines, its
// error is context.Canceled.
type Locate func(context.Context) (Place, error)

// Host is the pane that a panel belongs to.
type Host interface {
	// Services is called in every frame of a panel with runs, and must not block.
	Services() Services
	// Wake asks for a frame. It is called from any goroutine.
	Wake()
	// Hint returns the shortcut of an action, such as "agent_stop", or "".
	Hint(action string) string
}

// State is what a tab shows of its agent.
type State uint8

// The states. A run that the user stopped or declined is Idle.
const (
	Idle State = iota
	Working
	NeedsYou
	Done
	Failed
	Paused
)

// Panel is the runs of one pane. It belongs to the goroutine that draws.
type Panel struct {
	// Inactive says that another pane has the keyboard, which a password's field then leaves alone.
	Inactive bool

	host     Host
	runs     []*run // oldest first
	shown    *run
	embedded bool // it is a Work
	closed   bool
	outcome  State // of the run that ended last, until the panel is put away
	news     State // the latest thing to tell a user who is elsewhere
	workers  sync.WaitGroup

	visible, collapsed, usuallyCollapsed bool

	now     time.Time // of this frame
	sight   sight
	entered event.Tag // the field that was last given the keyboard
	grown   int       // the height that a card or an answer has needed
	dragged int       // the height during a drag

	divider widget.Divider
	header  header
}

// New returns a hidden panel without runs.
func New(host Host) *Panel { return &Panel{host: host} }

// Start begins a run and shows it. An empty goal shows how to give one. The
// panel fills in the task's place and questions; its Emit, if set, also gets every event.
func (p *Panel) Start(task agent.Task, locate Locate) { p.start(nil, task, locate) }

func (p *Panel) start(session *agent.Session, task agent.Task, locate Locate) {
	if p.closed {
		return
	}
	r := newRun(p.host, task, locate)
	r.session = session
	switch {
	case r.goal == "":
		r.explain()
	case p.count((*run).unfinished) >= maxUnfinished:
		r.inbox.put(failure(
			fmt.Sprintf("this pane already has %d unfinished runs; stop one or let it finish, then run this again", maxUnfinished)))
	default:
		w, ctx, cancel := r.newWorker(p.host)
		p.workers.Go(func() {
			defer cancel()
			w.emit(w.work(ctx))
		})
	}
	p.outcome = Idle
	p.add(r)
	p.collapsed = p.startsCollapsed() && r.goal != ""
}

func (p *Panel) add(r *run) {
	if !p.Running() {
		p.grown = 0
	}
	p.runs = slices.DeleteFunc(p.runs, func(r *run) bool { return r.goal == "" })
	if len(p.runs) >= maxRuns {
		if i := slices.IndexFunc(p.runs, func(r *run) bool { return !r.busy() }); i >= 0 {
			p.runs = slices.Delete(p.runs, i, i+1)
		}
	}
	p.runs, r.embedded = append(p.runs, r), p.embedded
	p.followSettings()
	p.show(r)
	p.host.Wake()
}

// CloseRun stops the shown run if need be, and takes its tab away. It stays in the History.
func (p *Panel) CloseRun() {
	if p.HasRuns() {
		p.remove(p.shown)
	}
}

func (p *Panel) remove(r *run) {
	r.stop()
	i := slices.Index(p.runs, r)
	switch p.runs, p.outcome = slices.Delete(p.runs, i, i+1), Idle; {
	case len(p.runs) == 0:
		p.shown, p.visible = nil, false
	case p.shown == r:
		p.shown = p.runs[min(i, len(p.runs)-1)]
	}
}

func (p *Panel) show(r *run) { p.shown, p.visible = r, true }

func (p *Panel) count(is func(*run) bool) (n int) {
	for _, r := range p.runs {
		if is(r) {
			n++
		}
	}
	return n
}

// Update takes in what the runs have reported. Call it once in every frame,
// before any other method, also for a pane that is out of sight.
func (p *Panel) Update(gtx layout.Context) {
	p.now = gtx.Now
	p.sight.nextFrame()
	p.Poll(gtx.Now)
}

// Poll is the part of Update that needs no frame, for a window that gets none while it is hidden.
func (p *Panel) Poll(now time.Time) {
	if p.HasRuns() {
		p.followSettings()
	}
	for _, r := range p.runs {
		r.tick(now)
		for _, e := range r.inbox.take() {
			r.apply(e)
			switch e.(type) {
			case asked, offered:
				p.attend(r)
			case installed:
				p.withdrawOffers()
				if tell := p.host.Services().ModelInstalled; tell != nil {
					tell()
				}
			case undone:
				p.grown = 0
			case ended:
				if r == p.shown {
					p.grown = 0
				}
				if !r.stored {
					p.outcome, p.news = r.state(), r.state()
				}
			}
		}
	}
}

// attend brings up a run that has a question.
func (p *Panel) attend(r *run) {
	if !r.needsYou() {
		return
	}
	if p.news = NeedsYou; !p.showsCards() || p.shown.prompt == nil && !p.shown.needsYou() { // never swap the card that is being read
		p.show(r)
	}
	if secret := r.prompt != nil && r.prompt.secret; !p.compact() && (secret || !p.settings().KeepCollapsed) {
		p.collapsed = false
	}
}

// TakeNews returns NeedsYou, Done or Failed once after a run has got there, and otherwise Idle.
func (p *Panel) TakeNews() (news State) {
	news, p.news = p.news, Idle
	return news
}

// State sums up the runs.
func (p *Panel) State() State {
	for _, state := range []State{NeedsYou, Working, Paused} {
		if p.count(func(r *run) bool { return r.state() == state }) > 0 {
			return state
		}
	}
	return p.outcome
}

// WorkingProfile names the profile that answers the shown run, or is empty unless that is under way.
func (p *Panel) WorkingProfile() string {
	if p.shown == nil || !p.shown.busy() {
		return ""
	}
	return cmp.Or(p.shown.reply.Profile, p.shown.started.Profile)
}

// HasRuns reports whether there is anything to show.
func (p *Panel) HasRuns() bool { return len(p.runs) > 0 }

// Running reports whether any run is unfinished.
func (p *Panel) Running() bool { return p.count((*run).busy) > 0 }

// Stop cancels the shown run. If that has ended it shows one that has not, so
// that nothing is stopped unseen.
func (p *Panel) Stop() {
	switch i := slices.IndexFunc(p.runs, (*run).busy); {
	case i < 0:
	case p.shown.busy():
		p.shown.stop()
	default:
		p.show(p.runs[i])
	}
}

// CanPause reports whether the shown run is under way.
func (p *Panel) CanPause() bool { return p.shown != nil && p.shown.canPause() }

// Pausing reports whether the shown run rests, or is about to.
func (p *Panel) Pausing() bool { return p.CanPause() && p.shown.control.Paused() }

// Pause has the shown run rest before its next request, edit or command, or resumes it.
func (p *Panel) Pause() {
	switch {
	case !p.CanPause():
	case p.shown.control.Paused():
		p.shown.control.Resume()
	default:
		p.shown.control.Pause()
	}
}

// StepRun shows the next run, or with -1 the one before, going round at the ends.
func (p *Panel) StepRun(by int) {
	if n := len(p.runs); n > 0 {
		p.show(p.runs[(slices.Index(p.runs, p.shown)+by+n)%n])
	}
}

// CanRunAgain reports whether the shown run was started here and has ended.
func (p *Panel) CanRunAgain() bool { return p.shown != nil && p.shown.canRunAgain() }

// RunAgain starts the shown run's goal anew.
func (p *Panel) RunAgain() {
	if !p.CanRunAgain() {
		return
	}
	r := p.shown
	task := r.task
	task.Profile = "" // the current one
	p.Start(task, r.locate)
}

// CopyAnswer copies the shown run's answer, or the cause of its failure, and
// reports whether it has either.
func (p *Panel) CopyAnswer(gtx layout.Context) bool {
	if p.shown == nil || p.shown.result() == "" {
		return false
	}
	clip.Write(gtx, clip.Clipboard, p.shown.result())
	p.shown.copied = gtx.Now
	return true
}

// Close cancels every run. The channel is closed once their commands are gone.
func (p *Panel) Close() <-chan struct{} {
	p.closed = true
	for _, r := range p.runs {
		r.stop()
	}
	done := make(chan struct{})
	go func() {
		p.workers.Wait()
		close(done)
	}()
	return done
}
