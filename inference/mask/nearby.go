package mask

import "strings"

// nearby is the last resort on a line that mentions a secret or a login: a word that can hardly be anything but a
// password is taken for one. It covers the programs and files that have no rule of their own.
func (sc *scanner) nearby(from int) {
	s := sc.s
	if from < sc.nearbyEnd {
		return
	}
	line, _, _ := strings.Cut(near(s, from, 2*lookBehind), "\n")
	end := from + len(line)
	sc.nearbyEnd = end
	for i := from; i < end; i++ {
		start, kinds := i, class(0)
		for ; i < end && !separatesWords[s[i]]; i++ {
			kinds |= classes[s[i]]
		}
		if start > from && i-start >= 8 && kinds&digit != 0 && onlyAPassword(s[start:i]) && !isLabelled(s, start, i) {
			sc.add(span{start, i})
		}
	}
}

var separatesWords = func() (table [256]bool) {
	for _, c := range []byte(" \t\r\x00\"'`=,;()<>[]{}:/\\") {
		table[c] = true
	}
	return table
}()

// isLabelled reports whether what is around s[start:end] says that it is an ID or a part of something longer.
func isLabelled(s string, start, end int) bool {
	labelEnd := start
	for labelEnd > max(0, start-8) && separatesWords[s[labelEnd-1]] {
		labelEnd--
	}
	label := s[skipBack(s, labelEnd, nameByte):labelEnd]
	_, last := lastWord(label)
	inPath := s[start-1] == '/' && oneOf(byteAt(s, skipBack(s, start-1, nameByte)-1), "/.:") || oneOf(byteAt(s, end), "/(=") ||
		is(byteAt(s, end), alnum) ||
		s[start-1] == '\\'
	isDigest := equalsAny(last, "sha", "md", "h") && s[start-1] != ' '
	return inPath || isDigest || isDescriptor(last) && last != "authentication" ||
		equalsAny(last, "session", "request", "trace", "job", "nonce", "kid", "user", "for") ||
		strings.HasPrefix(label, "ssh-") || strings.HasPrefix(label, "ecdsa-")
}

// onlyAPassword is stricter than looksStrong, for places where the context gives almost no hint.
func onlyAPassword(text string) bool {
	kinds, changes := mixture(text)
	switch {
	case len(text) < 8, len(text) > 64, changes == 0, kinds&(dot|joiner) != 0, isHex(text), oneOf(text[0], "$%*+#@"), harmless(text):
		return false
	case kinds&other != 0:
		return kinds&letter == letter && strings.ContainsAny(text, "!#$%^&*@") && !strings.Contains(text, Placeholder)
	}
	return looksGenerated(text) && (changes >= 4 || classChanges(text) >= len(text)/2)
}

// mentionsLogin reports whether a name that holds no secret itself can have one near it.
func mentionsLogin(name string) bool {
	for rest, word := lastWord(name); word != ""; rest, word = lastWord(rest) {
		if endsWithAny(word, "user", "username", "passwd", "connect", "connection", "authentication", "login") ||
			equalsAny(word, "passcommand", "authinfo", "snmp", "radius", "tacacs", "eap", "xauth") {
			return true
		}
	}
	return false
}
