package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	plainValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\pN_.@-]+$`) })
	negation   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(not|never|no|except|other than|excluding|or|each|per)\b|n't`)
	})
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.?!]\s+|\n`) })
)

// condition returns awk's test for the rows that the goal's question is about, such as $1=="Bob" && $2=="Sell", or is empty.
// It takes a field only if the question names just one of its values, so all of its text is the user's but for the letter case.
func condition(goal string, rows []string) string {
	question := questionIn(goal)
	option, first := split(rows)
	if option == "" || len(rows) < 3 || negation().MatchString(question) {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(question), func(r rune) bool { return strings.ContainsRune(" \t\"'`,;:?()", r) })
	named := make([][]string, len(first))
	for _, row := range rows[1:] { // the first may be a heading
		for i, value := range separatorOf(option).Split(strings.TrimSpace(row), -1) {
			lower := strings.ToLower(value)
			isNamed := slices.Contains(words, lower) || slices.Contains(words, lower+".")
			if i < len(named) && isNamed && plainValue().MatchString(value) && !slices.Contains(named[i], value) {
				named[i] = append(named[i], value)
			}
		}
	}
	var tests []string
	for i, values := range named {
		if len(values) == 1 {
			tests = append(tests, fmt.Sprintf(`$%d=="%s"`, i+1, values[0]))
		}
	}
	return strings.Join(tests, " && ")
}

// questionIn returns the last sentence of a goal that asks for arithmetic. The others may describe the file, with all of its values.
func questionIn(goal string) string {
	asks := compile("?COUNT|sum|total|average")
	for _, sentence := range slices.Backward(sentenceEnd().Split(goal, -1)) {
		if asks.MatchString(sentence) {
			return sentence
		}
	}
	return ""
}

func separatorOf(option string) *regexp.Regexp {
	for _, s := range separators {
		if s.option == option {
			return s.pattern
		}
	}
	return nil
}

// forRows returns the recipes for the rows of a file that a goal picks by the values of their fields, or nil.
func forRows(goal string, about Subject) []string {
	test := condition(goal, about.Rows)
	if test == "" || !plainPath.MatchString(about.File) {
		return nil
	}
	option, _ := split(about.Rows)
	pick := fmt.Sprintf("awk%s '%s", option, test)
	lines := []string{
		"how many such rows: " + pick + "' " + about.File + " | wc -l",
		"the sum of their field N: " + pick + " {s+=$N} END {print s}' " + about.File,
	}
	if compile("?unique|distinct|different").MatchString(goal) {
		lines = []string{"distinct values of their field N: " + pick + " {print $N}' " + about.File + " | sort -u | wc -l"}
	}
	return lines
}
