package mask

import "strings"

// maxHarmless bounds the values that can be rejected as harmless. A longer one is masked, and so is read only once.
const maxHarmless = 200

var (
	isSwitch = wordSet(`true false yes no on off null none nil n/a undefined enabled disabled`)
	// isStatus has the words that a message or a permission starts with: "token: expired", "id-token: write".
	isStatus = wordSet(`required optional missing invalid valid expired revoked incorrect wrong empty
		unset unknown not ok failed failure error
		denied permission unauthorized forbidden read write inherit hidden redacted masked filtered
		changed unchanged updated created deleted
		accepted rejected refreshed rotated found must should cannot can could is was has does will the a an to for of and or in with from
		too please enter command unable unexpected authentication option flag argument stdin prompt ask auto mismatch reset saved stored
		your this that if when see todo tbd done skipped passed sorry eof notfound unbound parameter`)
	isAlgorithm = wordSet(`sha md base utf aes rsa hs rs es ps oauth argon pbkdf ed x tls tlsv ssl sslv http ipv pkcs krb ntlmv wpa ec des
		chacha blake crc curve nistp int uint float python ssh v amd arm aarch`)
)

// harmless values are switches, or stand for a secret that is kept elsewhere.
func harmless(value string) bool {
	if len(value) > maxHarmless {
		return false
	}
	if len(value) == 1 && isNumber(value) || isRuleList(value) {
		return true
	}
	wrapped := func(open, end string) bool { return strings.HasPrefix(value, open) && strings.HasSuffix(value, end) }
	return strings.Trim(value, "*{}[]()~.-?…•") == "" || len(value) > 2 && strings.Trim(value, "xX") == "" || isMessageFragment(value) ||
		isSwitch(strings.TrimRight(value, "):,")) ||
		value[0] == '$' && is(byteAt(value, 1), upper) && skip(value, 1, upper|digit|joiner) == len(value) ||
		value[0] == '$' && skip(value, 1, letter|joiner|dot) == len(value) && kindOf(value) != ordinary ||
		wrapped("${", "}") && !strings.Contains(value, ":-") ||
		startsWithAny(value, "$(", "${{", "{{", "<%", ".*") && !looksGenerated(value) ||
		wrapped("<", ">") || wrapped("@", "@") && namesASecret(strings.Trim(value, "@")) ||
		wrapped("%(", ")s") || (wrapped("[", "]") || wrapped("(", ")")) && isRemark(value[1:len(value)-1]) ||
		value[0] == '`' && !isQuotedWord(value) || isLabel(value) ||
		readsEnvironment(value) || isVariable(value) || isPath(value) || isReference(value)
}

// isLabel reports whether value is what a form or a translation says about a secret: "Password", "Forgot your password?".
func isLabel(value string) bool {
	if !is(value[0], upper) || skip(strings.TrimRight(value, "?:!"), 1, lower|blank|dot) < len(strings.TrimRight(value, "?:!")) {
		return false
	}
	return value == "Password" || value == "Token" ||
		strings.Contains(value, " ") && (strings.Contains(strings.ToLower(value), "password") ||
			isStatus(value[:skip(value, 0, letter)]))
}

func isRemark(text string) bool {
	return isStatus(text) || isSwitch(text) || skip(text, 0, lower|blank) == len(text)
}

// isReference reports whether value says where the secret is, or asks the reader to fill it in.
func isReference(value string) bool {
	return startsWithAny(value, "http://", "https://", "file:", "env:", "fd:", "arn:aws", "op://", "vault:", "ref+", "keyring:", "id=",
		"!ref ", "!sub ", "!secret ", "!vault", "!env ", "!getatt ") ||
		startsWithAny(value, "your_", "your-") && skip(value, 0, letter|joiner) == len(value)
}

// readsEnvironment knows how Perl, PowerShell, cmd and a careful shell script name a variable.
func readsEnvironment(value string) bool {
	for _, form := range [...][2]string{{"$ENV{", "}"}, {"$ENV{'", "'}"}, {"$env:", ""}, {"%", "%"}, {"${", ":-}"}} {
		name, ok := strings.CutPrefix(value, form[0])
		if ok && is(byteAt(name, 0), upper) && name[skip(name, 0, upper|digit|joiner):] == form[1] {
			return true
		}
	}
	return false
}

// isPath reports whether value is the name of a file. Base64 can start with a slash too.
func isPath(value string) bool {
	if len(value) > 3 && value[1:3] == `:\` || endsWithAny(value, ".pem", ".crt", ".json", ".txt", ".yaml", ".yml", ".p12", ".jks",
		".conf") {
		return true
	}
	rest := strings.TrimLeft(value, ".~")
	if !strings.HasPrefix(rest, "/") || strings.ContainsAny(rest, "+=") {
		return false
	}
	first := skip(rest, 1, lower|joiner|dot)
	return first > 3 && byteAt(rest, first) == '/' || first == len(rest) || rest != value || strings.HasPrefix(rest, "/Users/")
}

func isNumber(value string) bool { return value != "" && skip(value, 0, digit) == len(value) }

func isHex(value string) bool {
	return value != "" && strings.Trim(value, "0123456789abcdefABCDEF") == ""
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && isHex(strings.ReplaceAll(value, "-", ""))
}

// isDigest reports whether value has the form of a UUID, a git hash, a checksum or a PGP key's ID.
func isDigest(value string) bool {
	isKeyID := len(strings.TrimSuffix(value, ":")) == 16 && strings.Trim(value, "0123456789ABCDEF:") == ""
	return isKeyID || isUUID(value) || (len(value) == 40 || len(value) == 64) && isHex(value) ||
		startsWithAny(value, "sha256:", "sha1:", "md5:")
}

// mixture says which kinds of byte a text has, and how often it changes between letters and digits.
func mixture(text string) (kinds class, changes int) {
	for i := range len(text) {
		kinds |= classes[text[i]]
		if i > 0 && (is(text[i], digit) && is(text[i-1], letter) || is(text[i], letter) && is(text[i-1], digit)) {
			changes++
		}
	}
	return kinds, changes
}

// looksGenerated reports whether a program chose value. Names, also in camel case, and file names do not count.
func looksGenerated(value string) bool {
	value = near(value, 0, 64)
	kinds, changes := mixture(value)
	if len(value) < 8 || kinds&blank != 0 || strings.Contains(value, ".") && changes < len(value)/4 {
		return false
	}
	if kinds&upper == 0 || kinds&lower == 0 {
		isWords := kinds&(joiner|sign|dot) != 0 && changes < len(value)/3 // as in app-3f9a1c7e.gz
		return changes >= max(4, len(value)/6) && (len(value) >= 16 || kinds&(joiner|sign|other) == 0) && (!isWords || isUUID(value))
	}
	return changes >= 2 && classChanges(value) >= len(value)/3 ||
		len(value) >= 20 && classChanges(value) >= len(value)*2/5 && capitals(value) > len(value)/4
}

func capitals(text string) (count int) {
	for i := range len(text) {
		if is(text[i], upper) {
			count++
		}
	}
	return count
}

// looksLikePassword reports whether value looks generated, or like a password that a person chose: hunter2, Summer2024!.
func looksLikePassword(value string) bool {
	value = near(value, 0, 64)
	kinds, _ := mixture(value)
	switch {
	case len(value) < 6, kinds&letter == 0, kinds&blank != 0:
		return false
	case looksGenerated(value), isUUID(value):
		return true
	case strings.ContainsAny(value, "()[]{}<>\"'`\\,;="):
		return false
	case strings.ContainsAny(value[1:len(value)-1], "!#$%^&*"), strings.Contains(value, "@") && !strings.Contains(value, "."):
		return true
	}
	parts := strings.FieldsFunc(value, func(r rune) bool { return r < 128 && !is(byte(r), alnum) })
	for _, part := range parts {
		kinds, changes := mixture(part)
		lead := part[:skip(part, 0, letter)]
		if len(part) < 4 || changes == 0 || isAlgorithm(lead) || lead == "" && changes == 1 {
			continue
		}
		if len(parts) == 1 || len(part) >= 6 && changes >= 2 || kinds&letter == letter && !strings.Contains(value, ".") {
			return true
		}
	}
	return false
}

// looksStrong is looksLikePassword for places where the context gives little hint. It also wants both cases, or a
// generated look.
func looksStrong(value string) bool {
	kinds, _ := mixture(near(value, 0, 64))
	return !harmless(value) && !isDigest(value) && looksLikePassword(value) && (kinds&letter == letter || looksGenerated(value))
}

// loginPassword returns the password in user:password, or nothing if the span is not a login.
func loginPassword(s string, login span, separators string) span {
	i := strings.IndexAny(s[login.start:min(login.end, login.start+lookBehind)], separators)
	if i < 0 || harmless(s[login.start+i+1:login.end]) {
		return span{}
	}
	return span{login.start + i + 1, login.end}
}

// quoted returns the inside of the string that opens at i, to the end of the
// line if it never closes. The quotes may be escaped, as in JSON inside JSON.
func quoted(s string, i int) (inside span, ok bool) {
	if !oneOf(byteAt(s, i), `"'\`) {
		return span{}, false
	}
	quote := s[i : i+1]
	switch {
	case strings.HasPrefix(s[i:], `\"`):
		quote = `\"`
	case strings.HasPrefix(s[i:], `"""`), strings.HasPrefix(s[i:], "'''"):
		quote = s[i : i+3]
	case quote == `\`:
		return span{}, false
	}
	start := i + len(quote)
	end := start
	for end < len(s) && !is(s[end], eol) {
		doubled := quote == "'" && end > start && strings.HasPrefix(s[end:], "''") // SQL and YAML
		if !doubled && strings.HasPrefix(s[end:], quote) {
			break
		}
		if doubled || s[end] == '\\' && !is(byteAt(s, end+1), eol) {
			end++
		}
		end++
	}
	return span{start, end}, true
}

// lookAhead bounds the search for a value that may be rejected.
const lookAhead = 512

// word returns the quoted string or the bare word at i, cut off after lookAhead bytes.
func word(s string, i int) (inside span, isQuoted bool) {
	s = s[:min(len(s), i+lookAhead)]
	if inside, isQuoted = quoted(s, i); isQuoted {
		return inside, true
	}
	return span{i, bareEnd(s, site{}, i, false)}, false
}

// accepted returns v if k makes it a secret, with the rest of it if word cut it off.
func accepted(s string, k kind, v span) span {
	if !v.found() || !k.accepts(v.in(s)) {
		return span{}
	}
	if v.end-v.start > lookAhead-8 {
		v.end = skip(s, v.end, opaque)
	}
	return v
}

// endsLine reports whether only a closing quote, a semicolon or a comment follows i on its line.
func endsLine(s string, i int) bool {
	for n := 0; n < 3 && oneOf(byteAt(s, i), `"';`); n++ {
		i++
	}
	i = skip(s, i, blank)
	return is(byteAt(s, i), eol) || s[i] == '#'
}

// restOfLine returns the line from i, or its first lookAhead bytes.
func restOfLine(s string, i int) string {
	line := near(s, i, lookAhead)
	return line[:skip(line, 0, visible|blank)]
}

// isQuotedWord reports whether what is in backquotes is a string, and not a shell command.
func isQuotedWord(value string) bool {
	inside := strings.Trim(value, "`")
	return looksLikePassword(inside) || len(value) == len(inside)+2 && mayBePassword(inside) && !isCommonProgram(inside)
}

// isRuleList reports whether value is the rules for a form's field: required|min:8.
func isRuleList(value string) bool {
	return startsWithAny(value, "required|", "nullable|", "sometimes|")
}
