package setup

import (
	"context"
	"fmt"

	"hearth/inference/internal/hardware"
	"hearth/inference/internal/release"
	"hearth/inference/internal/sidecar"
)

// SlowRuntime describes a llama-server that leaves the CPU's vector instructions unused, and has no GPU to make up for it.
// The zero value stands for any other.
type SlowRuntime struct {
	// Lacks names the instructions, such as AVX2.
	Lacks string
	// Configured says that models.llama_server names it, so that no other build is used until that is cleared.
	Configured bool
}

func (s SlowRuntime) String() string {
	return fmt.Sprintf("llama-server was built without %s, which this CPU has, so models answer up to ten times slower", s.Lacks)
}

// Advice names the commands that install a faster build.
func (s SlowRuntime) Advice() string {
	if s.Configured {
		return "`hearth model runtime install` downloads a faster one, and `hearth config set models.llama_server ''` lets Hearth use it"
	}
	return "`hearth model runtime install` downloads a faster one, and uses that instead"
}

func (in Installer) slowRuntime(ctx context.Context, path string, origin release.Origin) SlowRuntime {
	lacks := hardware.UnusedVectors(sidecar.CPUFeatures(ctx, path))
	if lacks == "" || in.settings().Backend != "cpu" && len(hardware.Devices(ctx, path)) > 0 {
		return SlowRuntime{}
	}
	return SlowRuntime{Lacks: lacks, Configured: origin == release.Configured}
}

// passOverSlowRuntime prefers the build that Hearth installed to a slow one on PATH.
func (in Installer) passOverSlowRuntime(ctx context.Context) error {
	path, origin, _ := in.registry().Find("")
	if origin != release.OnPath || in.slowRuntime(ctx, path, origin).Lacks == "" {
		return nil
	}
	return in.registry().PassOver(path)
}

// WithFasterRuntime notes in plan that the runtime is slow, if it is. A plan that downloads anyway also gets a faster one.
func (in Installer) WithFasterRuntime(ctx context.Context, plan Plan) Plan {
	path, origin, err := in.registry().Find(in.settings().LlamaServer)
	if err != nil {
		return plan
	}
	plan.Slow = in.slowRuntime(ctx, path, origin)
	if plan.Slow.Lacks == "" || plan.Slow.Configured || plan.Download == 0 {
		return plan
	}
	// If no release is available, the slow build still works.
	if r, err := in.LatestRuntime(ctx); err == nil && r.Replaces(in.registry().State().Current) {
		plan.Runtime = &r
		plan.Download += r.Size
	}
	return plan
}
