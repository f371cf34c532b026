package setup

import (
	"cmp"
	"context"
	"errors"

	"hearth/inference/internal/hardware"
	"hearth/inference/internal/mlx"
	"hearth/inference/internal/release"
	"hearth/store/policy"
)

// Release is a build of llama-server that can be downloaded.
type Release = release.Release

// ErrNoRuntime says that there is no llama-server, and that Hearth can install one.
var ErrNoRuntime = release.ErrMissing

// Runtime describes the llama-server in use.
type Runtime struct {
	Path, Version string
	// Origin says how it was found, such as "on PATH".
	Origin string
	// Own says that it is the user's, which takes precedence over any that Hearth installs.
	Own bool
	// Problem says why there is none that runs.
	Problem error
	Slow    SlowRuntime
	// These are versions: the one that Hearth installed, the one that a
	// rollback returns to, and a newer one that the last check found.
	Installed, Previous, Available string
}

func (in Installer) registry() release.Registry { return release.RegistryIn(in.DataDir) }

func (in Installer) feed() release.Feed {
	settings := in.settings()
	return release.Feed{URL: settings.RuntimeReleases, Backend: settings.Backend, Network: in.network("runtime download")}
}

// FindRuntime says why there is no llama-server, without starting it.
func (in Installer) FindRuntime() error {
	_, _, err := in.registry().Find(in.settings().LlamaServer)
	return err
}

// FindMLX returns the mlx_lm.server in use.
func (in Installer) FindMLX() (string, error) { return mlx.Find(in.settings().MLXServer) }

// Runtime finds llama-server, and checks that it starts.
func (in Installer) Runtime(ctx context.Context) Runtime {
	state := in.registry().State()
	path, origin, err := in.registry().Find(in.settings().LlamaServer)
	r := Runtime{
		Path: path, Origin: string(origin), Own: origin == release.Configured || origin == release.OnPath, Problem: err,
		Installed: state.Current.Version, Previous: state.Previous.Version, Available: state.Available,
	}
	if err == nil {
		r.Version, r.Problem = release.Version(ctx, path)
	}
	if r.Problem == nil {
		r.Slow = in.slowRuntime(ctx, path, origin)
	}
	if origin == release.Installed {
		r.Version = r.Installed
	}
	return r
}

// Computer reads the hardware, and asks the runtime for its devices.
func (in Installer) Computer(ctx context.Context) Computer {
	server, _, _ := in.registry().Find(in.settings().LlamaServer)
	c := hardware.Probe(ctx, server, in.folder())
	if in.settings().Backend == "cpu" {
		c.GPUs = nil
	}
	return c
}

// LatestRuntime returns upstream's newest stable release for this computer.
func (in Installer) LatestRuntime(ctx context.Context) (Release, error) {
	if err := policy.InForce().Check(policy.Downloads); err != nil {
		return Release{}, err
	}
	return in.feed().Latest(ctx)
}

// InstallRuntime downloads and checks r, and installs it beside the build before.
func (in Installer) InstallRuntime(ctx context.Context, r Release, progress func(Progress)) error {
	if err := policy.InForce().Check(policy.Downloads); err != nil {
		return err
	}
	if err := in.registry().Install(ctx, in.feed(), r, throttled(r.Size, "mit", progress)); err != nil {
		return err
	}
	return in.passOverSlowRuntime(ctx)
}

// ErrUpToDate says that the newest release is installed already.
var ErrUpToDate = errors.New("the newest llama-server is installed already")

// UpdateRuntime installs the newest release, and returns its version.
func (in Installer) UpdateRuntime(ctx context.Context, progress func(Progress)) (string, error) {
	r, err := in.LatestRuntime(ctx)
	if err != nil {
		return "", err
	}
	if current := in.registry().State().Current; !r.Replaces(current) {
		return current.Version, cmp.Or(in.passOverSlowRuntime(ctx), ErrUpToDate)
	}
	return r.Version, in.InstallRuntime(ctx, r, progress)
}

// RefreshRuntime follows the setting models.runtime_updates, at most once a day.
func (in Installer) RefreshRuntime(ctx context.Context) error {
	if !policy.InForce().Allows(policy.Downloads) {
		return nil
	}
	return in.registry().Refresh(ctx, in.feed(), in.settings().RuntimeUpdates)
}

// ImportRuntime installs a release's archive from disk, and returns its SHA-256.
// If digest is not empty, the two must match.
func (in Installer) ImportRuntime(ctx context.Context, archive, digest string) (string, error) {
	got, err := in.registry().Import(ctx, archive, digest)
	if err != nil {
		return got, err
	}
	return got, in.passOverSlowRuntime(ctx)
}

// RollBackRuntime returns to the build before.
func (in Installer) RollBackRuntime() error { return in.registry().Rollback() }
