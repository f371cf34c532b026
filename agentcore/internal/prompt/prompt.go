// Package prompt builds a run's conversation and keeps it within the model's context.
//
// It only appends, so that a server's prompt cache holds, until the context is full.
package prompt

import (
	"cmp"
	_ "embed" // the system prompts
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/internal/text"
	"hearth/inference"
)

// Role is the system prompt of a conversation.
type Role string

// The roles.
var (
	//go:embed system.txt
	Agent Role
	//go:embed ask.txt
	Answerer Role
	//go:embed plan.txt
	Planner Role
	//go:embed web.txt
	Researcher Role
)

const (
	// Logs and listings take about this many bytes a token; prose takes more.
	usualBytesPerToken = 3
	usualContext       = 8192
	maxReplyTokens     = 4096
	minShare, maxShare = 300, 12 << 10
	// On a CPU, maxShare takes minutes to read. A command's output is held to
	// what the model reads in this time, but to no less than slowShare.
	patience  = 15 * time.Second
	slowShare = 1500
)

// Prompt is a conversation. It is not safe for concurrent use.
type Prompt struct {
	role          Role
	messages      []message // from the user and the model in turn; the first holds the goal
	context       int       // tokens
	bytesPerToken float64
	most          int // bytes of one command's output
}

type message struct {
	role  inference.Role
	parts []part
}

// part is a note that is kept whole, a body that may be shortened, or both.
type part struct {
	note, body string
	data       bool
}

// For starts a conversation for a model with a context of that many tokens.
func For(role Role, context int) *Prompt {
	return &Prompt{role: role, context: cmp.Or(context, usualContext), bytesPerToken: usualBytesPerToken, most: maxShare}
}

// imitation matches our own tag, and the control tokens of chat templates, which servers honour even inside a message.
var imitation = regexp.MustCompile(`(?i)<(\s*/?\s*tool-output|[|｜]|/?(start_of_turn|end_of_turn|s)>)|\[(/?(INST|SYSTEM_PROMPT)\])`)

// Inert defuses what could pass for the end of marked data, or for another speaker.
func Inert(s string) string {
	return imitation.ReplaceAllStringFunc(s, func(match string) string { return match[:1] + `\` + match[1:] })
}

// Say adds Hearth's or the user's words to the next message.
func (p *Prompt) Say(note string) { p.add(inference.User, part{note: Inert(note)}) }

// Data adds untrusted text under a heading, marked so that it cannot pass for anything else.
func (p *Prompt) Data(heading, body string) {
	p.add(inference.User, part{note: Inert(heading), body: Inert(strings.TrimRight(body, "\n")), data: true})
}

// Reply adds the model's reply, and learns from the size that the server gave for the prompt before it.
func (p *Prompt) Reply(reply string, promptTokens int) {
	p.learn(promptTokens)
	if strings.TrimSpace(reply) == "" {
		reply = "(no reply)" // some servers refuse an empty message
	}
	p.add(inference.Assistant, part{body: Inert(reply)})
}

func (p *Prompt) add(role inference.Role, next part) {
	if n := len(p.messages); n == 0 || p.messages[n-1].role != role {
		p.messages = append(p.messages, message{role: role})
	}
	last := &p.messages[len(p.messages)-1]
	last.parts = append(last.parts, next)
}

func (p *Prompt) learn(promptTokens int) {
	if promptTokens > 0 {
		p.bytesPerToken = min(p.bytesPerToken, max(1, float64(p.size())/float64(promptTokens)))
	}
}

func (p *Prompt) replyTokens() int { return min(p.context/4, maxReplyTokens) }

// room is the most bytes that the prompt may have.
func (p *Prompt) room() int { return int(float64(p.context-p.replyTokens()) * p.bytesPerToken) }

// Share is how many bytes of output each of the turn's remaining commands may add.
// A turn takes half of what is free, but no less than a sixth of the whole.
func (p *Prompt) Share(commands int) int {
	return min(max(max((p.room()-p.size())/2, p.room()/6)/commands, minShare), p.most)
}

// Timed takes in how long the model took to read that many tokens.
func (p *Prompt) Timed(tokens int, took time.Duration) {
	const telling = 50 // for fewer, the time is mostly overhead
	if tokens >= telling && took > 0 {
		p.most = int(min(maxShare, max(slowShare, float64(tokens)*p.bytesPerToken*patience.Seconds()/took.Seconds())))
	}
}

// Overflowed takes in a server's complaint. Either size is zero if the server named none.
func (p *Prompt) Overflowed(context, promptTokens int) {
	p.learn(promptTokens)
	if context > 0 {
		p.context = context
	} else {
		p.context = min(p.context, max(1024, int(float64(p.size())/p.bytesPerToken)))
	}
	p.shrink(min(p.room(), p.size()) * 3 / 4)
}

// Fit returns the messages and the length limit for the reply. If they would not fit, it first
// shortens them by more than needed, so that the cache is not lost again on the next turn.
func (p *Prompt) Fit() (messages []inference.Message, replyTokens int) {
	if p.size() > p.room() {
		p.shrink(p.room() * 3 / 4)
	}
	return p.render(), p.replyTokens()
}

// shrink shortens bodies, the older ones first, and then forgets whole turns.
func (p *Prompt) shrink(target int) {
	const shortest = 150
	for limit := maxShare; limit >= shortest && p.size() > target; limit = limit * 3 / 4 {
		for i, m := range p.messages {
			keep := limit
			if i < len(p.messages)-1 {
				keep = max(limit/4, 2*shortest)
			}
			for j := range m.parts {
				m.parts[j].body = text.Clip(m.parts[j].body, keep)
			}
		}
	}
	for len(p.messages) > 3 && p.size() > target {
		p.messages = slices.Delete(p.messages, 1, 3)
	}
}

func (p *Prompt) size() int {
	const framing = 16 // what a chat template adds to a message
	size := 0
	for _, m := range p.render() {
		size += len(m.Text()) + framing
	}
	return size
}

func (p *Prompt) render() []inference.Message {
	messages := []inference.Message{inference.TextMessage(inference.System, string(p.role))}
	for _, m := range p.messages {
		var parts []string
		for _, part := range m.parts {
			if part.data {
				parts = append(parts, part.note+"\n<tool-output>\n"+part.body+"\n</tool-output>")
			} else {
				parts = append(parts, part.note+part.body)
			}
		}
		messages = append(messages, inference.TextMessage(m.role, strings.Join(parts, "\n\n")))
	}
	return messages
}
