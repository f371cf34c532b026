// Package skills keeps the user's instructions for kinds of work, and picks those that a request is about.
//
// The [Library] holds the built-in skills and the user's; a saved [Skill] hides the built-in one with the same name.
// [Pick] matches a [Request] against tags and descriptions, without a model. Skills are imported and exported as Markdown
// files with front matter.
package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/knowledge/internal/usertext"
)

const (
	maxName        = 80
	maxDescription = 1024
	maxTags        = 100
	maxBody        = 128 << 10
	// Past these, a skill is worth a review.
	largeTokens = 1000
	staleAfter  = 90 * 24 * time.Hour
)

// ThisComputer stands for the local connection among a skill's hosts.
const ThisComputer = usertext.ThisComputer

// Target is who gets a skill.
type Target string

// The targets.
const (
	Chat  Target = "chat"
	Agent Target = "agent"
	Both  Target = "both"
)

// Skill is a block of instructions.
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Target      Target   `json:"target"`
	Enabled     bool     `json:"enabled"`
	// Hosts get the skill with every request.
	Hosts []string `json:"hosts,omitempty"`
	Body  string   `json:"body"`
	// Saved is zero for a built-in skill that is unchanged.
	Saved time.Time `json:"saved,omitzero"`
}

func id(name string) string { return strings.ToLower(usertext.Line(name)) }

// BuiltIn reports whether Hearth comes with a skill of this name.
func (s Skill) BuiltIn() bool { return index(builtIn(), s.Name) >= 0 }

func index(all []Skill, name string) int {
	name = id(name)
	return slices.IndexFunc(all, func(s Skill) bool { return strings.ToLower(s.Name) == name })
}

// normalized returns the skill in the form that is stored, or an error if it is invalid.
func (s Skill) normalized() (Skill, error) {
	s.Name, s.Description, s.Body = usertext.Line(s.Name), usertext.Line(s.Description), strings.TrimSpace(usertext.Tidy(s.Body))
	s.Tags, s.Hosts, s.Target = items(s.Tags), items(s.Hosts), Target(id(string(s.Target)))
	if s.Target == "" {
		s.Target = Both
	}
	switch {
	case s.Name == "" || utf8.RuneCountInString(s.Name) > maxName:
		return s, fmt.Errorf("a skill needs a name of 1 to %d characters", maxName)
	case utf8.RuneCountInString(s.Description) > maxDescription:
		return s, fmt.Errorf("the description is longer than %d characters; move the rest to the instructions", maxDescription)
	case len(s.Tags) > maxTags:
		return s, fmt.Errorf("a skill has at most %d tags", maxTags)
	case !slices.Contains([]Target{Chat, Agent, Both}, s.Target):
		return s, fmt.Errorf("%q is no target; use chat, agent or both", s.Target)
	case s.Body == "":
		return s, errors.New("the skill has no instructions; write what the model should do")
	case len(s.Body) > maxBody:
		return s, fmt.Errorf("the instructions are longer than %d KiB; put such a text in a knowledge store", maxBody>>10)
	}
	return s, nil
}

// items splits at commas, and drops blanks and repeats.
func items(list []string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for item := range strings.SplitSeq(strings.Join(list, ","), ",") {
		if !seen[id(item)] {
			kept, seen[id(item)] = append(kept, usertext.Line(item)), true
		}
	}
	return kept
}

// Usage is how often a skill was sent from this computer.
type Usage struct {
	Count int       `json:"uses"`
	Last  time.Time `json:"last_used,omitzero"`
}

// Stat is a skill with its size and use.
type Stat struct {
	Skill
	Usage
	Tokens int `json:"tokens"`
	// Hints say why it is worth a review.
	Hints []string `json:"hints,omitempty"`
}

func stat(s Skill, u Usage, now time.Time) Stat {
	st := Stat{Skill: s, Usage: u, Tokens: gateway.Tokens(profile.Profile{}, s.Body)}
	if s.Enabled && !s.Saved.IsZero() && now.Sub(s.Saved) > staleAfter && now.Sub(u.Last) > staleAfter {
		st.Hints = append(st.Hints, "unused for 90 days")
	}
	if st.Tokens > largeTokens {
		st.Hints = append(st.Hints, "over 1,000 tokens")
	}
	return st
}

// Remarks returns notes on where a skill is from, and which hosts have it.
func (s Skill) Remarks() (remarks []string) {
	if s.Saved.IsZero() {
		remarks = append(remarks, "built in")
	} else if s.BuiltIn() {
		remarks = append(remarks, "built in, changed")
	}
	if len(s.Hosts) > 0 {
		remarks = append(remarks, "always on "+strings.Join(s.Hosts, ", "))
	}
	return remarks
}
