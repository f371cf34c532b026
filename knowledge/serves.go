package knowledge

import (
	"slices"

	"hearth/inference"
)

// Serves reports whether a request searches the store. chosen, unless it is nil, names the stores to search in place of the role's.
func (s Store) Serves(role inference.Use, chosen []string) bool {
	if chosen != nil {
		return slices.Contains(chosen, s.Name)
	}
	return slices.Contains(s.Roles, role)
}
