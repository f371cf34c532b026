package wording

import (
	"slices"
	"strings"
)

// Condition is a text that a goal wants the counted things to have, or to lack.
type Condition struct {
	Text     string
	Excluded bool
}

var (
	conditionPattern = lazy(`(?i)\b(?:(?:contain\w*|include\w*|including|mention\w*|` +
		`match\w*|with|word|keyword|string|phrase|range|level|status) ` +
		`["'\x60]([^"'\x60]{1,40})["'\x60]|status(?: code)?(?: of)? (\d{3})\b|(\d{3}) (?:status|error|response))`)
	// exclusion matches the end of the text before a condition.
	exclusion = lazy(`(?i)(?:\b(?:exclud\w+|except|skip\w*|ignor\w+ (?:any |all |the )?(?:lines|files|entries)|` +
		`without|not|other than)|n't)[ \w]{0,40}$`)
	// literalStart is the part of a condition that any pattern for it must have, as 192.168 for 192.168.x.x.
	literalStart = lazy(`^\W*(\d+(?:\.\d+)*|\pL+)`)
	negatingWord = lazy(`\s-[a-zA-Z]*[vL]|!|-not\b|-prune|exclude|invert|/d\b|\s-\s|\$\(\(`)
)

// Conditions returns those that a goal quotes, and the status codes that it names.
func Conditions(goal string) (all []Condition) {
	for _, at := range conditionPattern().FindAllStringSubmatchIndex(goal, -1) {
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 {
				all = append(all, Condition{goal[at[group]:at[group+1]], exclusion().MatchString(goal[:at[0]])})
			}
		}
	}
	return all
}

// Ignored says how command lines all fail to apply the condition, as in "no command looks for 404". It is empty if one may apply it.
func (c Condition) Ignored(lines []string) string {
	start := literalStart().FindStringSubmatch(strings.ToLower(c.Text))
	if start == nil {
		return ""
	}
	using := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return !strings.Contains(strings.ToLower(strings.ReplaceAll(line, `\`, "")), start[1])
	})
	switch {
	case c.Excluded && !slices.ContainsFunc(using, negatingWord().MatchString):
		return "no command leaves out " + c.Text
	case len(using) == 0:
		return "no command looks for " + c.Text
	}
	return ""
}
