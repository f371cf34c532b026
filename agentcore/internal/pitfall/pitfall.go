// Package pitfall finds the mistakes that make a command line fail, or print a wrong number without failing.
//
// It says nothing about safety, which is the gate's job.
package pitfall

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Finding is one mistake.
type Finding struct {
	// Problem is a sentence for the model.
	Problem string
	// Fixed is the line without the mistake, if it is clear what was meant.
	Fixed string
}

// patch replaces a range of a line. The zero value changes nothing.
type patch struct {
	start, end int
	text       string
}

func after(w word, text string) patch   { return patch{w.end, w.end, text} }
func instead(w word, text string) patch { return patch{w.start, w.end, text} }

// A rule looks at a call and at those that follow it. earlier is the calls before it.
type rule func(earlier pipeline, c, next call) (problem string, fix patch)

var rules = []rule{
	openExec, bareNamePattern, quotedPath, perlDigits, basicRepetition, fileNamesInMatches, unsortedUniq,
	countOfCounts, totalTwice, wordsOfNames, longListing, looseOr, placeholder, oneDistinctMatch,
}

// Check returns the first mistake of a line.
func Check(line string) (Finding, bool) {
	for _, calls := range parse(line) {
		for i, c := range calls {
			var next call
			if i+1 < len(calls) {
				next = calls[i+1]
			}
			for _, r := range rules {
				problem, fix := r(calls[:i], c, next)
				if fix.text != "" {
					return Finding{problem, line[:fix.start] + fix.text + line[fix.end:]}, true
				} else if problem != "" {
					return Finding{Problem: problem}, true
				}
			}
		}
	}
	return Finding{}, false
}

// Fix returns a line without the mistakes whose meaning is clear, and what those were.
func Fix(line string) (fixed string, problems []string) {
	for range len(rules) {
		found, _ := Check(line)
		if found.Fixed == "" {
			break
		}
		line, problems = found.Fixed, append(problems, found.Problem)
	}
	return line, slices.Compact(problems)
}

func openExec(_ pipeline, c, _ call) (string, patch) {
	at := c.index("-exec")
	if !c.is("find") || at < 0 || slices.ContainsFunc(c.arguments[at:], endsExec) {
		return "", patch{}
	}
	const problem = "-exec must end with {} +."
	if c.last().value == "{}" {
		return problem, after(c.last(), " +")
	} else if c.mentions("{}") {
		return problem, patch{}
	}
	return problem, after(c.last(), " {} +")
}

var plainPattern = regexp.MustCompile(`^[\w.*?-]*[*?][\w.*?-]*$`)

func bareNamePattern(_ pipeline, c, _ call) (string, patch) {
	for i, w := range c.arguments {
		if c.is("find") && i > 0 && strings.HasSuffix(c.arguments[i-1].value, "name") && !w.quoted && plainPattern.MatchString(w.value) {
			return "The pattern of -name needs quotes.", instead(w, "'"+w.value+"'")
		}
	}
	return "", patch{}
}

var plainPath = regexp.MustCompile(`^[\w~./*-]+$`)

func quotedPath(_ pipeline, c, _ call) (string, patch) {
	var paths []word
	switch {
	case c.is("find"):
		paths = c.arguments[:min(1, len(c.arguments))]
	case c.mentions("--") || c.has("IX"): // a pattern may follow such an option
	case c.is("cat", "ls", "wc", "du", "head", "tail", "cd"), c.is("grep") && !c.has("eABCm"):
		paths = c.files()
	}
	for _, w := range paths {
		if w.quoted && plainPath.MatchString(w.value) && (strings.HasPrefix(w.value, "~/") || strings.Contains(w.value, "*")) {
			return "The shell expands no ~ or * inside quotes.", instead(w, w.value)
		}
	}
	return "", patch{}
}

// pattern returns the regular expression of a grep.
func (c call) pattern() (word, bool) {
	operands := c.operands()
	otherMode := c.has("PFfABCm") || c.mentions("--perl") || c.mentions("--fixed")
	if !c.is("grep", "egrep") || otherMode || len(operands) == 0 || !operands[0].quoted {
		return word{}, false
	}
	operands[0].start++
	operands[0].end--
	return operands[0], true
}

var inBrackets = regexp.MustCompile(`(^|[^\\])\[[^\]]*\\d|\\\\d`)

func perlDigits(_ pipeline, c, _ call) (string, patch) {
	if w, ok := c.pattern(); ok && strings.Contains(w.value, `\d`) && !inBrackets.MatchString(w.value) {
		return `grep knows no \d, only [0-9].`, instead(w, strings.ReplaceAll(w.value, `\d`, "[0-9]"))
	}
	return "", patch{}
}

var (
	extended = regexp.MustCompile(`(\]|\\w)(\+|\{\d+(,\d*)?\})`)
	basic    = regexp.MustCompile(`\\[(){}|+?]`)
)

func basicRepetition(_ pipeline, c, _ call) (string, patch) {
	w, ok := c.pattern()
	if ok && c.is("grep") && !c.has("E") && !c.mentions("--extended") && extended.MatchString(w.value) && !basic.MatchString(w.value) {
		if !strings.Contains(w.value, "{") {
			return "Without -E, a + only matches a plus sign.", patch{}
		}
		return "grep needs -E for + and {n}.", after(c.word, " -E")
	}
	return "", patch{}
}

func fileNamesInMatches(_ pipeline, c, next call) (string, patch) {
	distinct := next.is("sort", "uniq") && c.has("o") && !next.has("tk")
	byField := next.is("awk", "cut") && !next.mentions(":")
	if c.is("grep", "egrep") && c.readsMany() && !c.has("hHlLcn") && !c.mentions("-filename") && (distinct || byField) {
		return "With several files, grep puts a file's name before each match unless it has -h.", patch{}
	}
	return "", patch{}
}

var fixedWord = regexp.MustCompile(`^[\w :-]+$`)

func oneDistinctMatch(_ pipeline, c, next call) (string, patch) {
	w, ok := c.pattern()
	if ok && c.has("o") && !c.has("Hn") && fixedWord.MatchString(w.value) && next.is("sort") && next.has("u") {
		return "grep -o prints only that word, so sort -u leaves one line. Leave out -o for whole lines.", patch{}
	}
	return "", patch{}
}

func unsortedUniq(earlier pipeline, c, next call) (string, patch) {
	sorted := slices.ContainsFunc(earlier, func(other call) bool { return other.is("sort", "") })
	if c.is("uniq") && c.piped && !sorted && next.is("wc", "sort") {
		return "uniq joins only neighbours, so for distinct values it needs sort before it.", patch{}
	}
	return "", patch{}
}

func countOfCounts(_ pipeline, c, next call) (string, patch) {
	switch {
	case !next.is("wc"):
	case c.is("grep", "egrep") && c.has("c"):
		return "grep -c prints one line a file, so wc does not count the matches. Use grep -h for lines, or grep -l for files.", patch{}
	case c.is("wc"):
		return "The second wc counts the lines that the first printed. Use cat on the files, and one wc.", patch{}
	}
	return "", patch{}
}

func totalTwice(earlier pipeline, c, next call) (string, patch) {
	last := len(earlier) - 1
	oneByOne := len(earlier) > 0 && (earlier[last].mentions(";") || earlier[last].has("InL") && earlier[last].is("xargs"))
	hasTotal := c.is("wc") && c.readsMany() && (!c.fed || !oneByOne)
	if hasTotal && next.is("awk") && next.mentions("+=") && !next.mentions("/") && !next.mentions(`"total"`) {
		return "wc adds a line with the total, so that sum is twice too large. Use cat on the files, and one wc.", patch{}
	}
	return "", patch{}
}

func wordsOfNames(_ pipeline, c, next call) (string, patch) {
	names := c.is("find") && !c.mentions("-print") || c.is("grep") && c.has("l")
	if names && next.is("wc") && !next.fed && next.has("wcm") {
		return "That measures the names of the files, and not their text. Put xargs cat before wc.", patch{}
	}
	return "", patch{}
}

func longListing(_ pipeline, c, next call) (string, patch) {
	if c.is("ls") && c.has("laR") && next.is("wc") {
		return "That also counts lines such as total, . and .. from ls. Count with find.", patch{}
	}
	return "", patch{}
}

func looseOr(_ pipeline, c, _ call) (string, patch) {
	if c.is("find") && c.index("-o") >= 0 && c.index("-exec") > c.index("-o") && !c.mentions("(") && c.index("-prune") < 0 {
		return `Without \( \) around the tests with -o, -exec gets only the files of the last one.`, patch{}
	}
	return "", patch{}
}

func placeholder(_ pipeline, c, _ call) (string, patch) {
	for _, w := range c.arguments {
		if c.is("awk") && strings.Contains(w.value, "$N}") {
			return "$N is the placeholder of an example. Put in the number of a field, as in $2.", patch{}
		}
		if slices.Contains([]string{"TEXT", "PATTERN", "WORD", "DIR", "FILE", "*.EXT"}, w.value) {
			return w.value + " looks like the placeholder of an example. Put in what the goal asks for, or leave that part out.", patch{}
		}
	}
	return "", patch{}
}

// Clobbered returns the file that a line empties with > before the same pipeline reads it, if there is one.
func Clobbered(line string) string {
	for _, calls := range parse(line) {
		for _, writer := range calls {
			target := path.Clean(writer.output)
			reads := func(c call) bool {
				same := func(w word) bool { return path.Clean(w.value) == target }
				return c.is("cat", "sed", "awk", "grep", "sort", "uniq", "head", "tail", "jq", "cut") &&
					slices.ContainsFunc(c.files(), same)
			}
			if writer.output != "" && slices.ContainsFunc(calls, reads) {
				return writer.output
			}
		}
	}
	return ""
}

// LooksAtNothing reports whether a line only prints its own text, and so proves nothing.
func LooksAtNothing(line string) bool {
	programs := Programs(line)
	looks := func(name string) bool { return name != "echo" && name != "printf" && name != "true" }
	return len(programs) > 0 && !strings.ContainsAny(line, "$*?") && !slices.ContainsFunc(programs, looks)
}
