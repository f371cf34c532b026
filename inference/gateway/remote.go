package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"hearth/inference"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/transport"
	"hearth/inference/profile"
	"hearth/store/vault"
)

const (
	// guessedContext stands in until a server names its size.
	guessedContext = 32768
	// A CPU can take this long over a full context, or behind another request.
	localFirstWait = 15 * time.Minute
	cloudFirstWait = 5 * time.Minute
	nextWait       = 2 * time.Minute
)

// remote is an OpenAI-compatible server.
type remote struct {
	client openai.Client
	size   atomic.Int64
	keyed  atomic.Pointer[remote] // the same server with the vault's last key
}

func newRemote(p profile.Profile) (*remote, error) {
	base, err := url.Parse(p.URL)
	if err != nil {
		return nil, fmt.Errorf("the profile %q has a bad URL; remove it and add it again", p.Name)
	}
	r := &remote{client: openai.Client{
		Server: "the model server at " + p.URL, BaseURL: base, Model: p.Model, Transport: transport.Network(),
		KeyHint: "it needs a key, so add the profile again with --key-env or --ask-key",
		Local:   p.Loopback(), FirstWait: cloudFirstWait, NextWait: nextWait,
	}}
	r.size.Store(int64(cmp.Or(p.ContextSize, guessedContext)))
	if p.Loopback() {
		r.client.FirstWait = localFirstWait
	}
	if p.KeyEnv != "" {
		r.client.KeyHint = "check the key in $" + p.KeyEnv
		if r.client.Key = keyOf(p); r.client.Key == "" {
			return nil, fmt.Errorf("the profile %q takes its key from $%s, which is not set; export it before starting Hearth", p.Name, p.KeyEnv)
		}
	}
	return r, nil
}

func keyOf(p profile.Profile) string { return strings.TrimSpace(os.Getenv(p.KeyEnv)) }

// withVaultKey returns the provider with its key, for one request: the key is
// read each time, so that locking the vault holds.
func (r *remote) withVaultKey(ctx context.Context, secrets *vault.Vault, p profile.Profile) (*remote, error) {
	hint := fmt.Sprintf("`hearth profile key %s` takes a new key", p.Name)
	key, err := secrets.Get(ctx, p.KeyName())
	if errors.Is(err, vault.ErrNotFound) {
		err = fmt.Errorf("the key of the profile %q is not in the vault; %s", p.Name, hint)
	}
	if err != nil {
		return nil, err
	}
	keyed := r.keyed.Load()
	if keyed == nil || keyed.client.Key != key {
		if keyed, err = newRemote(p); err != nil {
			return nil, err
		}
		keyed.client.Key, keyed.client.KeyHint = key, hint
		r.keyed.Store(keyed)
	}
	return keyed, nil
}

func (r *remote) chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	reply, err := r.client.Chat(ctx, req, emit)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok && overflow.ContextSize > 0 {
		r.size.Store(int64(overflow.ContextSize))
	}
	return reply, err
}

func (r *remote) contextSize() int { return int(cmp.Or(r.keyed.Load(), r).size.Load()) }

func (r *remote) close() {}
