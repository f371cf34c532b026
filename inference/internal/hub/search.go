package hub

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Hit is a repository that a search found.
type Hit struct {
	Repository string `json:"repository"`
	Downloads  int64  `json:"downloads"`
	Licence    string `json:"licence"`
	Gated      bool   `json:"gated"`
	Embeds     bool   `json:"embeds"`
}

type modelInfo struct {
	ID        string   `json:"id"`
	Commit    string   `json:"sha"`
	Downloads int64    `json:"downloads"`
	Tags      []string `json:"tags"`
	Task      string   `json:"pipeline_tag"`
	// Gated is false, "auto" or "manual".
	Gated json.RawMessage `json:"gated"`
}

func (m modelInfo) hit() Hit {
	hit := Hit{Repository: m.ID, Downloads: m.Downloads, Gated: strings.HasPrefix(string(m.Gated), `"`) || string(m.Gated) == "true",
		Embeds: m.Task == "feature-extraction" || m.Task == "sentence-similarity"}
	for _, tag := range m.Tags {
		if licence, ok := strings.CutPrefix(tag, "license:"); ok {
			hit.Licence = licence
		}
	}
	return hit
}

// Search returns up to limit repositories with the tag format, gguf or mlx, the
// most downloaded first.
func (c *Client) Search(ctx context.Context, words, format string, limit int) ([]Hit, error) {
	address := c.endpoint.JoinPath("api/models")
	address.RawQuery = url.Values{
		"search": {words}, "filter": {format}, "sort": {"downloads"}, "direction": {"-1"}, "limit": {"50"},
		"expand": {"downloads", "gated", "tags", "pipeline_tag"},
	}.Encode()
	hits := []Hit{}
	for page, n := address.String(), 0; page != "" && len(hits) < limit && n < maxPages; n++ {
		var models []modelInfo
		var err error
		if page, err = c.getJSON(ctx, page, &models); err != nil {
			return nil, err
		}
		for _, m := range models {
			// GGUF also holds models for pictures and speech, which are of no use here.
			mediaTasks := []string{"to-image", "to-video", "speech", "audio"}
			other := slices.ContainsFunc(mediaTasks, func(task string) bool { return strings.Contains(m.Task, task) })
			if !other && checkRepository(m.ID) == nil {
				hits = append(hits, m.hit())
			}
		}
	}
	return hits[:min(len(hits), limit)], nil
}
