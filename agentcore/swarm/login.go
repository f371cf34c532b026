package swarm

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/ssh"
)

// loginsAtOnce keeps below OpenSSH's MaxStartups, past which a server or a jump host drops connections at random.
const loginsAtOnce = 8

// A server counts a login for slightly longer than we do, and others log in too. So a login that is turned away is
// retried, with backoff.
const firstPause, lastPause = 100 * time.Millisecond, 1600 * time.Millisecond

// loginLimiter bounds the logins that are under way at each address. It is safe for concurrent use.
type loginLimiter struct {
	mu sync.Mutex
	at map[string]chan struct{}
}

func (l *loginLimiter) enter(ctx context.Context, target hosts.Target) (leave func(), err error) {
	first := &target.Settings
	for first.Jump != nil {
		first = first.Jump
	}
	l.mu.Lock()
	if l.at == nil {
		l.at = map[string]chan struct{}{}
	}
	slots := l.at[first.Address()]
	if slots == nil {
		slots = make(chan struct{}, loginsAtOnce)
		l.at[first.Address()] = slots
	}
	l.mu.Unlock()
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (a *attempt) connect(ctx context.Context, target hosts.Target) (*ssh.Conn, error) {
	leave, err := a.loginLimiter.enter(ctx, target)
	if err != nil {
		return nil, err
	}
	defer leave()
	a.setState(Connecting, "") // the host's time counts only from here
	for pause := firstPause; ; {
		conn, err := a.store.Core.Hosts.Connect(ctx, target)
		switch {
		case err == nil || ctx.Err() != nil:
			return conn, err
		case a.asker.droppedInQueue(): // the server timed out the login while its prompt was queued
		case errors.Is(err, ssh.ErrServerBusy) && pause <= lastPause:
			select {
			case <-time.After(pause):
				pause *= 2
			case <-ctx.Done():
			}
		default:
			return nil, err
		}
	}
}

// questions shows the login prompts of all hosts to the user one at a time. An answer that holds for all hosts is asked for only once.
type questions struct {
	user ask.Asker
	turn chan struct{}

	mu    sync.Mutex
	known map[string]reply
}

type reply struct {
	ask.Answer
	err    error
	number int // counts the answers to its question
}

func newQuestions(user ask.Asker) *questions {
	return &questions{user: user, turn: make(chan struct{}, 1), known: map[string]reply{}}
}

func (q *questions) forgetRefusals() {
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.known, func(_ string, r reply) bool { return r.err != nil })
}

// shared reports whether an answer holds for every host. A password or a code is for the host that asked.
func shared(q ask.Question) bool {
	return q.Kind == ask.Confirm || q.CanRemember && strings.HasPrefix(q.Title, "Passphrase for ")
}

// hostAsker is the ask.Asker of one attempt.
type hostAsker struct {
	attempt *attempt

	mu      sync.Mutex
	given   map[string]int // by question, the number of the reply that this attempt got
	dropped bool
	wanted  string
}

// Notice writes to the host's transcript, so that the user is not shown a banner for every host.
func (h *hostAsker) Notice(notice string) {
	h.attempt.change(func(m *member) { m.transcript.add(Note, "%s", text.Clean(notice)) })
}

func (h *hostAsker) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	var before State
	h.attempt.change(func(m *member) {
		before = m.State
		m.setState(Asking, q.Title)
	})
	defer func() { h.attempt.setState(before, "") }()
	all := h.attempt.questions
	select {
	case all.turn <- struct{}{}:
		defer func() { <-all.turn }()
	case <-ctx.Done():
		h.mu.Lock()
		defer h.mu.Unlock()
		h.dropped = true
		return ask.Answer{}, ctx.Err()
	}
	key := q.Title + "\n" + q.Text
	all.mu.Lock()
	r := all.known[key]
	all.mu.Unlock()
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.number <= h.given[key] {
		r.Answer, r.err = all.user.Ask(ctx, q)
		r.number++
		if r.err == nil && shared(q) || errors.Is(r.err, ask.ErrCancelled) {
			all.mu.Lock()
			all.known[key] = reply{ask.Answer{Text: r.Text}, r.err, r.number}
			all.mu.Unlock()
			h.given[key] = r.number
		}
	} else {
		h.given[key] = r.number
	}
	if errors.Is(r.err, ask.ErrNobody) && h.wanted == "" {
		h.wanted = needs(q)
	}
	return r.Answer, r.err
}

func needs(q ask.Question) string {
	switch {
	case q.Title == "Master password":
		return "the vault is locked, and there is nobody to ask for its master password"
	case strings.HasPrefix(q.Title, "Trust the new host"):
		return "its host key is unknown, and there is nobody to ask; connect once with `hearth ssh` to check it"
	}
	return text.Line("it needs an answer to “" + q.Title + "”, and there is nobody to ask")
}

// unanswered returns the prompt that nobody was there to answer, or "".
func (h *hostAsker) unanswered() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.wanted
}

func (h *hostAsker) droppedInQueue() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	dropped := h.dropped
	h.dropped = false
	if dropped {
		clear(h.given)
	}
	return dropped
}
