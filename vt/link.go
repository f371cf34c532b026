package vt

import (
	"regexp"
	"strings"
	"sync"
)

// barePort is how servers name their address without a scheme.
const barePort = `(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d{2,5}`

var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	const rest = "[^\\s<>\"`│]"
	return regexp.MustCompile(`(?i)\b(?:(?:(?:https?|ftp|file)://|mailto:)` + rest + `+|` + barePort + `\b(?:/` + rest + `*)?)`)
})

// maxPathRows is the longest wrapped line in which the pointer finds files, since it looks in every frame.
const maxPathRows = 16

// LinkKind says what a link leads to.
type LinkKind uint8

// The kinds of link.
const (
	URLLink   LinkKind = iota
	PathLink           // see Link.File
	ValueLink          // a hash or an address, which leads nowhere
)

// Link is a target and the cells that lead to it.
type Link struct {
	Target string
	Range
	// Labelled says that a program chose the text, which may hide the target.
	Labelled bool
	Kind     LinkKind
	File     FilePosition
}

// LinkAt is the OSC 8 link, the written URL or the file with a line number at p; its Target is "" if none.
func (t *Terminal) LinkAt(p Point) Link {
	r := t.line(p.Line)
	if _, folded := t.folds().holding(p.Line); r == nil || p.Col < 0 || p.Col >= len(r.cells) || folded {
		return Link{}
	}
	if target := t.targetAt(p); target != "" {
		area := Range{p, p}
		for q := t.previous(p); q != area.Start && t.targetAt(q) == target; q = t.previous(q) {
			area.Start = q
		}
		for q := p; t.targetAt(q) == target; q = t.wrapPoint(area.End) {
			area.End = Point{q.Line, q.Col + 1}
		}
		return Link{Target: target, Range: area, Labelled: target != t.text(area)}
	}
	start := t.SearchStart(p.Line)
	for _, link := range t.urlsIn(start, start+1) {
		if link.Contains(p) {
			return link
		}
	}
	if !t.mayNamePosition(start) {
		return Link{}
	}
	for _, link := range t.pathsIn(start, start+1) {
		if link.Contains(p) && link.File.Line > 0 {
			return link
		}
	}
	return Link{}
}

// mayNamePosition is a quick check that lets most lines skip the slow search for a file with a line number.
func (t *Terminal) mayNamePosition(start int) bool {
	end := start
	for t.continues(end) {
		end++
	}
	return end-start < maxPathRows && strings.ContainsAny(t.text(Range{Point{Line: start}, Point{end, t.cols}}), ":,")
}

// urlsIn returns the URLs in the lines that start at rows from to to-1.
func (t *Terminal) urlsIn(from, to int) (links []Link) {
	for _, area := range t.Find(nil, urlPattern(), from, to) {
		written := t.text(area)
		target := trimURL(written)
		for range len(written) - len(target) {
			area.End = t.previous(area.End)
		}
		if first := strings.ToLower(target[:1]); first == "l" || first == "1" || first == "0" {
			target = "http://" + target
		}
		links = append(links, Link{Target: target, Range: area})
	}
	return links
}

func (t *Terminal) targetAt(p Point) string {
	return t.tables.link(t.tables.style(t.line(p.Line).at(p.Col).style()).link)
}

// previous is the cell before p in its wrapped line, or p if there is none.
func (t *Terminal) previous(p Point) Point {
	if p.Col > 0 {
		return Point{p.Line, p.Col - 1}
	}
	if t.continues(p.Line - 1) {
		return Point{p.Line - 1, max(0, len(t.line(p.Line-1).cells)-1)}
	}
	return p
}

// wrapPoint turns the end of a wrapped row into the start of the next.
func (t *Terminal) wrapPoint(p Point) Point {
	if p.Col >= len(t.line(p.Line).cells) && t.continues(p.Line) {
		return Point{Line: p.Line + 1}
	}
	return p
}

// trimURL cuts the punctuation of the sentence around a URL.
func trimURL(url string) string {
	unopened := map[byte]int{}
	for _, pair := range []string{"()", "[]", "{}"} {
		unopened[pair[1]] = strings.Count(url, pair[1:]) - strings.Count(url, pair[:1])
	}
	for url != "" {
		last := url[len(url)-1]
		if unopened[last] <= 0 && !strings.ContainsRune(".,:;!?'", rune(last)) {
			break
		}
		unopened[last]--
		url = url[:len(url)-1]
	}
	return url
}
