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
}

func newRemote(p profile.Profile) (*remote, error) {
	base, err := url.Parse(p.URL)
	if err != nil {
		return nil, fmt.Errorf("the profile %q has a bad URL; remove it and add it again", p.Name)
	}
	r := &remote{client: openai.Client{
		Server: "the model server at " + p.URL, BaseURL: base, Model: p.Model, Transport: transport.Network(),
		KeyHint: "it needs a key, so add the profile again with --key-env",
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

func (r *remote) chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	reply, err := r.client.Chat(ctx, req, emit)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); ok && overflow.ContextSize > 0 {
		r.size.Store(int64(overflow.ContextSize))
	}
	return reply, err
}

func (r *remote) contextSize() int { return int(r.size.Load()) }

func (r *remote) close() {}
