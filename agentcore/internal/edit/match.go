package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	errTwice   = errors.New(`"old" occurs more than once in the file; include the lines around it`)
	errTooLong = errors.New(`"old" is too long; use a few lines`)
)

// NotFoundError says that the text to replace is not in the file.
type NotFoundError struct {
	// Nearest holds the lines that are most like it, from the line Line on, or is empty.
	Nearest string
	Line    int
}

func (e *NotFoundError) Error() string {
	if e.Nearest == "" {
		return `"old" does not occur in the file; read the file and copy the text exactly`
	}
	return fmt.Sprintf(`"old" does not occur in the file; the most similar text starts at line %d`, e.Line)
}

// find returns the single match of old in content, and the text to write there. Line endings are ignored. If there is no
// exact match, differences in spaces and tabs are ignored too, and the replacement gets the file's indentation.
func find(content, old, with string) (start, end int, _ string, _ error) {
	old = strings.ReplaceAll(old, "\r\n", "\n")
	at, err := findOnce(content, strings.ReplaceAll(regexp.QuoteMeta(old), "\n", `\r?\n`))
	if err != nil {
		return 0, 0, "", err
	}
	// Two spaces also match inside four, which would indent the replacement's later lines wrongly.
	if at != nil && (indentOf(old) == "" || startsLine(content, at[0]) || !onlyIndentBefore(content, at[0])) {
		return at[0], at[1], with, nil
	}
	if strings.TrimSpace(old) != "" {
		loose, err := findOnce(content, loosePattern(old))
		if loose != nil {
			start, with = reindent(content, loose[0], loose[1], old, with)
			return start, loose[1], with, nil
		}
		if at == nil && err != nil {
			return 0, 0, "", err
		}
	}
	if at != nil {
		return at[0], at[1], with, nil
	}
	return 0, 0, "", nearest(content, old)
}

// findOnce returns nil if there is no match.
func findOnce(content, expression string) ([]int, error) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, errTooLong
	}
	at := pattern.FindStringIndex(content)
	if at == nil {
		return nil, nil
	}
	next := at[0] + 1
	if strings.HasPrefix(content[at[0]:], "\r\n") {
		next++
	}
	if pattern.MatchString(content[next:]) {
		return nil, errTwice
	}
	return at, nil
}

// loosePattern matches old with any spaces and tabs between and around its words. A match starts at old's first word.
func loosePattern(old string) string {
	const lineBreak = `[ \t]*\r?\n`
	lines := strings.Split(strings.TrimLeft(old, " \t\n"), "\n")
	var pattern strings.Builder
	for i, line := range lines {
		words := strings.Fields(line)
		if i > 0 {
			pattern.WriteString(lineBreak)
		}
		if i > 0 && len(words) > 0 {
			pattern.WriteString(`[ \t]*`)
		}
		for j, word := range words {
			words[j] = regexp.QuoteMeta(word)
		}
		pattern.WriteString(strings.Join(words, `[ \t]+`))
	}
	// A space at an end of old said that a word ends there, as in "port 80 ".
	expression := pattern.String()
	if trimmed := strings.TrimRight(old, " \t"); trimmed != old && endsInWord(trimmed) {
		expression += `\b`
	}
	if trimmed := strings.TrimLeft(old, " \t\n"); trimmed != old && endsInWord(trimmed[:1]) {
		expression = `\b` + expression
	}
	return expression
}

func endsInWord(s string) bool {
	last := rune(s[len(s)-1])
	return last < unicode.MaxASCII && (last == '_' || unicode.IsLetter(last) || unicode.IsDigit(last))
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func lineStart(content string, offset int) int {
	return strings.LastIndexByte(content[:offset], '\n') + 1
}

func startsLine(content string, offset int) bool { return lineStart(content, offset) == offset }

func onlyIndentBefore(content string, offset int) bool {
	return strings.Trim(content[lineStart(content, offset):offset], " \t") == ""
}

// nearest finds the lines that share the most words with old.
func nearest(content, old string) *NotFoundError {
	const mostLines, around = 20, 2
	split := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	wanted := map[string]bool{}
	for _, word := range split(old) {
		wanted[word] = true
	}
	lines := strings.SplitAfter(content, "\n")
	span := min(strings.Count(strings.Trim(old, "\n"), "\n")+1, mostLines)
	scores := make([]float64, len(lines))
	best, bestScore, sum := 0, 0.0, 0.0
	for i, line := range lines {
		words, shared := split(line), 0.0
		for _, word := range words {
			if wanted[word] {
				shared++
			}
		}
		scores[i] = shared * shared / float64(max(1, len(words)))
		sum += scores[i]
		if i >= span {
			sum -= scores[i-span]
		}
		if sum > bestScore+1e-9 {
			best, bestScore = max(0, i-span+1), sum
		}
	}
	if bestScore == 0 {
		return &NotFoundError{}
	}
	first, last := max(0, best-around), min(len(lines), best+span+around)
	return &NotFoundError{Nearest: strings.Join(lines[first:last], ""), Line: first + 1}
}
