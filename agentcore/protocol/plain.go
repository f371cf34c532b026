package protocol

import (
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/protocol/decision"
	"hearth/inference"
)

// Plain asks for an answer in prose. Earlier calls are left out, so that the model
// does not imitate them, and their results go in the user's turn.
type Plain struct{}

// Name implements Protocol.
func (Plain) Name() string { return "plain" }

// Format implements Protocol.
func (Plain) Format() string { return "Answer in plain words." }

// Write implements Protocol.
func (Plain) Write(request *inference.Request, system string, messages []conversation.Message, _ Offer) {
	request.Messages = []inference.Message{inference.TextMessage(inference.System, system)}
	var pending []conversation.Part
	for _, m := range messages {
		pending = append(pending, m.Parts...)
		if m.Reply != nil && len(m.Reply.Calls) == 0 && m.Reply.Text != "" {
			request.Messages = append(request.Messages,
				inference.TextMessage(inference.User, joinParts(pending)), inference.TextMessage(inference.Assistant, m.Reply.Text))
			pending = nil
		}
	}
	request.Messages = append(request.Messages, inference.TextMessage(inference.User, joinParts(pending)))
}

// Read implements Protocol. A reply that is nothing but a final decision stands for its answer.
func (Plain) Read(reply inference.Reply) (Move, error) {
	if strings.HasPrefix(reply.Text, "{") {
		if d, err := decision.Parse(reply.Text); err == nil && d.Final() {
			return moveOf(d, reply.Text), nil
		}
	}
	return Move{Reply: conversation.Reply{Text: reply.Text}}, nil
}
