package memory

import (
	"hearth/sessions/hosts"
	"hearth/store"
)

// FollowRename is the [hosts.Follower] for rules, their history and reference files.
func (s *Store) FollowRename(rename hosts.Rename) ([]store.Op, error) {
	allRules, err := rules.All(s.records)
	if err != nil {
		return nil, err
	}
	history, err := changes.All(s.records)
	if err != nil {
		return nil, err
	}
	var ops []store.Op
	for _, r := range allRules {
		if host := rename.ApplyFold(r.Host); host != r.Host {
			r.Host = host
			ops = append(ops, rules.Put(r.ID, r))
		}
	}
	for _, c := range history { // undo saves a rule as the history has it
		before, after := rename.ApplyFold(c.Before.Host), rename.ApplyFold(c.After.Host)
		if before != c.Before.Host || after != c.After.Host {
			c.Before.Host, c.After.Host = before, after
			ops = append(ops, changes.Put(c.key(), c))
		}
	}
	for _, table := range []store.Table[Reference]{references, declined} {
		files, err := table.All(s.records)
		if err != nil {
			return nil, err
		}
		for _, r := range files {
			if host := rename.ApplyFold(r.Host); host != r.Host {
				ops = append(ops, table.Delete(r.key()))
				r.Host = host
				ops = append(ops, table.Put(r.key(), r))
			}
		}
	}
	return ops, nil
}
