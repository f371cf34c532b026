package widget

import (
	"strings"

	"hearth/internal/text"
)

// Sentence starts an error's message with a capital. A first word that may be a
// name or a path stays as it is.
func Sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if strings.ContainsFunc(first, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return message
	}
	return text.Capitalize(message)
}
