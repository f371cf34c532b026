package table

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxValue is the length of the longest cell, in characters.
const maxValue = 120

var (
	emphasis = regexp.MustCompile("`+|\\*\\*([^*]+)\\*\\*")
	negation = regexp.MustCompile(`(?i)(?:\b(?:not|no|never|no longer)|\w+n['’]t)(?: (?:currently|yet|been|be))? $`)
	// number also takes a version or an address whole, so that no part of one passes for a value.
	number   = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)
	unitWord = regexp.MustCompile(`^ ?(?:%|per cent|\pL+)`)
)

// plain returns text on one line, without Markdown's marks for bold text and code.
func plain(text string) string {
	return strings.Join(strings.Fields(emphasis.ReplaceAllString(text, "$1")), " ")
}

// quote returns value as the answer spells it, or "" if the answer does not hold it.
func quote(answer, value string) string {
	answer, value = plain(answer), strings.TrimRight(plain(value), ".,;")
	if value == "" || utf8.RuneCountInString(value) > maxValue {
		return ""
	}
	negated := ""
	for _, at := range regexp.MustCompile(`(?i)`+regexp.QuoteMeta(value)).FindAllStringIndex(answer, -1) {
		start, end := at[0], at[1]
		if !isWhole(answer, start, end) {
			continue
		}
		// "running" is not what "is not running" says.
		denial := negation.FindString(answer[max(0, start-32):start])
		if denial == "" {
			return answer[start:end]
		}
		negated = denial + answer[start:end]
	}
	if negated != "" {
		return negated
	}
	return quoteAmount(answer, value)
}

// isWhole reports whether text[start:end] cuts no word and no number.
func isWhole(text string, start, end int) bool {
	for _, at := range number.FindAllStringIndex(text, -1) {
		if at[0] < start && start < at[1] || at[0] < end && end < at[1] {
			return false
		}
	}
	// "12" is not what "12G" says, but "1.24.0" is what "v1.24.0" says.
	startsWhole := !splitsWord(text, start) || unicode.IsDigit(rune(text[start])) && text[start-1] == 'v'
	return startsWhole && !splitsWord(text, end)
}

func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	inWord := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return inWord(before) && inWord(after)
}

// quoteAmount finds the same amount in another spelling, such as "41 percent" for "41%".
func quoteAmount(answer, value string) string {
	amount, unit, ok := parseAmount(value)
	if !ok {
		return ""
	}
	for _, at := range number.FindAllStringIndex(answer, -1) {
		bare := answer[at[0]:at[1]]
		for _, spelling := range []string{bare + unitWord.FindString(answer[at[1]:]), bare} {
			found, foundUnit, ok := parseAmount(spelling)
			if ok && found == amount && foundUnit == unit && isWhole(answer, at[0], at[0]+len(spelling)) {
				return spelling
			}
		}
	}
	return ""
}
