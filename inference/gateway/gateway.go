// Package gateway is the one door to every model: it chooses the profile, masks
// the request for it, and sends it. Providers are internal to inference, so no
// caller can get round the masking.
package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/store/vault"
)

// Options is what a Gateway needs besides profiles.
type Options struct {
	// DataDir is Hearth's data folder, where processes find shared sidecars.
	DataDir string
	// Vault holds the keys of the profiles that say so.
	Vault *vault.Vault
	// LlamaServer names the program for local models; empty searches for it.
	LlamaServer string
	// ContextSize caps the context of local models; zero means 16,384 tokens.
	ContextSize int
}

// Gateway sends requests. It is safe for concurrent use.
type Gateway struct {
	profiles *profile.Registry

	mu        sync.Mutex
	options   Options
	providers map[profile.Profile]provider
	retired   []provider // made for other options; a request may still use one
	closed    bool
}

// provider is one profile's way to its model, safe for concurrent use.
type provider interface {
	// chat emits text and reasoning as the server labels them.
	chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error)
	contextSize() int
	close()
}

// New returns a gateway, without opening the store or starting a model.
func New(profiles *profile.Registry, options Options) *Gateway {
	return &Gateway{profiles: profiles, options: options, providers: map[profile.Profile]provider{}}
}

// Configure changes the options for later requests.
func (g *Gateway) Configure(options Options) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if options != g.options {
		g.options, g.retired = options, slices.AppendSeq(g.retired, maps.Values(g.providers))
		clear(g.providers)
	}
}

// Target describes where requests for a profile go.
type Target struct {
	Profile profile.Profile
	// ContextSize is the room for prompt and reply, in tokens. For a server that
	// has not named its size it is a guess, which an OverflowError corrects.
	ContextSize int
}

// Resolve describes the named profile, or for an empty name the default. With
// no profile at all it returns inference.ErrNoProfile.
func (g *Gateway) Resolve(name string) (Target, error) {
	p, via, err := g.choose(name)
	if err != nil {
		return Target{}, err
	}
	return Target{Profile: p, ContextSize: via.contextSize()}, nil
}

// Chat sends req and returns the whole reply. If on is not nil, it gets the
// reply as it streams, on the calling goroutine. A request that is too long
// fails with an *inference.OverflowError. After an error the reply holds what
// had arrived.
func (g *Gateway) Chat(ctx context.Context, req inference.Request, on func(inference.Event)) (inference.Reply, error) {
	p, via, err := g.choose(req.Profile)
	if err != nil {
		return inference.Reply{}, err
	}
	key := keyOf(p)
	if server, ok := via.(*remote); ok && p.KeyInVault {
		g.mu.Lock()
		secrets := g.options.Vault
		g.mu.Unlock()
		if server, err = server.withVaultKey(ctx, secrets, p); err != nil {
			return inference.Reply{}, err
		}
		via, key = server, server.client.Key
	}
	masked := 0
	if p.Masked() {
		req.Messages = slices.Clone(req.Messages)
		for i, m := range req.Messages {
			text, n := mask.Text(m.Content, key)
			req.Messages[i].Content, masked = text, masked+n
		}
	}
	if on == nil {
		on = func(inference.Event) {}
	}
	reply, unopened, err := stream(ctx, via, req, holdFor(p), on)
	reply.Masked = masked
	// A constrained or cut reply says nothing about the template.
	if err == nil && unopened != p.OpensThinking && (unopened || len(req.Schema) == 0 && reply.Finish == inference.FinishStop) {
		_ = g.profiles.SetOpensThinking(p.Name, unopened) // only a hint, not worth the reply
	}
	return reply, err
}

// Close gives up this process's share in the local models that it used.
func (g *Gateway) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, via := range slices.AppendSeq(g.retired, maps.Values(g.providers)) {
		via.close()
	}
	g.providers, g.retired, g.closed = nil, nil, true
}

// choose reads the profile anew, since another process may have changed it.
func (g *Gateway) choose(name string) (profile.Profile, provider, error) {
	p, err := g.profiles.Find(name)
	if err != nil {
		return p, nil, err
	}
	key := p
	key.OpensThinking = false
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return p, nil, errClosed
	}
	if via, ok := g.providers[key]; ok {
		return p, via, nil
	}
	var via provider
	switch p.Provider {
	case profile.Local:
		via, err = newLocal(g.profiles, p, g.options)
	case profile.OpenAI:
		via, err = newRemote(p)
	default:
		err = errors.New("the profile " + p.Name + " needs a newer Hearth; update it, or choose another profile")
	}
	if err == nil {
		g.providers[key] = via
	}
	return p, via, err
}

var errClosed = errors.New("the request came while Hearth was closing")
