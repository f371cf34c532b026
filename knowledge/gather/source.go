package gather

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hearth/internal/text"
)

// Kind says what a Source is.
type Kind string

// The kinds. An excerpt is untrusted data; the others are the user's instructions.
const (
	Rule      Kind = "rule"
	Skill     Kind = "skill"
	Reference Kind = "reference"
	Excerpt   Kind = ""
)

// Source is a passage that was sent with a question. Its text is as the model got it, and safe to display.
type Source struct {
	Kind Kind `json:"kind,omitempty"`
	// Mark is the label that the answer cites an excerpt by, such as "R1".
	Mark string `json:"mark"`
	// Name says where it is from, for people.
	Name string `json:"name"`
	// Path and Line are a file's. For the manual, Section is its address instead.
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
	Tokens  int    `json:"tokens"`
	Masked  int    `json:"masked,omitempty"`
}

// Heading introduces the source, to a model and to people.
func (s Source) Heading() string {
	switch s.Kind {
	case Rule:
		return "Rule for " + s.Name
	case Skill:
		return "Skill: " + s.Name
	case Reference:
		return "Reference file: " + s.Name
	}
	return "[" + s.Mark + "] " + s.Name
}

// Sources is the context that is sent with a request besides the user's words.
type Sources []Source

// Summary counts the sources and their tokens, as in "2 rules, 1 skill · 140 tokens".
func (s Sources) Summary() string {
	var parts []string
	counts, tokens := map[Kind]int{}, 0
	for _, s := range s {
		counts[s.Kind], tokens = counts[s.Kind]+1, tokens+s.Tokens
	}
	for _, k := range []struct {
		kind Kind
		noun string
	}{{Rule, "rule"}, {Skill, "skill"}, {Reference, "reference file"}, {Excerpt, "excerpt"}} {
		if counts[k.kind] > 0 {
			parts = append(parts, english.Plural(counts[k.kind], k.noun, ""))
		}
	}
	return strings.Join(parts, ", ") + " · " + english.Plural(tokens, "token", "")
}

// Cited returns the excerpt that has a mark, such as "R1".
func (s Sources) Cited(mark string) (Source, bool) {
	for _, s := range s {
		if s.Mark == mark && mark != "" {
			return s, true
		}
	}
	return Source{}, false
}

// Listing shows each source with its tokens and its text.
func (s Sources) Listing() string {
	var blocks []string
	for _, s := range s {
		indented := strings.ReplaceAll(strings.TrimSpace(s.Text), "\n", "\n  ")
		blocks = append(blocks, fmt.Sprintf("%s · %s\n  %s", s.Heading(), english.Plural(s.Tokens, "token", ""), indented))
	}
	return strings.Join(blocks, "\n")
}

// Instructions is all but the excerpts, as a model gets it. It starts with a blank line, or is empty.
func (s Sources) Instructions() string {
	var rules, rest strings.Builder
	for _, s := range s {
		switch s.Kind {
		case Excerpt:
		case Rule:
			rules.WriteString("\n- " + s.Text)
		default:
			rest.WriteString("\n\n" + s.Heading() + "\n" + s.Text)
		}
	}
	var all string
	if rules.Len() > 0 {
		all = "\n\nThe user's standing rules, which you keep to:" + rules.String()
	}
	if rest.Len() > 0 {
		all += "\n\nThe user's guidance, to follow where it applies:" + rest.String()
	}
	return text.EscapePrompt(all)
}
