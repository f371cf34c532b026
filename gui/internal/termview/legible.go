package termview

import (
	"strings"

	"hearth/internal/sanitize"
)

const maxLegible = 300

// Legible makes one line of untrusted text fit to show in a control: short,
// with invisible and direction-changing characters spelled out.
func Legible(text string) string {
	for i := range text {
		if i > maxLegible {
			text = text[:i] + "…"
			break
		}
	}
	return sanitize.Name(strings.ReplaceAll(text, "\t", "    "))
}
