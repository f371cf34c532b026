package place

import (
	"context"
	"runtime"
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/target"
)

// Targets returns what a line will act on, such as a Kubernetes context. earlier are the lines that will run before it.
func (p *Place) Targets(ctx context.Context, line string, earlier ...string) []event.Target {
	return p.targetFinder().Find(ctx, line, earlier...)
}

func (p *Place) targetFinder() *target.Finder {
	return &target.Finder{Machine: p.Runner, Dir: p.Dir, Env: p.Env, Windows: runtime.GOOS == "windows" && p.UsesPowerShell()}
}

// describeChosen returns a line for each target that the user's shell has chosen. It needs the Facts.
func (p *Place) describeChosen(ctx context.Context) string {
	var lines strings.Builder
	for _, chosen := range p.targetFinder().Chosen(ctx, strings.Contains(p.Facts, " kubectl")) {
		lines.WriteString("active " + chosen.String() + "\n")
	}
	return lines.String()
}
