package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"hearth/inference/internal/gguf"
	"hearth/inference/internal/hardware"
	"hearth/inference/internal/mlx"
	"hearth/inference/internal/release"
	"hearth/inference/internal/sidecar"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/store/policy"
)

// fit chooses the context for this computer, unless the profile names one. Only the main memory counts at first, so
// that no program has to be run.
func (l *local) fit(m profile.Model) {
	limit := m.ContextWithin(cmp.Or(l.asked, l.options.Models.ContextSize))
	computer := hardware.Computer{Memory: hardware.Memory()}
	if l.asked == 0 && computer.Context(m.Load(), limit) < limit {
		if server, _, err := l.registry().Find(l.options.Models.LlamaServer); err == nil {
			computer.GPUs = hardware.Devices(l.closing, server)
		}
		limit = computer.Context(m.Load(), limit)
	}
	l.size.Store(int64(limit))
}

func (l *local) registry() release.Registry { return release.RegistryIn(l.options.DataDir) }

func runDir(options Options) string { return filepath.Join(options.DataDir, "run") }

// start checks the file each time, as it is the user's and may have changed.
func (l *local) start(ctx context.Context, loading func()) error {
	m, err := l.profiles.Model(l.model)
	if err != nil {
		return err
	}
	if m.Missing() {
		return fmt.Errorf("the model file %s is gone; put it back, or run `hearth model import FILE --name %s` for its new place",
			m.Path, m.Name)
	}
	info, err := m.Read()
	if err != nil {
		return err
	}
	l.fit(m)
	settings := l.options.Models
	l.spec = sidecar.Spec{
		Model: m.Path, ContextSize: l.contextSize(), MLX: m.MLX, Embeds: m.Embeds, Pooling: pooling(info), Asked: l.tuning,
		Idle: time.Duration(settings.IdleMinutes) * time.Minute, Need: m.Load().Need(l.contextSize()), Dir: runDir(l.options),
	}
	var origin release.Origin
	if m.MLX {
		l.spec.Program, err = mlx.Find(settings.MLXServer)
	} else {
		l.spec.Program, origin, err = l.registry().Find(settings.LlamaServer)
	}
	if err != nil {
		return err
	}
	if _, shared := running(ctx, l.spec); !shared {
		computer := makeRoom(ctx, l.spec)
		l.spec.GPULayers = computer.Offload(l.spec.Need)
		if settings.Backend == "cpu" {
			l.spec.GPULayers = "none"
		}
		l.spec.GPULayers = cmp.Or(l.tuning.GPULayers, l.spec.GPULayers)
		if !m.MLX && !m.Embeds {
			l.spec.Checkpoints = m.Load().Checkpoints()
			l.spec.PromptCache = computer.PromptCache(l.spec.Need)
			l.spec.Need += l.spec.PromptCache
		}
	}
	l.lease, err = sidecar.Acquire(ctx, l.spec, loading)
	if origin == release.Installed {
		return l.maintainRuntime(ctx, err)
	}
	return err
}

func pooling(info gguf.Info) string {
	switch {
	case !info.Embedding || info.Pooled:
		return ""
	case strings.HasPrefix(info.Architecture, "qwen"):
		return "last"
	}
	return "mean"
}

func running(ctx context.Context, spec sidecar.Spec) (sidecar.Spec, bool) {
	for _, other := range sidecar.List(ctx, spec.Dir) {
		if other.Spec.SameServer(spec) && other.State != sidecar.Failed {
			return other.Spec, true
		}
	}
	return sidecar.Spec{}, false
}

// makeRoom sends idle models to sleep until spec's model fits in memory with the rest.
func makeRoom(ctx context.Context, spec sidecar.Spec) hardware.Computer {
	computer := hardware.Computer{Memory: hardware.Memory()}
	if !spec.MLX {
		computer.GPUs = hardware.Devices(ctx, spec.Program)
	}
	need := spec.Need
	for _, other := range sidecar.List(ctx, spec.Dir) {
		if !other.State.Loaded() || other.Spec.SameServer(spec) {
			continue
		}
		if need+other.Spec.Need <= computer.Room() || !sidecar.Sleep(ctx, other.Spec) {
			need += other.Spec.Need
		}
	}
	return computer
}

// maintainRuntime maintains a runtime that Hearth installed, given the result of its start. A new build is rolled back only if the
// previous build can load the model that the new one could not.
func (l *local) maintainRuntime(ctx context.Context, started error) error {
	registry, user := l.registry(), ask.From(ctx)
	state := registry.State()
	if started != nil {
		if state.Current.Proven || state.Previous.Version == "" || ctx.Err() != nil || errors.Is(started, sidecar.ErrStopped) {
			return started
		}
		var err error
		l.spec.Program = registry.Path(state.Previous)
		if l.lease, err = sidecar.Acquire(ctx, l.spec, func() {}); err != nil {
			return started
		}
		user.Notice(fmt.Sprintf("llama-server %s could not load the model, so Hearth went back to %s.",
			state.Current.Version, state.Previous.Version))
		return errors.Join(registry.Rollback(), registry.Prove(state.Previous.Version))
	}
	// The server may be an older build's, which another process started.
	if now, _ := running(ctx, l.spec); !state.Current.Proven && now.Program == registry.Path(state.Current) {
		_ = registry.Prove(state.Current.Version) // an unproven build only gets one more chance to be rolled back
	}
	if !policy.InForce().Allows(policy.Downloads) {
		return nil
	}
	settings := l.options.Models
	if state.Available != "" && settings.RuntimeUpdates != "off" {
		user.Notice(fmt.Sprintf("llama-server %s is available; `hearth model runtime update` installs it.", state.Available))
	}
	l.chores.Go(func() {
		feed := release.Feed{URL: settings.RuntimeReleases, Backend: settings.Backend, Network: l.network}
		_ = registry.Refresh(l.closing, feed, settings.RuntimeUpdates) // the next start tries again
	})
	return nil
}
