// Package mask replaces secrets in text with ***. A harmless prefix, such as a variable's name or a
// token's vendor mark, stays visible.
//
// A secret is found in two ways: by the structure around it, such as DB_PASSWORD= or a URL, and by its
// value, once it is in a [Known] set. A [Masker] does both, and adds what it finds in the first way to its set.
//
// Time is linear in the input: a recogniser either looks a bounded distance or masks what it looked at.
package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hearth/store/policy"
)

// Placeholder replaces a secret.
const Placeholder = "***"

// span is the bytes [start, end) of one secret. The zero span is no match.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

func (s span) in(text string) string { return text[s.start:s.end] }

// isWord reports whether no letter or digit touches the span in text.
func (s span) isWord(text string) bool {
	afterEscape := byteAt(text, s.start-2) == '\\' && oneOf(text[s.start-1], "nrt")
	return (afterEscape || !is(byteAt(text, s.start-1), alnum)) && !is(byteAt(text, s.end), alnum)
}

// Text returns text with its secrets masked, and how many there were. Values in known are secrets too.
func Text(text string, known ...string) (masked string, count int) {
	m := Masker{Known: new(Known)}
	m.Known.Add(known...)
	masked = m.Text(text)
	return masked, m.Count
}

// Masker masks several texts and counts over all of them. It is not safe for concurrent use.
type Masker struct {
	// Known is the conversation's secrets, and gains those that the masker finds. If it is nil, the masker makes its own.
	Known *Known
	// Shared is further secrets, such as the vault's. The masker does not change it.
	Shared *Known
	// Pattern, if set, matches further secrets.
	Pattern *regexp.Regexp
	// Count is the number of secrets so far.
	Count int

	values map[string]struct{}
}

// Distinct is the number of different values among the secrets so far.
func (m *Masker) Distinct() int { return len(m.values) }

// Learn notes the secrets of a text that is masked later, so that they are masked in the texts before it too.
func (m *Masker) Learn(text string) { m.known().Learn(text) }

// Text returns text with its secrets masked.
func (m *Masker) Text(text string) string {
	return m.Swap(text, func(string) string { return Placeholder })
}

// Swap returns text with each secret replaced by what replacement returns for it. With every secret put back,
// the result is text again.
func (m *Masker) Swap(text string, replacement func(secret string) string) string {
	plain, cuts := plainText(text)
	return m.replace(text, plain, cuts, m.secrets(plain), replacement)
}

func (m *Masker) known() *Known {
	if m.Known == nil {
		m.Known = new(Known)
	}
	return m.Known
}

// secrets returns every secret of s. The spans may overlap, and are in no order.
func (m *Masker) secrets(s string) []span { return m.withKnown(find(s), s) }

// withKnown completes the secrets that were recognised in s.
func (m *Masker) withKnown(recognised []span, s string) []span {
	dumped := m.appendDumps(nil, s) // first, as it learns secrets too
	return append(m.byValue(recognised, s), dumped...)
}

// byValue learns the secrets that were recognised in s, and adds those that are known by their value or a pattern.
func (m *Masker) byValue(recognised []span, s string) []span {
	// A shared secret that has appeared stays known to the conversation, also after the vault is locked.
	spans := m.Shared.appendMatches(recognised, s)
	m.known().learn(s, spans)
	spans = m.Known.appendMatches(spans, s)
	if m.Pattern != nil {
		spans = appendMatches(spans, s, m.Pattern)
	}
	// The policy's rules are applied here, so that no masker can be made without them.
	for _, rule := range policy.InForce().Rules {
		spans = appendMatches(spans, s, rule.Pattern)
	}
	return spans
}

// replace masks spans. Their offsets refer to plain, which is text as plainText returns it.
func (m *Masker) replace(text, plain string, cuts cuts, spans []span, replacement func(string) string) string {
	if len(spans) == 0 {
		return text
	}
	if m.values == nil {
		m.values = map[string]struct{}{}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for i := 0; i < len(spans); {
		s := spans[i]
		start, end := cuts.original(s.start), cuts.original(s.end-1)+1
		for i++; i < len(spans) && cuts.original(spans[i].start) < end; i++ {
			end = max(end, cuts.original(spans[i].end-1)+1)
		}
		out.WriteString(text[done:start])
		out.WriteString(replacement(text[start:end]))
		m.Count++
		m.values[plain[s.start:s.end]] = struct{}{}
		done = end
	}
	out.WriteString(text[done:])
	return out.String()
}

func appendMatches(spans []span, s string, pattern *regexp.Regexp) []span {
	for _, match := range pattern.FindAllStringIndex(s, -1) {
		if hit := (span{match[0], match[1]}); hit.found() && s[hit.start:hit.end] != Placeholder {
			spans = append(spans, hit)
		}
	}
	return spans
}
