// Package agentpanel is the panel under a terminal that shows the agent's runs.
//
// A [Panel] belongs to one pane, which it reaches through a [Host].
// A [Work] is a single run without the panel's header, for a chat to embed.
// Runs that follow one another form a conversation, which has a tab. A run's rows show the steps of its [event.Transcript].
//
// Each run has a worker goroutine, which does all that can block and sends events to an inbox.
// [Panel.Update] applies them once per frame.
// When the agent has a question, such as an approval, the worker sends a card and waits for the reply.
// A card ignores answers during its first moments on screen, and cannot approve a step until the rows that name the step have been in view.
//
// Everything but the worker and the inbox belongs to the goroutine that draws.
package agentpanel

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"time"

	gioevent "gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/internal/ask"
	"hearth/knowledge/gather"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/store/config"
)

const (
	maxUnfinished = 5
	maxRuns       = 10
	// pastLastRow is a row index past the end of any list.
	pastLastRow = 1 << 30
)

// Services holds the panel's dependencies.
type Services struct {
	*agentcore.Core
	Settings config.Config
	// Asker shows the questions of a login, of the vault and of Locate.
	Asker ask.Asker
	// NewRun prepares the run for a goal from the reply field, using the settings and the pane. It may be nil for a Work.
	NewRun func(goal string, kind event.Kind) (agent.Task, Locate)
	// Machine, if set, returns the address of the pane's host, or "" for this computer.
	Machine func() string
	// OpenSetup shows the setup assistant.
	OpenSetup func()
	// OpenWizard, if set, shows the profile wizard for a server or tool that was found. For the zero value it shows the cloud services.
	OpenWizard func(gateway.Found)
	// ModelInstalled, if set, is called once a run has set up the first model.
	ModelInstalled func()
	// OpenLink, if set, opens a link in an answer.
	OpenLink func(target string)
	// OpenSource, if set, shows the source of a citation.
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
	Host  *hosts.Target // nil for this computer
	Route route.Route
	Dir   string
	// Brief, if set, adds to a task what else the pane knows.
	Brief func(*agent.Task)
}

// Locate finds where a run works. It may block, or ask the user. If the user declines, the error is context.Canceled.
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

// State is the agent's status, as a tab shows it.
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

// Panel shows the runs of one pane. It belongs to the goroutine that draws.
type Panel struct {
	// Inactive says that another pane has the focus. A password field then does not take it.
	Inactive bool

	host     Host
	clock    func() time.Time
	runs     []*run // the latest of each conversation, in the order of the tabs
	shown    *run
	deferred []request // lines that were typed while the shown conversation was loading
	embedded bool      // the panel belongs to a Work
	closed   bool
	outcome  State          // of the run that ended last, until the panel is hidden
	news     State          // the latest state to notify the user of; see TakeNews
	releases sync.WaitGroup // the cleanup of closed conversations

	visible, collapsed, usuallyCollapsed bool
	// maximized says that the panel fills the window. forCard says that it does so only until the card is answered.
	maximized, forCard bool
	wasMaximized       bool        // as last drawn
	size               image.Point // as last drawn in its usual place

	now       time.Time // of this frame
	cardTimer cardTimer
	entered   gioevent.Tag // the field that was last given the focus
	grown     int          // the height that a card or an answer has needed
	dragged   int          // the height during a drag

	divider widget.Divider
	header  header
	reply   replyBar
}

// New returns a hidden panel without runs.
func New(host Host) *Panel {
	// Round(0) strips the monotonic reading, so that the clock also counts the time that the computer sleeps.
	return &Panel{host: host, clock: func() time.Time { return time.Now().Round(0) }}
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

// Update applies the events that the runs have reported. Call it once in every frame, before any other method, even for a hidden pane.
func (p *Panel) Update(gtx layout.Context) {
	p.now = gtx.Now
	p.cardTimer.nextFrame()
	p.Poll(gtx.Now)
	if !p.showsCards() || p.Inactive || p.forCard && p.shown.card() == nil {
		p.maximized = false
	}
	p.reply.hasKeyboard = p.reply.hasKeyboard && p.visible && !p.collapsed
}

// Poll is the part of Update that needs no frame, for a window that gets none while it is hidden.
func (p *Panel) Poll(now time.Time) {
	if p.HasRuns() {
		p.followSettings()
	}
	for _, r := range slices.Clone(p.runs) {
		r.tick(now)
		for _, e := range r.inbox.take() {
			p.take(r, e)
		}
	}
	for _, r := range slices.Clone(p.runs) {
		r.conversation.refreshJobs(now)
		p.deliver(r.conversation)
	}
	deferred := p.deferred
	p.deferred = nil
	for _, next := range deferred {
		p.Start(next.task, next.locate)
	}
}

// take applies an event to its run, and to the panel as a whole.
func (p *Panel) take(r *run, e event.Event) {
	if stored, ok := e.(loaded); ok {
		p.finishLoading(r, stored)
		return
	}
	answered := r.answer != ""
	r.apply(e)
	switch e.(type) {
	case asked, offered:
		p.showIfAsking(r)
	case installed:
		p.withdrawOffers()
		if tell := p.host.Services().ModelInstalled; tell != nil {
			tell()
		}
	case undone:
		p.grown = 0
	case ended:
		if r == p.shown && !answered { // an answer that is being read stays where it is
			p.grown = 0
		}
		p.outcome, p.news = r.state(), r.state()
	}
}

// showIfAsking shows a run if it has a question for the user.
func (p *Panel) showIfAsking(r *run) {
	if !r.needsYou() {
		return
	}
	p.news = NeedsYou
	// Never switch away from a card that the user is reading, or from a reply that they are typing.
	if !p.showsCards() || p.shown.prompt == nil && !p.shown.needsYou() && !p.writing() {
		p.show(r)
	}
	if secret := r.prompt != nil && r.prompt.secret; !p.compact() && (secret || !p.settings().KeepCollapsed) {
		p.collapsed = false
	}
}

// TakeNews returns NeedsYou, Done or Failed once after a run has reached that state. Otherwise it returns Idle.
func (p *Panel) TakeNews() (news State) {
	news, p.news = p.news, Idle
	return news
}

// State returns the combined state of all runs.
func (p *Panel) State() State {
	for _, state := range []State{NeedsYou, Working, Paused} {
		if p.count(func(r *run) bool { return r.state() == state }) > 0 {
			return state
		}
	}
	return p.outcome
}

// WorkingProfile names the profile of the shown run. It is empty unless that run is active.
func (p *Panel) WorkingProfile() string {
	if p.shown == nil || !p.shown.busy() {
		return ""
	}
	return cmp.Or(p.shown.transcript.Reply.Profile, p.shown.transcript.Started.Profile)
}

// HasRuns reports whether there is anything to show.
func (p *Panel) HasRuns() bool { return len(p.runs) > 0 }

// Running reports whether any run is unfinished.
func (p *Panel) Running() bool { return p.count((*run).busy) > 0 }

// Stop cancels the shown run. If that has ended, Stop only switches to a run that is still busy, so that no hidden run is stopped.
func (p *Panel) Stop() {
	switch i := slices.IndexFunc(p.runs, (*run).busy); {
	case i < 0:
	case p.shown.busy():
		p.shown.stop()
		// Move the waiting messages back to the field. They must not start the next run, and must not be lost.
		if unsent := p.shown.conversation.takeUnsent(); unsent != "" {
			p.reply.field.SetText(strings.TrimSpace(unsent + "\n" + p.reply.field.Text()))
		}
	default:
		p.show(p.runs[i])
	}
}

// CanPause reports whether the shown run is under way.
func (p *Panel) CanPause() bool { return p.shown != nil && p.shown.canPause() }

// Pausing reports whether the shown run is paused, or is about to pause.
func (p *Panel) Pausing() bool { return p.CanPause() && p.shown.control.Paused() }

// Pause pauses the shown run before its next request, edit or command, or resumes it.
func (p *Panel) Pause() {
	switch {
	case !p.CanPause():
	case p.shown.control.Paused():
		p.shown.control.Resume()
	default:
		p.shown.control.Pause()
	}
}

// StepRun shows the next run, or with -1 the previous one. It wraps around at the ends.
func (p *Panel) StepRun(by int) {
	if n := len(p.runs); n > 0 {
		p.show(p.runs[(slices.Index(p.runs, p.shown)+by+n)%n])
	}
}

// CanRunAgain reports whether the shown run was started here and has ended.
func (p *Panel) CanRunAgain() bool { return p.shown != nil && p.shown.canRunAgain() }

// RunAgain starts a new run with the shown run's goal.
func (p *Panel) RunAgain() {
	if !p.CanRunAgain() {
		return
	}
	r := p.shown
	if len(r.conversation.runs) > 1 { // a follow-up means nothing without the runs before it
		p.begin(r.conversation, r.request)
		return
	}
	task := r.task
	// Keep the named profile only if it is local. Otherwise the current default applies.
	if !r.transcript.Started.Local {
		task.Profile = ""
	}
	p.StartNew(task, r.locate)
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

// Close cancels every run, and leaves background jobs running. The channel is closed once the runs' commands have ended.
func (p *Panel) Close() <-chan struct{} {
	if !p.closed {
		p.closed = true
		for _, r := range p.runs {
			p.release(r.conversation)
		}
	}
	done := make(chan struct{})
	go func() {
		p.releases.Wait()
		close(done)
	}()
	return done
}
