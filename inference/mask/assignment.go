package mask

import "strings"

// site is a name, and where it is.
type site struct {
	name      string
	before    byte // what is in front of the name
	ownLine   bool // the name starts its line, as in a configuration file
	nameStart int
}

func siteOf(s string, name span) site {
	return site{name: name.in(s), before: byteAt(s, name.start-1), nameStart: name.start, ownLine: startsLine(s, name.start)}
}

// startsLine reports whether only indentation is before i, or what a list, a diff or grep -n adds.
func startsLine(s string, i int) bool {
	i = skipBack(s, i, blank|joiner)
	if byteAt(s, i-1) == '+' {
		i--
	}
	if byteAt(s, i-1) == ':' && is(byteAt(s, i-2), digit) {
		i = skipBack(s, i-1, opaque)
		if byteAt(s, i-1) == ':' && !is(byteAt(s, i-2), digit) {
			i = skipBack(s, i-1, opaque)
		}
	}
	return is(byteAt(s, i-1), eol)
}

// assignment recognises the value after the = or : at i.
func assignment(s string, at site, k kind, i int) span {
	op, from := s[i], i+1
	switch next := byteAt(s, from); {
	case op == ':' && next == ':' && byteAt(s, from+1) == ' ': // LDIF's base64
		from++
	case op == ':' && (at.before == '/' && !is(byteAt(s, at.nameStart-2), blank) || next == ':'), op == '=' && oneOf(next, "=~"):
		return span{} // a file name in a message, a C++ scope, a comparison
	case op == ':' && at.before == ':' && follows(s, i, "arn:"):
		return span{}
	case op == ':' && strings.HasSuffix(s[:at.nameStart], "${") && (next == '?' || strings.HasPrefix(s[from:], "-}")):
		return span{} // the shell's message for a variable that is not set, or an empty default
	case op == ':' && next == '=', op == '=' && next == '>':
		from++
	}
	start := skip(s, from, blank)
	spaced := start > from
	if op == '=' && spaced && from == i+1 && !is(s[i-1], blank) && !at.ownLine {
		return span{} // NAME= followed by the next word
	}
	if op == ':' && (at.name == "passwd" || at.name == "PASS") && s[i-1] != '"' && s[i-1] != '\'' || at.name == "PWD" && at.before != ';' {
		k = ifPassword // nsswitch.conf, a test's result, the shell's folder
		if oneOf(byteAt(s, start), "/~") || startsWithAny(s[start:], "test") {
			return span{}
		}
	}
	if op == ':' && at.name == "PASSWD" && follows(s, at.nameStart, "=(") || namesAField(s, at, start) {
		return span{} // a tag in sudoers, or a reference
	}
	insideQuotes := oneOf(at.before, `"'`) && i == at.nameStart+len(at.name)
	if op == ':' && !spaced && !at.ownLine && !oneOf(at.before, `"'`) && is(s[i-1], digit) {
		k = min(k, ifPassword) // a package and its architecture
	}
	switch c := byteAt(s, start); {
	case insideQuotes && c == at.before && (is(byteAt(s, start+1), blank|eol) || oneOf(s[start+1], ",)")):
		return span{} // a prompt
	case c == '(' && is(byteAt(s, skip(s, start+1, lower)), blank) && byteAt(s, skip(s, start+1, lower|blank)) == ')':
		return span{} // (a remark)
	case c == '<' && strings.Contains(restOfLine(s, start), " ") && strings.Contains(restOfLine(s, start), ">") &&
		!looksStrong(near(s, start+1, 8)):
		return span{} // <a remark>
	case c == '{' && (is(byteAt(s, start+1), blank|eol) || s[start+1] == '"'):
		return laterField(s, k, start)
	case c == '[' && oneOf(byteAt(s, start+1), `"'`):
		if k == secret && strings.Contains(at.name, "-") {
			return likelyPassword(s, lastLiteral(s, secret, start)) // a header's values
		}
		return lastLiteral(s, min(k, ifPassword), start)
	case op == ':' && is(c, eol):
		return valueBelow(s, at, k, start)
	case k == credential, k == cookie:
		return headerValue(s, at, k, start)
	case op == ':' && oneOf(byteAt(s, start), "|>") && is(byteAt(s, skip(s, start+1, joiner|sign)), eol):
		return accepted(s, k, indented(s, at, start))
	case k != secret:
		hit := doubtfulValue(s, k, start)
		if !hit.found() && at.name == "key" && op == '=' && follows(s, at.nameStart, "ssid") {
			hit = doubtfulValue(s, ifPassword, start)
		}
		if !hit.found() && k == ifPassword && isLikelySecret(at.name) {
			hit = likelyPassword(s, assignedValue(s, at, op, start))
		}
		return hit
	case op == ':' && !spaced && at.name == "pass" && (at.before == '/' || follows(s, at.nameStart, " -pass")): // OpenSSL, Windows
		v, _ := word(s, start)
		return accepted(s, secret, v)
	case c == '{' && at.before == ';' && strings.Contains(restOfLine(s, start), "}"): // ODBC
		return accepted(s, secret, span{start + 1, start + strings.IndexByte(s[start:], '}')})
	case insideQuotes && op == '=' && byteAt(s, at.nameStart-2) == '=' && !oneOf(c, `"'\`): // systemd's Environment="NAME=two words"
		if whole, _ := word(s, at.nameStart-1); whole.end > start && !strings.ContainsAny(s[start:whole.end], "=&;") {
			return accepted(s, secret, span{start, whole.end})
		}
	}
	return assignedValue(s, at, op, start)
}

// assignedValue returns the value at start, unless it is a type, a program's expression or a message.
func assignedValue(s string, at site, op byte, start int) span {
	spaced := is(s[start-1], blank)
	if end := typeEnd(s, start); op == ':' && end > start {
		if !strings.HasPrefix(s[end:], " = ") {
			return span{}
		}
		start = end + len(" = ")
	}
	if oneOf(byteAt(s, start), "bruN@") && oneOf(byteAt(s, start+1), `"'`) { // a string's prefix
		start++
	}
	if isExpression(s, at, start) || isMessage(s, at, op, start) {
		return span{}
	}
	mayHaveSpaces := op == '=' && !endsWithAny(at.name, "token", "key") && !startsCommand(s, start)
	return value(s, at, start, at.ownLine && (spaced || mayHaveSpaces))
}

// isMessage reports whether the bare value at start is words or a count, as in "token: 401 Unauthorized" and "pass=12".
func isMessage(s string, at site, op byte, start int) bool {
	line := near(s, start, 64)
	vague := endsWithAny(at.name, "token", "secret", "cookie") || equalsAny(at.name, "pass")
	if figure, _ := word(s, start); vague && isFigure(figure.in(s)) {
		return true
	}
	first := line[:skip(line, 0, alnum)]
	rest := line[len(first):]
	isWord := is(byteAt(rest, 0), blank|eol) || oneOf(rest[0], ",.;:)}") && is(byteAt(rest, 1), blank|eol)
	if first == "" || !isWord {
		return false
	}
	goesOn := byteAt(rest, 0) == ' ' && is(byteAt(rest, 1), letter)
	switch {
	case isNumber(first):
		return len(first) <= 4 && op == ':' && goesOn
	case isStatus(first):
		return op == ':' && !hasPassword(restOfLine(s, start)) || !goesOn && len(first) > 3
	case op == ':' && !at.ownLine && !oneOf(at.before, `"'`) && len(first) < 12 && skip(first, 1, lower) == len(first):
		return equalsAny(at.name, "token", "secret", "pass") || goesOn && !strings.Contains(rest, ":") && !hasPassword(rest)
	}
	return false
}

// isFigure reports whether text is a count, a share, a duration or a version.
func isFigure(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, "^~"), "%smhd")
	return text != "" && skip(text, 0, digit|dot) == len(text) && (len(text) <= 5 || strings.Contains(text, "."))
}

func hasPassword(text string) bool {
	for field := range strings.FieldsSeq(text) {
		if looksStrong(field) {
			return true
		}
	}
	return false
}

var isCommonProgram = wordSet(`psql pg_dump pg_dumpall pg_restore pg_basebackup mysql mysqldump mariadb
	docker podman make npm npx yarn node
	python python3 go cargo bundle rails php java bash sh sudo env exec ssh sshpass restic borg terraform ansible-playbook kubectl helm
	aws gh git curl redis-cli vault ls cat echo run`)

// startsCommand reports whether a command or a sentence follows the word at i. In an environment file, the value is the whole line.
func startsCommand(s string, i int) bool {
	line := restOfLine(s, i)
	rest := line[skip(line, skip(line, 0, visible), blank):]
	next := rest[:skip(rest, 0, visible)]
	isSentence := isStatus(next) && looksLikePassword(line[:skip(line, 0, visible)])
	return isSentence || isCommonProgram(next) || strings.ContainsAny(next, "=/") || strings.Contains(line, " -") ||
		strings.Contains(line, "; ") ||
		strings.Contains(rest, "&&") || strings.Contains(rest, "| ") || strings.HasSuffix(line, `\`) || strings.HasPrefix(line, "$")
}

// value returns the quoted or bare value at start. A bare one ends at a space, unless it may fill the line.
func value(s string, at site, start int, fillsLine bool) span {
	v, isQuoted := quoted(s, start)
	if !isQuoted {
		v = span{start, bareEnd(s, at, start, fillsLine)}
	}
	if harmless(v.in(s)) {
		return span{}
	}
	return v
}

func bareEnd(s string, at site, start int, fillsLine bool) int {
	end := start
	for ; end < len(s) && !is(s[end], eol); end++ {
		c, next := s[end], byteAt(s, end+1)
		if is(c, opaque) {
			continue
		}
		if is(c, blank) && (!fillsLine || next == '#') ||
			c == '&' && oneOf(at.before, "?&") || c == ';' && at.before == ';' || c == '<' && next == '/' ||
			c == ',' && next == '"' && at.before == '"' ||
			oneOf(c, `"'`) && !at.ownLine && (is(next, blank|eol) || oneOf(next, ",;)]}/>")) {
			break
		}
	}
	bare := strings.TrimRight(s[start:end], " \t,;")
	if oneOf(byteAt(bare, len(bare)-1), ")]}") && !at.ownLine && !strings.ContainsAny(bare, "([{") {
		return start + len(bare) - 1 // it closes what the name is in
	}
	return start + len(bare)
}

// doubtfulValue returns the value at start if it looks as k demands. It may be a login, or the first of a list.
func doubtfulValue(s string, k kind, start int) span {
	if k == ifPassword && byteAt(s, start) == '(' {
		if hit := loginCall(s, "auth", start); hit.found() {
			return hit
		}
	}
	if oneOf(byteAt(s, start), "([") {
		return lastLiteral(s, k, start)
	}
	v, isQuoted := word(s, start)
	if i := strings.IndexAny(v.in(s), "&;"); !isQuoted && i > 0 && strings.Contains(v.in(s)[i:], "=") {
		v.end = v.start + i // the next parameter
	}
	if strings.HasPrefix(v.in(s), "base64:") {
		v.start += len("base64:")
	}
	if !v.found() || harmless(v.in(s)) || isDigest(v.in(s)) && k == ifGenerated || startsWithAny(v.in(s), "sha256:") {
		return span{}
	}
	if user := skip(s, v.start, lower|digit|joiner); user < v.end && user-v.start >= 3 && oneOf(s[user], ":/%") {
		if password := (span{user + 1, v.end}); k == ifPassword || s[user] == ':' && looksStrong(password.in(s)) {
			if s[user] == '/' && !follows(s, v.start, "AUTH=", "AUTH:") {
				return accepted(s, ifPassword, password) // more often a path
			}
			return likelyPassword(s, password)
		}
	}
	return accepted(s, k, v)
}

var isScheme = wordSet(`bearer basic token digest negotiate ntlm apikey bot key splunk ssws oauth`)

func headerValue(s string, at site, k kind, start int) span {
	if byteAt(s, start) == 'f' && oneOf(byteAt(s, start+1), `"'`) {
		start++ // Python's f"Bearer {token}"
	}
	v, isQuoted := quoted(s, start)
	if isQuoted {
		start = v.start
	}
	end := skip(s, start, letter)
	switch {
	case k == credential && isScheme(s[start:end]) && !is(byteAt(s, end), nameByte):
		start = skip(s, end, blank)
	case end-start < 12 && skip(s, start, lower) == end && is(byteAt(s, end), blank|eol), isStatus(s[start:end]) && byteAt(s, end) != '=':
		return span{} // a sentence: "authorization: denied"
	case !isQuoted && isExpression(s, at, start), isQuoted && isFigure(v.in(s)):
		return span{}
	}
	if !isQuoted {
		return value(s, at, start, k == cookie || at.ownLine)
	}
	if start > v.end || harmless(s[start:v.end]) {
		return span{}
	}
	return span{start, v.end}
}

// valueBelow returns a YAML value that is alone on the line after its name.
func valueBelow(s string, at site, k kind, i int) span {
	line := skip(s, i, eol)
	start := skip(s, line, blank)
	if strings.HasPrefix(s[start:], "- ") {
		start += len("- ")
	}
	if at.ownLine && start > line && strings.HasPrefix(s[start:], "value:") {
		return fieldValue(s, k, start+len("value"))
	}
	v, _ := word(s, start)
	if !at.ownLine || start == line || !v.found() || !endsLine(s, v.end) || s[v.end-1] == ':' {
		return span{}
	}
	if looksStrong(v.in(s)) || k == secret && s[start-2] != '-' && mayBePassword(v.in(s)) {
		return v
	}
	return span{}
}

// indented returns the lines of the YAML block whose indicator is at i.
func indented(s string, at site, i int) (block span) {
	depth := at.nameStart - skipBack(s, at.nameStart, blank|joiner)
	for i = skip(s, i, visible); ; {
		line := skip(s, i, eol)
		text := skip(s, line, blank)
		if text-line <= depth {
			return block
		}
		i = skip(s, text, visible|blank)
		if !block.found() {
			block.start = text
		}
		block.end = i
	}
}

// namesAField reports whether the value at start is the name of a stored secret: secretKey: password, --secret=db-password.
// HTML's accesskey names a key of the keyboard.
func namesAField(s string, at site, start int) bool {
	if at.name != "secretKey" && at.name != "--secret" && !equalsAny(at.name, "accesskey") {
		return false
	}
	v, _ := word(s, start)
	return v.end-v.start == 1 || v.in(s) == "password" || namesASecret(v.in(s))
}
