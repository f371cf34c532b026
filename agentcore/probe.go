package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// probeCommand needs only a POSIX sh. File names come last, so that none can pose as an earlier line.
const probeCommand = `echo "user: $(id -un 2>/dev/null || id -u)"; echo "host: $(uname -n)"; echo "home: $HOME"; echo "kernel: $(uname -sm)"
sed -n 's/^PRETTY_NAME=/system: /p' /etc/os-release 2>/dev/null; echo "time: $(date '+%F %H:%M %Z')"
printf 'installed:'; for p in sudo systemctl apt dnf apk pacman brew docker podman kubectl git python3; do command -v $p >/dev/null && printf ' %s' $p; done
echo; echo "folder: $PWD"; echo "first entries of the folder, and of some folders in it:"; ls -Ap | head -n 30
ls -p | sed -n 's|/$||p' | head -n 6 | while IFS= read -r d; do ls -p -- "$d" 2>/dev/null | head -n 3 | while IFS= read -r f; do printf '%s/%s\n' "$d" "$f"; done; done`

// place is what the probe found.
type place struct {
	Probed
	home  string
	facts string // for the model
}

var sudoFacts = map[sudo.Access]string{
	sudo.Root: "not needed, you are root", sudo.Missing: "not installed", sudo.Denied: "not allowed for this user",
	sudo.Passwordless: sudoAvailable, sudo.Password: sudoAvailable, sudo.Partly: sudoAvailable,
}

const sudoAvailable = "available as sudo -n; use it only where it is needed"

func (r *run) probe(ctx context.Context) (err error) {
	if r.Runner == nil { // the agent is disabled here, and only advises
		r.place = place{facts: fmt.Sprintf("host: %s\nfolder: %s", text.Line(r.Host.Name), text.Line(r.Dir))}
		return nil
	}
	probe := probeCommand
	if r.usesPowerShell() {
		if probe = powershell.Probe; r.Live != nil {
			r.Live = nil
			r.emit(Notice{"The live shell needs a POSIX shell, so the commands run in a PowerShell of their own."})
		}
	}
	if r.place, err = lookAround(ctx, r.Runner, probe, r.Dir); err != nil {
		return err
	}
	if r.Kind != AskOnly && r.Mode != ReadOnly && !r.usesPowerShell() {
		if r.place.Sudo, err = sudo.Probe(ctx, r.Runner); err != nil && !errors.Is(err, runner.ErrTimeLimit) {
			return fmt.Errorf("looking at sudo: %w", err)
		}
		r.place.facts = "sudo: " + sudoFacts[r.place.Sudo] + "\n" + r.place.facts
	}
	var unsandboxed error
	if sandboxer, local := r.Runner.(runner.Sandboxer); local && r.Kind != AskOnly {
		if unsandboxed = errors.New("commands run in your own shell"); r.Live == nil {
			r.place.Sandbox, unsandboxed = sandboxer.Sandbox()
		}
	}
	r.emit(r.place.Probed)
	if unsandboxed != nil {
		r.emit(Unsandboxed{text.Line(unsandboxed.Error())})
	}
	return nil
}

func lookAround(ctx context.Context, r runner.Runner, probe, dir string) (place, error) {
	var output text.Capture
	if _, err := r.Run(ctx, runner.Command{Line: probe, Dir: dir, Limit: 30 * time.Second, Sandboxed: true, Access: runner.Sockets}, &output); err != nil {
		return place{}, fmt.Errorf("looking at the session: %w", err)
	}
	facts := output.String()
	field := func(name string) string {
		for line := range strings.Lines(facts) {
			if value, ok := strings.CutPrefix(line, name+": "); ok {
				return strings.Trim(value, "\"' \n")
			}
		}
		return ""
	}
	return place{
		Probed: Probed{User: field("user"), Host: field("host"), System: cmp.Or(field("system"), field("kernel")), Dir: text.Visible(dir)},
		home:   field("home"),
		facts:  text.Clip(facts, 1500),
	}, nil
}
