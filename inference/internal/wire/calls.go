package wire

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hearth/inference"
)

// MaxCalls bounds the tool calls of one reply.
const MaxCalls = 1000

// ShortID is the length of the IDs that Hearth makes up. Every vendor takes nine letters and digits, and Mistral nothing else.
const ShortID = 9

// NameCalls gives an ID to each call that has none of its own, and an empty object to each that has no arguments.
func NameCalls(calls []inference.ToolCall) {
	used := map[string]bool{"": true}
	for i := range calls {
		call := &calls[i]
		if used[call.ID] {
			call.ID = rand.Text()[:ShortID]
		}
		used[call.ID] = true
		if arguments := strings.TrimSpace(call.Arguments); arguments == "" || arguments == "null" {
			call.Arguments = "{}"
		}
	}
}

// Parameters returns a tool's schema, or that of an empty object if it has none.
func Parameters(tool inference.ToolSpec) json.RawMessage {
	if len(tool.Parameters) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Parameters
}

// ResultText is a result for a protocol that cannot mark a failure. It is never empty, which some servers refuse.
func ResultText(result inference.ToolResult) string {
	switch {
	case strings.TrimSpace(result.Text) != "":
		return result.Text
	case result.Failed:
		return "(failed)"
	}
	return "(no output)"
}

// IsName reports whether text has only the characters that every vendor allows in a tool's name.
func IsName(text string) bool { return text != "" && !strings.ContainsFunc(text, notInName) }

func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// RepairCalls returns a history whose calls a server accepts, whichever model made them. Each call gets an ID that is
// unique and that validID allows, a well-formed name, and a JSON object as its arguments. Results follow their call's ID.
//
// A message's repair depends only on the messages before it, so a prompt's cache stays valid as the history grows.
func RepairCalls(messages []inference.Message, validID func(string) bool) []inference.Message {
	repaired := slices.Clone(messages)
	used := make(map[string]bool, len(messages))
	type renaming struct{ from, to string }
	var unanswered []renaming
	for i, message := range messages {
		if message.Role == inference.Assistant {
			unanswered = unanswered[:0]
		}
		parts := slices.Clone(message.Parts)
		for j, part := range parts {
			switch part := part.(type) {
			case inference.ToolCall:
				id := part.ID
				for salt := len(used); used[id] || !validID(id); salt++ {
					sum := sha256.Sum256([]byte(part.ID + strconv.Itoa(salt)))
					id = base32.StdEncoding.EncodeToString(sum[:])[:ShortID]
				}
				used[id] = true
				unanswered = append(unanswered, renaming{part.ID, id})
				parts[j] = inference.ToolCall{ID: id, Name: repairName(part.Name), Arguments: repairArguments(part.Arguments)}
			case inference.ToolResult:
				if k := slices.IndexFunc(unanswered, func(r renaming) bool { return r.from == part.CallID }); k >= 0 {
					part.CallID = unanswered[k].to
					unanswered = slices.Delete(unanswered, k, k+1)
				}
				part.Name = repairName(part.Name)
				parts[j] = part
			}
		}
		repaired[i].Parts = parts
	}
	return repaired
}

func repairName(name string) string {
	const longest = 64
	name = strings.Map(func(r rune) rune {
		if notInName(r) {
			return '_'
		}
		return r
	}, name)
	if name == "" {
		return "unnamed"
	}
	return name[:min(len(name), longest)]
}

// repairArguments wraps anything that is not a JSON object in an object, so that the model still sees what it wrote.
func repairArguments(arguments string) string {
	trimmed := strings.TrimSpace(arguments)
	if trimmed == "" {
		return "{}"
	}
	if trimmed[0] == '{' && json.Valid([]byte(arguments)) {
		return arguments
	}
	quoted, _ := json.Marshal(arguments) // a string always has a JSON form
	return `{"invalid_json":` + string(quoted) + `}`
}

// noToolsWords matches how servers say that they, or the model, take no tools. The tests name each server.
var noToolsWords = sync.OnceValue(func() *regexp.Regexp {
	const (
		quote = "[\"'`\\\\]*"
		tools = quote + `\b(tools|tool[ _-]?(use|calls?|calling)|functions|function[ _-]?(calls?|calling))\b` + quote
		// noIndex keeps out a path into one tool, such as tools[0].strict.
		noIndex = `($|[^.\[]|\.( |$))`
	)
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`(not|n't|cannot|no endpoints found that) (currently |yet )?(support|accept|take|allow|use)s? ` +
			`(the |native |parameters?:? \[?)*` + tools + noIndex,
		tools + `( param(eter)?| field| feature)?( is| are)? (currently )?` +
			`(not (currently |yet )?(support|enabled|available|allowed|implemented)|unsupported|disabled)`,
		`(unsupported|unknown|unrecognized|unexpected|extra)( request)? (param(eter)?|field|argument|key|property)s?` +
			`( supplied)?:? (tool_choice, )?` +
			quote + `tools\b` + noIndex,
		`tools with \w+ (is|are) not supported`,
		`no support for ` + tools,
		`"loc": ?\["body", ?"tools"\]`,
		`requires --jinja|--enable-auto-tool-choice|--tool-call-parser`,
	}, "|"))
})

// RefusesTools reports whether the server said that it takes no tools at all, and not that one of them is at fault.
func (e *StatusError) RefusesTools() bool { return noToolsWords().MatchString(e.ServerText) }

// TemplateFailed reports whether LM Studio could not run the model's chat template, as happens to many only with tools.
func (e *StatusError) TemplateFailed() bool {
	return e.Names("error rendering prompt with jinja template")
}

// FailedAtStart is Failed for a request with tools whose reply has not begun. Some servers refuse them only after a status of 200.
func (e Endpoint) FailedAtStart(c *APIError) error {
	refusal := &StatusError{server: e.Server, Status: http.StatusBadRequest, ServerText: Quote(c.Message, e.Key), Next: "try again"}
	if refusal.RefusesTools() || refusal.TemplateFailed() {
		return refusal
	}
	return e.Failed(c)
}

// NoTools returns inference.ErrNoTools with the server's own words.
func (e *StatusError) NoTools() error { return noToolsError{e.ServerText} }

type noToolsError struct{ said string }

func (e noToolsError) Error() string {
	return inference.ErrNoTools.Error() + " (the server said: " + e.said + ")"
}
func (e noToolsError) Unwrap() error { return inference.ErrNoTools }
