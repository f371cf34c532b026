package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/sshconfig"
)

// user is the Prompter for the length of one Connect. It is safe for concurrent use.
type user struct {
	prompter Prompter
	batch    bool

	mu   sync.Mutex
	gone bool
}

func (u *user) notice(text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	text = strings.TrimRight(sanitized(text), " \n")
	if text != "" && u.prompter != nil && !u.gone {
		u.prompter.Notice(text)
	}
}

func (u *user) dismiss() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.gone = true
}

// login is the state of one handshake. The library calls it from one goroutine at a time.
type login struct {
	ctx      context.Context
	abort    context.CancelCauseFunc
	settings sshconfig.Settings
	user     *user
	watchdog *time.Timer
	greeted  atomic.Bool // the server has shown its key

	keys       []*identity // still to try
	keysLoaded bool
	agent      io.Closer
	// hasSecurityKey says that a key file is for a security key, and not in the agent.
	hasSecurityKey bool

	steps   int             // partial successes so far
	tries   map[string]int  // by method, in this step
	given   []answer        // in the current attempt
	refused map[string]bool // by answer.name
	tried   []string        // for the error
}

type answer struct {
	Prompt
	text string
}

func (a answer) name() string {
	if a.SecretName != "" {
		return a.SecretName
	}
	return a.Text
}

// expect aborts the login unless its next step arrives within limit.
func (l *login) expect(limit time.Duration) {
	if l.watchdog != nil {
		l.watchdog.Stop()
	}
	l.watchdog = time.AfterFunc(limit, func() { l.abort(timedOut(l.settings, limit)) })
}

func (l *login) close() {
	l.watchdog.Stop()
	if l.agent != nil {
		l.agent.Close()
	}
}

func (l *login) batch() bool { return l.user.batch || l.settings.BatchMode }

// ask aborts the login on any error, as the library would just go on to the next method.
func (l *login) ask(p Prompt) (answer, error) {
	l.watchdog.Stop()
	defer l.expect(loginStepTimeout)
	p.Host, p.Title, p.Text = sanitized(l.settings.Target()), strings.ReplaceAll(sanitized(p.Title), "\n", " "), sanitized(p.Text)
	p.SecondStep = l.steps > 0
	p.Retry = p.Retry || l.refused[answer{Prompt: p}.name()]
	text, err := l.user.prompter.Ask(l.ctx, p)
	if err != nil {
		if !errors.Is(err, ErrCancelled) {
			err = fmt.Errorf("%w: %w", ErrCancelled, err)
		}
		l.abort(err)
	}
	return answer{p, text}, context.Cause(l.ctx)
}

func (l *login) succeeded() {
	for _, given := range l.given {
		if given.SecretName != "" {
			l.user.prompter.Accepted(given.Prompt, given.text)
		}
	}
	l.given = nil
}

// next chooses the next attempt. Each key is an attempt of its own, so one that cannot sign does not stop the rest.
func (l *login) next(state *ssh.ClientAuthContext) (ssh.AuthMethod, error) {
	if l.ctx.Err() != nil {
		return nil, context.Cause(l.ctx)
	}
	l.expect(loginStepTimeout)
	if len(state.PartialSuccessMethods) > l.steps {
		l.steps = len(state.PartialSuccessMethods)
		l.succeeded()
		clear(l.tries)
		l.tried = nil
	}
	for _, given := range l.given {
		l.refused[given.name()] = true
	}
	if len(l.given) == 0 && l.tries["keyboard-interactive"] > 0 {
		l.tries["keyboard-interactive"] = l.settings.NumberOfPasswordPrompts // it has no questions for us
	}
	l.given = nil

	for _, method := range l.settings.Authentications {
		switch {
		case !slices.Contains(state.AllowedMethods, method):
		case method == "publickey":
			if key := l.nextKey(); key != nil {
				l.tried = append(l.tried, key.name)
				return ssh.PublicKeys(key), nil
			}
		case len(l.tries) == 0 && l.needsSystem(state.AllowedMethods, false):
			return nil, fail(errNeedsSystem, "%v", errNeedsSystem)
		case !l.batch() && l.tries[method] < l.settings.NumberOfPasswordPrompts:
			l.tries[method]++
			if l.tries[method] == 1 {
				l.tried = append(l.tried, method)
			}
			if method == "password" {
				return ssh.PasswordCallback(func() (string, error) { return l.askServers(l.passwordPrompt()) }), nil
			}
			return ssh.KeyboardInteractive(l.challenge), nil
		}
	}
	if len(l.tries) == 0 && l.needsSystem(state.AllowedMethods, true) {
		return nil, fail(errNeedsSystem, "%v", errNeedsSystem)
	}
	return nil, l.refusal(state.AllowedMethods)
}

func (l *login) refusal(allowed []string) error {
	tried, advice := "nothing was left to try", "check the user name and the password"
	if len(l.tried) > 0 {
		tried = "tried " + strings.Join(l.tried, ", ")
	}
	if !slices.Contains(allowed, "password") && !slices.Contains(allowed, "keyboard-interactive") {
		advice = "check the user name, and that IdentityFile names a key from the server's authorized_keys"
	} else if l.batch() {
		advice = "nothing can be asked here, so use a key, or connect from a terminal without BatchMode"
	}
	return fail(ErrAuth, "%s refused the login (it takes %s; %s); %s", l.settings.Target(), strings.Join(allowed, ", "), tried, advice)
}

// askServers asks a question whose answer the server will check.
func (l *login) askServers(p Prompt) (string, error) {
	given, err := l.ask(p)
	l.given = append(l.given, given)
	return given.text, err
}

func (l *login) passwordPrompt() Prompt {
	return Prompt{Kind: Password, Title: "Password for " + l.settings.Target(), Secret: true, SecretName: "password:" + route(l.settings)}
}

// route tells apart hosts of one name behind different gateways, so that neither gets the other's password.
func route(s sshconfig.Settings) string {
	switch {
	case s.Jump != nil:
		return s.Target() + " via " + route(*s.Jump)
	case s.ProxyCommand != "":
		return s.Target() + " as " + s.Alias
	case s.HostKeyAlias != "":
		return s.Target() + " as " + s.HostKeyAlias
	}
	return s.Target()
}

func (l *login) challenge(name, instruction string, questions []string, echo []bool) ([]string, error) {
	intro := strings.TrimSpace(name + "\n" + instruction)
	if len(questions) == 0 {
		l.user.notice(intro)
	}
	answers := make([]string, len(questions))
	for i, question := range questions {
		p := Prompt{
			Kind:   Challenge,
			Title:  l.settings.Target() + " asks",
			Text:   strings.TrimSpace(intro + "\n" + question),
			Secret: !echo[i],
		}
		if !echo[i] && asksForPassword(question) {
			p = l.passwordPrompt()
			p.Text = intro
		}
		var err error
		if answers[i], err = l.askServers(p); err != nil {
			return nil, err
		}
		intro = ""
	}
	return answers, nil
}

// asksForPassword recognises only PAM's standard prompts: a "One-time password" or a "New password" must not be remembered.
func asksForPassword(question string) bool {
	q := strings.ToLower(strings.TrimSpace(question))
	return q == "password:" || strings.HasPrefix(q, "password for ") || strings.HasSuffix(q, "'s password:")
}
