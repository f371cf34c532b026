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

// quietLimit is how long after its last run a conversation is still continued from the prompt.
const quietLimit = 30 * time.Minute

// conversation is the runs that share a model's context. The panel has a tab for each.
type conversation struct {
	runs []*run // oldest first; only the last can be busy
	// picked is the run that was opened from the list, until the conversation goes on.
	picked *run
	// machine is the address of the host that it works on, or empty for this computer. hostName is the user's name for that.
	machine, hostName string
	profile           string
	profileNamed      bool // by the user, since the window opened
	quietSince        time.Time
	waiting           []message

	// session is set by the first worker that needs it. It resumes the stored run resumes, unless that is empty.
	session atomic.Pointer[agent.Session]
	resumes string
	workers sync.WaitGroup

	jobs   jobList
	scroll widget.Scroll
	tab    runTab
}

// request is all that starts a run.
type request struct {
	task   agent.Task
	locate Locate
}

// message is text that the user has sent, and the model has not yet got.
type message struct {
	text string
	// steered says that the run under way has taken it.
	steered bool
	// request is set for a line from the prompt, which brings its own folder and last command.
	request *request
}

func (c *conversation) last() *run { return c.runs[len(c.runs)-1] }

func (c *conversation) title() string { return c.runs[0].title }

// blank reports whether it only holds the hint on how to start.
func (c *conversation) blank() bool { return c.runs[0].goal == "" }

// subject is the run that "this run" means in the actions.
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

// actions yields the rows of all its runs that can be opened.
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

// heard notes that the model has got the oldest of the steered messages.
func (c *conversation) heard() {
	if len(c.waiting) > 0 && c.waiting[0].steered {
		c.waiting = c.waiting[1:]
	}
}

// steer offers the waiting messages, in order, to the run under way.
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

// followUpKind keeps a reply from doing more than the run before it could.
func (c *conversation) followUpKind() event.Kind {
	r := c.last()
	kind := cmp.Or(r.transcript.Started.Kind, r.task.Kind)
	if kind == event.AskOnly || kind == event.Planning && !r.implemented {
		return kind
	}
	return event.Act
}

// Start begins a run and shows it. The run continues the shown conversation, unless that is at work, has
// been quiet for long, or is on another machine. An empty goal only shows the conversation, or how to start one.
// The panel fills in the task's place and questions; its Emit, if set, also gets every event.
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
		// Who has just made a local model the default expects it to get the next line, whatever the panel holds.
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

// NewConversation leaves the shown conversation in its tab, so that the next goal starts another.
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
	return r.stopping || p.clock().Sub(r.conversation.quietSince) < quietLimit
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
	c.scroll.StartAt(farEnd)
	p.deliver(c)
	p.host.Wake()
}

// deliver passes on the messages that wait.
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
	task.DefaultMode = last.task.DefaultMode // then the settings and the host decide anew
	if !task.DefaultMode && task.Mode != agent.ReadOnly && (mode == agent.ReadOnly || mode == agent.ConfirmEach) {
		task.Mode = mode
	}
	if c.machine != p.machine() {
		task.Live = nil // the pane's shell is somewhere else
	}
	return &request{task, last.locate}
}
