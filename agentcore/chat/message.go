// Package chat is a conversation with a model about what is on the screen, and the chats that the user has saved.
// The window and `hearth ask` both use it.
//
// A [Store] creates, lists and opens chats. A [Chat] is a list of [Exchange] values, each a question and its answer.
// [Chat.Add] appends a question. [Chat.Answer] then gathers its context, rebuilds the conversation and asks the model;
// or [Chat.Brief] hands the question to the agent, and [Chat.Conclude] records the result.
//
// Secrets are masked before a chat is stored or exported. A Chat is safe for concurrent use, but answers one question
// at a time.
package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/knowledge/gather"
)

// Info describes a chat.
type Info struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
	// Profile is empty to use the text role's profile. Language is empty to use the question's language.
	Profile  string `json:"profile,omitempty"`
	Language string `json:"language,omitempty"`
	// Model, if set, is another model of the profile's server.
	Model string `json:"model,omitempty"`
	// Stores, if it is not nil, names the knowledge stores to search, in place of those of the role.
	Stores []string `json:"stores,omitzero"`
	// Host, if set, is where the chat started. The host's profile overrides the role's.
	Host string `json:"host,omitempty"`
	// Origin says where it started, such as "From web-1", and Run which agent run it continues.
	Origin string `json:"origin,omitempty"`
	Run    string `json:"run,omitempty"`
	// Manual says that its questions are answered from the manual alone.
	Manual bool `json:"manual,omitempty"`
	// Draft is a question that was typed and not yet sent.
	Draft string `json:"draft,omitempty"`
	// Passing marks the last conversation of `hearth ask`, which the next one replaces.
	Passing bool `json:"passing,omitempty"`
}

// Exchange is a question and its answer. Its text is safe to display.
type Exchange struct {
	Time        time.Time    `json:"time"`
	Question    string       `json:"question"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Agent says that the agent answers, and not the model alone.
	Agent bool `json:"agent,omitempty"`
	// Chart names the attachment that the answer is to be a flowchart of.
	Chart  string `json:"chart,omitempty"`
	Answer Answer `json:"answer"`
}

// Attachment is text that a question is about. It stays in context for all that follow.
type Attachment struct {
	// Name is that of a file, or a description such as "42 selected lines".
	Name string `json:"name"`
	File bool   `json:"file,omitempty"`
	Text string `json:"text"`
	// Masked counts the secrets that were taken out of Text before it was attached.
	Masked int `json:"masked,omitempty"`
}

// State is how far an answer has got.
type State string

// The states. An answer that a crash cut off is read back as Stopped.
const (
	Answering State = "answering"
	Complete  State = "complete"
	Stopped   State = "stopped"
	Failed    State = "failed"
)

// Answer is a reply from the model or the agent.
type Answer struct {
	State State  `json:"state"`
	Text  string `json:"text"`
	// Reasoning is never stored or exported.
	Reasoning string `json:"-"`
	// Error says why it Failed.
	Error string `json:"error,omitempty"`
	// Notes are notices for the user: a cut history, a fallback, a quota.
	Notes   []string `json:"notes,omitempty"`
	Profile string   `json:"profile,omitempty"`
	// Model is set if it is not the profile's own.
	Model  string `json:"model,omitempty"`
	Masked int    `json:"masked,omitempty"`
	Usage  Usage  `json:"usage,omitzero"`
	// Sources were sent with the question.
	Sources gather.Sources `json:"sources,omitempty"`
	// Web holds the searches and pages that the message used.
	Web []event.Lookup `json:"web,omitempty"`
	// Seconds leaves out the waits for the user.
	Seconds float64 `json:"seconds,omitempty"`
	// Run is the agent's stored run, and Steps what that did.
	Run   string `json:"run,omitempty"`
	Steps []Step `json:"steps,omitempty"`
}

// Step is a command or an edit of the agent.
type Step struct {
	// Title is the command, or names the edit.
	Title string `json:"title"`
	// Result is the exit status, or what went wrong.
	Result string `json:"result"`
	OK     bool   `json:"ok"`
	Output string `json:"output,omitempty"`
}

// Lines describes an attachment by its length, as in "42 selected lines".
func Lines(content, kind string) string {
	n := strings.Count(strings.TrimRight(content, "\n"), "\n") + 1
	if n == 1 {
		return "1 " + kind + " line"
	}
	return fmt.Sprintf("%d %s lines", n, kind)
}

// rewritten returns a copy of e with change applied to every text that Hearth did not write itself.
func (e Exchange) rewritten(change func(string) string) Exchange {
	a := &e.Answer
	e.Attachments, a.Steps = slices.Clone(e.Attachments), slices.Clone(a.Steps)
	texts := []*string{&e.Question, &e.Chart, &a.Text, &a.Error}
	for i := range e.Attachments {
		texts = append(texts, &e.Attachments[i].Name, &e.Attachments[i].Text)
	}
	a.Sources = slices.Clone(a.Sources)
	for i := range a.Sources {
		texts = append(texts, &a.Sources[i].Name, &a.Sources[i].Text)
	}
	for i := range a.Steps {
		texts = append(texts, &a.Steps[i].Title, &a.Steps[i].Result, &a.Steps[i].Output)
	}
	a.Web, a.Notes = rewrittenLookups(a.Web, change), slices.Clone(a.Notes)
	for i := range a.Notes {
		texts = append(texts, &a.Notes[i])
	}
	for _, t := range texts {
		*t = change(*t)
	}
	return e
}

// rewritten is as for an Exchange. The origin names a pane by its title, which may be a command line.
func (i Info) rewritten(change func(string) string) Info {
	i.Title, i.Origin, i.Draft = change(i.Title), change(i.Origin), change(i.Draft)
	return i
}

// titleOf shortens a text to one line that can name a chat. It masks first, as half a secret is not recognised.
func titleOf(s string, masker *mask.Masker) string {
	const longest = 80
	s = masker.Text(text.Clip(s, 16<<10))
	if title := []rune(text.Line(s)); len(title) > longest {
		return string(title[:longest-1]) + "…"
	}
	return text.Line(s)
}

// Author names the profile, and the model if that is not the profile's own.
func (a Answer) Author() string {
	if a.Model == "" {
		return a.Profile
	}
	return a.Profile + " (" + a.Model + ")"
}

// Research holds the searches and pages that an answer used.
func (a Answer) Research() event.Researched { return event.Researched{Lookups: a.Web} }

func rewrittenLookups(lookups []event.Lookup, change func(string) string) (all []event.Lookup) {
	for _, l := range lookups {
		fresh := event.Lookup{Query: change(l.Query), Masked: l.Masked, URL: change(l.URL), Text: change(l.Text), Error: change(l.Error)}
		for _, h := range l.Hits {
			fresh.Hits = append(fresh.Hits, inference.WebHit{Title: change(h.Title), URL: change(h.URL), Snippet: change(h.Snippet)})
		}
		all = append(all, fresh)
	}
	return all
}
