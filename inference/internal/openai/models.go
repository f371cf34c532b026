package openai

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hearth/inference/internal/wire"
	"hearth/inference/service"
)

// listed is an entry of a model list. It has a field for each vendor's name of the context size.
type listed struct {
	ID         string `json:"id"`
	OpenRouter int    `json:"context_length"`
	Groq       int    `json:"context_window"`
	Mistral    int    `json:"max_context_length"`
	VLLM       int    `json:"max_model_len"`
}

// notText are the parts of an ID that reveal a model for sound, pictures or another protocol.
var notText = []string{
	"tts", "whisper", "transcribe", "audio", "realtime", "live", "image", "imagen", "dall", "sora", "veo",
	"moderation", "ocr", "babbage", "davinci",
}

// Models lists a server's models for text and embeddings, in the order of their IDs.
func Models(ctx context.Context, e wire.Endpoint) ([]service.Model, error) {
	all, err := wire.Pages(ctx, e, "models", nil, "after", func(m listed) string { return m.ID })
	var models []service.Model
	for _, m := range all {
		id := m.ID
		if strings.HasSuffix(e.BaseURL.Path, "/v1beta/openai") {
			id = strings.TrimPrefix(id, "models/") // Gemini lists resource names
		}
		lower := strings.ToLower(id)
		parts := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune("-_./:", r) })
		if !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(notText, part) }) {
			contextSize := cmp.Or(m.OpenRouter, m.Groq, m.Mistral, m.VLLM)
			models = append(models, service.Model{ID: id, ContextSize: contextSize, Embeds: strings.Contains(lower, "embed")})
		}
	}
	slices.SortFunc(models, func(a, b service.Model) int { return strings.Compare(a.ID, b.ID) })
	return models, err
}
