package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"hearth/inference"
	"hearth/inference/internal/clitool"
	"hearth/inference/internal/lmstudio"
	"hearth/inference/internal/ollama"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/wire"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// Found is a server that a scan found, or an installed tool.
type Found struct {
	// Service is a guess from the port if there is a Problem.
	Service service.Service
	// Where is a base URL for a profile, or the path of a tool.
	Where   string
	Models  []service.Model
	Problem error
}

// What a scan can find wrong with an address, besides inference.ErrOffline.
var (
	ErrNoAnswer = errors.New("no model server answered")
	ErrNeedsKey = errors.New("it needs a key")
)

const scanLimit = 3 * time.Second

// Scan looks for model servers at hosts (see service.Addresses) and at the
// profiles' own, and for installed tools. It sends no key and runs no tool.
func (g *Gateway) Scan(ctx context.Context, hosts string) ([]Found, error) {
	profiles, err := g.profiles.List()
	if err != nil {
		return nil, err
	}
	addresses, err := service.Addresses(hosts, profiles)
	if err != nil {
		return nil, err
	}
	found := make([]Found, len(addresses))
	var probes sync.WaitGroup
	for i, address := range addresses {
		probes.Go(func() { found[i] = g.probe(ctx, address) })
	}
	probes.Wait()
	for _, s := range service.All() {
		if s.Kind != service.Tool || s.ID == profile.ToolCustom {
			continue
		}
		if path, err := clitool.Find(s.ID); err == nil {
			found = append(found, Found{Service: s, Where: path})
		}
	}
	return found, ctx.Err()
}

func (g *Gateway) probe(ctx context.Context, address string) Found {
	p := profile.Profile{URL: address}
	result := func(s service.Service, models []service.Model, err error) Found {
		f := Found{Service: s, Where: address, Models: printable(models), Problem: err}
		if s.Provider != profile.Ollama {
			f.Where += "/v1"
		}
		if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.Status == http.StatusUnauthorized {
			f.Problem = ErrNeedsKey
		} else if err != nil && !errors.Is(err, inference.ErrOffline) {
			f.Problem = ErrNoAnswer
		}
		return f
	}
	if !p.Loopback() && g.settings().Privacy.Offline {
		return result(service.GuessByPort(address), nil, offlineError())
	}
	e, err := endpoint(p, "", g.transportFor(p, "scan for servers"))
	if err != nil {
		return result(service.GuessByPort(address), nil, err)
	}
	e.Once = true
	ctx, cancel := context.WithTimeout(ctx, scanLimit)
	defer cancel()
	if c := (&ollama.Client{Endpoint: e}); c.Answers(ctx) {
		models, err := c.Models(ctx)
		return result(service.Of(profile.Profile{Provider: profile.Ollama}), models, err)
	}
	if models, err := (&lmstudio.Client{Endpoint: e}).Models(ctx); err == nil {
		return result(service.Of(profile.Profile{Provider: profile.LMStudio}), models, nil)
	}
	e.BaseURL.Path = "/v1"
	models, err := openai.Models(ctx, e)
	if err != nil {
		return result(service.GuessByPort(address), nil, err)
	}
	return result(service.Of(profile.Profile{Provider: profile.OpenAI}), models, nil)
}
