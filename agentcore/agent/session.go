package agent

import (
	"context"
	"sync"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/inference/mask"
	"hearth/sessions/hosts"
)

// Session is a conversation with the agent, and the jobs that it has started. It is safe for concurrent use.
type Session struct {
	agent   *Agent
	secrets *mask.Known
	jobs    *tool.Jobs
	inbox   inbox

	// running is held by the current run, and guards the fields below it.
	running      sync.Mutex
	conversation *conversation.Conversation
	id           string // the ID of the first stored run
	lastPlace    event.Probed
	lastChosen   string
	lastMachine  *string // the address of the last run's host, which is empty for this computer
	budget       *conversation.Budget
	budgetFor    string // the profile that budget belongs to
	sawMask      bool
	usedWeb      bool
	mcpLists     tool.MCPLists
	offered      map[string]bool // the AGENTS.md contents that the user was already asked about
}

// Send works on a task until it ends or ctx does, and returns the last event. The model knows all that was said and done
// before. If a run is under way, Send waits for that to end first. Login and sudo prompts go to the ask.Asker of ctx.
func (s *Session) Send(ctx context.Context, task Task) event.Ended {
	s.running.Lock()
	defer s.running.Unlock()
	s.inbox.open()
	s.lastMachine = new(machineOf(task.Host))
	return s.newRun(task).perform(ctx)
}

// WasElsewhere reports whether the last run was on another machine than host, which is nil for this computer.
func (s *Session) WasElsewhere(host *hosts.Target) bool {
	s.running.Lock()
	defer s.running.Unlock()
	return s.lastMachine != nil && *s.lastMachine != machineOf(host)
}

func machineOf(host *hosts.Target) string {
	if host == nil {
		return ""
	}
	return host.Settings.Target()
}

// Steer sends text to the current run, whose model reads it before its next action. It reports false if no run accepts
// text; the caller should then use it for the next Send.
func (s *Session) Steer(text string) bool { return s.inbox.put(text) }

// Jobs returns the session's background commands.
func (s *Session) Jobs() *tool.Jobs { return s.jobs }

// ShareJobs gives a session that has not run yet the jobs of an earlier one, which must run no more.
// A chat needs it, since it makes a session for each question.
func (s *Session) ShareJobs(earlier *Session) { s.jobs = earlier.jobs }

// Close releases the jobs, as [tool.Jobs.Close] does. It waits for a run that is under way.
func (s *Session) Close() {
	s.running.Lock()
	defer s.running.Unlock()
	s.jobs.Close()
}

// inbox holds what the user has written during a run. The zero value is closed.
type inbox struct {
	mu    sync.Mutex
	texts []string
	// ready is nil while the inbox is closed. The channel is closed while texts are waiting.
	ready chan struct{}
}

func (in *inbox) open() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.ready = make(chan struct{})
}

func (in *inbox) put(text string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ready == nil {
		return false
	}
	in.texts = append(in.texts, text)
	if len(in.texts) == 1 {
		close(in.ready)
	}
	return true
}

func (in *inbox) take() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	texts := in.texts
	in.texts = nil
	if len(texts) > 0 && in.ready != nil {
		in.ready = make(chan struct{})
	}
	return texts
}

func (in *inbox) waiting() <-chan struct{} {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.ready
}

func (in *inbox) empty() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.texts) == 0
}

// close refuses further texts. Unless forced, it does so only if none is waiting, and reports whether it did.
func (in *inbox) close(force bool) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.texts) > 0 && !force {
		return false
	}
	in.ready = nil
	return true
}
