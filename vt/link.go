package vt

import (
	"regexp"
	"strings"
	"sync"
)

var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(?:(?:https?|ftp|file)://|mailto:)[^\\s<>\"`│]+")
})

// Link is a target and the cells that lead to it.
type Link struct {
	Target string
	Range
	// Labelled says that a program chose the text, which may hide the target.
	Labelled bool
}

// LinkAt is the OSC 8 link or the written URL at p; its Target is "" if none.
func (t *Terminal) LinkAt(p Point) Link {
	r := t.line(p.Line)
	if r == nil || p.Col < 0 {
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
		return Link{target, area, target != t.text(area)}
	}
	start := t.SearchStart(p.Line)
	for _, area := range t.Find(nil, urlPattern(), start, start+1) {
		written := t.text(area)
		target := trimURL(written)
		for range len(written) - len(target) {
			area.End = t.previous(area.End)
		}
		if area.Contains(p) {
			return Link{Target: target, Range: area}
		}
	}
	return Link{}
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
