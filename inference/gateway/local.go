package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"hearth/inference"
	"hearth/inference/internal/openai"
	"hearth/inference/internal/sidecar"
	"hearth/inference/profile"
)

// local is a model file in a sidecar, which starts with the first request and
// again after a crash.
type local struct {
	*localModels
	localKey
	size atomic.Int64
	// toolsSuit is nil until suitsTools has read the file. toolsChecked says that the running server keeps tools.
	toolsSuit    atomic.Pointer[bool]
	toolsChecked atomic.Bool

	closing context.Context
	cancel  context.CancelFunc
	// turn guards lease and spec. It is a channel so that waiting can be cancelled.
	turn  chan struct{}
	lease *sidecar.Lease
	spec  sidecar.Spec
}

func (l *local) contextSize() int { return int(l.size.Load()) }

// session is a sidecar that is held awake for one request.
type session struct {
	*sidecar.Lease
	client *openai.Client
	spec   sidecar.Spec
}

// serve runs request on a ready server. If the server dies before it has produced any output, which request reports,
// serve restarts it and retries once.
func (l *local) serve(ctx context.Context, status func(string), request func(context.Context, session) (begun bool, err error)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.closing, cancel)()
	for again := true; ; again = false {
		loaded := false
		s, err := l.use(ctx, func() {
			loaded = true
			status("loading the model")
		})
		if err != nil {
			return err
		}
		if loaded {
			status("thinking")
		}
		begun, err := request(ctx, s)
		crashed := false
		_, overflow := errors.AsType[*inference.OverflowError](err)
		if err != nil && !overflow && !errors.Is(err, inference.ErrNoTools) && ctx.Err() == nil {
			err, crashed = s.Explain(err), !s.Alive()
		}
		s.Release()
		if !crashed || begun || !again {
			return err
		}
	}
}

func (l *local) chat(ctx context.Context, req inference.Request, emit func(inference.Event)) (reply inference.Reply, err error) {
	status := func(text string) { emit(inference.Event{Kind: inference.EventStatus, Text: text}) }
	err = l.serve(ctx, status, func(ctx context.Context, s session) (begun bool, err error) {
		if err := l.checkTemplate(ctx, s, req); err != nil {
			return false, err
		}
		s.restorePrompt(ctx, req, status)
		reply, err = s.client.Chat(ctx, req, func(e inference.Event) {
			begun = begun || !e.Reading
			emit(e)
		})
		return begun, err
	})
	return reply, err
}

func (l *local) use(ctx context.Context, loading func()) (session, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return session{}, ctx.Err()
	}
	for again := true; ; again = false {
		if l.closing.Err() != nil {
			return session{}, errClosed
		}
		if l.lease == nil || !l.lease.Alive() {
			l.release()
			if err := l.start(ctx, loading); err != nil {
				return session{}, err
			}
		}
		lease, err := l.lease.Use(ctx, func() {
			loading()
			makeRoom(ctx, l.spec)
		})
		if err == nil {
			return session{lease, l.client(lease.Address), l.spec}, nil
		} else if !again || !errors.Is(err, sidecar.ErrGone) {
			return session{}, err
		}
		l.release()
	}
}

func (l *local) client(at sidecar.Address) *openai.Client {
	c := &openai.Client{
		Server: l.spec.Server(), BaseURL: at.URL("/v1"), Model: l.model, Effort: l.effort,
		Key: at.Key, KeyHint: "try again", Transport: at.Transport(),
		Local: true, Progress: !l.spec.MLX, FirstWait: localFirstWait, NextWait: nextWait,
	}
	if l.spec.MLX {
		c.Model = sidecar.MLXModel
	}
	return c
}

func (l *local) release() {
	if l.lease != nil {
		l.lease.Release()
		l.lease = nil
	}
}

func (l *local) close() {
	l.cancel()
	l.turn <- struct{}{}
	l.release()
	<-l.turn
}

// localModels holds this process's leases on the sidecars. It is safe for concurrent use.
type localModels struct {
	profiles *profile.Registry
	// network reaches the runtime's releases.
	network http.RoundTripper
	chores  sync.WaitGroup

	mu     sync.Mutex
	opened map[localKey]*local
}

type localKey struct {
	model, effort string
	// asked is the profile's own context size, or zero.
	asked   int
	tuning  sidecar.Tuning
	options Options
}

func newLocalModels(profiles *profile.Registry) *localModels {
	return &localModels{profiles: profiles, opened: map[localKey]*local{}}
}

// open starts nothing: a sidecar starts with its first request.
func (m *localModels) open(p profile.Profile, options Options) (*local, error) {
	model, err := m.profiles.Model(p.Model)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := localKey{p.Model, p.Effort, p.ContextSize, sidecar.Tuning{Threads: p.Threads, GPULayers: p.GPULayers}, options}
	if l, ok := m.opened[key]; ok {
		return l, nil
	}
	l := &local{localModels: m, localKey: key, turn: make(chan struct{}, 1)}
	l.closing, l.cancel = context.WithCancel(context.Background())
	l.fit(model)
	m.opened[key] = l
	return l, nil
}

func (m *localModels) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range m.opened {
		l.close()
	}
	clear(m.opened)
	m.chores.Wait()
}
