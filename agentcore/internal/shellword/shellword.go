// Package shellword reads and writes single words of a POSIX shell.
package shellword

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"hearth/sessions/runner"
)

// Static reports whether a word holds no variable and no substitution. It may still be a pattern, or start with a tilde.
func Static(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}

// Literal returns the one string that a word stands for wherever it is run. It reports false for any other word.
func Literal(word *syntax.Word) (string, bool) {
	if !Static(word) {
		return "", false
	}
	for i, part := range word.Parts {
		if bare, ok := part.(*syntax.Lit); ok && (strings.ContainsAny(bare.Value, "*?[{") || i == 0 && strings.HasPrefix(bare.Value, "~")) {
			return "", false
		}
	}
	fields, err := expand.Fields(nil, word)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}

// Quote makes s one word, with quotes only if it needs them.
func Quote(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}
	if s == "" || strings.ContainsFunc(s, special) {
		return runner.Quote(s)
	}
	return s
}
