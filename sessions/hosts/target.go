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
	// CommandLine is set for a host that the user reached by typing ssh, to the arguments that log in there.
	CommandLine []string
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
