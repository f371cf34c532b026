package agentpanel

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/gui/internal/widget"
)

// idleLimit is how long after its last run a conversation is still continued from the prompt.
const idleLimit = 30 * time.Minute

// conversation is a series of runs that share a model's context. The panel has a tab for each conversation.
type conversation struct {
	runs []*run // oldest first; only the last can be busy
	// picked is the run that was opened from the list of stored runs. It is cleared when a new run starts.
	picked *run
	// machine is the address of the host that the runs work on, or empty for this computer. hostName is the user's name for that host.
	machine, hostName string
	profile           string
	profileNamed      bool // the user has named a profile since the window opened
	idleSince         time.Time
	waiting           []message

	// session is set by the first worker that needs it. If resumes is set, the session continues the stored run with that ID.
	session atomic.Pointer[agent.Session]
	resumes string
	workers sync.WaitGroup

	jobs   jobList
	scroll widget.Scroll
	tab    runTab
}

// request holds what is needed to start a run.
type request struct {
	task   agent.Task
	locate Locate
}

// message is text that the user has sent and the model has not received yet.
type message struct {
	text string
	// steered says that the message was passed to the active run.
	steered bool
	// request is set for a line typed at the shell prompt, which has its own folder and last command.
	request *request
}

func (c *conversation) last() *run { return c.runs[len(c.runs)-1] }

func (c *conversation) title() string { return c.runs[0].title }

// blank reports whether the conversation holds only the hint on how to start.
func (c *conversation) blank() bool { return c.runs[0].goal == "" }

// subject is the run that actions such as "delete this run" apply to.
func (c *conversation) subject() *run { return cmp.Or(c.picked, c.last()) }

// latestStored is the ID of its newest stored run, or "".
func (c *conversation) latestStored() string {
	for _, r := range slices.Backward(c.runs) {
		if id := r.transcript.Started.Run; id != "" {
			return id
		}
	}
	return c.resumes
}

// actions yields the expandable rows of all the conversation's runs.
func (c *conversation) actions(yield func(*action) bool) {
	for _, r := range c.runs {
		for a := range r.actions {
			if !yield(a) {
				return
			}
		}
	}
}

// rowsBefore counts the rows of the runs before r.
func (c *conversation) rowsBefore(r *run) (count int) {
	for _, earlier := range c.runs[:slices.Index(c.runs, r)] {
		count += len(earlier.allRows())
	}
	return count
}

// markReceived records that the model has received the oldest of the steered messages.
func (c *conversation) markReceived() {
	if len(c.waiting) > 0 && c.waiting[0].steered {
		c.waiting = c.waiting[1:]
	}
}

// steer offers the waiting messages, in order, to the active run.
func (c *conversation) steer() {
	r, session := c.last(), c.session.Load()
	if session == nil || !r.unfinished() || r.stopping {
		return
	}
	for i := range c.waiting {
		m := &c.waiting[i]
		if m.request != nil {
			return
		}
		m.steered = m.steered || session.Steer(m.text)
		if !m.steered {
			return
		}
	}
}

// takeUnsent removes the messages that no run has taken, and returns their text.
func (c *conversation) takeUnsent() string {
	var texts []string
	c.waiting = slices.DeleteFunc(c.waiting, func(m message) bool {
		if !m.steered {
			texts = append(texts, m.text)
		}
		return !m.steered
	})
	return strings.Join(texts, "\n")
}

// followUpKind returns the kind of run for a reply. A reply may never do more than the run before it could.
func (c *conversation) followUpKind() event.Kind {
	r := c.last()
	kind := cmp.Or(r.transcript.Started.Kind, r.task.Kind)
	if kind == event.AskOnly || kind == event.Planning && !r.implemented {
		return kind
	}
	return event.Act
}

// Start begins a run and shows it.
// The run continues the shown conversation, unless that is busy, has been idle for idleLimit, or is on another machine.
// An empty goal only shows the conversation, or a hint on how to start one.
// The panel fills in where the task runs and who answers its questions. The task's Emit, if set, also gets every event.
func (p *Panel) Start(task agent.Task, locate Locate) {
	next := request{task, locate}
	switch {
	case p.closed:
	case p.shown != nil && p.shown.loading:
		p.deferred = append(p.deferred, next)
	case !p.continues():
		p.StartNew(task, locate)
	case strings.TrimSpace(task.Goal) == "":
		p.Expand()
	default:
		// A user who has just made a local model the default expects it to get the next line, whichever profile the conversation used.
		c := p.shown.conversation
		c.profileNamed = c.profileNamed || task.Profile != ""
		next.task.PreferLocal = !c.profileNamed
		p.send(c, message{text: task.Goal, request: &next})
	}
}

// StartNew is Start in a conversation of its own.
func (p *Panel) StartNew(task agent.Task, locate Locate) {
	p.begin(&conversation{machine: p.machine(), profileNamed: task.Profile != ""}, request{task, locate})
}

// NewConversation opens an empty conversation for the next goal. The shown one keeps its tab.
func (p *Panel) NewConversation() { p.StartNew(agent.Task{}, nil) }

// Continues names the conversation that Start would continue now, and its profile. The title is empty if there is none.
func (p *Panel) Continues() (title, profile string) {
	if !p.continues() {
		return "", ""
	}
	return p.shown.conversation.title(), p.shown.conversation.profile
}

func (p *Panel) continues() bool {
	r := p.shown
	if r == nil || r.conversation.blank() || r.conversation.machine != p.machine() {
		return false
	}
	if r.busy() && !r.stopping && !r.asksAboutJobs() {
		return false
	}
	return r.stopping || p.clock().Sub(r.conversation.idleSince) < idleLimit
}

func (p *Panel) machine() string {
	if machine := p.host.Services().Machine; machine != nil {
		return machine()
	}
	return ""
}

// send gives a message to the open card, or else to the run under way, or else makes it a follow-up.
func (p *Panel) send(c *conversation, m message) {
	if q := c.last().prompt; q != nil && q.takesReply != nil && q.takesReply(m.text) {
		return
	}
	c.waiting = append(c.waiting, m)
	c.scroll.StartAt(pastLastRow)
	p.deliver(c)
	p.host.Wake()
}

// deliver passes the waiting messages to the active run, or starts a follow-up run with the first of them.
func (p *Panel) deliver(c *conversation) {
	if len(c.waiting) == 0 || c.last().busy() || p.embedded { // the owner of a Work starts its follow-ups
		c.steer()
		return
	}
	m := c.waiting[0]
	c.waiting = c.waiting[1:]
	if m.request == nil {
		m.request = p.followUp(c, m.text)
	}
	p.begin(c, *m.request)
}

// followUp is the request for a reply. It works where the last run did, wherever the shell has gone since.
func (p *Panel) followUp(c *conversation, text string) *request {
	last := c.last()
	task, _ := p.host.Services().NewRun(text, c.followUpKind())
	task.Offer = agent.OfferNever
	mode, _ := agent.ParseMode(cmp.Or(last.transcript.Started.Mode, last.task.Mode.String()))
	task.DefaultMode = last.task.DefaultMode // if set, the settings and the host choose the mode again
	if !task.DefaultMode && task.Mode != agent.ReadOnly && (mode == agent.ReadOnly || mode == agent.ConfirmEach) {
		task.Mode = mode
	}
	if c.machine != p.machine() {
		task.Live = nil // the pane's shell may have moved elsewhere
	}
	return &request{task, last.locate}
}
