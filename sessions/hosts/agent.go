package hosts

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"

	"hearth/sessions/sshconfig"
	"hearth/store"
)

// spares holds a copy of each saved host. If a record is damaged, its copy still says on which machine the agent is disabled.
var spares = store.Table[Host]{Name: "host-spare", Version: 1}

// DisabledError says that the agent must not work on a host.
type DisabledError struct{ Host string }

func (e *DisabledError) Error() string {
	word := e.Host
	if _, err := sshconfig.ParseTarget(word); err != nil {
		word = "NAME" // it would need quotes
	}
	return fmt.Sprintf("the agent is disabled on %s; the host's AI tab changes that, or `hearth host edit %s --disable-agent=false`",
		e.Host, word)
}

// AgentProfile is the profile that the agent uses on a target, or a *DisabledError. The agent is disabled
// on a machine, under every name and for every user, if it is for any saved host that leads there.
func (s *Store) AgentProfile(ctx context.Context, t Target) (string, error) {
	all, err := s.allForAgent()
	if err != nil {
		return "", fmt.Errorf("cannot tell whether the agent may work on %s: %w", t.Name, err)
	}
	named := hostNamed(all, t.Name)
	if named.Name == "" {
		named.Profile = s.machineProfile(ctx, all, t)
	}
	if named.AgentDisabled {
		return "", &DisabledError{named.Name}
	}
	disabled, err := s.mayLeadTo(ctx, t, slices.DeleteFunc(all, func(h Host) bool { return !h.AgentDisabled }))
	if len(disabled) > 0 {
		return "", &DisabledError{disabled[0].Name}
	}
	return named.Profile, err
}

// mayLeadTo returns those of the candidates that may be on a target's machine. They are looked up concurrently, as DNS
// can be slow.
func (s *Store) mayLeadTo(ctx context.Context, t Target, candidates []Host) (found []Host, _ error) {
	const atOnce = 32
	if len(candidates) == 0 {
		return nil, nil
	}
	same := make([]bool, len(candidates))
	// Under -F, an alias of the usual ssh config still stands for its machine.
	for _, file := range slices.Compact([]string{cmp.Or(t.ConfigFile, s.ConfigFile), ""}) {
		config, err := sshconfig.Load(file)
		if err != nil {
			return nil, err
		}
		turns := make(chan struct{}, atOnce)
		var running sync.WaitGroup
		for i, h := range candidates {
			turns <- struct{}{}
			running.Go(func() {
				defer func() { <-turns }()
				same[i] = same[i] || s.mayBeSame(ctx, t.Settings, s.bestEffortSettings(ctx, config, h))
			})
		}
		running.Wait()
	}
	for i, h := range candidates {
		if same[i] {
			found = append(found, h)
		}
	}
	return found, ctx.Err()
}

// machineProfile returns the profile of a saved host on the target's machine, for a target that names none.
func (s *Store) machineProfile(ctx context.Context, all []Host, t Target) string {
	if !slices.ContainsFunc(all, func(h Host) bool { return h.Profile != "" }) {
		return ""
	}
	for _, name := range s.Names(ctx, t.Name, &t) {
		if profile := hostNamed(all, name).Profile; profile != "" {
			return profile
		}
	}
	return ""
}

// hostNamed returns the host that a name or user@name stands for, or the zero Host. An exact match comes first.
func hostNamed(all []Host, name string) Host {
	typed, _ := sshconfig.ParseTarget(name)
	for _, matches := range []func(Host) bool{
		func(h Host) bool { return h.Name == name },
		func(h Host) bool { return h.Name == typed.Host },
		func(h Host) bool {
			return h.AgentDisabled && (strings.EqualFold(h.Name, name) || strings.EqualFold(h.Name, typed.Host))
		},
	} {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			return all[i]
		}
	}
	return Host{}
}

// allForAgent returns every saved host, with its spare in place of a damaged one. It fails if a host has neither.
func (s *Store) allForAgent() ([]Host, error) {
	all, unreadable, err := saved.Scan(s.records, "")
	if err != nil {
		return nil, err
	}
	copies, err := spares.All(s.records)
	if err != nil {
		return nil, err
	}
	spareOf := make(map[string]Host, len(copies))
	for _, h := range copies {
		spareOf[h.Name] = h
	}
	var updates []store.Op // format 1 has no spares
	for _, h := range all {
		if !reflect.DeepEqual(h, spareOf[h.Name]) {
			updates = append(updates, spares.Put(h.Name, h))
		}
		delete(spareOf, h.Name)
	}
	for _, record := range unreadable {
		spare, ok := spareOf[record.ID]
		if !ok || record.Damage == nil {
			return nil, record
		}
		all = append(all, spare)
		delete(spareOf, record.ID)
	}
	for name := range spareOf { // `hearth doctor` has removed the damaged record
		updates = append(updates, spares.Delete(name))
	}
	if len(updates) > 0 {
		_ = s.records.Batch(updates...) // on a full disk, the next call tries again
	}
	return all, nil
}

// bestEffortSettings resolves as much of a host as possible. An error in resolving must not enable the agent.
func (s *Store) bestEffortSettings(ctx context.Context, config *sshconfig.Config, h Host) sshconfig.Settings {
	if settings, err := s.settings(ctx, config, h, 0); err == nil {
		return settings
	}
	if settings, err := config.Resolve(ctx, h.Address, sshconfig.Overrides{User: h.User, Port: h.Port, ProxyJump: "none"}); err == nil {
		return settings
	}
	return sshconfig.Settings{HostName: h.Address, Port: cmp.Or(h.Port, 22)}
}

// mayBeSame reports whether two hosts share an address and a port. It ignores the route, since two jump hosts may lead into one network.
func (s *Store) mayBeSame(ctx context.Context, first, second sshconfig.Settings) bool {
	one, other := machineOf(first), machineOf(second)
	switch {
	case one.Port != other.Port:
		return false
	case one.Host == other.Host:
		return true
	case one.Route != "" && other.Route != "": // such names mean nothing to this computer's resolver
		return false
	}
	addresses := s.dns.addresses(ctx, one.Host)
	return len(addresses) > 0 && slices.ContainsFunc(s.dns.addresses(ctx, other.Host), func(a netip.Addr) bool {
		return slices.Contains(addresses, a)
	})
}
