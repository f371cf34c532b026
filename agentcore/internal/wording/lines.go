package wording

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"hearth/internal/bom"
)

var (
	camelHump = lazy(`(?-i)(\p{Ll})(\p{Lu})`)
	comment   = lazy(`^\s*(#|//|;)`)
	plainWord = lazy(`^[("']?\pL[\pL'’-]*[)"',.:;!?]*$`)
	// elision matches what a model writes in place of lines that it wants to keep, such as "...".
	elision = lazy(`^\W*(\.\.\.|…)\W*$|(\.\.\.|…).*\b(rest|unchanged|same|existing|other|remaining)\b|` +
		`^\W+(the )?rest (of|is|stays|remains|unchanged)`)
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

// IsProseComment reports whether a line is a comment in prose that the goal is not about.
func (g Goal) IsProseComment(line string) bool {
	const shortest = 5
	if !comment().MatchString(line) || g.IsAboutComments() {
		return false
	}
	words := strings.Fields(strings.TrimLeft(line, " \t#/;"))
	plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !plainWord().MatchString(word) })
	return len(plain) >= shortest && 3*len(plain) >= 2*len(words) // a setting that is commented out has numbers and signs
}

// Mentions returns those lines of a file that share the most words with the goal. A line that is commented out counts only
// if no active line shares as many.
func (g Goal) Mentions(file, content string) (best []string) {
	wanted := stems(strings.ReplaceAll(string(g), path.Base(file), " "))
	bestScore := 0
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(bom.Trim(line))
		shared := slices.DeleteFunc(stems(line), func(stem string) bool { return !slices.Contains(wanted, stem) })
		heading := strings.HasPrefix(line, "[") || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":")
		if len(shared) == 0 || heading || g.IsProseComment(line) {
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

// WithoutComments removes the prose comments, because a small model that rewrites a file follows them as instructions.
func (g Goal) WithoutComments(content string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(content)), g.IsProseComment), "")
}

// RestoreComments restores into after the comments that WithoutComments removed from before. Each goes after the line that it
// followed, or after that line's replacement.
func (g Goal) RestoreComments(before, after string) string {
	lines := slices.Collect(strings.Lines(after))
	var merged []string
	if strings.HasPrefix(after, "#!") && !strings.HasPrefix(before, "#!") { // it works only as the first line
		merged, lines = []string{lines[0]}, lines[1:]
	}
	old := slices.Collect(strings.Lines(before))
	for i, line := range old {
		at := indexOfLine(lines, line)
		switch {
		case at >= 0 && strings.TrimSpace(line) != "":
			merged, lines = append(merged, lines[:at+1]...), lines[at+1:]
		case g.IsProseComment(line):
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

// Dropped counts the lines of before that after lacks, and that neither a new line nor the goal accounts for.
func (g Goal) Dropped(before, after string) int {
	if g.Rewrites() {
		return 0
	}
	old, lost, added := filledLines(before), filledLines(before), 0
	elides := false
	for _, line := range filledLines(after) {
		if i := slices.Index(lost, line); i >= 0 {
			lost = slices.Delete(lost, i, i+1)
		} else {
			added++
			elides = elides || elision().MatchString(line)
		}
	}
	if elides || g.Adds() && !g.Removes() || len(lost) == len(old) && len(old) > 1 && !g.Removes() {
		return len(lost)
	}
	if g.Removes() {
		wanted := stems(string(g))
		unnamed := slices.DeleteFunc(slices.Clone(lost), func(line string) bool {
			return slices.ContainsFunc(stems(line), func(stem string) bool { return slices.Contains(wanted, stem) }) ||
				g.IsAboutComments() && comment().MatchString(line)
		})
		if len(unnamed) == len(lost) { // the goal describes the line without quoting it, as in "the last line"
			added++
		}
		lost = unnamed
	}
	return max(0, len(lost)-added)
}

// filledLines returns the lines that are not blank, without the space around them.
func filledLines(content string) (lines []string) {
	for line := range strings.Lines(bom.Trim(content)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
