package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

const (
	longestWord   = 64
	maxQueryTerms = 64
)

// words yields text's words in lower case and without accents. An identifier counts whole and in
// its parts. A script that joins its words counts in short, overlapping pieces: see [joining].
func words(text string, yield func(string)) {
	var word []rune
	var script joining
	for _, r := range norm.NFKD.String(text) + " " {
		next, inWord := spaced, unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
		switch {
		case r < utf8.RuneSelf:
		case ignored(r):
			continue
		case unicode.IsMark(r):
			if len(word) > 0 && script != affixed {
				word = append(word, r)
			}
			continue
		default:
			next = joiningOf(r)
		}
		if !inWord || next != script {
			if script == spaced {
				identifier(word, yield)
			} else {
				script.pieces(string(word), yield)
			}
			word, script = word[:0], next
		}
		if inWord {
			word = append(word, r)
		}
	}
}

// ignored reports whether r is an accent, or only affects how a word is displayed.
func ignored(r rune) bool {
	const softHyphen, tatweel = 0xad, 0x640
	return r >= 0x300 && r <= 0x36f || r == softHyphen || r == tatweel || r == '\u200c' || r == '\u200d'
}

func identifier(word []rune, yield func(string)) {
	if len(word) == 0 || len(word) > longestWord {
		return
	}
	yield(strings.ToLower(string(word)))
	start := 0
	for i, r := range word {
		if r == '_' || i > 0 && unicode.IsUpper(r) && unicode.IsLower(word[i-1]) {
			if i > start {
				yield(strings.ToLower(string(word[start:i])))
			}
			start = i
			if r == '_' {
				start++
			}
		}
	}
	if start > 0 && start < len(word) {
		yield(strings.ToLower(string(word[start:])))
	}
}

func stem(word string) string { return english.Stem(word, true) }

// QueryTerms returns the words of a query that are searched for. It leaves out words such as "the", unless there are no others.
func QueryTerms(query string) []string {
	var telling, common []string
	words(query, func(word string) {
		list := &telling
		if english.IsStopWord(word) {
			list = &common
		}
		if len(*list) < maxQueryTerms {
			if term := stem(word); !slices.Contains(*list, term) {
				*list = append(*list, term)
			}
		}
	})
	if len(telling) == 0 {
		return common
	}
	return telling
}
