package assets

import "embed"

//go:embed symbols
var symbols embed.FS

// SymbolsFont returns the font file with the icons of Nerd Fonts. scripts/symbols-font.sh puts it
// in the folder symbols, so it is nil in a program that was built without that script.
func SymbolsFont() []byte {
	file, _ := symbols.ReadFile("symbols/SymbolsNerdFontMono-Regular.ttf")
	return file
}
