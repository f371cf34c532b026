// Package place is where a run acts: a machine, an account and a folder.
//
// [Machines] opens a [Place], on this computer or over SSH, and decides whether the agent may work there at all. The Place
// then runs commands and reads and writes files, as the user or through sudo.
//
// A Place holds its SSH connection until the last [Place.Release]. [Place.Probe] finds out the account, the system and
// whether sudo and a sandbox are available. [Place.Authenticate] gets a sudo password, which is kept only in memory.
package place

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync/atomic"

	"hearth/agentcore/event"
	"hearth/inference/mask"
	"hearth/internal/system"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/sessions/runner"
)

// Place is an open machine and a folder on it. Apart from Retain and Release, it is not safe for concurrent use.
type Place struct {
	// Host is nil for this computer.
	Host *hosts.Target
	// Route continues from Host to another account, a container or a further host.
	Route route.Route
	Dir   string
	// Env is the variables of the user's shell, which the model's commands get. Hearth's own scripts do not get them.
	Env runner.Env
	// Runner is nil where the agent is disabled, and only gives advice.
	Runner runner.Runner
	// Live, if set, runs the model's commands in the user's own shell.
	Live runner.Commander

	// Probe sets these fields. Facts describes the place to a model.
	Probed      event.Probed
	Home, Facts string
	// Chosen is the part of Facts that names the shell's targets, such as its venv.
	Chosen string

	machines   *Machines
	password   *string // for sudo, once the user has answered; it may be empty
	disconnect func()
	retained   atomic.Int32
}

// Name is the place as the user knows it, such as "root on web-prod".
func (p *Place) Name() string {
	if p.Host == nil {
		return p.Route.Describe(route.ThisComputer{}.Name())
	}
	return p.Route.Describe(text.Line(p.Host.Name))
}

// Retain keeps the connection open until one more Release.
func (p *Place) Retain() { p.retained.Add(1) }

// Release undoes Open, or a Retain.
func (p *Place) Release() {
	if p.retained.Add(-1) < 0 && p.disconnect != nil {
		p.disconnect()
	}
}

// CheckAllowed fails if the user has disabled the agent on the host since the place was opened.
func (p *Place) CheckAllowed(ctx context.Context) error {
	if p.Host == nil {
		return nil
	}
	_, err := p.machines.Hosts.AgentProfile(ctx, *p.Host)
	return err
}

// UsesPowerShell reports whether commands are PowerShell's. On Windows that is true for every local runner, however it is
// wrapped, so verdicts meant for sh never apply there.
func (p *Place) UsesPowerShell() bool {
	local, ok := p.Runner.(runner.Local)
	return ok && local.UsesPowerShell() || runtime.GOOS == "windows" && p.Host == nil && len(p.Route) == 0
}

// ReadSecretFiles adds the secrets in the well-known files of the folder and of the home folder to known.
// What it cannot read in time is still masked by its structure.
func (p *Place) ReadSecretFiles(ctx context.Context, known *mask.Known) {
	ReadSecretFiles(ctx, p.Runner, p.Dir, known)
}

// Absolute completes a path that starts in a host's home folder.
func Absolute(ctx context.Context, host runner.Runner, name string) (string, error) {
	if system.IsAbs(name) {
		return name, nil
	}
	var output text.Capture
	if _, err := host.Run(ctx, runner.Command{Line: "pwd", SystemOnly: true}, &output); err != nil {
		return "", err
	}
	home := strings.TrimSuffix(output.String(), "\n")
	if !path.IsAbs(home) {
		return "", fmt.Errorf("the host did not name its home folder, but said %q; the agent needs a POSIX shell there",
			text.Clip(home, 200))
	}
	return path.Join(home, strings.TrimPrefix(name+"/", "~/")), nil
}
