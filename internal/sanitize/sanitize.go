// Package sanitize makes text from hosts, files and models safe to show.
package sanitize

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Strip drops what a terminal would execute rather than show, and the marks that reorder a line. It keeps line breaks
// and tabs, and works on any piece of a stream.
func Strip(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, s)
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[@-~]`) })

// StripEscapes drops the codes that a saved terminal session has around its words, of which Strip would leave the tails.
func StripEscapes(s string) string {
	if !strings.Contains(s, "\x1b[") {
		return s
	}
	return colourCode().ReplaceAllString(s, "")
}

// Exact is for text that the user approves: nothing is dropped, and what could not be seen, or
// told from a space, is spelled out. It keeps line breaks and tabs.
func Exact(s string) string {
	return spell(s, func(r rune) bool { return r == '\n' || r == '\t' || unicode.IsPrint(r) })
}

// Name is like Exact, for a name: it is one line, and any kind of space stays.
func Name(s string) string { return spell(s, unicode.IsGraphic) }

func spell(s string, shows func(rune) bool) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "‹0x%02X›", s[0])
		case shows(r) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "‹U+%04X›", r)
		}
		s = s[size:]
	}
	return b.String()
}
