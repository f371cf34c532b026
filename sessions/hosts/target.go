package hosts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/ask"
	"hearth/sessions/sshconfig"
)

const maxJumps = 16

// Target is a host with all its settings worked out.
type Target struct {
	// Name is the name that the user gave.
	Name     string
	Settings sshconfig.Settings
	// ConfigFile is the ssh config that gave the name its meaning; empty stands for the Store's.
	ConfigFile string
	// CommandLine is set for a host that the user reached by typing ssh, to the arguments that log in there.
	CommandLine []string
	// NoTunnels keeps a connection from opening the host's forwards.
	NoTunnels bool
	// Durable and StartCommand are the saved host's.
	Durable      bool
	StartCommand string

	resolved time.Time
}

// Resolve takes the name of a saved host, an alias of the ssh config, or user@host:port. The last two work even if the
// store cannot be read.
func (s *Store) Resolve(ctx context.Context, name string) (Target, error) {
	r, err := s.Resolver(s.ConfigFile)
	if err != nil {
		return Target{}, err
	}
	return r.Resolve(ctx, name)
}

// Resolver resolves many names with one reading of an ssh config. It is safe for concurrent use.
type Resolver struct {
	hostStore *Store
	config    *sshconfig.Config
	file      string
}

// Resolver reads configFile, which has the same meaning as Store.ConfigFile.
func (s *Store) Resolver(configFile string) (Resolver, error) {
	config, err := sshconfig.Load(configFile)
	return Resolver{s, config, configFile}, err
}

// Resolve is like Store.Resolve.
func (r Resolver) Resolve(ctx context.Context, name string) (Target, error) {
	b, config, resolved := r.hostStore, r.config, time.Now()
	h, err := b.LookUp(name)
	if err != nil {
		if !errors.Is(err, ErrNotSaved) {
			ask.From(ctx).Notice("Saved hosts cannot be read: " + err.Error())
		}
		h = Host{Address: name}
	}
	if IsCommand(h.Address) {
		if h, err = h.Checked(); err != nil {
			return Target{}, errors.Unwrap(err)
		}
	}
	settings, err := b.settings(ctx, config, h, 0)
	return Target{
		Name:         name,
		Settings:     settings,
		ConfigFile:   r.file,
		Durable:      h.Durable,
		StartCommand: h.StartCommand,
		resolved:     resolved,
	}, err
}

// LookUp is Find, and also reads user@NAME:port, or an ssh command for NAME, as the saved host with those options.
func (s *Store) LookUp(name string) (Host, error) {
	h, err := s.Find(name)
	if !errors.Is(err, ErrNotSaved) {
		return h, err
	}
	typed, parseErr := sshconfig.ParseTarget(name)
	given := Host{Address: typed.Host, User: typed.User, Port: typed.Port}
	if IsCommand(name) {
		given, parseErr = ParseCommand(name)
	}
	if parseErr != nil {
		return h, err
	}
	h, err = s.Find(given.Address)
	return h.withCommand(given), err
}

func (s *Store) settings(ctx context.Context, config *sshconfig.Config, h Host, depth int) (settings sshconfig.Settings, err error) {
	overrides, err := h.overrides()
	if err == nil && depth > maxJumps {
		err = fmt.Errorf("the jump hosts of %s lead in a circle; edit one of them", h.Name)
	}
	if err != nil {
		return sshconfig.Settings{}, err
	}
	settings, err = config.Resolve(ctx, h.Address, overrides)
	if err != nil || h.Jump == "" {
		return settings, err
	}
	defer func() { settings.Arguments = withHops(settings.Arguments, settings.Jump) }()
	hop := settings.Jump
	for i, name := range slices.Backward(strings.Split(h.Jump, ",")) {
		if hop == nil {
			break
		}
		known, err := s.LookUp(name)
		if err != nil && !errors.Is(err, ErrNotSaved) {
			return settings, err
		}
		if err == nil {
			before := hop.Jump
			if *hop, err = s.settings(ctx, config, known, depth+1); err != nil {
				return settings, err
			}
			// As in ssh, only the first jump host of a chain keeps its own way of being reached.
			hop.Forwards = nil
			if i > 0 {
				hop.Jump, hop.ProxyCommand = before, ""
			}
		}
		hop = hop.Jump
	}
	return settings, nil
}

// withHops spells out the jump hosts in arguments for OpenSSH's ssh, which does not know the saved ones.
func withHops(arguments []string, last *sshconfig.Settings) []string {
	var hops []string
	for hop := last; hop != nil; hop = hop.Jump {
		hops = slices.Insert(hops, 0, describe(hop.User, hop.Alias, hop.Port))
	}
	if i := slices.Index(arguments, "-J"); i >= 0 && last != nil {
		arguments[i+1] = strings.Join(hops, ",")
	}
	return arguments
}
