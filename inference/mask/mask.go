// Package mask replaces recognised secrets in text with ***. A harmless prefix,
// such as a variable's name or a token's vendor mark, stays visible.
//
// The result depends on the text alone, so a conversation that is masked anew
// for each request keeps a stable start. Time is linear in the input: a
// recogniser either looks a bounded distance or masks what it looked at.
package mask

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "***"

// minKnown keeps a dummy key such as "x" or "none" from shredding the text.
const minKnown = 6

// span is the bytes [start, end) of one secret. The zero span is no match.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// Text returns text with its secrets masked, and how many there were. Values in
// known are secrets wherever they stand.
func Text(text string, known ...string) (masked string, count int) {
	plain, cuts := withoutColour(text)
	spans := find(plain)
	for _, secret := range known {
		spans = appendKnown(spans, plain, secret)
	}
	if len(spans) == 0 {
		return text, 0
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		start, end := cuts.original(s.start), cuts.original(s.end-1)+1
		if start >= done {
			out.WriteString(text[done:start])
			out.WriteString(Placeholder)
			count++
		}
		done = max(done, end)
	}
	out.WriteString(text[done:])
	return out.String(), count
}

func appendKnown(spans []span, s, secret string) []span {
	for from := 0; len(secret) >= minKnown; {
		i := strings.Index(s[from:], secret)
		if i < 0 {
			break
		}
		from += i + len(secret)
		spans = append(spans, span{from - len(secret), from})
	}
	return spans
}

// find tries each recogniser where its secrets can start.
func find(s string) []span {
	spans := keyBlocks(s)
	tokens := tokenScanner{s: s, formats: formatsByFirstByte()}
	for i := 0; i < len(s); {
		var hit span
		next := i + 1
		switch c := s[i]; {
		case is(c, alnum):
			next = skip(s, i, alnum)
			if hit = tokens.at(i); !hit.found() {
				hit = afterKeyword(s, i, next)
			}
		case c == '\\' && i+1 < len(s) && strings.IndexByte("nrt", s[i+1]) >= 0:
			next++ // an escaped line break ends a word too
		case c == ':' && strings.HasPrefix(s[i:], "://"):
			hit = urlPassword(s, i+3)
		case c == ':' || c == '=' || c == '>':
			hit = assignment(s, i)
		case c == '$':
			hit = passwordHash(s, i)
		}
		if hit.found() {
			spans = append(spans, hit)
			next = max(next, hit.end)
		}
		i = next
	}
	return spans
}

// cut says that removed bytes were taken out of the text before plain offset at.
type cut struct{ at, removed int }

type cuts []cut

func (c cuts) original(offset int) int {
	if i := sort.Search(len(c), func(i int) bool { return c[i].at > offset }); i > 0 {
		return offset + c[i-1].removed
	}
	return offset
}

// withoutColour drops CSI sequences, which grep and others put inside a match.
func withoutColour(text string) (string, cuts) {
	if !strings.Contains(text, "\x1b[") {
		return text, nil
	}
	var plain strings.Builder
	var all cuts
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "\x1b[")
		plain.WriteString(before)
		if !found {
			return plain.String(), all
		}
		if rest = strings.TrimLeft(after, "0123456789;:?"); rest != "" && is(rest[0], letter) {
			rest = rest[1:]
		}
		all = append(all, cut{plain.Len(), len(text) - len(rest) - plain.Len()})
	}
}
