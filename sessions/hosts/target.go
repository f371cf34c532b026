package hosts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	// ConfigFile is the ssh config that gave the name its meaning; empty stands for the Book's.
	ConfigFile string
}

// Resolve takes the name of a saved host, an alias of the ssh config, or
// user@host:port. A store that cannot be read keeps no one from the last two.
func (b *Book) Resolve(ctx context.Context, name string) (Target, error) {
	r, err := b.Resolver(b.ConfigFile)
	if err != nil {
		return Target{}, err
	}
	return r.Resolve(ctx, name)
}

// Resolver resolves many names with one reading of an ssh config. It is safe for concurrent use.
type Resolver struct {
	book   *Book
	config *sshconfig.Config
	file   string
}

// Resolver reads configFile, which is as Book.ConfigFile.
func (b *Book) Resolver(configFile string) (Resolver, error) {
	config, err := sshconfig.Load(configFile)
	return Resolver{b, config, configFile}, err
}

// Resolve is as Book.Resolve.
func (r Resolver) Resolve(ctx context.Context, name string) (Target, error) {
	b, config := r.book, r.config
	h, err := b.LookUp(name)
	if err != nil {
		if !errors.Is(err, ErrNotSaved) {
			ask.From(ctx).Notice("Saved hosts cannot be read: " + err.Error())
		}
		h = Host{Address: name}
	}
	settings, err := b.settings(ctx, config, h, 0)
	return Target{Name: name, Settings: settings, ConfigFile: r.file}, err
}

// LookUp is Find, and also reads user@NAME:port as the saved host with that user and port.
func (b *Book) LookUp(name string) (Host, error) {
	h, err := b.Find(name)
	if typed, parseErr := sshconfig.ParseTarget(name); parseErr == nil && errors.Is(err, ErrNotSaved) {
		h, err = b.Find(typed.Host)
		h.User, h.Port = cmp.Or(typed.User, h.User), cmp.Or(typed.Port, h.Port)
	}
	return h, err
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
	for i, name := range slices.Backward(strings.Split(h.Jump, ",")) {
		if hop == nil {
			break
		}
		known, err := b.LookUp(name)
		if err != nil && !errors.Is(err, ErrNotSaved) {
			return settings, err
		}
		if err == nil {
			before := hop.Jump
			if *hop, err = b.settings(ctx, config, known, depth+1); err != nil {
				return settings, err
			}
			// As in ssh, only the first of a chain keeps its own way of being reached.
			if hop.Forwards = nil; i > 0 {
				hop.Jump, hop.ProxyCommand = before, ""
			}
		}
		hop = hop.Jump
	}
	return settings, nil
}

// DisabledError says that the agent must not work on a host.
type DisabledError struct{ Host string }

func (e *DisabledError) Error() string {
	word := e.Host
	if _, err := sshconfig.ParseTarget(word); err != nil {
		word = "NAME" // it would need quotes
	}
	return fmt.Sprintf("the agent is disabled on %s; the host's AI tab changes that, or `hearth host edit %s --disable-agent=false`", e.Host, word)
}

// AgentProfile is the profile that the agent uses on a target, or a
// *DisabledError. A saved host answers for itself. Under any other name, the
// agent is disabled if it is for a saved host at the same address and port.
func (b *Book) AgentProfile(ctx context.Context, t Target) (string, error) {
	all, unreadable, err := saved.Scan(b.records, "")
	if len(unreadable) > 0 {
		err = unreadable[0]
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell whether the agent may work on %s: %w", t.Name, err)
	}
	typed, _ := sshconfig.ParseTarget(t.Name)
	var profile string
	var disabled []Host
	if i := slices.IndexFunc(all, func(h Host) bool { return h.Name == t.Name }); i >= 0 {
		if all[i].AgentDisabled {
			return "", &DisabledError{t.Name}
		}
		return all[i].Profile, nil
	}
	for _, h := range all {
		switch {
		case h.Name == typed.Host && h.AgentDisabled:
			return "", &DisabledError{h.Name}
		case h.Name == typed.Host:
			profile = h.Profile
		case h.AgentDisabled:
			disabled = append(disabled, h)
		}
	}
	if len(disabled) == 0 {
		return profile, nil
	}
	config, err := sshconfig.Load(cmp.Or(t.ConfigFile, b.ConfigFile))
	if err != nil {
		return "", err
	}
	for _, h := range disabled {
		// A fault on the way there must not enable the agent.
		other, err := config.Resolve(ctx, h.Address, sshconfig.Overrides{User: h.User, Port: h.Port, ProxyJump: "none"})
		if err != nil {
			other = sshconfig.Settings{HostName: h.Address, Port: cmp.Or(h.Port, 22)}
		}
		if strings.EqualFold(other.Address(), t.Settings.Address()) {
			return "", &DisabledError{h.Name}
		}
	}
	return profile, ctx.Err()
}
