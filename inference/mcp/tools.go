package mcp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/inference"
	"hearth/internal/text"
)

const (
	separator = "__"
	// maxFullName is the shortest of the vendors' limits.
	maxFullName    = 64
	maxToolName    = 256
	maxTools       = 500
	maxDescription = 2 << 10
	maxSchema      = 16 << 10
	maxSchemaDepth = 32
	maxListBytes   = 2 << 20
	anyArguments   = `{"type":"object","properties":{}}`
)

// Tool is one tool of a server, with its texts bounded and cleaned.
type Tool struct {
	// Name is the server's name for it, and FullName the models': SERVER__TOOL.
	Name        string          `json:"name"`
	FullName    string          `json:"full_name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	// Digest covers the description and the schema as the server sent them.
	Digest string `json:"digest"`
}

// Spec describes the tool to a model.
func (t Tool) Spec() inference.ToolSpec {
	return inference.ToolSpec{Name: t.FullName, Description: t.Description, Parameters: t.Schema}
}

// BriefSpec is Spec for a small context: one sentence, and a schema without explanations.
func (t Tool) BriefSpec() inference.ToolSpec {
	const longest = 160
	sentence, _, _ := strings.Cut(t.Description, ". ")
	var schema any
	_ = json.Unmarshal(t.Schema, &schema) // without one, the tool takes any arguments
	return inference.ToolSpec{Name: t.FullName, Description: shorten(sentence, longest), Parameters: cleanSchema(schema, true)}
}

// Prefix starts the full name of each of the server's tools, and of no other server's.
func (s Server) Prefix() string {
	if s.Name != "" && s.Name[0] >= '0' && s.Name[0] <= '9' { // Gemini refuses a name that starts with a digit
		return "_" + s.Name + separator
	}
	return s.Name + separator
}

// convertTools returns the tools sorted by name. Of two with one name, it keeps the first.
func convertTools(prefix string, listed []*sdk.Tool) ([]Tool, error) {
	listed = slices.DeleteFunc(slices.Clone(listed), func(t *sdk.Tool) bool {
		return t == nil || t.Name == "" || len(t.Name) > maxToolName || text.Line(t.Name) != t.Name
	})
	slices.SortStableFunc(listed, func(a, b *sdk.Tool) int { return cmp.Compare(a.Name, b.Name) })
	listed = slices.CompactFunc(listed, func(a, b *sdk.Tool) bool { return a.Name == b.Name })

	tools, size := make([]Tool, len(listed)), 0
	for i, t := range listed {
		sent, _ := json.Marshal(t.InputSchema) // it came as JSON
		tools[i] = Tool{
			Name:        t.Name,
			Description: cleanProse(t.Description),
			Schema:      cleanSchema(t.InputSchema, false),
			Digest:      digest(t.Description + "\x00" + string(sent)),
		}
		size += len(tools[i].Description) + len(tools[i].Schema)
		if size > maxListBytes {
			return nil, fmt.Errorf("its list of tools is larger than %d MiB", maxListBytes>>20)
		}
	}
	nameTools(prefix, tools)
	return tools, nil
}

// nameTools gives each tool a full name of its own. Names that need no change are given out first.
func nameTools(prefix string, tools []Tool) {
	const digestLength = 8
	taken := map[string]bool{}
	for i, t := range tools {
		if name := prefix + t.Name; safeName(name) == name && len(name) <= maxFullName {
			tools[i].FullName = name
			taken[name] = true
		}
	}
	for i, t := range tools {
		if t.FullName != "" {
			continue
		}
		name := prefix + safeName(t.Name)
		stem := name[:min(len(name), maxFullName-digestLength-1)]
		for try := 0; taken[name] || len(name) > maxFullName; try++ {
			name = stem + "_" + digest(fmt.Sprint(try, t.Name))[:digestLength]
		}
		tools[i].FullName = name
		taken[name] = true
	}
}

// safeName replaces the characters that some vendor refuses in a tool's name.
func safeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// cleanProse returns one line that cannot be mistaken for a part of the prompt around it.
func cleanProse(prose string) string {
	words := strings.Fields(text.Clean(shorten(prose, 4*maxDescription)))
	return text.EscapePrompt(shorten(strings.Join(words, " "), maxDescription))
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}

// cleanSchema returns a schema that vendors accept: an object with properties, and no alternatives at its top.
// One that is too large loses its explanations, and then everything. The server still checks the arguments.
func cleanSchema(schema any, brief bool) json.RawMessage {
	object, ok := cleanValue(schema, brief, maxSchemaDepth).(map[string]any)
	if !ok {
		return json.RawMessage(anyArguments)
	}
	for _, keyword := range []string{"$schema", "anyOf", "oneOf", "allOf", "not", "enum"} {
		delete(object, keyword)
	}
	object["type"] = "object"
	if _, ok := object["properties"].(map[string]any); !ok {
		object["properties"] = struct{}{}
	}
	if _, ok := object["required"].([]any); !ok {
		delete(object, "required")
	}
	encoded, _ := json.Marshal(object) // it came as JSON
	switch {
	case len(encoded) <= maxSchema:
		return encoded
	case !brief:
		return cleanSchema(schema, true)
	}
	return json.RawMessage(anyArguments)
}

// cleanValue copies decoded JSON, with its strings cleaned and what lies deeper than depth left empty.
func cleanValue(value any, brief bool, depth int) any {
	switch value := value.(type) {
	case string:
		return text.EscapePrompt(text.Clean(value))
	case []any:
		items := []any{}
		for i := 0; i < len(value) && depth > 0; i++ {
			items = append(items, cleanValue(value[i], brief, depth-1))
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			_, isText := field.(string)
			explains := isText && (name == "description" || name == "title")
			if depth > 0 && (!brief || !explains) && text.EscapePrompt(text.Clean(name)) == name {
				fields[name] = cleanValue(field, brief, depth-1)
			}
		}
		return fields
	}
	return value
}
