package hosts

import (
	"fmt"
	"slices"
	"strings"

	"hearth/store"
)

var savedGroups = store.Table[Group]{Name: "host-group", Version: 1}

// Group holds the settings that the saved hosts with one Host.Group share, unless they have their own. Its name is case-insensitive.
type Group struct {
	Name  string `json:"name"`
	Color Color  `json:"color,omitempty"`
	Mode  Mode   `json:"mode,omitempty"`
}

func (g Group) key() string { return strings.ToLower(g.Name) }

// Checked returns the group in its standard form. Its error is a *FieldError.
func (g Group) Checked() (_ Group, err error) {
	g.Name = strings.TrimSpace(g.Name)
	if g.Name == "" || len(g.Name) > maxField || strings.ContainsFunc(g.Name, unprintable) {
		return g, &FieldError{"name", fmt.Errorf("use from 1 to %d printable characters", maxField)}
	}
	if g.Color, err = checkedChoice("color", g.Color, Colors); err != nil {
		return g, err
	}
	g.Mode, err = checkedChoice("mode", g.Mode, Modes)
	return g, err
}

// write stores the group, or deletes its record if there is nothing to store.
func (g Group) write() store.Op {
	if g.Color == "" && g.Mode == "" {
		return savedGroups.Delete(g.key())
	}
	return savedGroups.Put(g.key(), g)
}

// Groups holds the groups that have a colour or a mode, by their names in lower case.
type Groups map[string]Group

// Find returns the group of a name, which has no colour and no mode if none were set.
func (groups Groups) Find(name string) Group {
	if g, ok := groups[strings.ToLower(name)]; ok {
		return g
	}
	return Group{Name: name}
}

// Groups returns the stored groups. One whose record cannot be read is read-only, since its mode is not known.
func (s *Store) Groups() (Groups, error) {
	all, unreadable, err := savedGroups.Scan(s.records, "")
	groups := Groups{}
	for _, g := range all {
		groups[g.key()] = g
	}
	for _, record := range unreadable {
		groups[record.ID] = Group{Name: record.ID, Mode: ReadOnly}
	}
	return groups, err
}

// SaveGroup stores a group's colour and mode. It refuses a new group without hosts, where a misspelt name would protect nothing.
func (s *Store) SaveGroup(g Group) (Group, error) {
	g, err := g.Checked()
	if err != nil {
		return g, err
	}
	all, err := saved.All(s.records)
	if err != nil {
		return g, err
	}
	groups, err := s.Groups()
	if err != nil {
		return g, err
	}
	if i := slices.IndexFunc(all, func(h Host) bool { return strings.ToLower(h.Group) == g.key() }); i >= 0 {
		g.Name = all[i].Group
	} else if _, stored := groups[g.key()]; !stored {
		return g, fmt.Errorf("no saved host is in the group %s; put one there first, with `hearth host edit NAME --group`", g.Name)
	}
	return g, s.records.Batch(g.write())
}
