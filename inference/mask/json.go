package mask

import (
	"encoding/json"
	"strings"
)

// JSON masks the strings of a JSON text by their decoded values, since an escape
// could hide a secret. A text without secrets comes back byte for byte.
func (m *Masker) JSON(text string) string {
	// One value may give away a secret in an earlier one.
	RewriteJSONStrings(text, func(value string) string {
		m.Learn(value)
		return value
	})
	return RewriteJSONStrings(text, m.Text)
}

// RewriteJSONStrings applies change to each string value in a text that is or holds JSON. Field names stay.
func RewriteJSONStrings(text string, change func(string) string) string {
	var out strings.Builder
	for {
		start, end := nextJSONString(text)
		if start < 0 {
			return out.String() + text
		}
		literal := text[start:end]
		var value string
		if !strings.HasPrefix(text[end:], ":") && json.Unmarshal([]byte(literal), &value) == nil {
			if changed := change(value); changed != value {
				quoted, _ := json.Marshal(changed) // a string always has a JSON form
				literal = string(quoted)
			}
		}
		out.WriteString(text[:start])
		out.WriteString(literal)
		text = text[end:]
	}
}

// nextJSONString returns the bounds of the first quoted string, or -1.
func nextJSONString(text string) (start, end int) {
	start = strings.IndexByte(text, '"')
	for i := start + 1; start >= 0 && i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return start, i + 1
		}
	}
	return -1, -1
}
