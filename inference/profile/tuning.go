package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"hearth/inference"
	"hearth/internal/bom"
)

// Tuning is how a profile's model writes and runs. Empty values leave the choice to the task, the publisher or the server.
type Tuning struct {
	Temperature json.Number `json:"temperature,omitempty"`
	inference.Sampling
	// MaxTokens bounds each reply.
	MaxTokens int `json:"max_tokens,omitempty"`
	// SystemPrompt follows Hearth's own instructions in every request.
	SystemPrompt string `json:"system_prompt,omitempty"`
	// Threads and GPULayers are for a Local profile. GPULayers is all, none or a number.
	Threads   int    `json:"threads,omitempty"`
	GPULayers string `json:"gpu_layers,omitempty"`
}

const (
	minReply, maxReply = 16, 1_000_000
	maxSystemPrompt    = 20_000
	maxThreads         = 1024
	maxLayers          = 999
)

func (t *Tuning) tuningFields() []Field {
	return []Field{
		decimal("temperature", "Temperature", "Lower is steadier, and higher more varied.", &t.Temperature, 2),
		decimal("top-p", "Top P", "Picks among the likeliest tokens that add up to this share.", &t.TopP, 1),
		topK(&t.TopK),
		decimal("min-p", "Min P", "Leaves out tokens below this share of the likeliest.", &t.MinP, 1),
		decimal("presence-penalty", "Presence penalty", "Discourages tokens that were used already; 0 is off.", &t.PresencePenalty, 2),
		decimal("repeat-penalty", "Repeat penalty", "Discourages repetition; 1 is off.", &t.RepeatPenalty, 2),
		number("max-tokens", "Reply length", "The most tokens in one reply.", "automatic", &t.MaxTokens),
		systemPrompt(&t.SystemPrompt),
		number("threads", "Threads", "How many processor threads the model uses.", "automatic", &t.Threads),
		gpuLayers(&t.GPULayers),
	}
}

func (t Tuning) checkTuning() error {
	switch {
	case t.MaxTokens != 0 && (t.MaxTokens < minReply || t.MaxTokens > maxReply):
		return fmt.Errorf("the reply length must be from %d to %d tokens", minReply, maxReply)
	case utf8.RuneCountInString(t.SystemPrompt) > maxSystemPrompt:
		return fmt.Errorf("the system prompt is over %d characters; shorten it, or make a skill of it", maxSystemPrompt)
	case holdsSecret(t.SystemPrompt):
		return errors.New("the system prompt seems to hold a secret, and profiles are not encrypted; take it out")
	case t.Threads < 0 || t.Threads > maxThreads:
		return fmt.Errorf("the threads must be from 1 to %d", maxThreads)
	case t.RepeatPenalty == "0":
		return errors.New("the repeat penalty must be above 0; 1 turns it off")
	}
	return nil
}

// decimal is a number from 0 to most, where 0 is a value of its own.
func decimal(key, label, help string, value *json.Number, most float64) Field {
	f := Field{Key: key, Label: label, Help: fmt.Sprintf("%s From 0 to %g.", help, most), Default: "automatic"}
	return field(f, value, json.Number.String, func(text string) (json.Number, error) {
		x, err := strconv.ParseFloat(text, 64)
		if inRange := x >= 0 && x <= most; err != nil || !inRange {
			return "", fmt.Errorf("write a number from 0 to %g, such as 0.7", most)
		}
		return json.Number(strconv.FormatFloat(max(x, 0), 'f', -1, 64)), nil
	})
}

func topK(value *json.Number) Field {
	f := Field{Key: "top-k", Label: "Top K", Help: "Picks among this many of the likeliest tokens.", Default: "automatic"}
	return field(f, value, json.Number.String, func(text string) (json.Number, error) {
		n, err := strconv.ParseUint(text, 10, 20)
		if err != nil {
			return "", errors.New("write a whole number, such as 40")
		}
		return json.Number(strconv.FormatUint(n, 10)), nil
	})
}

func gpuLayers(value *string) Field {
	f := Field{Key: "gpu-layers", Label: "GPU layers", Help: "How many layers go to the GPU: a number, all or none.", Default: "automatic"}
	return field(f, value, func(s string) string { return s }, func(text string) (string, error) {
		n, err := whole[int](text)
		switch {
		case text == "auto":
			return "", nil
		case text == "all" || text == "none":
			return text, nil
		case err != nil || n > maxLayers:
			return "", fmt.Errorf("write all, none, or a number up to %d", maxLayers)
		case n == 0:
			return "none", nil
		}
		return strconv.Itoa(n), nil
	})
}

func systemPrompt(value *string) Field {
	return Field{
		Key: "system-prompt", Label: "System prompt", Help: "Your own instructions, added to every request.", Default: "none",
		Multiline: true,
		Get:       func() string { return *value },
		Set: func(text string) error {
			*value = strings.TrimSpace(strings.ReplaceAll(bom.Trim(text), "\r\n", "\n"))
			return nil
		},
	}
}
