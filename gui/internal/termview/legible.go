package termview

import (
	"strings"

	"hearth/internal/sanitize"
)

const maxLegible = 300

// Legible makes one line of untrusted text safe to show in a control.
// It shortens it, and spells out invisible and direction-changing characters.
func Legible(text string) string {
	for i := range text {
		if i > maxLegible {
			text = text[:i] + "…"
			break
		}
	}
	return sanitize.Name(strings.ReplaceAll(text, "\t", "    "))
}
