package wording

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

var (
	camelHump = lazy(`(?-i)(\p{Ll})(\p{Lu})`)
	comment   = lazy(`^\s*(#|//|;)`)
	// remark matches a comment in prose, and not a setting that is commented out.
	remark = lazy(`^\s*(#|//|;)(\s+\S+){5}`)
)

// fillers are words of a goal that say nothing about a line.
var fillers = strings.Fields(`the and for but not all any its our this that with from into should must file line please
	set change turn make fix enable disable yes off true false`)

// stems returns the starts of a text's words, and of the parts of a name such as PermitRootLogin or max_connections.
func stems(text string) (all []string) {
	const shortest, stem = 3, 5
	text = strings.ToLower(camelHump().ReplaceAllString(text, "$1 $2"))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) < shortest || slices.Contains(fillers, word) {
			continue
		}
		word = strings.TrimSuffix(word, "s")
		all = append(all, word[:min(len(word), stem)])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// IsRemark reports whether a line is a comment in prose that the goal is not about.
func (g Goal) IsRemark(line string) bool {
	return remark().MatchString(line) && !strings.Contains(strings.ToLower(string(g)), "comment")
}

// Mentions returns those lines of a file that share the most words with the goal. A line that is commented out
// counts only if no line in force shares as many.
func (g Goal) Mentions(file, content string) (best []string) {
	wanted := stems(strings.ReplaceAll(string(g), path.Base(file), " "))
	bestScore := 0
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		shared := slices.DeleteFunc(stems(line), func(stem string) bool { return !slices.Contains(wanted, stem) })
		heading := strings.HasPrefix(line, "[") || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":")
		if len(shared) == 0 || heading || g.IsRemark(line) {
			continue
		}
		score := 2 * len(shared)
		if comment().MatchString(line) {
			score--
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, line)
		}
	}
	return best
}

// WithoutRemarks leaves out the comments in prose. A small model that writes a file again does what they say.
func (g Goal) WithoutRemarks(content string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(content)), g.IsRemark), "")
}

// WithRemarks puts those that WithoutRemarks took out of before into after. Each follows the line that it followed, or that line's successor.
func (g Goal) WithRemarks(before, after string) string {
	lines := slices.Collect(strings.Lines(after))
	var merged []string
	old := slices.Collect(strings.Lines(before))
	for i, line := range old {
		at := indexOfLine(lines, line)
		switch {
		case at >= 0 && strings.TrimSpace(line) != "":
			merged, lines = append(merged, lines[:at+1]...), lines[at+1:]
		case g.IsRemark(line):
			merged = append(merged, strings.TrimRight(line, "\r\n")+"\n")
		case len(lines) > 0 && (at == 0 || indexOfLine(old[i:], lines[0]) < 0): // it is blank, or was changed
			merged, lines = append(merged, lines[0]), lines[1:]
		}
	}
	return strings.Join(append(merged, lines...), "")
}

func indexOfLine(lines []string, wanted string) int {
	return slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(wanted) })
}
