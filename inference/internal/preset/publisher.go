package preset

import (
	"encoding/json"
	"strings"
	"sync"

	"hearth/assets"
	"hearth/inference"
)

// Published is the sampling that a model's publisher recommends.
type Published struct {
	Temperature *float64 `json:"temperature"`
	inference.Sampling
}

type catalogueEntry struct {
	Name       string    `json:"name"`
	Repository string    `json:"repository"`
	Sampling   Published `json:"sampling"`
	// Thinking is set for a model that thinks by default, and has other values for that.
	Thinking *Published `json:"thinking_sampling"`
}

var catalogue = sync.OnceValue(func() (all []catalogueEntry) {
	if err := json.Unmarshal([]byte(assets.Models), &all); err != nil {
		panic(err) // it is built in, and tested
	}
	return all
})

// PublishedFor returns the values of a catalogue model, known by its name or its source (repository@commit). Others have none.
func PublishedFor(name, source string, thinking bool) Published {
	repository, _, _ := strings.Cut(source, "@")
	for _, entry := range catalogue() {
		if !strings.EqualFold(entry.Name, name) && !strings.EqualFold(entry.Repository, repository) {
			continue
		}
		if thinking && entry.Thinking != nil {
			return *entry.Thinking
		}
		return entry.Sampling
	}
	return Published{}
}
