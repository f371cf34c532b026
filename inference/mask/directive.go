package mask

import (
	"encoding/base64"
	"strings"
)

// isFiller has the words that are between a directive and its secret: "password 7 …", "key md5 …", "password is …".
var isFiller = wordSet(`md5 sha sha1 sha256 sha512 ascii hex ascii-text hexadecimal plain cipher simple
	encrypted enc local remote text is was to | ->`)

// directive recognises a secret that is separated from its name only by blanks, as in the files of daemons and routers,
// in SQL, in tables and in sentences. The value starts at start.
func directive(s string, at site, k kind, start int) span {
	if k == credential {
		return schemeValue(s, at, start)
	}
	if hit := typedValue(s, start); hit.found() && k == secret {
		return hit
	}
	if follows(s, at.nameStart, "{{") && byteAt(s, start) == '|' {
		return span{} // a template's filter
	}
	// A name such as bindpw or DB_PASSWORD is not an English word, so it needs less proof than "password".
	english := isEnglishName(at.name) && at.name != "PASSWORD" && at.name != "PSK"
	v, isQuoted := word(s, start)
	filled := false
	for n := 0; n < 2 && !isQuoted && (isFiller(v.in(s)) || v.end-v.start <= 2 && isNumber(v.in(s))) && !endsLine(s, v.end); n++ {
		v, isQuoted = word(s, skip(s, v.end, blank))
		filled = true
	}
	if !v.found() {
		return span{}
	}
	text, last := v.in(s), endsLine(s, v.end)
	if hit := statementValue(s, at, v); hit.found() {
		return hit
	}
	if english && !isQuoted && !last && len(text) < 6 { // most sentences end here
		return laterPassword(s, at, k, english, start)
	}
	plausible := isQuoted || !isStatus(text) && !isDescriptor(text) && !isTypeName(text[:skip(text, 0, letter)]) &&
		!oneOf(text[0], "-=<[({*&|:!") &&
		(!isNumber(text) || len(text) >= 4) && !namesASecret(text)
	switch {
	case k == cookie, at.name == "PASS" && at.before == '[', !plausible && !looksGenerated(text):
	case k == secret && at.isCertain(s, english, isQuoted, last) && (!filled || isQuoted || isNumber(s[start:start+1])):
		return accepted(s, secret, v)
	case k == secret && (!english || startsWithAny(at.name, "pass") && (at.name != "passwd" || looksStrong(text))),
		at.name == "AUTH", at.name == "community", k == ifPassword && at.ownLine:
		if hit := doubtfulValue(s, ifPassword, v.start-quoteLength(isQuoted)); hit.found() {
			return hit
		}
	case k == ifPassword && strings.Contains(text, ":"): // stats auth admin:…
		return doubtfulValue(s, k, v.start-quoteLength(isQuoted))
	case !isDigest(text) && (looksGenerated(text) || last && looksStrong(text)):
		return accepted(s, secret, v)
	}
	return laterPassword(s, at, k, english, start)
}

var isEnglishName = wordSet(`password passwd passphrase pass secret token key keys auth credential credentials cookie community login salt
	pwd psk signature secrets tokens passwords pin bearer webhook mnemonic`)

func quoteLength(isQuoted bool) int {
	if isQuoted {
		return 1
	}
	return 0
}

// isCertain reports whether the place of a directive says that its value is a secret, whatever that looks like.
func (at site) isCertain(s string, english, isQuoted, last bool) bool {
	isPassword := equalsAny(at.name, "password", "passphrase")
	switch {
	case equalsAny(at.name, "requirepass", "masterauth", "rocommunity", "rwcommunity", "insecure-password"):
		return true
	case at.before == '/', at.before == '$', at.before == '"':
		return false
	case isQuoted:
		return last && at.ownLine || strings.Contains(restOfLine(s, at.nameStart), `";`) && at.name == "secret" ||
			isPassword && !endsWithAny(s[:at.nameStart], "the ") || !english && last
	case at.name == "password":
		return last && at.ownLine || follows(s, at.nameStart, "login ") && follows(s, at.nameStart, "machine ", "default ") ||
			last && follows(s, at.nameStart, "mysqladmin ", "nmcli ", "neighbor ") ||
			last && startsWithAny(s[skipBack(s, at.nameStart, visible|blank):], "username ", "enable password")
	case english || !last || at.name == "PASSWORD":
		return false
	}
	// A name in camel case is a directive of Apache's, and else a program's variable.
	return at.ownLine && (is(at.name[0], upper) || at.name == strings.ToLower(at.name)) && !strings.Contains(at.name, "secret") ||
		follows(s, at.nameStart, "ENV ", "set ", "etenv ", "SetEnv ", "_param ", "setx ")
}

// laterPassword recognises a strong password at the end of a line that announces it:
// "password for root: …", "auth-pass mymaster …".
func laterPassword(s string, at site, k kind, english bool, start int) span {
	if k != secret && at.name != "AUTH" && !equalsAny(at.name, "key") {
		return span{}
	}
	line, _, _ := strings.Cut(near(s, start, 160), "\n")
	if end := start + len(line); k == secret && strings.HasSuffix(strings.TrimSpace(line), ":") {
		if below, _ := word(s, skip(s, end, blank|eol)); endsLine(s, below.end) && looksGenerated(below.in(s)) {
			return accepted(s, secret, below) // alone on the next line
		}
	}
	line = strings.TrimRight(line, " \t\r;")
	gap := skipBack(line, len(line), visible) - 1
	if gap < 0 || gap > 80 || len(line)-gap <= 4 || !is(line[gap], blank) {
		return span{}
	}
	lead := line[:gap]
	announced := endsWithAny(lead, ":", " is", " to") && (startsWithAny(at.name, "pass") || len(lead) <= 3) ||
		endsWithAny(lead, " =") && at.name == "PASSWORD"
	second := (!english || at.name == "AUTH") && !strings.ContainsAny(lead, " \t=")
	if !announced && !second {
		return span{}
	}
	v, isQuoted := word(s, start+gap+1)
	isIssued := strings.HasSuffix(lead, ":") && (lead == "is:" || follows(s, at.nameStart, "emporary ", "enerated ", "nitial "))
	if v.found() && (looksStrong(v.in(s)) || isIssued && mayBePassword(v.in(s)) ||
		isQuoted && at.name == "PASSWORD" && !harmless(v.in(s))) {
		return v
	}
	return span{}
}

// schemeValue recognises nginx's and Apache's Authorization "Basic …".
func schemeValue(s string, at site, start int) span {
	if v, isQuoted := word(s, start); isQuoted && strings.Contains(v.in(s), " ") && isScheme(s[v.start:skip(s, v.start, letter)]) {
		return headerValue(s, at, credential, start)
	}
	return span{}
}

// follows reports whether one of words is shortly before i on its line.
func follows(s string, i int, words ...string) bool {
	line := s[max(0, i-2*lookBehind):i]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	for _, word := range words {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}

func (sc *scanner) bearer(name span) span {
	s := sc.s
	start := skip(s, name.end, blank)
	end := skip(s, start, opaque)
	if start > name.end && (end-start >= 16 || end-start >= 8 && skip(s, start, letter|dot|joiner) < end) {
		return span{start, end}
	}
	return span{}
}

// basic recognises the login after "Basic" where no header's name is before it.
func (sc *scanner) basic(name span) span {
	s := sc.s[:min(len(sc.s), name.end+lookAhead)]
	start := skip(s, name.end, blank)
	login := span{start, skip(s, start, base64Std)}
	if decoded, err := base64.StdEncoding.DecodeString(login.in(s)); err == nil && isText(string(decoded)) &&
		strings.Contains(string(decoded), ":") {
		return login
	}
	return span{}
}

// identified recognises SQL's IDENTIFIED BY '…' and IDENTIFIED WITH plugin AS '…'.
func (sc *scanner) identified(name span) span {
	s := sc.s
	at := name
	for range 3 {
		at, _ = word(s, skip(s, at.end, blank|eol))
		if !equalsAny(at.in(s), "by", "as", "using") {
			continue
		}
		v, isQuoted := word(s, skip(s, at.end, blank|eol))
		if isQuoted || name.in(s) == "IDENTIFIED" && !equalsAny(v.in(s), "password", "random", "values") {
			return accepted(s, secret, v)
		}
		return accepted(s, ifGenerated, v)
	}
	return span{}
}
