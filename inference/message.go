package inference

import (
	"encoding/json"
	"errors"
	"strings"
)

// Role says who speaks in a Message.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a conversation.
//
// An Assistant message holds Reasoning, Text and ToolCall parts, in the order
// that the model gave them. The User message after it starts with one
// ToolResult for each of those calls, and may go on with Text.
type Message struct {
	Role  Role
	Parts []Part
}

// Part is Text, Reasoning, ToolCall or ToolResult.
type Part interface{ isPart() }

// Text is the plain text of a message.
type Text string

// Reasoning is what a model thought before it called tools. Some vendors refuse
// the calls' results unless it is sent back to them.
type Reasoning struct {
	Text string `json:"text,omitempty"`
	// Opaque is the vendor's signature or encrypted form, as the provider needs it.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	// Origin names the provider and model that wrote it. It is sent to no other model.
	Origin string `json:"origin"`
}

// ToolCall is a model's request to use a tool.
type ToolCall struct {
	// ID is never empty. The provider makes one up if the server gives none.
	ID   string
	Name string
	// Arguments is a JSON object as the model wrote it, and so may be invalid.
	Arguments string
}

// ToolResult answers a ToolCall.
type ToolResult struct {
	CallID, Name string
	Text         string
	Failed       bool
}

func (Text) isPart()       {}
func (Reasoning) isPart()  {}
func (ToolCall) isPart()   {}
func (ToolResult) isPart() {}

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name, Description string
	// Parameters is the JSON schema of the arguments, which are an object.
	Parameters json.RawMessage
}

// ErrNoTools says that a model or its server does not take tools.
var ErrNoTools = errors.New("the model or its server does not take tool calls; set the profile's protocol to auto or json")

// TextMessage returns a message that holds only text.
func TextMessage(role Role, text string) Message { return Message{role, []Part{Text(text)}} }

// Text returns the message's Text parts, with a blank line between them.
func (m Message) Text() string {
	var texts []string
	for _, part := range m.Parts {
		if text, ok := part.(Text); ok {
			texts = append(texts, string(text))
		}
	}
	return strings.Join(texts, "\n\n")
}
