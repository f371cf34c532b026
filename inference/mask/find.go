package mask

import (
	"strings"
	"sync"
)

// scanner goes through a text once, and tries each recogniser only where its secrets can start.
type scanner struct {
	s     string
	spans []span

	tokens  tokenScanner
	command command
	names   [64]judgedName // a cache, since a log repeats the same names
	// These say how far a recogniser has looked, so that none looks at the same text again.
	namesEnd, encodedEnd, dataEnd, mappingEnd, nearbyEnd, headingEnd, tableEnd, webKeyEnd int
}

// find returns the secrets that the structure of s reveals.
func find(s string) []span {
	sc := scanner{s: s, spans: keyBlocks(s), tokens: tokenScanner{s: s, prefixTable: prefixes()}}
	sc.kubernetesSecrets()
	sc.add(wholeLine(s, 0))
	filter := filters()
	for i := 0; i < len(s); {
		// An option's name follows a sign, and is wanted whatever it is.
		if byteAt(s, i-1) != '-' || is(byteAt(s, i-2), alnum) {
			i = filter.next(s, i)
			if i == len(s) {
				break
			}
		}
		var hit span
		var next int
		if is(s[i], alnum) {
			end, hasStem, mayBeKeyword := filter.look(s, i)
			hit, next = sc.atWord(i, end, hasStem, mayBeKeyword), end
		} else {
			hit, next = sc.atPunctuation(i)
		}
		if hit.found() {
			sc.spans = append(sc.spans, hit)
			next = max(next, hit.end)
		}
		i = next
	}
	return sc.spans
}

// add notes a secret that lies further on, or behind. The scan goes on where it is.
func (sc *scanner) add(hit span) {
	if hit.found() {
		sc.spans = append(sc.spans, hit)
	}
}

func (sc *scanner) atWord(start, end int, hasStem, mayBeKeyword bool) (hit span) {
	s := sc.s
	if sc.tokens.mayStart(s[start], byteAt(s, start+1)) {
		hit = sc.tokens.at(start)
	}
	if !hit.found() && byteAt(s, start-1) == '-' {
		hit = sc.option(start)
	}
	if !hit.found() && mayBeKeyword {
		hit = sc.keyword(start, end)
	}
	if !hit.found() && end-start >= minEncodedWord && start >= sc.encodedEnd {
		hit = sc.encoded(start)
	}
	if !hit.found() && hasStem && start >= sc.namesEnd {
		sc.namesEnd = skip(s, end, nameByte)
		hit = sc.named(span{skipBack(s, start, nameByte), sc.namesEnd})
	}
	return hit
}

func (sc *scanner) atPunctuation(i int) (hit span, next int) {
	s := sc.s
	switch s[i] {
	case '\\':
		if oneOf(byteAt(s, i+1), "nrt") {
			return span{}, i + 2 // an escaped line break ends a word too
		}
	case '\n':
		sc.add(wholeLine(s, i+1))
	case ':':
		if after := byteAt(s, i+1); after == '/' && byteAt(s, i+2) == '/' {
			hit = urlPassword(s, i+3)
		} else if after == 'A' {
			hit = botToken(s, i)
		}
	case '@':
		sc.add(loginBefore(s, i))
	case '$':
		hit = cryptHash(s, i)
	case '{':
		hit = schemeHash(s, i)
	case '*':
		hit = mysqlHash(s, i)
	case '<':
		sc.add(hereStringPassword(s, i))
	case '|':
		sc.add(pipedPassword(s, i))
	}
	return hit, i + 1
}

// keyword tries the recogniser that belongs to the word s[start:end], if it has one.
func (sc *scanner) keyword(start, end int) span {
	s := sc.s
	name := near(s, start, maxWord)
	name = name[:skip(name, 0, base64URL)]
	if strings.HasPrefix(s[end:], "://") || byteAt(s, end) == '/' {
		return span{} // a URL's scheme, or a part of a path
	}
	if client, ok := lookUp(clients(), name); ok && !is(byteAt(s, start-1), joiner) {
		sc.startCommand(client, start+len(name))
		return span{}
	}
	if recognise, ok := lookUp(keywords(), s[start:end]); ok {
		return recognise(sc, span{start, end})
	}
	return span{}
}

// keywords are the words after which a secret can come, though they do not name one.
func keywords() map[string]func(*scanner, span) span {
	keywordTable.once.Do(func() {
		keywordTable.byWord = map[string]func(*scanner, span) span{
			"bearer": (*scanner).bearer, "basic": (*scanner).basic, "identified": (*scanner).identified, "data": (*scanner).encodedData,
			"chpasswd": (*scanner).loginList, "newusers": (*scanner).loginList, "kty": (*scanner).webKey, "mask": (*scanner).addMask,
			"bind": (*scanner).function, "ftp": (*scanner).function, "pdo": (*scanner).function, "mysqli": (*scanner).function,
			"sequelize": (*scanner).function, "fernet": (*scanner).cipherKey,
			"scram": (*scanner).labelledHash, "pbkdf2": (*scanner).labelledHash, "scrypt": (*scanner).labelledHash,
		}
	})
	return keywordTable.byWord
}

var keywordTable struct {
	once   sync.Once
	byWord map[string]func(*scanner, span) span
}
