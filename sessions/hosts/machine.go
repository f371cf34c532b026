package hosts

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"hearth/internal/ask"
	"hearth/sessions/sshconfig"
)

// Machine identifies an SSH server, whatever it is called. Equal values are the same server.
type Machine struct {
	Host string // in lower case, or an IP address in its standard form
	Port int
	// Route is the jump hosts or the proxy command that lead there. A private address can be another machine behind each.
	Route string
}

// Account is one user on one machine.
type Account struct {
	Machine
	User string
}

// Accounts returns where each name logs in, and as whom; the zero Account if it does not resolve.
// A host name stands for its IPv4 address, if it has just one and is reached directly.
func (r Resolver) Accounts(ctx context.Context, names []string) []Account {
	const atOnce = 32
	lookups, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	accounts := make([]Account, len(names))
	turns := make(chan struct{}, atOnce)
	var running sync.WaitGroup
	for i, name := range names {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			target, err := r.Resolve(ask.With(ctx, nil), name)
			if err != nil {
				return
			}
			accounts[i] = Account{machineOf(target.Settings), target.Settings.User}
			if len(names) == 1 || accounts[i].Route != "" {
				return
			}
			if found := slices.DeleteFunc(r.hostStore.dns.addresses(lookups, accounts[i].Host), netip.Addr.Is6); len(found) == 1 {
				accounts[i].Host = found[0].String()
			}
		})
	}
	running.Wait()
	return accounts
}

func machineOf(s sshconfig.Settings) Machine {
	m := Machine{Host: canonicalHost(s.HostName), Port: s.Port, Route: s.ProxyCommand}
	if s.Jump == nil {
		return m
	}
	jump := machineOf(*s.Jump)
	if address, err := netip.ParseAddr(m.Host); err == nil && address.IsLoopback() {
		jump.Port = m.Port // seen from the jump host, localhost is the jump host
		return jump
	}
	m.Route = fmt.Sprintf("%s %s:%d", jump.Route, jump.Host, jump.Port)
	return m
}

func canonicalHost(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	if name == "localhost" {
		return "127.0.0.1"
	}
	if address, err := netip.ParseAddr(name); err == nil {
		return address.Unmap().String()
	}
	return name
}

// Names returns the name of a host, followed by the other saved hosts and aliases that lead to the same machine.
// target is what the name was resolved to, or nil to resolve it now. Names that cannot be read or resolved are left out.
// This computer has the one name "".
func (s *Store) Names(ctx context.Context, name string, target *Target) []string {
	names := []string{name}
	if name == "" {
		return names
	}
	file := s.ConfigFile
	if target != nil {
		file = cmp.Or(target.ConfigFile, file)
	}
	r, err := s.Resolver(file)
	if err != nil {
		return names
	}
	if target == nil {
		resolved, err := r.Resolve(ctx, s.PresentName(name))
		if err != nil {
			return names
		}
		target = &resolved
	}
	machine := machineOf(target.Settings)
	for _, h := range r.hostsAt(target.Settings.HostName) {
		settings, err := s.settings(ctx, r.config, h, 0)
		if err == nil && machineOf(settings) == machine && !slices.Contains(names, h.Name) {
			names = append(names, h.Name)
		}
	}
	return names
}

// hostsAt returns the saved hosts and the aliases with a host name. It runs none of the ssh config's commands.
func (r Resolver) hostsAt(hostName string) []Host {
	all, _ := saved.All(r.hostStore.records) // the aliases are still useful
	savedNames := map[string]bool{}
	for _, h := range all {
		savedNames[h.Name] = true
	}
	for _, alias := range r.config.Aliases() {
		if !savedNames[alias] {
			all = append(all, Host{Name: alias, Address: alias})
		}
	}
	return slices.DeleteFunc(all, func(h Host) bool { return canonicalHost(r.config.HostName(h.Address)) != canonicalHost(hostName) })
}

// Machine returns the server that the target logs in to.
func (t Target) Machine() Machine { return machineOf(t.Settings) }
