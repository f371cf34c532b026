// Package protocol is how a model asks for a tool.
//
// [Native] uses the tool calls of the model's server. [Decisions] is for models
// and servers without them: each reply is one JSON object, held to a schema.
// [Plain] offers no tools at all. Each can show a conversation that began under
// another, so a conversation can change its model at any turn.
package protocol

import (
	"strings"

	"hearth/agentcore/conversation"
	"hearth/inference"
)

// Protocol writes requests and reads replies.
type Protocol interface {
	// Name is "tools", "json" or "plain".
	Name() string
	// Write fills in the messages, tools and schema of a request.
	Write(request *inference.Request, system string, messages []conversation.Message, offer Offer)
	// Read returns what a reply asks for. Its error is written for the model,
	// and completes "That reply was not valid: …".
	Read(reply inference.Reply) (Move, error)
	// Format reminds a model of the form of a valid reply.
	Format() string
}

// Offer is what the model may do in a turn.
type Offer struct {
	Tools []inference.ToolSpec
	Step  Step
}

// Step narrows an Offer.
type Step int

// The steps. Only Decisions can hold a model to LookFirst and OneCall.
const (
	AnyStep   Step = iota
	LookFirst      // one command, and nothing else
	OneCall
	AnswerNow
)

// Move is a reply that was understood. Without Calls, its Text is the answer.
type Move struct {
	conversation.Reply
	// Blocked says that the model gives up.
	Blocked bool
}

// The names of the tools that a decision has a form of its own for.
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
