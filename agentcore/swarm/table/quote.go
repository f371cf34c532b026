package table

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxValue is the length of the longest cell, in characters.
const maxValue = 120

var (
	emphasis = regexp.MustCompile("`+|\\*\\*([^*]+)\\*\\*")
	negation = regexp.MustCompile(`(?i)(?:(?:\b(?:not|no|never|no longer)|\w+n['’]t)` +
		`(?: (?:\w+ly|yet|been|be|even|being|now)){0,2} |\bnon-)$`)
	// number also matches a whole version or address, so that no part of one is mistaken for a value.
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
		start = withSign(answer, start)
		// "running" must not match in "is not running".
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

// withSign moves the start of a number back to its minus sign, if it has one.
func withSign(text string, start int) int {
	before, negative := strings.CutSuffix(text[:start], "-")
	if negative && unicode.IsDigit(rune(text[start])) && (before == "" || strings.ContainsAny(before[len(before)-1:], " (=:")) {
		return start - 1
	}
	return start
}

var (
	asksWhatIsLeft = regexp.MustCompile(`(?i)free|avail|left|remain|idle`)
	usedShare      = regexp.MustCompile(`(?i)^ (?:is |are )?(?:used|full|in use)`)
)

// withSense adds the next word of the answer to an amount if that shows it to be the opposite of what the column asks for,
// as "3% free" is in a column of used space.
func withSense(answer, value, column string) string {
	opposite := remainder
	if asksWhatIsLeft.MatchString(column) {
		opposite = usedShare
	}
	if _, _, isAmount := parseAmount(value); !isAmount {
		return value
	}
	answer, word := plain(answer), ""
	for _, at := range regexp.MustCompile(regexp.QuoteMeta(value)).FindAllStringIndex(answer, -1) {
		if !isWhole(answer, at[0], at[1]) {
			continue
		}
		word = opposite.FindString(answer[at[1]:])
		if word == "" {
			break
		}
	}
	return value + word
}

// isWhole reports whether text[start:end] cuts no word and no number.
func isWhole(text string, start, end int) bool {
	for _, at := range number.FindAllStringIndex(text, -1) {
		if at[0] < start && start < at[1] || at[0] < end && end < at[1] {
			return false
		}
	}
	// "12" must not match in "12G", but "1.24.0" may match in "v1.24.0".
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
				return answer[withSign(answer, at[0]):at[0]] + spelling
			}
		}
	}
	return ""
}

var (
	subject = regexp.MustCompile(`(?i)^[\w.-]+ (?:is|are) `)
	// remainder follows an amount that says what is left, and not what is used.
	remainder = regexp.MustCompile(`(?i)^ (?:is |are )?(?:free|available|left|remaining|idle)`)
)

// trimmed cuts the words around the values of a column, since a small model often copies half a sentence.
func trimmed(values []string) []string {
	for _, unit := range []string{unitPercent, unitBytes} {
		if bare, ok := onlyAmounts(values, unit); ok {
			return bare
		}
	}
	short := make([]string, len(values))
	for i, value := range values {
		short[i] = subject.ReplaceAllString(value, "")
	}
	return short
}

// onlyAmounts works if each value has just one amount of the unit, and they all say either what is used or what is left.
func onlyAmounts(values []string, unit string) (bare []string, ok bool) {
	saysLeft := map[bool]bool{}
	for _, value := range values {
		var found []string
		for _, at := range number.FindAllStringIndex(value, -1) {
			end := at[1] + len(unitWord.FindString(value[at[1]:]))
			if _, itsUnit, _ := parseAmount(value[at[0]:end]); itsUnit == unit {
				found = append(found, value[at[0]:end])
				saysLeft[remainder.MatchString(value[end:])] = true
			}
		}
		if value != "" && len(found) != 1 {
			return nil, false
		}
		bare = append(bare, strings.Join(found, ""))
	}
	return bare, len(saysLeft) == 1
}

// preferAmounts replaces words such as "nearly full" in a column of percentages or sizes, if their answer has just one of those.
func preferAmounts(values, answers []string, column string) []string {
	numbers, unit, _ := amounts(values)
	if unit != unitPercent && unit != unitBytes {
		return values
	}
	for i, value := range values {
		if value == "" || !math.IsNaN(numbers[i]) {
			continue
		}
		if amount, ok := onlyAmounts([]string{plain(answers[i])}, unit); ok {
			values[i] = withSense(answers[i], amount[0], column)
		}
	}
	return values
}
