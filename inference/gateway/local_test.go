package gateway_test

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/internal/testkit/realmodel"
)

func TestRealModel(t *testing.T) {
	g := realmodel.Gateway(t)
	req := question("Is fire hot? Reply in JSON.")
	req.Schema = json.RawMessage(`{"type":"object","properties":{"hot":{"enum":["yes","no"]}},` +
		`"required":["hot"],"additionalProperties":false}`)
	req.MaxTokens, req.Temperature = 64, new(0.0)
	var status []string
	watch := func(e inference.Event) {
		if e.Kind == inference.EventStatus {
			status = append(status, e.Text)
		}
	}
	first, err := g.Chat(t.Context(), req, watch)
	var answer struct{ Hot string }
	if err != nil || json.Unmarshal([]byte(first.Text), &answer) != nil || answer.Hot == "" || first.Finish != inference.FinishStop {
		t.Fatalf("got %+v, %v", first, err)
	}

	req.Messages = append(req.Messages, inference.TextMessage(inference.Assistant, first.Text),
		inference.TextMessage(inference.User, "Why?"))
	req.Schema, req.MaxTokens = nil, 1
	second, err := g.Chat(t.Context(), req, watch)
	if err != nil || second.Usage.Cached < first.Usage.Prompt || first.Usage.Prompt == 0 || second.Finish != inference.FinishLength {
		t.Errorf("after %+v got %+v, %v", first, second, err)
	}
	if !regexp.MustCompile(`^loading the model; thinking(; reading \d+ tokens, (0|100)%)+$`).MatchString(strings.Join(status, "; ")) {
		t.Errorf("status %q", status)
	}

	_, err = g.Chat(t.Context(), question(strings.Repeat("word ", 9000)), nil)
	if overflow, ok := errors.AsType[*inference.OverflowError](err); !ok || overflow.ContextSize != 8192 || overflow.PromptTokens < 9000 {
		t.Errorf("got %v", err)
	}
}
