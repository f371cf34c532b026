// Package direction tells which way a paragraph runs, in the same way on screen and in exports.
package direction

import "golang.org/x/text/unicode/bidi"

// RightToLeft reports whether the first letter of text is, say, Arabic or Hebrew.
func RightToLeft(text string) bool {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return false
		case bidi.R, bidi.AL:
			return true
		}
	}
	return false
}
