package gateway

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/store/config"
	"hearth/store/policy"
	"hearth/store/vault"
)

// Options holds a Gateway's other dependencies, besides profiles.
type Options struct {
	// DataDir is Hearth's data folder, where processes find shared sidecars.
	DataDir string
	// LlamaServer and ContextSize, if set, override those of Models.
	LlamaServer string
	ContextSize int
	// Vault holds the keys of the profiles with KeyInVault set.
	Vault *vault.Vault
	// Hosts reaches the servers of the profiles that go through one.
	Hosts   Hosts
	Models  config.Models
	Privacy config.Privacy
	Web     config.Web
}

// Gateway sends requests. It is safe for concurrent use.
type Gateway struct {
	profiles      *profile.Registry
	localModels   *localModels
	offlineSwitch offlineSwitch
	pruning       pruneTimer
	secrets       atomic.Pointer[mask.Known] // see ReadSecrets

	mu           sync.Mutex
	options      Options
	remotes      map[remoteKey]provider
	sizes        map[sizeKey]int       // the context size that a server named
	noToolsUntil map[sizeKey]time.Time // see rememberNoTools
	closed       bool
}

type remoteKey struct {
	profile profile.Profile
	key     string
}

type sizeKey struct {
	url, machine, model string
	asked               int
}

func sizeKeyOf(p profile.Profile) sizeKey {
	return sizeKey{p.URL, p.ViaMachine, p.Model, p.ContextSize}
}

// provider sends requests to one profile's model. It is safe for concurrent use.
type provider interface {
	// chat emits text and reasoning as the server labels them.
	chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (inference.Reply, error)
	embed(ctx context.Context, req inference.Embedding) ([][]float32, error)
	// lacksTools asks the server, without a prompt, whether the model takes no tools. In doubt it is false.
	lacksTools(ctx context.Context) bool
}

// New returns a gateway, without opening the store or starting a model.
func New(profiles *profile.Registry, options Options) *Gateway {
	g := &Gateway{profiles: profiles, localModels: newLocalModels(profiles), remotes: map[remoteKey]provider{}, sizes: map[sizeKey]int{}}
	g.noToolsUntil = map[sizeKey]time.Time{}
	g.localModels.network = g.Transport("runtime update")
	g.Configure(options)
	return g
}

// Configure changes the options for later requests. Going offline also ends
// those that are under way.
func (g *Gateway) Configure(options Options) {
	g.mu.Lock()
	defer g.mu.Unlock()
	options.Models.LlamaServer = cmp.Or(options.LlamaServer, options.Models.LlamaServer)
	options.Models.ContextSize = cmp.Or(options.ContextSize, options.Models.ContextSize)
	options.Privacy.Offline = options.Privacy.Offline || !policy.InForce().Allows(policy.Network)
	g.options = options
	g.pruning.reset()
	g.offlineSwitch.set(!options.Privacy.Offline)
}

func (g *Gateway) settings() Options {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.options
}

// Models returns the [models] settings in force.
func (g *Gateway) Models() config.Models { return g.settings().Models }

// Target describes where requests for a profile go.
type Target struct {
	Profile profile.Profile
	// ContextSize is in tokens. A request that is fitted to it at three
	// characters a token also keeps within the profile's input limit.
	ContextSize int
	// CallsTools says that the model asks for tools natively, as far as is known.
	// A request that shows otherwise fails with inference.ErrNoTools, and later Targets say so.
	CallsTools bool
}

// Resolve describes the named profile, or for an empty name the default.
func (g *Gateway) Resolve(name string) (Target, error) {
	return g.Choose(inference.Request{Profile: name})
}

// Choose describes the profile that req would go to.
func (g *Gateway) Choose(req inference.Request) (Target, error) {
	p, err := g.profileFor(req)
	if err != nil {
		return Target{}, err
	}
	size, _, err := g.capacity(p)
	size -= min(len(p.SystemPrompt)/3, size*3/4) // the gateway adds it after the caller has fitted the request
	return Target{Profile: p, ContextSize: size, CallsTools: g.callsTools(p)}, err
}

func (g *Gateway) profileFor(req inference.Request) (profile.Profile, error) {
	p, err := g.profiles.Choose(req.Profile, req.Connection, req.For)
	if err == nil && req.Model != "" && req.Model != p.Model {
		err = policy.InForce().Check(policy.NewProfiles)
	}
	return p.WithModel(req.Model), err
}

// assumedContext is for a server that has not reported its context size.
const assumedContext = 32768

// capacity returns how much p takes: its context in tokens, and its input limit in characters.
func (g *Gateway) capacity(p profile.Profile) (size, limit int, err error) {
	if p.Provider == profile.Local {
		l, err := g.localModels.open(p, g.settings().forModels())
		if err != nil {
			return 0, 0, err
		}
		size = l.contextSize()
	} else {
		g.mu.Lock()
		size = cmp.Or(g.sizes[sizeKeyOf(p)], g.options.withContextSize(p).ContextSize)
		g.mu.Unlock()
	}
	limit = cmp.Or(p.InputLimit, max(profile.DefaultInputLimit, 4*size))
	return min(cmp.Or(size, assumedContext), limit/3), limit, nil
}

// withContextSize gives an Ollama profile a context size: Ollama's own is small, and it drops the start of a longer prompt silently.
func (o Options) withContextSize(p profile.Profile) profile.Profile {
	if p.Provider == profile.Ollama && !p.Embeds {
		p.ContextSize = cmp.Or(p.ContextSize, o.Models.ContextSize, config.Default().Models.ContextSize)
	}
	return p
}

// forModels leaves out the options whose change does not require restarting a model.
func (o Options) forModels() Options {
	o.Privacy, o.Web = config.Privacy{}, config.Web{}
	return o
}

// Close releases this process's leases on the local models that it used.
func (g *Gateway) Close() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.localModels.close()
}

func (g *Gateway) open(p profile.Profile, key string) (provider, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil, errClosed
	}
	if p.Provider == profile.Local {
		return g.localModels.open(p, g.options.forModels())
	}
	p = g.options.withContextSize(p)
	p.Detected, p.Tuning = profile.Detected{}, profile.Tuning{}
	id := remoteKey{p, key}
	if via, ok := g.remotes[id]; ok {
		return via, nil
	}
	via, err := newRemote(p, key, g.networkOf(p))
	if err == nil {
		g.remotes[id] = via
	}
	return via, err
}

var errClosed = errors.New("the request came while Hearth was closing")
