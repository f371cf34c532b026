package openai

import (
	"context"
	"errors"
	"slices"

	"hearth/inference"
)

// The calls in this file are llama-server's own. Its one slot holds the tokens that it has evaluated.

// callServer posts to a path beside /v1, and reads the answer.
func callServer[Answer, Body any](ctx context.Context, c *Client, path, query string, body Body) (answer Answer, _ error) {
	root := c.endpoint().Root("/v1")
	address := *root.BaseURL
	address.RawQuery = query
	root.BaseURL, root.Once = &address, true
	response, err := root.Post(ctx, path, body)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	err = root.Decode(ctx, response.Body, &answer)
	return answer, err
}

// FixedTokens returns the tokens with which every request starts that has req's first message and tools.
// Nothing else of req is sent.
func (c *Client) FixedTokens(ctx context.Context, req inference.Request) ([]int, error) {
	type prompt struct {
		Prompt string `json:"prompt"`
	}
	type text struct {
		Content string `json:"content"`
		Special bool   `json:"add_special"`
	}
	type tokens struct {
		Tokens []int `json:"tokens"`
	}
	var lists [2][]int
	for i, question := range []string{"A", "Z"} {
		req.Messages = []inference.Message{req.Messages[0], inference.TextMessage(inference.User, question)}
		rendered, err := callServer[prompt](ctx, c, "apply-template", "", c.body(req, option(c.refused.Load())))
		if err != nil {
			return nil, err
		}
		list, err := callServer[tokens](ctx, c, "tokenize", "", text{rendered.Prompt, true})
		if err != nil {
			return nil, err
		}
		lists[i] = list.Tokens
	}
	shared := 0
	for shared < min(len(lists[0]), len(lists[1])) && lists[0][shared] == lists[1][shared] {
		shared++
	}
	return slices.Clip(lists[0][:shared]), nil
}

type slotFile struct {
	Name string `json:"filename"`
}

// SaveSlot evaluates tokens, and writes the result to a file in the server's --slot-save-path.
// After an error the file may hold another request's text, and must be removed.
func (c *Client) SaveSlot(ctx context.Context, tokens []int, file string) error {
	type completion struct {
		Prompt  []int `json:"prompt"`
		Predict int   `json:"n_predict"`
		Cache   bool  `json:"cache_prompt"`
	}
	type saved struct {
		Tokens int `json:"n_saved"`
	}
	if _, err := callServer[struct{}](ctx, c, "completion", "", completion{tokens, 1, true}); err != nil {
		return err
	}
	answer, err := callServer[saved](ctx, c, "slots/0", "action=save", slotFile{file})
	if err == nil && answer.Tokens != len(tokens) {
		err = errors.New("another request came between")
	}
	return err
}

// RestoreSlot reads a file of SaveSlot.
func (c *Client) RestoreSlot(ctx context.Context, file string) error {
	_, err := callServer[struct{}](ctx, c, "slots/0", "action=restore", slotFile{file})
	return err
}
