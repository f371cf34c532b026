package agentcore

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/internal/text"
	"hearth/sessions/runner"
)

// probeCommand needs only a POSIX sh. File names come last, so that none can pose as an earlier line.
const probeCommand = `echo "user: $(id -un 2>/dev/null || id -u)"; echo "host: $(uname -n)"; echo "home: $HOME"; echo "kernel: $(uname -sm)"
sed -n 's/^PRETTY_NAME=/system: /p' /etc/os-release 2>/dev/null; echo "time: $(date '+%F %H:%M %Z')"
printf 'installed:'; for p in sudo systemctl apt dnf apk pacman brew docker podman kubectl git python3; do command -v $p >/dev/null && printf ' %s' $p; done
echo; echo "folder: $PWD"; echo "first entries of the folder:"; ls -Ap | head -n 30`

// place is what the probe found.
type place struct {
	Probed
	home  string
	facts string // for the model
}

func probe(ctx context.Context, r runner.Runner, dir string) (place, error) {
	var output text.Capture
	if _, err := r.Run(ctx, runner.Command{Line: probeCommand, Dir: dir, Limit: 30 * time.Second}, &output); err != nil {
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
