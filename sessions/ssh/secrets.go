package ssh

import (
	"context"
	"hearth/sessions/sshconfig"
	"slices"
	"sync"
)

// PasswordName is the Prompt.SecretName of the login's password, which must be kept from models.
func (c *Conn) PasswordName() string {
	return (&login{settings: c.settings}).passwordPrompt().SecretName
}

// Secrets returns the passwords and passphrases that this connection's login
// took, to keep them from a model. They are forgotten with the connection.
func (c *Conn) Secrets() []string { return slices.Clone(c.secrets) }

// secretRecorder notes the secrets of a login.
type secretRecorder struct {
	Prompter
	mu      sync.Mutex
	secrets []string
}

func (r *secretRecorder) Accepted(p Prompt, answer string) {
	r.mu.Lock()
	r.secrets = append(r.secrets, answer)
	r.mu.Unlock()
	r.Prompter.Accepted(p, answer)
}

// connectRecordingSecrets is like connect, and also returns the login's secrets.
func connectRecordingSecrets(ctx context.Context, s sshconfig.Settings, prompter Prompter) (*link, []string, error) {
	o := &secretRecorder{Prompter: prompter}
	if prompter != nil {
		prompter = o
	}
	l, err := connect(ctx, s, prompter)
	o.mu.Lock()
	defer o.mu.Unlock()
	return l, o.secrets, err
}
