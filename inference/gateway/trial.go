package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/inference"
	"hearth/inference/profile"
)

// Trial is the result of a test request to a profile.
type Trial struct {
	Answer string
	// Took includes the loading of the model.
	Took time.Duration
	// TokensPerSecond is from the first token on, and zero if the answer was too short to tell.
	TokensPerSecond float64
	// Dimensions is the length of an embedding model's vectors.
	Dimensions int
}

func (t Trial) String() string {
	text := fmt.Sprintf("answered in %.1f s", t.Took.Seconds())
	switch {
	case t.Dimensions > 0:
		return fmt.Sprintf("%s, with vectors of %d dimensions", text, t.Dimensions)
	case t.TokensPerSecond > 0:
		return fmt.Sprintf("%s, at %.0f tokens a second", text, t.TokensPerSecond)
	}
	return text
}

// Test sends p a small real request. p need not be stored, and typedKey, if set, replaces its key. No fallback is used.
func (g *Gateway) Test(ctx context.Context, p profile.Profile, typedKey string) (Trial, error) {
	const why = "connection test"
	start := time.Now()
	if p.Embeds {
		vectors, err := g.embed(ctx, p, typedKey, inference.Embedding{Why: why, Texts: []string{"The disk is full."}})
		if err != nil {
			return Trial{}, err
		}
		if len(vectors) != 1 || len(vectors[0]) == 0 {
			return Trial{}, errors.New("the model gave no vector; check that it makes embeddings")
		}
		return Trial{Took: time.Since(start), Dimensions: len(vectors[0])}, nil
	}
	// A longer answer measures the speed, and costs nothing on this computer.
	question, most := "Reply with the word OK.", 32
	if !p.Masked() {
		question, most = "Explain in five sentences what a terminal is.", 48
	}
	p.MaxTokens = 0 // the test stays short
	var first, last time.Time
	reply, err := g.chat(ctx, p, typedKey, inference.Request{
		Why:          why,
		Messages:     []inference.Message{inference.TextMessage(inference.User, question)},
		MaxTokens:    most,
		SkipThinking: true,
		Retracts:     true,
	}, func(e inference.Event) {
		if e.Kind != inference.EventText && e.Kind != inference.EventReasoning {
			return
		}
		last = time.Now()
		if first.IsZero() {
			first = last
		}
	})
	if err != nil {
		return Trial{}, err
	}
	// A model that reasons may spend all of so few tokens on that.
	if first.IsZero() && reply.Finish != inference.FinishLength {
		return Trial{}, errors.New("the model gave an empty answer; check that it is a chat model")
	}
	trial := Trial{Answer: strings.TrimSpace(reply.Text), Took: time.Since(start)}
	if spent := last.Sub(first); reply.Usage.Completion >= 8 && spent >= 5*time.Millisecond {
		trial.TokensPerSecond = float64(reply.Usage.Completion-1) / spent.Seconds()
	}
	return trial, nil
}
