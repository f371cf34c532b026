// Package protocol defines how a model asks for a tool.
//
// [Native] uses the tool calls of the model's server. Without those, a small model writes [Blocks] of Markdown, and any
// other writes [Decisions]: one JSON object per reply, constrained by a schema. [Plain] offers no tools at all. Each can
// render a conversation that began under another, so a conversation can change its model at any turn.
package protocol

import (
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/inference"
)

// Protocol writes requests and reads replies.
type Protocol interface {
	// Name is "tools", "blocks", "json" or "plain".
	Name() string
	// Write fills in the messages, tools and schema of a request.
	Write(request *inference.Request, system string, messages []conversation.Message, offer Offer)
	// Read returns what a reply asks for. Its error is written for the model,
	// and completes "That reply was not valid: …".
	Read(reply inference.Reply) (Move, error)
	// Format reminds a model of the form of a valid reply.
	Format() string
}

// Offer lists the actions that the model may take in a turn.
type Offer struct {
	Tools []inference.ToolSpec
	Step  Step
}

// Step narrows an Offer.
type Step int

// The steps. Native cannot enforce LookFirst and OneCall.
const (
	AnyStep   Step = iota
	LookFirst      // one command, and nothing else
	OneCall
	AnswerNow
)

// Move is a parsed reply. Without Calls, its Text is the answer.
type Move struct {
	conversation.Reply
	// Blocked says that the model gives up.
	Blocked bool
}

// The names of the tools that have their own fields in a decision.
const (
	Shell     = "shell"
	Edit      = "edit"
	WebSearch = "web_search"
	WebRead   = "web_read"
)

const noReply = "(no reply)" // some servers refuse an empty message

func joinParts(parts []conversation.Part) string {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = p.String()
	}
	return strings.Join(texts, "\n\n")
}

func orNoReply(text string) string {
	if strings.TrimSpace(text) == "" {
		return noReply
	}
	return text
}

// textMessages is a request's messages where the model's turns are only text.
func textMessages(system string, messages []conversation.Message, write func(*conversation.Reply) string) []inference.Message {
	all := []inference.Message{inference.TextMessage(inference.System, system)}
	for _, m := range messages {
		if m.Reply == nil {
			all = append(all, inference.TextMessage(inference.User, joinParts(m.Parts)))
		} else {
			all = append(all, inference.TextMessage(inference.Assistant, write(m.Reply)))
		}
	}
	return all
}

// toolLines describes the tools, one per line, except the known ones.
func toolLines(tools []inference.ToolSpec, known ...string) string {
	var lines []string
	for _, spec := range tools {
		if !slices.Contains(known, spec.Name) {
			lines = append(lines, fmt.Sprintf("- %s: %s Arguments: %s", spec.Name, spec.Description, spec.Parameters))
		}
	}
	return strings.Join(lines, "\n")
}
