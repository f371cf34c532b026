package vault

import (
	"context"
	"time"

	"hearth/internal/ask"
)

// Readable returns the secrets that can be read without a question, so that they can be masked.
// A locked vault gives none.
func (v *Vault) Readable(ctx context.Context) (secrets []string) {
	names, err := v.Names()
	if err != nil || len(names) == 0 {
		return nil
	}
	// The vault may be busy with a question to the user.
	ctx, cancel := context.WithTimeout(ask.With(ctx, nil), 2*time.Second)
	defer cancel()
	v.mu.Lock()
	opened := v.open.key != nil
	v.mu.Unlock()
	if !opened {
		if protection, err := v.Protection(); err != nil || protection != Keychain || !keychainIsOpen(ctx) {
			return nil
		}
	}
	for _, name := range names {
		if secret, err := v.Get(ctx, name); err == nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
