package openai

import (
	"context"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

type embedding struct {
	Index  int       `json:"index"`
	Vector []float32 `json:"embedding"`
}

// Embed returns one vector for each text, in their order.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var reply struct {
		Data []embedding `json:"data"`
	}
	err := c.endpoint().Watch(ctx, func(inference.Event) {}, func(ctx context.Context, e wire.Endpoint, _ func(inference.Event)) error {
		resp, err := e.Post(ctx, "embeddings", struct {
			Model string   `json:"model"`
			Input []string `json:"input"`
		}{c.Model, texts})
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		return e.Decode(ctx, resp.Body, &reply)
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(reply.Data, func(a, b embedding) int { return a.Index - b.Index })
	var vectors [][]float32
	for _, d := range reply.Data {
		vectors = append(vectors, d.Vector)
	}
	return c.endpoint().Vectors(vectors, len(texts))
}
