package swarm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/internal/sanitize"
	"hearth/sessions/hosts"
)

// Duplicate is a name that a swarm leaves out, since an earlier one leads to the same address, port and user.
type Duplicate struct {
	Host   string `json:"host"`
	SameAs string `json:"same_as"`
	// After is the number of rows whose hosts were named before it.
	After int `json:"after"`
}

// DuplicatesNote says which names were left out, or is empty.
func (s Spec) DuplicatesNote() string {
	var parts []string
	for _, d := range s.Duplicates {
		parts = append(parts, d.Host+" is the same as "+d.SameAs)
	}
	if parts == nil {
		return ""
	}
	return sanitize.Name("Run only once for each address, port and user: " + strings.Join(parts, ", ") + ".")
}

// Expanded returns the spec with its groups expanded, and each account on each machine once.
func (s Spec) Expanded(ctx context.Context, saved *hosts.Store) (Spec, error) {
	return s.expanded(ctx, saved, cmp.Or(s.SSHConfig, saved.ConfigFile))
}

func (s Spec) expanded(ctx context.Context, saved *hosts.Store, sshConfig string) (Spec, error) {
	if s.Here || s.Chosen != nil {
		return s, s.Check()
	}
	names, err := expandGroups(s.Hosts, saved)
	if err != nil {
		return s, err
	}
	s.Chosen, s.Hosts = s.Hosts, names
	if err := s.Check(); err != nil {
		return s, err
	}
	resolver, err := saved.Resolver(sshConfig)
	if err != nil {
		return s, err
	}
	s.Hosts = nil
	first := map[hosts.Account]string{}
	for i, account := range resolver.Accounts(ctx, names) {
		// A name that does not resolve has no account, and gets a row that says why.
		if earlier, seen := first[account]; seen && account != (hosts.Account{}) {
			s.Duplicates = append(s.Duplicates, Duplicate{Host: names[i], SameAs: earlier, After: len(s.Hosts)})
			continue
		}
		first[account] = names[i]
		s.Hosts = append(s.Hosts, names[i])
	}
	return s, ctx.Err()
}

// expandGroups replaces each @GROUP by its hosts, and keeps each name once.
func expandGroups(chosen []string, saved *hosts.Store) ([]string, error) {
	var listing hosts.Listing
	if slices.ContainsFunc(chosen, func(name string) bool { return strings.HasPrefix(name, "@") }) {
		var err error
		if listing, err = saved.List(); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, name := range chosen {
		group, isGroup := strings.CutPrefix(name, "@")
		if !isGroup {
			names = append(names, name)
			continue
		}
		before := len(names)
		for _, e := range listing.Entries {
			if e.Group != "" && strings.EqualFold(e.Group, group) {
				names = append(names, e.Name)
			}
		}
		if len(names) == before {
			return nil, fmt.Errorf("no saved host is in the group %q; `hearth host list` shows the groups", group)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	}), nil
}

// AsChosen undoes Expanded, so that a job or a new swarm gets the groups and not their present members.
func (s Spec) AsChosen() Spec {
	if s.Chosen != nil {
		s.Hosts = s.Chosen
	}
	s.Chosen = nil
	s.Duplicates = nil
	s.Follows = nil
	return s
}

// AfterRenames returns a stored spec with the present names of its hosts.
func (s Spec) AfterRenames(renames hosts.Renames) Spec {
	follow := func(names []string) []string {
		names = slices.Clone(names)
		for i, name := range names {
			if !strings.HasPrefix(name, "@") {
				names[i] = renames.Follow(name, s.LastRename)
			}
		}
		return names
	}
	s.Hosts, s.Chosen = follow(s.Hosts), follow(s.Chosen)
	s.LastRename = renames.Latest()
	return s
}
