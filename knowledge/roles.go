package knowledge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hearth/inference"
)

// Roles lists the roles that a store can be assigned to. The agent's role covers all autonomous work: runs, plans, swarms and jobs.
func Roles() []inference.Use {
	return []inference.Use{inference.ForText, inference.ForCoding, inference.ForAgent}
}

// Assign sets the roles whose requests get excerpts from the store.
func (l *Library) Assign(ctx context.Context, name string, roles []inference.Use) error {
	for _, role := range roles {
		if !slices.Contains(Roles(), role) {
			return fmt.Errorf("%q is no role for a knowledge store; the roles are text, coding and agent", role)
		}
	}
	return l.edit(ctx, name, false, func(s *Store) error {
		s.Roles = slices.DeleteFunc(Roles(), func(role inference.Use) bool { return !slices.Contains(roles, role) })
		return nil
	})
}

// Leaves says what a store of that role sends off this computer, or "" if every model that gets it runs here.
func (l *Library) Leaves(role inference.Use) (string, error) {
	for _, use := range inference.Uses() { // the wider roles come first
		if use.Kind() != role {
			continue
		}
		if leaves, err := l.leaves(use); leaves != "" || err != nil {
			return leaves, err
		}
	}
	return "", nil
}

func (l *Library) leaves(role inference.Use) (string, error) {
	p, err := l.profiles.Choose("", "", role)
	if errors.Is(err, inference.ErrNoProfile) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	way := "goes"
	if !p.Masked() {
		p, err = l.profiles.Find(p.Fallback)
		if err != nil || !p.Masked() {
			return "", nil //nolint:nilerr // without a fallback, nothing leaves
		}
		way = "can fall back"
	}
	return fmt.Sprintf("The %s role %s to the profile %s, which may not be on this computer. "+
		"Each request can carry up to %d passages of the store and their files' paths; recognised secrets are masked.",
		role, way, p.Name, maxExcerpts), nil
}
