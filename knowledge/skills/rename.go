package skills

import (
	"slices"

	"hearth/sessions/hosts"
	"hearth/store"
)

// FollowRename is the [hosts.Follower] for the skills that a host gets with every request.
func (l *Library) FollowRename(rename hosts.Rename) ([]store.Op, error) {
	all, err := saved.All(l.records)
	if err != nil {
		return nil, err
	}
	var ops []store.Op
	for _, s := range all {
		before := slices.Clone(s.Hosts)
		for i, host := range s.Hosts {
			s.Hosts[i] = rename.ApplyFold(host)
		}
		if !slices.Equal(before, s.Hosts) {
			ops = append(ops, saved.Put(id(s.Name), s))
		}
	}
	return ops, nil
}
