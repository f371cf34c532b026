package manual

import (
	_ "embed"
	"slices"
	"strings"
	"unicode/utf8"

	"hearth/knowledge/internal/index"
)

//go:embed keywords.txt
var keywordsFile string

// synonyms has, on each line, words that people use for one another.
const synonyms = `host server machine box vm
computer laptop pc machine
stop prevent disable block avoid cancel interrupt abort off
enable activate on
delete remove erase wipe clear forget
change switch set edit modify customize customise adjust
choose pick select
undo revert rollback reverse
send sent upload uploaded go share transmit leave
cloud online internet
data information everything anything
model ai llm
secret password credential token
colour color
folder directory
picture image photo
shortcut hotkey keybinding keybind binding keymap
setting config configuration preference option
show display view see
find search look
save store keep
start launch open
run execute ran
fold collapse
bigger larger increase enlarge big
smaller decrease reduce small
chat conversation
approve allow permit approval
organisation organization
licence license
favourite favorite`

// fillers are words of a question that say nothing of its subject, besides the language's stop words.
const fillers = `hearth want need please way possible let get make use using put tell know like would could really also instead
	question help thing something work happen going without inside much`

// keywords returns the phrases of keywords.txt by their address, each as its terms.
func keywords() map[string][][]string {
	all := map[string][][]string{}
	for line := range strings.Lines(keywordsFile) {
		address, phrases, _ := strings.Cut(line, ":")
		if strings.HasPrefix(line, "#") {
			continue
		}
		for phrase := range strings.SplitSeq(phrases, ",") {
			all[address] = append(all[address], index.QueryTerms(phrase))
		}
	}
	return all
}

// meaning is one word of a query: its own term first, and then its synonyms.
type meaning []string

// meanings returns the meanings of a query's significant words.
func (c *catalog) meanings(query string) (all []meaning) {
	terms := index.QueryTerms(query)
	telling := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(c.fillers, term) })
	if len(telling) == 0 {
		telling = terms
	}
	for i, term := range telling {
		if c.having[term] == 0 && c.synonyms[term] == nil {
			term = c.intended(term, i == len(telling)-1)
		}
		all = append(all, append(meaning{term}, c.synonyms[term]...))
	}
	return all
}

// intended returns the most common term of which an unknown one may be a typo or, if it is still being typed, a prefix.
func (c *catalog) intended(typed string, last bool) string {
	const shortestStart, shortestSlip = 3, 5
	best, length := typed, utf8.RuneCountInString(typed)
	for _, term := range c.terms {
		starts := last && length >= shortestStart && strings.HasPrefix(term, typed)
		slip := length >= shortestSlip && term[0] == typed[0] && oneEditApart(term, typed)
		if (starts || slip) && c.having[term] > c.having[best] {
			best = term
		}
	}
	return best
}

// oneEditApart reports whether one letter was added or left out, or two were swapped.
// A wrong letter does not count, since that mostly makes another word.
func oneEditApart(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for a != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) < len(b) {
		return a == b[1:]
	}
	return len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
