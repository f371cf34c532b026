package mask

import "strings"

var (
	// isHolder lists the variables whose fields code reads secrets from, as in config.password.
	isHolder = wordSet(`self this req request body form data user var local module process env config cfg conf settings args opts options
		params props state ctx response res resp payload credentials creds random_password`)
	isCodeWord = wordSet(`new await func function lambda async yield typeof not match if`)
	isTypeName = wordSet(`str string bytes int integer bool boolean any text varchar char secretstr
		secretstring securestring optional option
		union annotated mapped classvar final list dict vec secret token object number buffer charsequence`)
)

// isExpression reports whether the bare value at start is program text that computes a secret and holds none, as in
// token = lexer.next(). When in doubt it returns false.
func isExpression(s string, at site, start int) bool {
	line := restOfLine(s, start)
	spaced := is(byteAt(s, start-1), blank)
	if spaced && oneOf(byteAt(line, 0), "&*$") {
		line = line[1:]
	}
	if !is(byteAt(line, 0), letter) && byteAt(line, 0) != '_' || len(line) > 256 {
		return false
	}
	if readsSecret(at, line) {
		return true
	}
	head := line[:skip(line, 0, nameByte)]
	if strings.HasPrefix(line[len(head)-1:], "->") {
		head = head[:len(head)-1]
	}
	rest := line[len(head):]
	object, field, hasField := strings.Cut(head, ".")
	isName := skip(head, 0, letter|dot|joiner) == len(head) && !strings.Contains(head, "-") && classChanges(head) <= len(head)/2
	ends := strings.Trim(rest, " ,;)}") == "" || strings.HasPrefix(rest, ", ")
	switch {
	case isName && hasField && isHolder(object) && field != "" && ends:
		return true
	case !spaced:
		return isName && at.before != ';' && (rest == "," || rest == ")" || strings.HasPrefix(rest, ", ")) &&
			(namesASecret(head) || equalsAny(head, at.name, "pw", "pwd"))
	case strings.Contains(head, "-"):
		return false
	case isName && ends && len(head) < 12 && equalsAny(at.name, "token") &&
		(!at.ownLine || rest != "" || strings.HasPrefix(s[at.nameStart+5:], " =")):
		return true // a parser's token; no real one is so short
	case head == at.name && (startsWithAny(rest, " or ", " if ", " + ", " ||", "[")):
		return true
	case head == "f" && strings.Contains(rest, "{"):
		return true
	case strings.ContainsAny(rest, "\"'`"):
		return (isCodeWord(head) || oneOf(rest[0], "([-")) && literalsAreLabels(head, rest)
	case strings.HasPrefix(at.name, "self."), strings.HasPrefix(at.name, "this."), strings.HasPrefix(head, "process.env."):
		return true
	case isCodeWord(head) && byteAt(rest, 0) == ' ', strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "->"):
		return true
	case isName && strings.HasSuffix(s[:start], ":= ") && at.name != strings.ToUpper(at.name):
		return true
	case isName && rest != "" && ends && (namesASecret(head) || equalsAny(head, at.name) || hasField):
		return true
	}
	// Summer(2024) and pass(word)1 are passwords.
	named := strings.ContainsAny(head, "._") || isName && (is(head[0], lower) || namesASecret(head) || strings.Contains(rest, "="))
	return named && oneOf(byteAt(rest, 0), "([") && (!is(byteAt(rest, 1), digit) || strings.ContainsAny(head, "._") || rest[0] == '[') &&
		oneOf(rest[len(rest)-1], ")];,({")
}

// literalsAreLabels reports whether the strings in a call only name a secret or ask for it, as in form.get("password").
func literalsAreLabels(function, arguments string) bool {
	_, verb := lastWord(function)
	fetches := arguments[0] == '[' || equalsAny(verb, "get", "getenv", "env", "fetch", "lookup", "file", "open", "split", "var", "header")
	for i, first := 0, true; i < len(arguments); i++ {
		literal, ok := quoted(arguments, i)
		if !ok {
			continue
		}
		text := literal.in(arguments)
		isOption := byteAt(arguments, i-1) == '=' && kindOf(arguments[skipBack(arguments, i-1, nameByte):i-1]) == ordinary &&
			!strings.HasSuffix(arguments[:i], "default=") && !strings.HasSuffix(arguments[:i], "value=")
		isLabel := len(text) < 3 || isOption || isStatus(text) || first && fetches || strings.HasSuffix(text, " ") || isPath(text) ||
			equalsAny(text, "utf-8", "utf8", "hex") ||
			skip(text, 0, letter|joiner|dot) == len(text) && kindOf(text) != ordinary && first
		if !isLabel {
			return false
		}
		i, first = literal.end, false
	}
	return true
}

// isMessageFragment reports whether value is a piece of a program's message: a verb as in
// "token: %s", or what follows the closing quote of "Password: ".
func isMessageFragment(value string) bool {
	verb := strings.TrimSuffix(value, `\n`)
	return len(verb) == 2 && verb[0] == '%' && oneOf(verb[1], "sqvwxdr") ||
		strings.HasPrefix(value, ", ") || strings.HasPrefix(value, " + ") || oneOf(value[0], "),") && strings.Trim(value, "),;:") == ""
}

// typeEnd returns the end of the type at i, as in password: Optional[str], or else i.
func typeEnd(s string, i int) int {
	line := near(s, i, lookBehind)
	end := 0
	for depth := 0; end < len(line); end++ {
		switch c := line[end]; {
		case oneOf(c, "[<("):
			depth++
		case depth > 0 && oneOf(c, "]>)"):
			depth--
		case strings.HasPrefix(line[end:], " | "):
			end += len(" |")
		case is(c, eol), depth == 0 && !is(c, letter|dot) && !oneOf(c, "&*?"):
			return i + typeLength(line, end)
		}
	}
	return i + typeLength(line, end)
}

func typeLength(line string, end int) int {
	name := strings.TrimLeft(line[:end], "&*")
	name = name[:skip(name, 0, letter)]
	assigned := strings.HasPrefix(line[end:], " = ")
	// Alone on its line, "secret" or "token" is more likely a bad password.
	doubtful := equalsAny(name, "secret", "token") && (name == line[:end] && is(byteAt(line, end), eol) || is(name[0], lower))
	if assigned || isTypeName(name) && !doubtful && (is(byteAt(line, end), eol) || oneOf(line[end], ",;)") ||
		strings.HasPrefix(line[end:], " {")) {
		return end
	}
	return 0
}

// callArgument recognises the literal in setPassword("…") and PASSWORD('…'), by the bracket at i.
func callArgument(s string, at site, k kind, i int) span {
	method := at.name[strings.LastIndexByte(at.name, '.')+1:]
	if startsWithAny(method, "get", "read", "find", "load", "fetch", "delete") {
		return span{}
	}
	if equalsAny(method, "password") && method != at.name {
		return likelyPassword(s, lastLiteral(s, secret, i))
	}
	if k != secret || !startsWithAny(method, "set", "with") && method != "PASSWORD" {
		k = min(k, ifPassword)
	}
	return lastLiteral(s, k, i)
}

// lastLiteral returns the last of the one or two strings in the brackets at i, as in auth=("bob", "…").
func lastLiteral(s string, k kind, i int) span {
	v, isQuoted := word(s, skip(s, i+1, blank))
	if !isQuoted {
		return span{}
	}
	if byteAt(s, v.end+1) == ',' && (k != ifGenerated || !k.accepts(v.in(s))) {
		if second, isQuoted := word(s, skip(s, v.end+2, blank)); isQuoted {
			v = second
		}
	}
	return accepted(s, k, v)
}

// nextLiteral recognises the second string in define('DB_PASSWORD', '…') or ["token", "…"], by the comma at i.
func nextLiteral(s string, at site, k kind, i int) span {
	start := skip(s, i+1, blank|eol)
	if strings.HasPrefix(s[start:], "<<") { // Erlang
		start += len("<<")
	}
	v, isQuoted := word(s, start)
	if !isQuoted || byteAt(s, v.end+1) == ':' {
		return span{}
	}
	call := strings.TrimRight(s[max(0, at.nameStart-lookBehind):at.nameStart], `"' `)
	switch {
	case k == credential && strings.HasSuffix(call, "("):
		return headerValue(s, at, k, v.start-1)
	case endsWithAny(call, "define(", "env(", "setProperty(", "put(", "setdefault(") && k == secret,
		strings.HasSuffix(call, "(") && k == ifGenerated:
	case k > secret:
		return span{}
	case k == ifPassword && endsWithAny(call, "define(") && endsWithAny(at.name, "_KEY", "_SALT") && len(v.in(s)) >= 16:
		k = secret // WordPress's keys hold any character
	case k == secret && endsWithAny(call, "get(", "fetch(", "Property(", "Default(", "String(", "config(", "set(", "Or(", "{"):
		return likelyPassword(s, v)
	case strings.HasSuffix(call, "("):
		k = ifPassword
	case !looksStrong(v.in(s)):
		return span{}
	}
	return accepted(s, k, v)
}
