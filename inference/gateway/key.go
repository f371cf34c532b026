package gateway

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"hearth/inference/profile"
	"hearth/store/vault"
)

// key returns typed if there is one, and else the profile's key, if it has one. The vault is read for each request, so
// that locking it takes effect at once.
func (g *Gateway) key(ctx context.Context, p profile.Profile, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case typed != "":
		return typed, checkKey(typed)
	case p.KeyInVault && p.Added.IsZero():
		return "", errors.New("the profile needs its API key")
	case p.KeyInVault:
		key, err := g.settings().Vault.Get(ctx, p.KeyName())
		if errors.Is(err, vault.ErrNotFound) {
			err = fmt.Errorf("the key of the profile %q is not in the vault; %s", p.Name, keyHint(p))
		}
		return key, err
	case p.KeyEnv != "":
		key := strings.TrimSpace(os.Getenv(p.KeyEnv))
		if key == "" {
			return "", fmt.Errorf("the profile %q takes its key from $%s, which is not set; export it before starting Hearth",
				p.Name, p.KeyEnv)
		}
		return key, nil
	}
	return "", nil
}

// keyHint is the next step when a server refuses the key.
func keyHint(p profile.Profile) string {
	switch {
	case p.KeyInVault && p.Added.IsZero():
		return "check the API key"
	case p.KeyInVault:
		return fmt.Sprintf("`hearth profile key %s` takes a new key", p.Name)
	case p.KeyEnv != "":
		return "check the key in $" + p.KeyEnv
	}
	return "it needs a key, so give the profile one: in the AI Manager, or with --key-env or --ask-key"
}

func checkKey(key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("give the key alone, as one word")
	}
	return nil
}
