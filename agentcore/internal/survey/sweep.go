package survey

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearth/sessions/runner"
)

// Sweep is a set of files that a line reads without naming them: those below a folder, or those that a pattern matches.
type Sweep struct {
	root       string // absolute, or starting with ~
	deep       bool
	skipHidden bool
	only, not  []string // patterns for a file's name
	notIn      []string // patterns for a folder's name
	// links, if set, replaces the rest. The sweep is then the files that these names lead to, and with deep, the links below them.
	links []string
}

// MostListed is the number of lines at which a Sweep's Listing is cut.
const MostListed = 2000

var (
	recursive    = regexp.MustCompile(`^-[a-zA-Z]*[rR]|^--(dereference-)?recursive$|^(-d|--directories=)?recurse$`)
	showsHidden  = regexp.MustCompile(`^(--hidden|-[a-zA-Z]*(uu|\.))`)
	printsNames  = regexp.MustCompile(`^-[rRiInwsEF]*[lcq][rRiInwsEF]*$|^--(files|files-with(out)?-match(es)?|count|quiet)$`)
	takesValue   = regexp.MustCompile(`^(-[a-zA-Z]*[ABCmefgtT]|--(include|exclude|exclude-dir|glob|type|regexp|max-count))$`)
	handedTo     = regexp.MustCompile(`(?:-exec(?:dir)?|xargs)(?:\s+[-{\d]\S*)*\s+(\w+)`)
	followsLinks = regexp.MustCompile(`^-[a-zA-Z]*[RL]|^--(dereference-recursive|follow)$`)
	greps        = strings.Fields("grep egrep fgrep rg")
)

// Sweeps returns what a read-only line may print besides the files that it names. dir is where it starts.
func Sweeps(line, dir string) []Sweep {
	var all []Sweep
	named, below := Sweep{}, Sweep{deep: true}
	for _, c := range reads(line, dir, 0) {
		var s Sweep
		roots := c.files
		switch {
		case c.name == "find":
			if !findPrints(line) {
				continue
			}
			s, roots = findSweep(c.args)
		case slices.Contains(nameOnly, c.name):
			continue
		case slices.Contains(greps, c.name):
			if slices.ContainsFunc(c.args, printsNames.MatchString) {
				continue
			}
			s, roots = grepSweep(c.name, c.args)
		case c.name == "diff":
			s.deep = true
		}
		if s.deep && len(roots) == 0 {
			roots = []string{"."}
		}
		for _, word := range roots {
			for _, root := range alternatives(word) {
				s.root = within(c.dir, root)
				if s.deep || strings.ContainsAny(root, "*?[") {
					all = append(all, s)
				}
				if root != "" {
					named.links = append(named.links, s.root)
				}
				if s.deep && (!slices.Contains(greps, c.name) || slices.ContainsFunc(c.args, followsLinks.MatchString)) {
					below.links = append(below.links, s.root)
				}
			}
		}
	}
	for _, s := range []Sweep{named, below} {
		if s.links != nil {
			all = append(all, s)
		}
	}
	return all
}

// findPrints reports whether the names that a find in the line yields may go to a program that shows content.
func findPrints(line string) bool {
	programs := handedTo.FindAllStringSubmatch(line, -1)
	showsContent := func(m []string) bool { return !slices.Contains(nameOnly, m[1]) }
	return handsOn.MatchString(line) && (len(programs) == 0 || slices.ContainsFunc(programs, showsContent))
}

func findSweep(args []string) (s Sweep, roots []string) {
	s.deep = true
	isOperator := func(word string) bool { return slices.Contains([]string{"!", "-not", "-prune", "-o", "-or"}, word) }
	plain := !slices.ContainsFunc(args, isOperator)
	for i, word := range args {
		switch {
		case i == len(roots) && !strings.HasPrefix(word, "-") && word != "(" && word != "!":
			roots = append(roots, word)
		case plain && word == "-name" && i+1 < len(args):
			s.only = append(s.only, args[i+1])
		}
	}
	return s, roots
}

func grepSweep(name string, args []string) (s Sweep, roots []string) {
	s.deep = name == "rg" || slices.ContainsFunc(args, recursive.MatchString)
	s.skipHidden = name == "rg" && !slices.ContainsFunc(args, showsHidden.MatchString)
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			roots = append(roots, args[i])
			continue
		}
		option, value, attached := strings.Cut(args[i], "=")
		if !attached && takesValue.MatchString(option) && i+1 < len(args) {
			i++
			value = args[i]
		}
		glob := option == "-g" || option == "--glob"
		switch left, negated := strings.CutPrefix(value, "!"); {
		case glob && negated:
			s.not, s.notIn = append(s.not, left), append(s.notIn, left)
		case glob && !strings.Contains(value, "/"), option == "--include":
			s.only, s.skipHidden = append(s.only, alternatives(value)...), false
		case option == "--exclude":
			s.not = append(s.not, alternatives(value)...)
		case option == "--exclude-dir":
			s.notIn = append(s.notIn, alternatives(value)...)
		}
	}
	if len(roots) > 0 && !slices.ContainsFunc(args, optionsTo.MatchString) {
		roots = roots[1:] // the pattern
	}
	return s, roots
}

var patternPart = regexp.MustCompile(`^~/|^~$|[*?]|\[[\w.!-]+\]|[^*?[]+|\[`)

// shellPattern quotes all of a path but its wildcards and a leading ~.
func shellPattern(name string) string {
	return patternPart.ReplaceAllStringFunc(name, func(part string) string {
		if part == "~" || part == "~/" || strings.ContainsAny(part[:1], "*?[") && part != "[" {
			return part
		}
		return runner.Quote(part)
	})
}

// Listing is a read-only command that prints the readable files of s whose names suggest secrets.
func (s Sweep) Listing() string {
	return s.candidates() + " 2>/dev/null | grep -aiE " + runner.Quote(secretNames) +
		` | while IFS= read -r f; do [ -r "$f" ] && printf '%s\n' "$f"; done | head -n ` + strconv.Itoa(MostListed)
}

// candidates is a command that prints all files of s.
func (s Sweep) candidates() string {
	var links []string
	for _, name := range s.links {
		links = append(links, shellPattern(name))
	}
	if links != nil && s.deep {
		return "find -H " + strings.Join(links, " ") + ` -type l -exec readlink -f {} \;`
	}
	if links != nil {
		// Only a link costs a process, since a pattern may match thousands of files.
		return "for f in " + strings.Join(links, " ") + `; do if [ -L "$f" ]; then readlink -f "$f"; ` +
			`elif cd -P "${f%/*}/" && [ "$PWD" != "${f%/*}" ]; then printf '%s\n' "$PWD/${f##*/}"; fi; done`
	}
	filter := " -prune"
	if s.deep {
		filter = ""
		for _, folder := range s.notIn {
			filter += " -type d -name " + runner.Quote(folder) + " -prune -o"
		}
	}
	return "find -H " + shellPattern(s.root) + filter + " ! -type d -print"
}

// Reaches reports whether a file from the Listing is a secret one that the line does not exclude.
func (s Sweep) Reaches(file string) bool {
	names := func(pattern string) bool {
		ok, _ := path.Match(pattern, path.Base(file)) // a broken pattern matches nothing
		return ok
	}
	below, inRoot := strings.CutPrefix(file, s.root)
	hidden := s.skipHidden && inRoot && strings.Contains(below, "/.")
	return secret(file) && !hidden && !slices.ContainsFunc(s.not, names) && (len(s.only) == 0 || slices.ContainsFunc(s.only, names))
}
