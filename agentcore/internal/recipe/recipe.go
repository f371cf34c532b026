// Package recipe picks the shell commands that suit a goal, for a small model that knows few commands.
//
// The recipes are in recipes.txt, one per paragraph. Each line that starts with "?" is a regular expression that the goal
// must match from the start of a word, and one with "!" must not match. The other lines are for the model. CONDITION
// matches a goal that quotes a text to look for, and WITHOUT one that leaves such a text out.
package recipe

import (
	_ "embed" // the recipes
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/agentcore/internal/wording"
)

// most is how many recipes a goal gets. Each costs a slow model two seconds.
const most = 3

//go:embed recipes.txt
var source string

type recipe struct {
	wanted, unwanted []*regexp.Regexp
	lines            []string
}

var recipes = sync.OnceValue(func() (all []recipe) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(source), "\n\n") {
		var r recipe
		for line := range strings.SplitSeq(paragraph, "\n") {
			switch line[0] {
			case '?':
				r.wanted = append(r.wanted, compile(line))
			case '!':
				r.unwanted = append(r.unwanted, compile(line))
			default:
				r.lines = append(r.lines, line)
			}
		}
		all = append(all, r)
	}
	return all
})

func compile(line string) *regexp.Regexp {
	names := strings.NewReplacer("COUNT", "how many|count|number of|how often", "CONDITION", "_condition", "WITHOUT", "_without")
	pattern := names.Replace(strings.TrimSpace(line[1:]))
	return regexp.MustCompile(`(?i)\b(?:` + pattern + `)`)
}

func (r recipe) suits(goal string) bool {
	goal = withConditionWords(goal)
	for _, pattern := range r.wanted {
		if !pattern.MatchString(goal) {
			return false
		}
	}
	for _, pattern := range r.unwanted {
		if pattern.MatchString(goal) {
			return false
		}
	}
	return true
}

// withConditionWords appends the words that CONDITION and WITHOUT match.
func withConditionWords(goal string) string {
	words := ""
	for _, condition := range wording.Conditions(goal) {
		words += "\n_condition"
		if condition.Excluded {
			words += "\n_without"
		}
	}
	return goal + words
}

// Subject is the folder or the file that a goal names, if it does.
type Subject struct {
	Folder, File string
	// Sample is the first lines of a file there, and Rows are more of them.
	Sample, Rows []string
}

// For returns the lines of the first recipes that suit a goal. It knows English words only.
func For(goal string, about Subject) (lines []string) {
	if lines := forRows(goal, about); lines != nil {
		return lines
	}
	found := 0
	for _, r := range recipes() {
		if found < most && r.suits(goal) {
			lines = append(lines, r.lines...)
			found++
		}
	}
	for i, line := range lines {
		lines[i] = fill(line, goal, about)
	}
	return lines
}

var (
	plainPath  = regexp.MustCompile(`^[./][\w./-]{0,80}$`)
	onEachFile = regexp.MustCompile(`find DIR -type f -name '\*\.EXT' -exec (.*) \{\} \+`)
	exception  = regexp.MustCompile(`(?i)\b(exclud|except|skip|ignor|but not)[^.]*`)
	sparing    = regexp.MustCompile(`(?i)\b(keep|but|except|leave|not|no|other|unless|besides|apart|without|spare)|n't`)
	anyCase    = regexp.MustCompile(`(?i)case.?insensitiv|(ignor\w+|regardless of|without considering) (\w+ )?case|any case`)
	extension  = regexp.MustCompile("(?:^|[\\s\"'`(])\\*?\\.([a-z][a-z0-9]{0,4})\\b")
)

// Fields names the fields of the sample's first line if one of the recipes needs that, and else is empty. It is untrusted text.
func Fields(recipes []string, about Subject) string {
	_, fields := split(about.Sample)
	if len(fields) < 2 || !strings.Contains(strings.Join(recipes, ""), "$N") {
		return ""
	}
	return "its fields: " + numbered(fields)
}

// fill substitutes the known names into a recipe, since a small model copies a recipe better than it adapts one.
func fill(line, goal string, about Subject) string {
	if plainPath.MatchString(about.Folder) && !strings.Contains(exception.FindString(goal), path.Base(about.Folder)) {
		line = strings.ReplaceAll(line, " DIR", " "+about.Folder)
	}
	if plainPath.MatchString(about.File) {
		line = onEachFile.ReplaceAllString(line, "$1 "+about.File)
		line = strings.TrimSpace(strings.ReplaceAll(line+" ", " FILE ", " "+about.File+" "))
	}
	if option, fields := split(about.Sample); len(fields) == 1 {
		line = strings.NewReplacer("$N", "$1", "field N", "the lines").Replace(line)
	} else if strings.Contains(line, "$N") {
		line = strings.Replace(line, "awk", "awk"+option, 1)
	}
	if anyCase.MatchString(goal) {
		line = strings.NewReplacer("grep -h ", "grep -hi ", "grep -hv 'T", "grep -hvi 'T", "grep -l ", "grep -li ",
			"grep -oh ", "grep -ohi ", "sort -u ", "sort -uf ").Replace(line)
	}
	// An extension after such a word belongs to the files to keep.
	if doomed := extensionsIn(sparing.Split(goal, 2)[0]); len(doomed) == 1 {
		line = strings.ReplaceAll(line, "'PATTERN'", "'*."+doomed[0]+"'")
	}
	switch named := extensionsIn(goal); len(named) {
	case 0:
		return strings.ReplaceAll(line, " -name '*.EXT'", "")
	case 1:
		return strings.ReplaceAll(line, "*.EXT", "*."+named[0])
	}
	return line
}

func extensionsIn(text string) (named []string) {
	for _, match := range extension.FindAllStringSubmatch(text, -1) {
		named = append(named, match[1])
	}
	return slices.Compact(named)
}
