// Package decision defines, reads and validates the JSON object that the model answers each turn with.
package decision

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Action is the kind of a decision.
type Action string

// The actions.
const (
	RunCommands       Action = "run_commands"
	NeedsConfirmation Action = "needs_confirmation"
	Done              Action = "done"
	Blocked           Action = "blocked"
	WebSearch         Action = "web_search"
	WebExtract        Action = "web_extract"
	UseTool           Action = "use_tool"
)

// MaxCommands is the most commands that one decision may have.
const MaxCommands = 3

const maxEdits = 16

// Ready is the answer of a model that has looked up enough.
const Ready = "ready"

// Decision is one turn's reply.
type Decision struct {
	Action   Action    `json:"action"`
	Summary  string    `json:"summary"`
	Commands []Command `json:"commands"`
	Edits    []Edit    `json:"edits"`
	Answer   string    `json:"answer"`
	Queries  []string  `json:"queries"`
	URL      string    `json:"url"`
	// Tool and Arguments are those of UseTool.
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

// Command is a proposed shell command.
type Command struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
}

// Edit replaces Old with New in a file; an empty Old stands for the whole file.
// In a valid decision neither is nil: a forgotten field must not empty a file.
type Edit struct {
	Path string  `json:"path"`
	Old  *string `json:"old"`
	New  *string `json:"new"`
}

// Final reports whether the decision ends the run.
func (d Decision) Final() bool { return d.Action == Done || d.Action == Blocked }

var opening = regexp.MustCompile(`\{\s*"`) // prose has braces too, as in ${HOME} or find's {}

// Parse reads a reply, which may have a Markdown fence or prose around its object.
// Its errors are written for the model, and complete "the reply was not valid: …".
func Parse(reply string) (Decision, error) {
	var d Decision
	if err := decode(reply, "action", &d); err != nil {
		return Decision{}, err
	}
	return d, d.validate()
}

var (
	knownAction = regexp.MustCompile(`"action"\s*:\s*"(run_commands|needs_confirmation|done|blocked|web_search|web_extract|use_tool)"`)
	bareObject  = regexp.MustCompile("^\\s*(```\\w*\\s*)?\\{\\s*\"(action|summary|commands|edits)\"")
)

// Attempted reports whether a reply is meant as a decision, valid or not, and not as prose.
func Attempted(reply string) bool {
	return knownAction.MatchString(reply) || bareObject.MatchString(reply)
}

// decode reads the reply's one object that has the field key.
func decode[T any](reply, key string, into *T) error {
	field := regexp.MustCompile(`"` + key + `"\s*:`)
	start := findObject(reply, field)
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	decoder := json.NewDecoder(strings.NewReader(reply[start:]))
	if err := decoder.Decode(into); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%q must not hold a JSON %s", wrong.Field, wrong.Value)
		}
		return fmt.Errorf("its JSON is broken: %w", err)
	}
	if field.MatchString(reply[start+int(decoder.InputOffset()):]) {
		return errors.New("it holds more than one decision")
	}
	return nil
}

// findObject returns where the decision starts, past any braces and whole objects that the prose before it quotes.
func findObject(reply string, field *regexp.Regexp) int {
	start := strings.IndexByte(reply, '{')
	for from := 0; ; {
		at := opening.FindStringIndex(reply[from:])
		if at == nil {
			return start
		}
		start = from + at[0]
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&object) != nil || field.Match(object) {
			return start
		}
		from = start + len(object)
	}
}

func (d Decision) validate() error {
	work := len(d.Commands) + len(d.Edits)
	switch d.Action {
	case WebSearch, WebExtract:
		return nil
	case UseTool:
		if d.Tool == "" {
			return errors.New(`"use_tool" needs a "tool"`)
		}
		return nil
	case Done, Blocked:
		if strings.TrimSpace(d.Answer) == "" {
			return fmt.Errorf(`%q needs an "answer"`, d.Action)
		} else if work > 0 {
			return fmt.Errorf("%q ends the run, so it cannot have commands or edits", d.Action)
		}
		return nil
	case RunCommands, NeedsConfirmation:
	default:
		return errors.New(`"action" must be "run_commands", "needs_confirmation", "done" or "blocked"`)
	}
	switch {
	case work == 0:
		return fmt.Errorf("%q needs at least one command or edit", d.Action)
	case len(d.Commands) > MaxCommands:
		return fmt.Errorf("it has %d commands, and %d is the most", len(d.Commands), MaxCommands)
	case len(d.Edits) > maxEdits:
		return fmt.Errorf("it has %d edits, and %d is the most", len(d.Edits), maxEdits)
	}
	for _, c := range d.Commands {
		if strings.TrimSpace(c.Command) == "" {
			return errors.New(`each of "commands" needs a "command"`)
		}
	}
	for _, e := range d.Edits {
		if e.Path == "" || e.Old == nil || e.New == nil {
			return errors.New(`each of "edits" needs "path", "old" and "new"`)
		}
	}
	return nil
}

// CheckWhole rejects a valid decision in which a bounded schema cut a string short. A grammar closes a string at its
// limit, wherever that falls, and half a command or file must not be used.
func (d Decision) CheckWhole() error {
	for _, c := range d.Commands {
		if utf8.RuneCountInString(c.Command) == commandLength {
			return fmt.Errorf("a command was cut off at %d characters, so it must be shorter", commandLength)
		}
	}
	for _, e := range d.Edits {
		if utf8.RuneCountInString(*e.Old) == editLength || utf8.RuneCountInString(*e.New) == editLength {
			return fmt.Errorf("an edit was cut off at %d characters, so it must be split into smaller ones", editLength)
		}
	}
	return nil
}
