package theme

import (
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// FixedWidthFamilies returns the names of the installed families whose Latin letters
// are all equally wide, in order. It reads a file of each family, so keep it off the frame loop.
func FixedWidthFamilies() []string {
	dir, _ := os.UserCacheDir()
	installed, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), dir)
	var names []string
	seen := map[string]bool{}
	for _, footprint := range installed {
		if seen[footprint.Family] || !footprint.Runes.Contains('i') || !footprint.Runes.Contains('M') {
			continue
		}
		seen[footprint.Family] = true
		if name, ok := fixedWidthName(footprint.Location); ok {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return names
}

// fixedWidthName measures a font, since many terminal fonts with icons or wide characters do not call themselves fixed-width.
func fixedWidthName(location fontscan.Location) (family string, ok bool) {
	file, err := os.Open(location.File)
	if err != nil {
		return "", false
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil || int(location.Index) >= len(loaders) {
		return "", false
	}
	parsed, err := font.NewFont(loaders[location.Index])
	if err != nil {
		return "", false
	}
	face := font.NewFace(parsed)
	width := func(r rune) float32 {
		glyph, _ := face.NominalGlyph(r)
		return face.HorizontalAdvance(glyph)
	}
	return parsed.Describe().Family, width('i') > 0 && width('i') == width('M')
}
