package tool

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"hearth/inference"
)

// parameter is one argument of a tool. Its kind is the part of a JSON schema that gives its type.
type parameter struct {
	name, kind, about string
	required          bool
}

// The kinds of parameter.
const (
	aString  = `"type":"string"`
	aNumber  = `"type":"integer"`
	aSwitch  = `"type":"boolean"`
	aStrings = `"type":"array","items":{"type":"string"}`
)

func required(name, kind, about string) parameter { return parameter{name, kind, about, true} }
func optional(name, kind, about string) parameter { return parameter{name, kind, about, false} }

// newSpec writes the schema as text, because models and grammars follow the order of its properties.
func newSpec(name, description string, parameters ...parameter) inference.ToolSpec {
	var properties, needed []string
	for _, p := range parameters {
		properties = append(properties, fmt.Sprintf(`%q:{%s,"description":%q}`, p.name, p.kind, p.about))
		if p.required {
			needed = append(needed, strconv.Quote(p.name))
		}
	}
	schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","), strings.Join(needed, ","))
	return inference.ToolSpec{Name: name, Description: description, Parameters: json.RawMessage(schema)}
}
