package mask

import "strings"

// wholeLine recognises the files whose lines are only fields, with no name for the secret among them. A line starts at i.
func wholeLine(s string, i int) span {
	if oneOf(byteAt(s, i), "+-") { // a diff
		i++
	}
	s = s[:min(len(s), i+lookAhead)]
	i = skip(s, i, blank)
	if end := skip(s, i, digit); end > i && byteAt(s, end) == '\t' { // cat -n
		i = end + 1
	}
	end := skip(s, i, visible)
	if end == i {
		return span{}
	}
	if is(byteAt(s, end), eol) {
		return colonFields(s, span{i, end})
	}
	return blankFields(s, span{i, end})
}

// colonFields recognises the lines of .pgpass, shadow and htdigest files, dumps of Windows hashes, and user:password.
func colonFields(s string, line span) span {
	text := line.in(s)
	if len(text) < 10 || !strings.Contains(text[:len(text)-1], ":") {
		return span{}
	}
	fields := strings.Split(text, ":")
	from := func(n int) span { return span{line.end - len(strings.Join(fields[n:], ":")), line.end} }
	for n := 1; n+3 < len(fields) && n <= 3; n++ { // grep may have put a file and a line before it
		isPort := fields[n] == "*" || isNumber(fields[n]) && len(fields[n]) >= 4 && len(fields[n]) <= 5
		isAddress := isHex(strings.Join(fields, "")) // of IPv6
		if isPort && !isAddress && fields[n-1] != "" && isDatabaseName(fields[n+1]) && isDatabaseName(fields[n+2]) {
			return accepted(s, secret, from(n+3))
		}
	}
	if skip(fields[0], 0, alnum|joiner) < len(fields[0]) && !strings.Contains(fields[0], "@") {
		return span{}
	}
	switch second := (span{from(1).start, from(1).start + len(fields[1])}); {
	case len(fields) == 9 && len(fields[1]) == 13 && isNumber(fields[2]):
		return second
	case len(fields) == 7 && len(fields[2]) == 32 && len(fields[3]) == 32 && isHex(fields[3]):
		return span{from(2).start, from(4).start - 1}
	case len(fields) == 3 && len(fields[2]) == 32 && isHex(fields[2]) && !isNumber(fields[1]):
		return from(2)
	case len(fields) == 2 && isLogin(fields[0], fields[1]):
		return second
	}
	return span{}
}

func isDatabaseName(field string) bool {
	return field == "*" || is(byteAt(field, 0), letter) && !strings.ContainsAny(field, "/(\"")
}

func isLogin(user, password string) bool {
	return is(byteAt(user, 0), lower) && !isAlgorithm(user[:skip(user, 0, letter)]) && len(password) >= 8 && !isHex(password) &&
		!oneOf(password[0], "${/") && !strings.ContainsAny(password, `("`) && looksStrong(password)
}

// blankFields recognises the lines of Postfix's sasl_passwd, PgBouncer's user list, chap-secrets, Redis's users and Monit's logins.
func blankFields(s string, first span) span {
	text := first.in(s)
	start := skip(s, first.end, blank)
	switch {
	case text[0] == '"' && text[len(text)-1] == '"' && byteAt(s, start) == '"':
		if v, _ := word(s, start); endsLine(s, v.end) && v.found() && looksLikePassword(v.in(s)) {
			return accepted(s, secret, v)
		}
	case text == "allow", text[0] == '[' && strings.Contains(text, "."), startsWithAny(text, "smtp", "mail.", "email-smtp"):
		if v, _ := word(s, start); endsLine(s, v.end) {
			if password := loginPassword(s, v, ":"); password.found() && mayBePassword(password.in(s)) &&
				!strings.Contains(password.in(s), ":") {
				return password
			}
		}
	case text == "user":
		line := restOfLine(s, start)
		if i := strings.Index(line, " >"); i > 0 && strings.Contains(line, " on") {
			v, _ := word(s, start+i+2)
			return accepted(s, secret, v)
		}
	case strings.HasPrefix(s[start:], "* "), strings.HasPrefix(s[start:], "*\t"), strings.HasPrefix(s[start:], "pptpd"),
		strings.HasPrefix(s[start:], "l2tpd"):
		if v, _ := word(s, skip(s, skip(s, start, visible), blank)); v.found() && looksStrong(v.in(s)) {
			return v
		}
	}
	return span{}
}
