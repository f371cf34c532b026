package openai

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// wrapperStart opens the object that contains the reply when its schema was wrapped.
const wrapperStart = `{"reply":`

// schemaNode is the part of a JSON schema that OpenAI's strict mode has rules for.
type schemaNode struct {
	Type       json.RawMessage       `json:"type"`
	Properties map[string]schemaNode `json:"properties"`
	Required   []string              `json:"required"`
	Additional json.RawMessage       `json:"additionalProperties"`
	Items      *schemaNode           `json:"items"`
	AnyOf      []schemaNode          `json:"anyOf"`
}

// closed reports whether every object requires all its properties and allows no others, as strict mode demands.
func (n schemaNode) closed() bool {
	if string(n.Type) == `"object"` && len(n.AnyOf) == 0 && string(n.Additional) != "false" {
		return false
	}
	for name, property := range n.Properties {
		if !slices.Contains(n.Required, name) || !property.closed() {
			return false
		}
	}
	for _, form := range n.AnyOf {
		if !form.closed() {
			return false
		}
	}
	return n.Items == nil || n.Items.closed()
}

// strictSchema returns a schema in the form that OpenAI enforces. The root cannot be a choice there, so a choice is
// wrapped in an object with one property, which an unwrapper takes off the reply.
func strictSchema(schema json.RawMessage) (named namedSchema, wrapped bool) {
	named = namedSchema{Name: "reply", Schema: schema}
	var root schemaNode
	var choice struct {
		AnyOf json.RawMessage `json:"anyOf"`
	}
	if json.Unmarshal(schema, &root) != nil || json.Unmarshal(schema, &choice) != nil {
		return named, false
	}
	named.Strict = root.closed()
	if len(root.AnyOf) == 0 {
		return named, false
	}
	named.Schema = json.RawMessage(`{"type":"object","properties":{"reply":{"anyOf":` + string(choice.AnyOf) +
		`}},"required":["reply"],"additionalProperties":false}`)
	return named, true
}

// unwrapper takes the wrapper off a reply as it arrives. A reply that lacks the wrapper passes unchanged.
type unwrapper struct {
	held    []byte
	matched int // bytes of wrapperStart
	absent  bool
}

const jsonSpace = " \t\r\n"

// write returns the text that is certain to be part of the reply itself.
func (u *unwrapper) write(text string) string {
	for !u.absent && u.matched < len(wrapperStart) && text != "" {
		if text[0] == wrapperStart[u.matched] {
			u.matched++
		} else if strings.IndexByte(jsonSpace, text[0]) < 0 {
			u.absent = true
			return string(u.held) + text
		}
		u.held = append(u.held, text[0])
		text = text[1:]
		if u.matched == len(wrapperStart) {
			u.held = nil
		}
	}
	if u.absent {
		return text
	}
	// Any brace at the end may be the wrapper's.
	certain := strings.TrimRight(text, jsonSpace+"}")
	if certain == "" {
		u.held = append(u.held, text...)
		return ""
	}
	out := string(u.held) + certain
	u.held = []byte(text[len(certain):])
	return out
}

// close returns the rest of the reply.
func (u *unwrapper) close() string {
	if u.absent {
		return ""
	}
	return string(bytes.TrimSuffix(bytes.TrimRight(u.held, jsonSpace), []byte("}")))
}
