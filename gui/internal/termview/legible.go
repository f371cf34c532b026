package termview

import (
	"fmt"
	"strings"
	"unicode"
)

const maxLegible = 300

// Legible makes one line of untrusted text fit to show in a control: short,
// with invisible and direction-changing characters spelled out.
func Legible(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case i > maxLegible:
			return out.String() + "…"
		case r == '\t':
			out.WriteString("    ")
		case !unicode.IsGraphic(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
