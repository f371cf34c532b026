package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hearth/internal/bom"
	"hearth/store"
)

var memories = store.Table[Memory]{Name: "service", Version: 1}

// Memory is what was last used with a service, and the model IDs that the user added to it.
type Memory struct {
	Model   string   `json:"model,omitempty"`
	URL     string   `json:"url,omitempty"`
	Region  string   `json:"region,omitempty"`
	Command string   `json:"command,omitempty"`
	Custom  []string `json:"custom,omitempty"`
}

const maxCustom = 2000

// Memory returns what is remembered of a service, which may be nothing.
func (r *Registry) Memory(service string) (Memory, error) {
	return memories.GetOrZero(r.store, service)
}

// With returns m after a use of p.
func (m Memory) With(p Profile) Memory {
	m.Model = p.Model
	m.URL = p.URL
	m.Region = p.Region
	m.Command = p.Command
	return m
}

// Remember notes p's model, endpoint and region for the next profile of a service.
func (r *Registry) Remember(service string, p Profile) error {
	_, err := r.changeMemory(service, func(m *Memory) error {
		*m = m.With(p)
		return nil
	})
	return err
}

// AddIDs adds model IDs to a service's list, and returns all that the user added.
// They are separated by commas or lines.
func (r *Registry) AddIDs(service, batch string) ([]string, error) {
	return r.changeMemory(service, func(m *Memory) error {
		for i, id := range splitIDs(batch) {
			if err := checkID(id); err != nil {
				return fmt.Errorf("nothing was added, because of entry %d: %w", i+1, err)
			}
			if !slices.Contains(m.Custom, id) {
				m.Custom = append(m.Custom, id)
			}
			if len(m.Custom) > maxCustom {
				return fmt.Errorf("nothing was added: a service holds at most %d IDs of your own", maxCustom)
			}
		}
		return nil
	})
}

// RemoveIDs undoes AddIDs.
func (r *Registry) RemoveIDs(service, batch string) ([]string, error) {
	return r.changeMemory(service, func(m *Memory) error {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(splitIDs(batch)))) {
			i := slices.Index(m.Custom, id)
			if i < 0 {
				return fmt.Errorf("%q is not among the IDs that you added, so nothing was removed", id)
			}
			m.Custom = slices.Delete(m.Custom, i, i+1)
		}
		return nil
	})
}

func (r *Registry) changeMemory(service string, change func(*Memory) error) ([]string, error) {
	m, err := r.Memory(service)
	if err == nil {
		err = change(&m)
	}
	if err != nil {
		return nil, err
	}
	return m.Custom, r.store.Batch(memories.Put(service, m))
}

func splitIDs(batch string) (ids []string) {
	for id := range strings.FieldsFuncSeq(batch, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		id = strings.TrimSpace(bom.Trim(strings.TrimSpace(id)))
		if id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

func checkID(id string) error {
	switch {
	case len(id) > 2048 || strings.ContainsFunc(id, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }):
		return errors.New("a model's ID is one word; put commas or lines between IDs")
	case holdsSecret(id):
		return errors.New("it looks like a key, not like a model's ID")
	}
	return nil
}
