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
	text = strings.TrimRight(inert(text), " \n")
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
func (a *login) expect(limit time.Duration) {
	if a.watchdog != nil {
		a.watchdog.Stop()
	}
	a.watchdog = time.AfterFunc(limit, func() { a.abort(timedOut(a.settings, limit)) })
}

func (a *login) close() {
	a.watchdog.Stop()
	if a.agent != nil {
		a.agent.Close()
	}
}

func (a *login) batch() bool { return a.user.batch || a.settings.BatchMode }

// ask aborts the login on any error, as the library would just go on to the next method.
func (a *login) ask(p Prompt) (answer, error) {
	a.watchdog.Stop()
	defer a.expect(loginPatience)
	p.Host, p.Title, p.Text = inert(a.settings.Target()), strings.ReplaceAll(inert(p.Title), "\n", " "), inert(p.Text)
	p.SecondStep = a.steps > 0
	p.Retry = p.Retry || a.refused[answer{Prompt: p}.name()]
	text, err := a.user.prompter.Ask(a.ctx, p)
	if err != nil {
		if !errors.Is(err, ErrCancelled) {
			err = fmt.Errorf("%w: %w", ErrCancelled, err)
		}
		a.abort(err)
	}
	return answer{p, text}, context.Cause(a.ctx)
}

func (a *login) succeeded() {
	for _, given := range a.given {
		if given.SecretName != "" {
			a.user.prompter.Accepted(given.Prompt, given.text)
		}
	}
	a.given = nil
}

// next chooses the next attempt. Each key is an attempt of its own, so one that cannot sign does not stop the rest.
func (a *login) next(state *ssh.ClientAuthContext) (ssh.AuthMethod, error) {
	if a.ctx.Err() != nil {
		return nil, context.Cause(a.ctx)
	}
	a.expect(loginPatience)
	if len(state.PartialSuccessMethods) > a.steps {
		a.steps = len(state.PartialSuccessMethods)
		a.succeeded()
		clear(a.tries)
		a.tried = nil
	}
	for _, given := range a.given {
		a.refused[given.name()] = true
	}
	if len(a.given) == 0 && a.tries["keyboard-interactive"] > 0 {
		a.tries["keyboard-interactive"] = a.settings.NumberOfPasswordPrompts // it has no questions for us
	}
	a.given = nil

	for _, method := range a.settings.Authentications {
		switch {
		case !slices.Contains(state.AllowedMethods, method):
		case method == "publickey":
			if key := a.nextKey(); key != nil {
				a.tried = append(a.tried, key.name)
				return ssh.PublicKeys(key), nil
			}
		case len(a.tries) == 0 && a.needsSystem(state.AllowedMethods, false):
			return nil, fail(errNeedsSystem, "%v", errNeedsSystem)
		case !a.batch() && a.tries[method] < a.settings.NumberOfPasswordPrompts:
			a.tries[method]++
			if a.tries[method] == 1 {
				a.tried = append(a.tried, method)
			}
			if method == "password" {
				return ssh.PasswordCallback(func() (string, error) { return a.askServers(a.passwordPrompt()) }), nil
			}
			return ssh.KeyboardInteractive(a.challenge), nil
		}
	}
	if len(a.tries) == 0 && a.needsSystem(state.AllowedMethods, true) {
		return nil, fail(errNeedsSystem, "%v", errNeedsSystem)
	}
	return nil, a.refusal(state.AllowedMethods)
}

func (a *login) refusal(allowed []string) error {
	tried, advice := "nothing was left to try", "check the user name and the password"
	if len(a.tried) > 0 {
		tried = "tried " + strings.Join(a.tried, ", ")
	}
	if !slices.Contains(allowed, "password") && !slices.Contains(allowed, "keyboard-interactive") {
		advice = "check the user name, and that IdentityFile names a key from the server's authorized_keys"
	} else if a.batch() {
		advice = "nothing can be asked here, so use a key, or connect from a terminal without BatchMode"
	}
	return fail(ErrAuth, "%s refused the login (it takes %s; %s); %s", a.settings.Target(), strings.Join(allowed, ", "), tried, advice)
}

// askServers asks a question whose answer the server will check.
func (a *login) askServers(p Prompt) (string, error) {
	given, err := a.ask(p)
	a.given = append(a.given, given)
	return given.text, err
}

func (a *login) passwordPrompt() Prompt {
	return Prompt{Kind: Password, Title: "Password for " + a.settings.Target(), Secret: true, SecretName: "password:" + route(a.settings)}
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

func (a *login) challenge(name, instruction string, questions []string, echo []bool) ([]string, error) {
	intro := strings.TrimSpace(name + "\n" + instruction)
	if len(questions) == 0 {
		a.user.notice(intro)
	}
	answers := make([]string, len(questions))
	for i, question := range questions {
		p := Prompt{Kind: Challenge, Title: a.settings.Target() + " asks", Text: strings.TrimSpace(intro + "\n" + question), Secret: !echo[i]}
		if !echo[i] && asksForPassword(question) {
			p = a.passwordPrompt()
			p.Text = intro
		}
		var err error
		if answers[i], err = a.askServers(p); err != nil {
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
