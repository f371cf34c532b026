package mask

import "strings"

// find tries each recogniser where its secrets can start.
func find(s string) []span {
	spans := keyBlocks(s)
	tokens := tokenScanner{s: s, prefixTable: prefixes()}
	for i := 0; i < len(s); {
		var hit span
		next := i + 1
		switch c := s[i]; {
		case is(c, alnum):
			next = skip(s, i, alnum)
			if tokens.mayStart(c, byteAt(s, i+1)) {
				hit = tokens.at(i)
			}
			if !hit.found() && mayBeKeyword(s, i, next) {
				hit = afterKeyword(s, i, next)
			}
		case c == '\\' && i+1 < len(s) && strings.IndexByte("nrt", s[i+1]) >= 0:
			next++ // an escaped line break ends a word too
		case c == ':' && strings.HasPrefix(s[i:], "://"):
			hit = urlPassword(s, i+3)
		case c == ':' || c == '=' || c == '>':
			if hit = botToken(s, i); !hit.found() {
				hit = assignment(s, i)
			}
		case c == '(':
			hit = definition(s, i)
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
