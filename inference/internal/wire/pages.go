package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
)

const maxPages = 200

// Pages reads a list of the form {data, has_more, last_id} to its end. cursor
// names the parameter that takes the last ID. A page may be empty and yet not the last.
func Pages[T any](ctx context.Context, e Endpoint, path string, query url.Values, cursor string, id func(T) string) ([]T, error) {
	var all []T
	seen, next := map[string]bool{"": true}, url.Values{}
	maps.Copy(next, query)
	for range maxPages {
		var page struct {
			Data    []T    `json:"data"`
			Object  string `json:"object"`
			HasMore bool   `json:"has_more"`
			LastID  string `json:"last_id"`
		}
		if err := e.Get(ctx, path, next, &page); err != nil {
			return nil, err
		}
		if page.Data == nil && page.Object != "list" && len(all) == 0 {
			return nil, e.Malformed(errors.New("it is no list of models"))
		}
		all = append(all, page.Data...)
		if page.LastID == "" && len(page.Data) > 0 {
			page.LastID = id(all[len(all)-1])
		}
		if !page.HasMore || seen[page.LastID] {
			return all, nil
		}
		seen[page.LastID] = true
		next.Set(cursor, page.LastID)
	}
	return nil, fmt.Errorf("the list of %s goes on past %d pages; type the model's ID instead", e.Server, maxPages)
}
