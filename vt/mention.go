package vt

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// FilePosition is a file that output names. Line and Column count from 1, and are 0 if it gives none.
type FilePosition struct {
	Path         string
	Line, Column int
}

// mentionPattern matches a word, or a path in quotes, and then a position in the spelling of
// most compilers (a.go:3:7), of Python ("a.py", line 3), of bash (a.sh: line 3) or of tsc (a.ts(3,7)).
var mentionPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		quoted   = `"((?:[A-Za-z]:\\|[~.]*/)[^"]+|[^"\s]+\.\w+)", line (\d{1,9})`
		word     = `((?:\b[A-Za-z]:\\)?[\pL\pM\pN_~./\\@+%-]+)`
		position = `(?::(?: line )?(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9}), ?(\d{1,9})\))?`
	)
	return regexp.MustCompile(quoted + "|" + word + position)
})

// valuePattern matches a hash, a UUID or an IPv4 address.
var valuePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		uuid    = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
		hash    = `[0-9a-f]{7,128}`
		address = `\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?`
	)
	return regexp.MustCompile(`\b(?:` + uuid + "|" + hash + "|" + address + `)\b`)
})

var (
	// hostEndings stop host:port from being mistaken for file:line.
	hostEndings = []string{".com", ".org", ".net", ".io", ".dev", ".local", ".internal", ".lan"}
	bareFiles   = []string{"Makefile", "GNUmakefile", "Dockerfile", "Containerfile", "Gemfile", "Rakefile", "Jenkinsfile", "justfile"}
)

func looksLikePath(word string) bool {
	if !strings.ContainsFunc(word, unicode.IsLetter) || strings.HasPrefix(word, "-") || strings.HasPrefix(word, "//") {
		return false
	}
	if strings.Contains(word, "/") || strings.Contains(word, `:\`) || slices.Contains(bareFiles, word) {
		return true
	}
	ending := path.Ext(word)
	return len(ending) > 1 && unicode.IsLetter(rune(ending[1])) && !slices.Contains(hostEndings, ending)
}

// parseMention reads a match of mentionPattern. It returns the part of it that names a file, or "".
func parseMention(written string) (text string, file FilePosition) {
	parts := mentionPattern().FindStringSubmatch(written)
	if parts == nil {
		return "", file
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // 0 for a part that is absent
		return n
	}
	if parts[1] != "" {
		return written, FilePosition{Path: parts[1], Line: number(parts[2])}
	}
	file = FilePosition{Path: parts[3], Line: number(parts[4] + parts[6]), Column: number(parts[5] + parts[7])}
	if written == file.Path && !strings.HasSuffix(written, "/..") { // without the full stop of its sentence
		written = strings.TrimRight(written, ".")
		file.Path = written
	}
	if !looksLikePath(file.Path) {
		return "", FilePosition{}
	}
	return written, file
}

// pathsIn returns the files that the lines starting at rows from to to-1 name.
func (t *Terminal) pathsIn(from, to int) (links []Link) {
	for _, area := range t.Find(nil, mentionPattern(), from, to) {
		written := t.text(area)
		text, file := parseMention(written)
		if text == "" {
			continue
		}
		for range len(written) - len(text) {
			area.End = t.previous(area.End)
		}
		links = append(links, Link{Target: text, Range: area, Kind: PathLink, File: file})
	}
	return links
}

func (t *Terminal) valuesIn(from, to int) (links []Link) {
	for _, area := range t.Find(nil, valuePattern(), from, to) {
		if text := t.text(area); strings.ContainsAny(text, "0123456789") { // a word such as "defaced" is not a hash
			links = append(links, Link{Target: text, Range: area, Kind: ValueLink})
		}
	}
	return links
}

// LinksIn returns the links, URLs, paths, hashes and addresses that start in a frame, in reading order.
func (t *Terminal) LinksIn(f *Frame) []Link {
	var all []Link
	for from, to := range f.Stretches() {
		var links []Link
		start := t.SearchStart(from)
		for _, link := range slices.Concat(t.labelledIn(from, to), t.urlsIn(start, to), t.pathsIn(start, to), t.valuesIn(start, to)) {
			overlaps := func(other Link) bool { return link.Start.Before(other.End) && other.Start.Before(link.End) }
			if link.End.Line >= from && link.Start.Line < to && !slices.ContainsFunc(links, overlaps) {
				links = append(links, link)
			}
		}
		all = append(all, slices.DeleteFunc(links, func(link Link) bool { return link.Start.Line < from })...)
	}
	slices.SortFunc(all, func(a, b Link) int {
		if a.Start.Before(b.Start) {
			return -1
		}
		return 1
	})
	return all
}

// labelledIn returns the OSC 8 links in rows from to to-1.
func (t *Terminal) labelledIn(from, to int) (links []Link) {
	for n := from; n < to && t.line(n) != nil; n++ {
		for x := range t.line(n).cells {
			p := Point{n, x}
			if t.targetAt(p) != "" && (len(links) == 0 || !links[len(links)-1].Contains(p)) {
				links = append(links, t.LinkAt(p))
			}
		}
	}
	return links
}
