package gateway

import (
	"hearth/inference/internal/tokens"
	"hearth/inference/profile"
)

// Tokens counts text with p's tokenizer.
func Tokens(p profile.Profile, text string) int { return tokens.Count(p.Tokenizer, text) }

// InputLimit is how many characters a request to p may have.
func (g *Gateway) InputLimit(p profile.Profile) (int, error) {
	_, limit, err := g.capacity(p)
	return limit, err
}
