package mask

import "strings"

// isElement reports whether the name is that of an XML element that opens here, with or without a namespace.
func (at site) isElement(s string) bool {
	return at.before == '<' || at.before == ':' && byteAt(s, skipBack(s, at.nameStart-1, alnum)-1) == '<'
}

// element returns the text of <password>…</password>, or the attribute of <password value="…"/>. i is in the opening tag.
func element(s string, k kind, i int) span {
	rest := near(s, i, 8*lookAhead)
	end := strings.IndexAny(near(rest, 0, lookAhead), "<>")
	if end < 0 || rest[end] == '<' {
		return span{}
	}
	if attribute := strings.Index(rest[:end], ` clear-text="`); attribute >= 0 {
		v, _ := word(s, i+attribute+len(" clear-text="))
		return accepted(s, secret, v)
	}
	if attribute := strings.Index(rest[:end], ` value="`); attribute >= 0 {
		v, _ := word(s, i+attribute+len(" value="))
		return accepted(s, k, v)
	}
	start, closing := skip(rest, end+1, blank|eol), "<"
	if strings.HasPrefix(rest[start:], "<value>") || strings.HasPrefix(rest[start:], "<Value>") {
		start += len("<value>")
	}
	if strings.HasPrefix(rest[start:], "<![CDATA[") {
		start, closing = start+len("<![CDATA["), "]]></"
	}
	length := strings.Index(rest[start:], closing)
	if length < 0 || closing == "<" && byteAt(rest, start+length+1) != '/' {
		return span{}
	}
	text := strings.TrimSpace(rest[start : start+length])
	if isStatus(text) {
		return span{}
	}
	return accepted(s, k, span{i + start, i + start + len(text)})
}

// pairedValue recognises settings whose name and value are two fields, in YAML, JSON, XML, Terraform or a command:
// "name: DB_PASSWORD" and then "value: …". i is the end of the name, with its quote.
func pairedValue(s string, at site, k kind, i int) span {
	if !at.isNameField(s) {
		return span{}
	}
	if k == ifPassword && isLikelySecret(at.name) {
		if hit := likelyPassword(s, pairedValue(s, at, secret, i)); hit.found() {
			return hit
		}
	}
	if byteAt(s, i) == '>' { // <entry key="password">…</entry>
		if hit := element(s, k, i); hit.found() {
			return hit
		}
	}
	if strings.HasPrefix(s[i:], "</") {
		i = skip(s, i+2, nameByte)
	}
	if hit := laterField(s, k, i); hit.found() {
		return hit
	}
	return earlierField(s, at, k)
}

// earlierField returns the field "value" that is right before the name's field, in the same object.
func earlierField(s string, at site, k kind) span {
	from := max(0, at.nameStart-2*lookBehind)
	i := strings.LastIndex(s[from:at.nameStart], "value")
	if i < 0 {
		return span{}
	}
	v := fieldValue(s[:at.nameStart], k, from+i+len("value"))
	if !v.found() {
		return span{}
	}
	between := s[v.end:at.nameStart]
	if strings.Contains(between, "\nname") {
		return span{} // not indented, and so a new object
	}
	if !equalsAny(strings.Trim(between, " \t\r\n\"',:="), "name", "key") {
		return span{}
	}
	return v
}

// laterField returns the first field "value" or "default" after i, in the same object.
func laterField(s string, k kind, i int) span {
	const reach = 240
	for end := min(len(s), i+reach); i < end; i++ {
		if s[i] == '}' || strings.HasPrefix(s[i:], "/>") || strings.HasPrefix(s[i:], " - ") || strings.HasPrefix(s[i:], "\n-") {
			break
		}
		if !is(s[i], letter) {
			continue
		}
		field := span{i, skip(s[:end], i, letter)}
		_, last := lastWord(field.in(s))
		i = field.end - 1
		switch {
		case byteAt(s, field.start-1) == '/':
		case equalsAny(last, "value", "val", "default"),
			equalsAny(last, "string") && (byteAt(s, field.start-1) == '<' || s[field.start-1] == '-'):
			return fieldValue(s, k, field.end)
		case equalsAny(last, "name", "key", "from", "ref"):
			return span{}
		}
	}
	return span{}
}

// isNameField reports whether the name is itself the value of a field such as "name" or "key".
func (at site) isNameField(s string) bool {
	start := skipBack(s, at.nameStart, opaque&^sign)
	for byteAt(s, start-1) == '/' && start > at.nameStart-lookBehind { // /prod/db/password
		start = skipBack(s, start-1, nameByte)
	}
	lead := strings.TrimRight(s[max(0, start-maxWord):start], "\"'\\ \t:=>")
	return len(lead) < min(start, maxWord) && endsWithAny(lead, "name", "key", "variable", "id")
}

// fieldValue returns the value of the field whose name ends at i.
func fieldValue(s string, k kind, i int) span {
	if byteAt(s, i) == '>' {
		return element(s, k, i)
	}
	for n := 0; n < 2 && oneOf(byteAt(s, i), `"'\`); n++ {
		i++
	}
	start := skip(s, i, blank)
	fillsLine := byteAt(s, start) == ':'
	if oneOf(byteAt(s, start), ":=") {
		start = skip(s, start+1, blank)
	}
	if fillsLine && oneOf(byteAt(s, start), "|>") && is(byteAt(s, skip(s, start+1, joiner)), eol) {
		return accepted(s, k, indented(s, site{nameStart: skipBack(s, i, letter)}, start))
	}
	v, isQuoted := word(s, start)
	if !isQuoted && fillsLine && endsWithAny(s[:skipBack(s, i, letter)], "  ") {
		v.end = bareEnd(s[:min(len(s), start+lookAhead)], site{ownLine: true}, start, true)
	}
	if k == credential {
		k = secret
	}
	return accepted(s, k, v)
}
