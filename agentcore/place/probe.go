package place

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/internal/powershell"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/sudo"
)

// probeCommand needs only a POSIX sh. File names come last, so that none can imitate an earlier line. What changes least
// comes first, for the cache of the model's server.
const probeCommand = `echo "user: $(id -un 2>/dev/null || id -u)"; echo "host: $(uname -n)"; echo "home: $HOME"; echo "kernel: $(uname -sm)"
sed -n 's/^PRETTY_NAME=/system: /p' /etc/os-release 2>/dev/null
` + installedCommand + `
echo "folder: $PWD"; echo "time: $(date '+%F %H:%M %Z')"
echo "` + listingTitle + `"; ls -Ap | head -n 30
ls -p | sed -n 's|/$||p' | head -n 6 | while IFS= read -r d; do ls -p -- "$d" 2>/dev/null | head -n 3 | ` +
	`while IFS= read -r f; do printf '%s/%s\n' "$d" "$f"; done; done`

const listingTitle = "first entries of the folder, and of some folders in it:"

// BareFacts is Facts without the folder's entries.
func (p *Place) BareFacts() string {
	bare, _, _ := strings.Cut(p.Facts, listingTitle)
	return bare
}

// WithoutSudo removes every mention of sudo from facts. A small model that has seen the word uses it for everything.
func WithoutSudo(facts string) string {
	if strings.HasPrefix(facts, "sudo: ") {
		_, facts, _ = strings.Cut(facts, "\n")
	}
	return strings.Replace(facts, "installed: sudo", "installed:", 1)
}

// installedCommand starts no program, so it may have the user's PATH.
const installedCommand = `printf 'installed:'
for p in sudo systemctl apt dnf apk pacman brew docker podman kubectl git python3; do
	command -v $p >/dev/null && printf ' %s' $p
done; echo`

var sudoFacts = map[sudo.Access]string{
	sudo.Root: "not needed, you are root", sudo.Missing: "not installed", sudo.Denied: "not allowed for this user",
	sudo.Passwordless: sudoAvailable, sudo.Password: sudoAvailable, sudo.Partly: sudoAvailable,
}

const sudoAvailable = "available as sudo -n; use it only where it is needed"

// Look selects what a probe checks besides the basics.
type Look struct{ Sudo, Sandbox bool }

// Probe finds out what the place is like, and emits that.
func (p *Place) Probe(ctx context.Context, look Look, emit func(event.Event)) (err error) {
	if p.Runner == nil {
		p.Facts = fmt.Sprintf("host: %s\nfolder: %s", text.Line(p.Host.Name), text.Line(p.Dir))
		return nil
	}
	line := probeCommand
	if path := p.Env.Get("PATH"); path != "" {
		line = strings.Replace(line, installedCommand, "(PATH="+runner.Quote(path)+"\n"+installedCommand+")", 1)
	}
	if p.UsesPowerShell() {
		line, look.Sudo = powershell.Probe, false
		if p.Live != nil {
			p.Live = nil
			emit(event.Notice{Text: "The live shell needs a POSIX shell, so the commands run in a PowerShell of their own."})
		}
	}
	if err := p.lookAround(ctx, line); err != nil {
		return err
	}
	p.Chosen = p.describeChosen(ctx)
	p.Facts = p.Chosen + p.Facts
	if look.Sudo {
		p.Probed.Sudo, err = sudo.Probe(ctx, p.Runner)
		if err != nil && !errors.Is(err, runner.ErrTimeLimit) {
			return fmt.Errorf("looking at sudo: %w", err)
		}
		p.Facts = "sudo: " + sudoFacts[p.Probed.Sudo] + "\n" + p.Facts
	}
	var unsandboxed error
	if sandboxer, local := p.Runner.(runner.Sandboxer); local && look.Sandbox {
		unsandboxed = errors.New("commands run in your own shell")
		if p.Live == nil {
			p.Probed.Sandbox, unsandboxed = sandboxer.Sandbox()
		}
	}
	emit(p.Probed)
	if unsandboxed != nil {
		emit(event.Unsandboxed{Reason: text.Line(unsandboxed.Error())})
	}
	return nil
}

func (p *Place) lookAround(ctx context.Context, line string) error {
	var output text.Capture
	command := runner.Command{Line: line, Dir: p.Dir, Limit: 30 * time.Second, Sandboxed: true, SystemOnly: true, Access: runner.Sockets}
	if _, err := p.Runner.Run(ctx, command, &output); err != nil {
		return fmt.Errorf("looking at the session: %w", err)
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
	system := cmp.Or(field("system"), field("kernel"))
	p.Probed = event.Probed{User: field("user"), Host: field("host"), System: system, Dir: text.Visible(p.Dir)}
	p.Probed.Place = p.Name()
	p.Home, p.Facts = field("home"), text.Clip(facts, 1500)
	return nil
}
