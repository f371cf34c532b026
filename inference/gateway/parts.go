package gateway

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
)

// originOf is what p's thoughts carry as their inference.Reasoning.Origin.
func originOf(p profile.Profile) string { return fmt.Sprintf("%s %s %s", p.Provider, p.URL, p.Model) }

// historyFor returns the messages of req that p can be sent. Thoughts of other models are left out.
// In a request without tools, calls and results become text, as servers refuse them there.
func historyFor(p profile.Profile, req inference.Request) []inference.Message {
	origin, hasTools := originOf(p), len(req.Tools) > 0
	messages := make([]inference.Message, len(req.Messages))
	for i, message := range req.Messages {
		parts := make([]inference.Part, 0, len(message.Parts))
		for _, part := range message.Parts {
			switch typed := part.(type) {
			case inference.Reasoning:
				if !hasTools || typed.Origin != origin {
					continue
				}
			case inference.ToolCall:
				if !hasTools {
					part = inference.Text(fmt.Sprintf("Called the tool %s with: %s", typed.Name, typed.Arguments))
				}
			case inference.ToolResult:
				if !hasTools {
					part = inference.Text(fmt.Sprintf("Result of the tool %s:\n%s", typed.Name, typed.Text))
				}
			}
			parts = append(parts, part)
		}
		messages[i] = inference.Message{Role: message.Role, Parts: parts}
	}
	return messages
}

// contents yields each text of req that a model reads.
func contents(req inference.Request) iter.Seq[mask.Item] {
	return func(yield func(mask.Item) bool) {
		for _, tool := range req.Tools {
			if !yield(mask.Item{Text: tool.Description}) || !yield(mask.Item{Text: string(tool.Parameters), Format: mask.Schema}) {
				return
			}
		}
		for _, message := range req.Messages {
			for _, part := range message.Parts {
				if !yield(content(part)) {
					return
				}
			}
		}
	}
}

func content(part inference.Part) mask.Item {
	switch part := part.(type) {
	case inference.Text:
		return mask.Item{Text: string(part)}
	case inference.Reasoning:
		return mask.Item{Text: part.Text}
	case inference.ToolCall:
		return mask.Item{Text: part.Arguments, Format: mask.Arguments}
	case inference.ToolResult:
		return mask.Item{Text: part.Text}
	}
	return mask.Item{}
}

// size adds up what measure says of each text of req.
func size(req inference.Request, measure func(string) int) (total int) {
	for item := range contents(req) {
		total += measure(item.Text)
	}
	return total
}

func byteCount(text string) int { return len(text) }

// maskRequest returns req with every text masked.
func maskRequest(masker *mask.Masker, req inference.Request) inference.Request {
	masked := masker.Batch(slices.Collect(contents(req)))
	// next must be called in the order of contents.
	next := func() string {
		text := masked[0]
		masked = masked[1:]
		return text
	}
	req.Tools = slices.Clone(req.Tools)
	for i := range req.Tools {
		req.Tools[i].Description = next()
		req.Tools[i].Parameters = json.RawMessage(next())
	}
	// A name that no tool has is the model's own text.
	maskName := func(name string) string {
		if slices.ContainsFunc(req.Tools, func(tool inference.ToolSpec) bool { return tool.Name == name }) {
			return name
		}
		return masker.Text(name)
	}
	req.Messages = slices.Clone(req.Messages)
	for i, message := range req.Messages {
		parts := make([]inference.Part, 0, len(message.Parts))
		for _, part := range message.Parts {
			text := next()
			switch part := part.(type) {
			case inference.Text:
				parts = append(parts, inference.Text(text))
			case inference.Reasoning:
				// A signed thought cannot be changed, and its signature may hold it whole.
				if text == part.Text || len(part.Opaque) == 0 {
					part.Text = text
					parts = append(parts, part)
				}
			case inference.ToolCall:
				parts = append(parts, inference.ToolCall{ID: part.ID, Name: maskName(part.Name), Arguments: text})
			case inference.ToolResult:
				part.Name, part.Text = maskName(part.Name), text
				parts = append(parts, part)
			}
		}
		req.Messages[i].Parts = parts
	}
	return req
}

// transcript is a request as the ledger shows it.
func transcript(req inference.Request) string {
	const headingSize = 64
	var text strings.Builder
	text.Grow(size(req, func(content string) int { return len(content) + headingSize }))
	write := func(pieces ...string) {
		for _, piece := range pieces {
			text.WriteString(piece)
		}
	}
	for _, tool := range req.Tools {
		write("[tool ", tool.Name, "]\n", tool.Description, "\n", string(tool.Parameters), "\n\n")
	}
	for _, message := range req.Messages {
		write("[", string(message.Role), "]\n")
		for _, part := range message.Parts {
			switch part := part.(type) {
			case inference.Reasoning:
				write("[reasoning]\n")
			case inference.ToolCall:
				write("[call of ", part.Name, "]\n")
			case inference.ToolResult:
				write("[result of ", part.Name, "]\n")
			}
			write(content(part).Text, "\n\n")
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}
