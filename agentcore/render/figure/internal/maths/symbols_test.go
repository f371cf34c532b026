package maths

import (
	"testing"

	"github.com/go-text/typesetting/font"
)

func TestTheEmbeddedFontHasEverySymbol(t *testing.T) {
	face := faces.Get().(*font.Face)
	for _, commands := range []map[string]rune{symbols(), accents} {
		for name, r := range commands {
			if _, ok := face.NominalGlyph(italic.letter(r)); !ok {
				t.Errorf(`\%s`, name)
			}
		}
	}
}
