package place

import (
	"context"
	"errors"

	"hearth/inference/mask"
	"hearth/inference/profile"
	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/sessions/runner/stream"
	"hearth/sessions/ssh"
	"hearth/store/vault"
)

// Machines opens places on this computer and the hosts. It is safe for concurrent use.
type Machines struct {
	Hosts    *hosts.Store
	Vault    *vault.Vault
	Profiles *profile.Registry

	passwords passwordCache
}

// Permit holds the agent's permissions, from the user's settings, for a machine.
type Permit struct {
	// Profile is the host's own, if it has one.
	Profile string
	// AdviceOnly says that the agent is disabled there. It may answer and plan, but does not even log in.
	AdviceOnly bool
}

// Permit returns what the agent may do on a host, or on this computer if host is nil. If the agent is disabled there, it
// returns a *hosts.DisabledError, unless the caller only wants advice.
func (m *Machines) Permit(ctx context.Context, host *hosts.Target, wantsAdvice bool) (Permit, error) {
	if host == nil {
		return Permit{}, nil
	}
	name, err := m.Hosts.AgentProfile(ctx, *host)
	disabled, isDisabled := errors.AsType[*hosts.DisabledError](err)
	if !isDisabled || !wantsAdvice {
		return Permit{Profile: name}, err
	}
	saved, err := m.Hosts.Find(disabled.Host)
	return Permit{Profile: saved.Profile, AdviceOnly: true}, err
}

// Unopened returns a place that is only named: nothing can be run there.
func (m *Machines) Unopened(host *hosts.Target, dir string) *Place {
	return &Place{Host: host, Dir: dir, machines: m}
}

// Address says where a place is.
type Address struct {
	// Host is nil for this computer.
	Host  *hosts.Target
	Route route.Route
	// Dir may start in the home folder, unless it is on this computer.
	Dir string
}

// Open connects to a place, and adds the passwords that it learns to secrets. Login prompts go to the ask.Asker of ctx.
func (m *Machines) Open(ctx context.Context, at Address, secrets *mask.Known) (*Place, error) {
	if at.Host == nil && len(at.Route) == 0 {
		p := m.Unopened(nil, at.Dir)
		local, err := m.local()
		p.Runner = local
		return p, err
	}
	p, conn, err := m.reach(ctx, at)
	if err != nil {
		return nil, err
	}
	secrets.AddPasswords(p.Route.Passwords()...)
	if conn != nil {
		secrets.AddPasswords(conn.Secrets()...)
		// Without an Asker, a locked vault stays locked.
		if password, err := m.Vault.Get(ask.With(ctx, nil), conn.PasswordName()); err == nil {
			secrets.AddPasswords(password)
		}
	}
	if p.Dir, err = Absolute(ctx, p.Runner, at.Dir); err != nil {
		p.Release()
		return nil, err
	}
	return p, nil
}

// Reach is like Open, for work that involves no model and needs no shell on a host.
func (m *Machines) Reach(ctx context.Context, at Address) (*Place, error) {
	p, _, err := m.reach(ctx, at)
	return p, err
}

// reach also returns the connection to the host, if there is one.
func (m *Machines) reach(ctx context.Context, at Address) (p *Place, conn *ssh.Conn, err error) {
	p = m.Unopened(at.Host, at.Dir)
	p.Runner, p.Route = runner.Local{}, at.Route
	var machine stream.Machine = route.ThisComputer{}
	if at.Host != nil {
		if conn, err = m.Hosts.Connect(ctx, *at.Host); err != nil {
			return nil, nil, err
		}
		machine, p.Runner, p.disconnect = conn, conn.Runner(), conn.Release
	}
	if len(p.Route) == 0 {
		return p, conn, nil
	}
	if machine, err = route.Open(ctx, machine, p.Route); err != nil {
		p.Release()
		return nil, nil, err
	}
	p.Runner = route.Runner(machine)
	return p, conn, nil
}

// local returns this computer. Its commands cannot see the key of any profile.
func (m *Machines) local() (runner.Local, error) {
	var local runner.Local
	list, err := m.Profiles.List()
	for _, p := range list {
		if p.KeyEnv != "" {
			local.HiddenEnv = append(local.HiddenEnv, p.KeyEnv)
		}
	}
	return local, err
}
