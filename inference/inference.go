package inference

import (
	"encoding/json"
	"errors"
	"fmt"

	"hearth/inference/mask"
)

// Use is a role that a profile can be given.
type Use string

// The roles. An empty agent role takes the coding role's profile; for the last two, see Kind.
const (
	ForText      Use = "text"
	ForCoding    Use = "coding"
	ForAgent     Use = "agent"
	ForEmbedding Use = "embedding"
	ForJournal   Use = "journal"  // a journal's summary
	ForSecurity  Use = "security" // the editor's security fixes
)

// Uses lists the roles in the order that they are shown.
func Uses() []Use { return []Use{ForText, ForCoding, ForAgent, ForEmbedding, ForJournal, ForSecurity} }

// Kind returns the broader role that u belongs to, or else u. That role's profile is used while u has none, and its
// knowledge stores always are.
func (u Use) Kind() Use {
	switch u {
	case ForJournal:
		return ForText
	case ForSecurity:
		return ForCoding
	}
	return u
}

// Embedding asks for one vector for each text.
type Embedding struct {
	// Profile is empty for the embedding role's profile. The default profile is never used instead.
	Profile string
	Why     string
	Texts   []string
	// Query says that the texts are questions and not documents, which some models tell apart.
	Query bool
}

// Request asks a model for the next message.
type Request struct {
	// Profile is the user's explicit choice. Without one, the request goes to
	// the profile of the Connection, then to that of the role For, then to the default.
	Profile    string
	Connection string
	For        Use
	// Model, if set, is another model of that profile's server.
	Model string
	// Why is the request's purpose in the ledger, such as "agent".
	Why      string
	Messages []Message
	// Secrets is the conversation's set, if it has one. The gateway masks its values, and adds those that it recognises.
	Secrets *mask.Known
	// Masked counts the secrets that the caller masked itself, as it must before
	// it cuts a text.
	Masked int
	// Retracts says that the caller can take back text that it has shown, so
	// that the start of an answer need not be held in case it is reasoning.
	Retracts bool
	// Tools are those that the model may call. The request fails with ErrNoTools if it cannot.
	Tools []ToolSpec
	// AnswerNow forbids calls. The Tools are still sent, as earlier messages name them and the prompt's cache depends
	// on them.
	AnswerNow bool
	// FixedStart says that the first message and the Tools are the same each time, and hold nothing of the user's. A
	// local model caches their evaluated form on disk.
	FixedStart bool
	// Schema is a JSON schema for the reply. Not every server enforces one, so
	// the caller still validates. Local models generate properties in its order.
	Schema json.RawMessage
	// EndsEarly, if set, gets the reply's text so far. Once it returns a Finish, the reply ends with that.
	EndsEarly func(text string) Finish
	// MaxTokens bounds the reply; zero leaves that to the server.
	MaxTokens int
	// Temperature is left to the server when nil.
	Temperature *float64
	// Sampling is set by the gateway, from the profile.
	Sampling Sampling
	// SkipThinking asks a model on this computer to answer at once, where its
	// template allows that. A Schema implies it.
	SkipThinking bool
}

// Reply is a model's whole message.
type Reply struct {
	Text      string
	Reasoning string
	// Calls are the tools that the model asks for, and Thoughts what must go back with them.
	Calls    []ToolCall
	Thoughts []Reasoning
	Finish   Finish
	Usage    Usage
	// Masked counts the secrets that were kept out of the request, and Distinct
	// the different values among them.
	Masked, Distinct int
	// Profile is the profile that answered. If it was a fallback, FellBackFrom names the local profile that failed.
	Profile, FellBackFrom string
	// Warning says that the profile's quota is nearly or wholly used.
	Warning string
}

// Finish says why a model stopped. Servers may name reasons beyond these.
type Finish string

// The usual reasons to stop.
const (
	FinishStop   Finish = "stop"
	FinishLength Finish = "length"
)

// Usage counts tokens; a field is zero where the server reports none.
type Usage struct {
	Prompt int
	// Cached is the part of Prompt that the server did not evaluate again.
	Cached     int
	Completion int
}

// Event is one step of a reply in progress.
type Event struct {
	Kind EventKind
	Text string
	// Reading says that an EventStatus tells how far the model has read its prompt.
	Reading bool
}

// EventKind says what an Event's text is.
type EventKind int

const (
	// EventText carries the next piece of the answer.
	EventText EventKind = iota
	// EventReasoning carries the next piece of the model's reasoning.
	EventReasoning
	// EventStatus names a wait, such as "loading the model".
	EventStatus
	// EventRetract says that the answer starts over, for the reason in its Text.
	// Without one, the answer so far turned out to be reasoning, and is sent
	// again as such.
	EventRetract
	// EventToolCall names a tool whose arguments the model is writing. It is sent for each piece of them.
	EventToolCall
)

// ErrNoProfile is returned while no model is set up at all.
var ErrNoProfile = errors.New("no model is set up yet: run `hearth model setup` to download one, " +
	"`hearth model import FILE` for a GGUF on disk, or `hearth profile add NAME --url URL --model ID` for a server")

// ErrOffline is returned for any request that offline mode blocks.
var ErrOffline = errors.New("offline mode is on, so nothing leaves this computer; " +
	"use a local model, or turn it off with `hearth offline off`")

// OverflowError says that a request does not fit the model's context. Sizes are
// in tokens, and zero where the server names none.
type OverflowError struct {
	ContextSize  int
	PromptTokens int
	// InputLimit is the profile's limit in characters, if that is the limit that was exceeded.
	InputLimit int
}

func (e *OverflowError) Error() string {
	if e.InputLimit > 0 {
		return fmt.Sprintf("the request is over the profile's input limit of %d characters: send less, or raise the limit", e.InputLimit)
	}
	size := ""
	if e.ContextSize > 0 {
		size = fmt.Sprintf(" of %d tokens", e.ContextSize)
	}
	return "the request does not fit the model's context" + size + ": send less, or use a model with a larger context"
}
