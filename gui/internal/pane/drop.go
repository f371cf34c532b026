package pane

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"

	"hearth/gui/internal/drop"
)

// readDrops types the paths of files that are dropped on the terminal, and gives it the focus.
func (p *Pane) readDrops(gtx layout.Context) {
	for {
		e, ok := gtx.Event(drop.Filter(p.View))
		if !ok {
			return
		}
		if items, dropped := drop.Items(e); dropped && !p.ended {
			p.Host().Reveal(p)
			p.Paste(shellWords(items))
		}
	}
}

// shellWords quotes the dropped items. Each is followed by a space, so that the next drop starts a new word.
func shellWords(items []drop.Item) string {
	var words strings.Builder
	for _, item := range items {
		words.WriteString(quoteWord(cmp.Or(item.Path, item.URL)) + " ")
	}
	return words.String()
}

// quoteWord quotes text as one word.
// The pane may run any shell, so this uses only syntax that sh, bash, zsh and fish read alike: no quote or backslash appears within quotes.
//
// A control character or an invalid byte cannot be typed, so it is written as $'\xNN'.
// A shell without that syntax refuses it or finds no such file, and runs none of it.
func quoteWord(text string) string {
	if !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	var word strings.Builder
	quoted := false
	setQuoted := func(wanted bool) {
		if quoted != wanted {
			word.WriteByte('\'')
			quoted = wanted
		}
	}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\'' || r == '\\':
			setQuoted(false)
			word.WriteString(`\` + text[:size])
		case unicode.IsControl(r) || r == utf8.RuneError && size == 1:
			setQuoted(false)
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&word, `$'\x%02x'`, b)
			}
		default:
			setQuoted(true)
			word.WriteString(text[:size])
		}
		text = text[size:]
	}
	setQuoted(false)
	return word.String()
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
}
