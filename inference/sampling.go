package inference

import (
	"cmp"
	"encoding/json"
)

// Sampling says, besides the temperature, how a model picks its tokens. An empty value is left to the server.
// The JSON names are those of llama-server and Ollama.
type Sampling struct {
	TopP            json.Number `json:"top_p,omitempty"`
	TopK            json.Number `json:"top_k,omitempty"`
	MinP            json.Number `json:"min_p,omitempty"`
	PresencePenalty json.Number `json:"presence_penalty,omitempty"`
	RepeatPenalty   json.Number `json:"repeat_penalty,omitempty"`
}

// Or returns s with its empty values taken from defaults.
func (s Sampling) Or(defaults Sampling) Sampling {
	return Sampling{
		TopP:            cmp.Or(s.TopP, defaults.TopP),
		TopK:            cmp.Or(s.TopK, defaults.TopK),
		MinP:            cmp.Or(s.MinP, defaults.MinP),
		PresencePenalty: cmp.Or(s.PresencePenalty, defaults.PresencePenalty),
		RepeatPenalty:   cmp.Or(s.RepeatPenalty, defaults.RepeatPenalty),
	}
}
