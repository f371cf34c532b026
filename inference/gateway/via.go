package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"hearth/inference/internal/transport"
	"hearth/inference/profile"
)

// Hosts finds the SSH hosts that profiles go through.
type Hosts interface {
	// Find looks up a host without connecting to it.
	Find(ctx context.Context, name string) (Host, error)
}

// Host is the machine that a host's name currently resolves to.
type Host struct {
	// Machine differs when the name leads to another machine.
	Machine string
	// Dial connects to a TCP address as the host sees it. The questions of a login go to the ask.Asker of ctx.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// hostMovedError refuses a machine other than the one that was given the profile's prompts, key and trust.
type hostMovedError struct {
	profile profile.Profile
	machine string
}

func (e hostMovedError) Error() string {
	p := e.profile
	return fmt.Sprintf("nothing was sent: the host %s was %s when the profile %q was saved, and has been removed or changed "+
		"(the name now means %s); enter the host again in the profile's editor, or with `hearth profile set NAME --via HOST`",
		p.Via, p.ViaMachine, p.Name, e.machine)
}

func (g *Gateway) findHost(ctx context.Context, name string) (Host, error) {
	hosts := g.settings().Hosts
	if hosts == nil {
		return Host{}, errors.New("SSH hosts cannot be reached from here")
	}
	return hosts.Find(ctx, name)
}

// PinHost returns p pinned to the machine that its host now resolves to, unless it is pinned already. It connects to nothing.
func (g *Gateway) PinHost(ctx context.Context, p profile.Profile) (profile.Profile, error) {
	if p.Via == "" || p.ViaMachine != "" {
		return p, nil
	}
	host, err := g.findHost(ctx, p.Via)
	p.ViaMachine = host.Machine
	return p, err
}

// networkOf returns the transport that reaches p's server. It neither obeys the offline switch nor writes the ledger.
func (g *Gateway) networkOf(p profile.Profile) http.RoundTripper {
	if p.Via == "" {
		return transport.Network()
	}
	return transport.DialFunc(func(ctx context.Context, address string) (net.Conn, error) {
		host, err := g.findHost(ctx, p.Via)
		if err != nil {
			return nil, err
		}
		// Only a profile that is not saved yet has no machine.
		if p.ViaMachine != "" && p.ViaMachine != host.Machine {
			return nil, hostMovedError{p, host.Machine}
		}
		return host.Dial(ctx, address)
	})
}

// describeAddress names an address together with the SSH host, if any, from which it is reached.
func describeAddress(address, sshHost string) string {
	if sshHost == "" {
		return address
	}
	return address + " via " + sshHost
}
