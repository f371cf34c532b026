package service

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"hearth/inference/profile"
)

// Model is an entry of a service's list. What the service does not say is zero.
type Model struct {
	ID          string `json:"id"`
	ContextSize int    `json:"context_size,omitempty"`
	// Efforts is nil when unknown, and empty for a model that has no levels.
	Efforts []string `json:"efforts,omitempty"`
	Embeds  bool     `json:"embeds,omitempty"`
	Loaded  bool     `json:"loaded,omitempty"`
	// Cloud marks a model that a local server passes on to its vendor.
	Cloud bool `json:"cloud,omitempty"`
	// Custom marks an ID that the user added.
	Custom bool `json:"custom,omitempty"`
	// NoTools says that the server knows the model to be untrained for tool calls.
	NoTools bool `json:"-"`
}

// Choices returns the user's own IDs, then the live list or, without one, the examples.
func (s Service) Choices(last profile.Memory, live []Model) []Model {
	var all []Model
	for _, id := range last.Custom {
		all = append(all, Model{ID: id, Custom: true})
	}
	if len(live) == 0 || s.Provider == profile.LMStudio {
		for _, id := range s.Examples {
			all = append(all, Model{ID: id})
		}
	}
	var unique []Model
	seen := map[string]int{}
	for _, m := range append(all, live...) {
		if i, ok := seen[m.ID]; ok {
			m.Custom = unique[i].Custom
			unique[i] = m
		} else {
			seen[m.ID], unique = len(unique), append(unique, m)
		}
	}
	return unique
}

// EffortsOf returns the levels of reasoning to offer for a model.
func (s Service) EffortsOf(id string, live []Model) []string {
	if i := slices.IndexFunc(live, func(m Model) bool { return m.ID == id }); i >= 0 && live[i].Efforts != nil {
		return live[i].Efforts
	}
	return s.Efforts
}

// Notes says in a few words what is known about the model.
func (m Model) Notes() string {
	var notes []string
	for i, holds := range []bool{m.Custom, m.Loaded, m.Cloud, m.Embeds} {
		if holds {
			notes = append(notes, []string{"your own", "loaded", "cloud", "embeddings"}[i])
		}
	}
	if m.ContextSize > 0 {
		notes = append(notes, humanize.Comma(int64(m.ContextSize))+" tokens")
	}
	return strings.Join(notes, ", ")
}
