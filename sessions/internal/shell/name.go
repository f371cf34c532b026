package shell

import (
	"cmp"
	"strings"
)

// Command is the word that starts an agent line.
type Command struct {
	// Name is "agent" if empty. It holds only letters, digits, _ and -.
	Name       string
	IgnoreCase bool
	// Off leaves every line to the shell.
	Off bool
}

// The endings that a Command's name can have.
const (
	Ask  = "-ask"
	Plan = "-plan"
)

// Word is the word that an agent line starts with.
func (c Command) Word() string { return cmp.Or(c.Name, "agent") }

// encoded is how the scripts get c: the name, in lower case after a ~ if it is case-insensitive.
func (c Command) encoded() string {
	switch {
	case c.Off:
		return ""
	case c.IgnoreCase:
		return "~" + strings.ToLower(c.Word())
	}
	return c.Word()
}

// Split returns the ending of an agent line's first word, and what follows that word.
func (c Command) Split(line string) (ending, rest string, ok bool) {
	line = strings.TrimLeft(line, " ")
	word, _, _ := strings.Cut(line, " ")
	for _, ending := range []string{"", Ask, Plan} {
		if want := c.Word() + ending; !c.Off && (word == want || c.IgnoreCase && strings.EqualFold(word, want)) {
			return ending, line[len(word):], true
		}
	}
	return "", "", false
}

// Goal reads an agent line. `agent -plan` is `agent-plan`. Quotes around the
// whole goal are dropped, for those who type them out of habit.
func (c Command) Goal(line string) (ending, goal string, ok bool) {
	ending, goal, ok = c.Split(strings.TrimSpace(line))
	goal = unquoted(strings.TrimSpace(goal))
	if word, rest, _ := strings.Cut(goal, " "); ending == "" && (word == Ask || word == Plan) {
		ending, goal = word, unquoted(strings.TrimSpace(rest))
	}
	return ending, goal, ok
}

func unquoted(text string) string {
	for _, quote := range []string{`"`, `'`} {
		if strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) && strings.Count(text, quote) == 2 {
			return text[1 : len(text)-1]
		}
	}
	return text
}
