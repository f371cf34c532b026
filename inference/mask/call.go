package mask

import "strings"

var (
	takesUserFirst    = wordSet(`login auth authenticate authentication credential credentials password bind sign superuser`)
	takesAddressFirst = wordSet(`connect connection ftp pdo mysqli sequelize`)
)

// argument is one item of a list in brackets.
type argument struct {
	span
	isLiteral bool
}

// argumentList returns the items in the brackets that open at i, and where they close. It returns nothing for a list that is too long.
func argumentList(s string, i int) (items []argument, end int) {
	s = s[:min(len(s), i+lookAhead)]
	for i < len(s) && !oneOf(s[i], ")]") {
		start := skip(s, i+1, blank|eol)
		literal, isLiteral := quoted(s, start)
		end := itemEnd(s, start)
		if isLiteral {
			items = append(items, argument{literal, end <= literal.end+2})
		} else {
			items = append(items, argument{span{start, end}, false})
		}
		i = end
	}
	if i >= len(s) {
		return nil, i
	}
	return items, i + 1
}

// itemEnd returns the place of the comma or the bracket that ends the item at i.
func itemEnd(s string, i int) int {
	for depth := 0; i < len(s); i++ {
		if literal, ok := quoted(s, i); ok {
			i = literal.end
			continue
		}
		switch c := s[i]; {
		case oneOf(c, "([{"):
			depth++
		case depth == 0 && oneOf(c, ",)]"):
			return i
		case oneOf(c, ")]}"):
			depth--
		}
	}
	return len(s)
}

// loginCall recognises the password that follows the user in smtp.login("bob", "…") and similar calls. The bracket is at i.
func loginCall(s, function string, i int) span {
	_, verb := lastWord(strings.TrimSuffix(function, "_s"))
	connects := takesAddressFirst(verb)
	isStatic := strings.HasPrefix(function, "credentials.NewStatic") // the key, the secret and a token
	if !connects && !isStatic && !takesUserFirst(verb) {
		return span{}
	}
	items, _ := argumentList(s, i)
	n := len(items) - 1
	if connects && (len(items) < 3 || !items[1].isLiteral && !endsWithAny(items[1].in(s), "user", "username")) {
		return span{}
	}
	if connects || n > 2 {
		n = 2 // after the address and the user
	}
	if isStatic || endsWithAny(function, "PlainAuth") || n == 2 && endsWithAny(function, "NetworkCredential") {
		n = len(items) - 2 // a host or a domain comes last
	}
	if n < 1 || n >= len(items) || !items[n].isLiteral {
		return span{}
	}
	return likelyPassword(s, items[n].span)
}

// function recognises a login in the call of a function whose name does not mention a secret.
func (sc *scanner) function(name span) span {
	if end := skip(sc.s[:min(len(sc.s), name.end+maxWord)], name.end, alnum|joiner); byteAt(sc.s, end) == '(' {
		sc.add(loginCall(sc.s, sc.s[name.start:end], end))
	}
	return span{}
}

// typedValue recognises the literal in a declaration whose type follows the name: var password string = "…".
func typedValue(s string, start int) span {
	if strings.HasPrefix(s[start:], "As ") {
		start += len("As ")
	}
	end := typeEnd(s, start)
	if end == start || !isTypeName(s[start:skip(s, start, letter)]) || !strings.HasPrefix(s[end:], " = ") {
		return span{}
	}
	if v, isQuoted := word(s, end+len(" = ")); isQuoted {
		return accepted(s, secret, v)
	}
	return span{}
}

// typedInto recognises what a browser test types into a field: get('#password').type('…'). The field's name ends at i.
func typedInto(s string, i int) span {
	rest := strings.TrimLeft(near(s, i, maxWord), `"']`)
	for _, method := range [...]string{").type(", ").fill(", ").send_keys(", ").sendKeys("} {
		if strings.HasPrefix(rest, method) {
			return lastLiteral(s, secret, i+len(near(s, i, maxWord))-len(rest)+len(method)-1)
		}
	}
	return span{}
}

// fallback recognises the literal that stands in for a secret that is not set: process.env.SECRET ?? "…". The operator is at i.
func fallback(s string, i int) span {
	line := near(s, i, lookBehind)
	rest := strings.TrimPrefix(strings.TrimLeft(line, "|?:=){ "), "or ")
	if v, isQuoted := word(s, i+len(line)-len(rest)); isQuoted {
		return likelyPassword(s, v)
	}
	return span{}
}

// cipherKey recognises the key in Fernet(b"…").
func (sc *scanner) cipherKey(name span) span {
	open := name.end
	if byteAt(sc.s, open) != '(' {
		return span{}
	}
	if byteAt(sc.s, open+1) == 'b' {
		open++
	}
	return lastLiteral(sc.s, ifGenerated, open)
}
