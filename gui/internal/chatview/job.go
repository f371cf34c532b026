package chatview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/store/policy"
)

// job is the state of the answer that is being generated for the last turn.
type job struct {
	started    time.Time
	status     string
	stop       func()
	concluding bool
	// settled, if set, is closed once the answer has ended and is stored.
	settled chan struct{}

	mu     sync.Mutex
	events []inference.Event
}

// put queues an event, and reports whether the queue was empty. It is safe from any goroutine.
func (j *job) put(e inference.Event) (first bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events = append(j.events, e)
	return len(j.events) == 1
}

func (j *job) take() []inference.Event {
	j.mu.Lock()
	defer j.mu.Unlock()
	events := j.events
	j.events = nil
	return events
}

// Answering reports whether an answer is under way.
func (s *Screen) Answering() bool { return s.job != nil }

// CannotAsk says why no question can be asked now, or returns "".
func (s *Screen) CannotAsk() string {
	switch {
	case locked.Why(policy.Chat) != "":
		return locked.Why(policy.Chat)
	case s.chat.ReadOnly():
		return widget.Sentence(chat.ErrReadOnly.Error())
	case s.job != nil:
		return "Wait for the answer, or stop it"
	case s.deleting:
		return "A message is being deleted"
	case len(s.attacher.waiting) > 0:
		return "A file is still being read"
	case s.composer.gone != "":
		return "Choose another profile first"
	}
	return ""
}

// Ask sends a question. It does nothing if CannotAsk gives a reason.
func (s *Screen) Ask(e chat.Exchange) {
	if s.CannotAsk() == "" {
		s.turns = append(s.turns, s.newTurn(s.chat.Add(e)))
		s.answer()
	}
}

// Retry answers the last question again, with the profile that is chosen now.
func (s *Screen) Retry() {
	if s.Empty() || s.CannotAsk() != "" {
		return
	}
	s.stopEditing()
	e := s.last().Exchange
	e.Answer = (chat.Answer{State: chat.Answering})
	if s.last().work != nil {
		s.last().work.Stop()
	}
	s.turns[len(s.turns)-1] = s.newTurn(e)
	s.answer()
}

// Stop stops the current answer. The text received so far stays.
func (s *Screen) Stop() {
	if s.job != nil {
		s.job.stop()
	}
}

// Close stops all work of the chat. The channels are closed once its answer is stored and its runs' commands have ended.
func (s *Screen) Close() (ended []<-chan struct{}) {
	s.Stop()
	if s.job != nil && s.job.settled != nil {
		ended = append(ended, s.job.settled)
	}
	unsent := ""
	for _, work := range s.works() {
		unsent += work.TakeUnsent()
		ended = append(ended, work.Panel().Close())
	}
	draft, kept := strings.TrimSpace(unsent+"\n"+s.composer.field.Text()), make(chan struct{})
	page.Go(s.env, func(context.Context) (struct{}, error) {
		defer close(kept)
		return struct{}{}, s.chat.KeepDraft(draft)
	}, func(_ struct{}, err error) { s.env.Report(err) })
	return append(ended, kept)
}

func (s *Screen) works() (all []*agentpanel.Work) {
	for _, t := range s.turns {
		if t.work != nil {
			all = append(all, t.work)
		}
	}
	if s.jobs != nil && !slices.Contains(all, s.jobs) { // a retry has replaced its turn
		all = slices.Insert(all, 0, s.jobs)
	}
	if s.fileWrite.work != nil {
		all = append(all, s.fileWrite.work)
	}
	return all
}

// Panel returns the panel of the run that the agent's shortcuts apply to, or nil.
func (s *Screen) Panel() (panel *agentpanel.Panel) {
	for _, work := range s.works() {
		if panel == nil || !panel.Asking() {
			panel = work.Panel()
		}
	}
	return panel
}

// JobPanel returns the panel that holds the background jobs of this chat's agent, or nil.
func (s *Screen) JobPanel() *agentpanel.Panel {
	if s.jobs == nil {
		return nil
	}
	return s.jobs.Panel()
}

// State returns the state that the chat's tab shows.
func (s *Screen) State() agentpanel.State {
	switch panel := s.Panel(); {
	case panel != nil && (panel.State() == agentpanel.NeedsYou || panel.State() == agentpanel.Paused):
		return panel.State()
	case s.job != nil:
		return agentpanel.Working
	}
	return agentpanel.Idle
}

func (s *Screen) answer() {
	t, j := s.last(), &job{started: time.Now(), status: "waiting for the model"}
	s.job = j
	s.finder.search()
	s.scroll.StartAt(1 << 30)
	if t.Agent {
		s.startAgent(t, j)
		return
	}
	j.settled = make(chan struct{})
	web := s.webChoice()
	j.stop = page.Go(s.env, func(ctx context.Context) (chat.Answer, error) {
		defer close(j.settled)
		return s.chat.Answer(ctx, chat.AnswerOptions{Why: "chat", Web: web, Rendered: true, Retracts: true, On: func(e inference.Event) {
			if j.put(e) {
				s.wake()
			}
		}})
	}, s.finish)
}

func (s *Screen) startAgent(t *turn, j *job) {
	task := agent.NewTask(s.env.Config().Agent)
	task.DefaultMode = true
	session := s.chat.Brief(&task)
	if s.session != nil {
		session.ShareJobs(s.session)
	}
	task.Web = s.webChoice()
	// Use the profile that the composer shows, not that of the agent role.
	task.Profile = cmp.Or(s.chat.Info().Profile, s.composer.usual)
	task.Emit = func(e event.Event) {
		if started, ok := e.(event.Started); ok {
			s.chat.Working(started.Run)
		}
	}
	var err error
	if t.work, err = s.host.Terminal().Work(session, task); err != nil {
		s.conclude(event.Ended{Outcome: event.Failed, Reason: err.Error()})
		return
	}
	if s.jobs != nil {
		s.jobs.HandOver()
	}
	s.session = session
	s.jobs = t.work
	j.stop = t.work.Stop
	t.arrange()
}

func (s *Screen) conclude(end event.Ended) {
	s.job.concluding, s.job.stop = true, func() {}
	page.Go(s.env, func(context.Context) (chat.Answer, error) { return s.chat.Conclude(end), nil }, s.finish)
}

// finish ends the last turn with its complete answer, which also holds any error.
func (s *Screen) finish(a chat.Answer, err error) {
	t := s.last()
	s.takeEvents()
	if t.Agent || t.Chart != "" || err != nil && a.State == chat.Complete { // its text did not stream, or was replaced
		t.view = markdown.NewView(s.wake)
		t.view.Append(a.Text)
	}
	t.view.Finish()
	t.Answer, s.job = a, nil
	t.arrange()
	s.finder.search()
	if a.State == chat.Failed {
		s.Reload() // the profile may be gone
	}
	if t.work != nil {
		s.followUp(t)
	}
}

func (s *Screen) takeEvents() {
	t, j := s.last(), s.job
	var thought strings.Builder
	for _, e := range j.take() {
		switch e.Kind {
		case inference.EventText:
			t.view.Append(e.Text)
			j.status = "answering"
		case inference.EventReasoning:
			thought.WriteString(e.Text)
			j.status = "reasoning"
		case inference.EventStatus:
			j.status = e.Text
		case inference.EventRetract:
			t.view, t.thoughts = markdown.NewView(s.wake), nil
			thought.Reset()
			t.arrange()
		}
	}
	if thought.Len() > 0 {
		t.appendReasoning(thought.String())
	}
}

// Poll returns the state that the agent has reached since the last call, or Idle. It needs no frame, because a hidden window may get none.
func (s *Screen) Poll(now time.Time) agentpanel.State {
	if s.Empty() || s.last().work == nil {
		return agentpanel.Idle
	}
	panel := s.last().work.Panel()
	panel.Poll(now)
	return panel.TakeNews()
}

// CanPause reports whether the agent is answering.
func (s *Screen) CanPause() bool {
	return s.job != nil && s.last().work != nil && s.last().work.Panel().CanPause()
}

// Pause pauses the agent before its next step, or resumes it.
func (s *Screen) Pause() {
	if s.CanPause() {
		s.last().work.Panel().Pause()
	}
}

// Update applies the events that have arrived. Call it in every frame, even while the chat is hidden.
func (s *Screen) Update(gtx layout.Context) {
	for _, work := range s.works() {
		work.Update(gtx)
	}
	if s.job == nil || s.job.concluding {
		return
	}
	s.takeEvents()
	if s.last().work != nil {
		if end, ended := s.last().work.Result(); ended {
			s.conclude(end)
		}
	}
}
