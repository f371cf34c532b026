package hosts

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/internal/ask"
	"hearth/sessions/sshconfig"
)

const maxJumps = 16

// Target is a host with all its settings worked out.
type Target struct {
	// Name is what the user called it.
	Name     string
	Settings sshconfig.Settings
}

// Resolve takes the name of a saved host, an alias of the ssh config, or
// user@host:port. A store that cannot be read keeps no one from the last two.
func (b *Book) Resolve(ctx context.Context, name string) (Target, error) {
	config, err := sshconfig.Load(b.ConfigFile)
	if err != nil {
		return Target{}, err
	}
	h, err := b.Find(name)
	if err != nil {
		if !errors.Is(err, ErrNotSaved) {
			ask.From(ctx).Notice("Saved hosts cannot be read: " + err.Error())
		}
		h = Host{Address: name}
		// user@NAME is the saved host as another user.
		if typed, err := sshconfig.ParseTarget(name); err == nil && typed.Port == 0 {
			if known, err := b.Find(typed.Host); err == nil {
				h = known
				h.User = typed.User
			}
		}
	}
	settings, err := b.settings(ctx, config, h, 0)
	return Target{name, settings}, err
}

func (b *Book) settings(ctx context.Context, config *sshconfig.Config, h Host, depth int) (sshconfig.Settings, error) {
	overrides, err := h.overrides()
	if err == nil && depth > maxJumps {
		err = fmt.Errorf("the jump hosts of %s lead in a circle; edit one of them", h.Name)
	}
	if err != nil {
		return sshconfig.Settings{}, err
	}
	settings, err := config.Resolve(ctx, h.Address, overrides)
	if err != nil || h.Jump == "" {
		return settings, err
	}
	hop := settings.Jump
	for range strings.Count(h.Jump, ",") + 1 {
		if hop == nil {
			break
		}
		if known, err := b.Find(hop.Alias); err == nil {
			before := hop.Jump
			if *hop, err = b.settings(ctx, config, known, depth+1); err != nil {
				return settings, err
			}
			if hop.Forwards = nil; before != nil {
				hop.Jump = before
			}
		}
		hop = hop.Jump
	}
	return settings, nil
}

// DisabledError says that the agent must not work on a host.
type DisabledError struct{ Host string }

func (e *DisabledError) Error() string {
	return fmt.Sprintf("the agent is disabled on %s; the host's AI tab changes that, or `hearth host edit %[1]s --disable-agent=false`", e.Host)
}

// AgentProfile is the profile that the agent uses on a target, or a
// *DisabledError. A saved host answers for itself. Under any other name, the
// agent is disabled if it is for a saved host at the same address and port.
func (b *Book) AgentProfile(ctx context.Context, t Target) (string, error) {
	all, err := saved.All(b.records)
	if err != nil {
		return "", fmt.Errorf("cannot tell whether the agent may work on %s: %w", t.Name, err)
	}
	var disabled []Host
	for _, h := range all {
		switch {
		case h.Name == t.Name && h.AgentDisabled:
			return "", &DisabledError{h.Name}
		case h.Name == t.Name:
			return h.Profile, nil
		case h.AgentDisabled:
			disabled = append(disabled, h)
		}
	}
	if len(disabled) == 0 {
		return "", nil
	}
	config, err := sshconfig.Load(b.ConfigFile)
	if err != nil {
		return "", err
	}
	for _, h := range disabled {
		other, err := config.Resolve(ctx, h.Address, sshconfig.Overrides{User: h.User, Port: h.Port})
		if err == nil && strings.EqualFold(other.Address(), t.Settings.Address()) {
			return "", &DisabledError{h.Name}
		}
	}
	return "", ctx.Err()
}
