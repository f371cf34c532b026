package mask

import "strings"

// command is the scanner's state for the command line that it is in.
type command struct {
	// clients are the last few that it has named. Several are kept because a match may be just the name of a host or a
	// container.
	clients [3]*client
	// hasUser says that a -u came before, which makes a -p a password for most programs.
	hasUser bool
	// userEnd is where the value of that -u ends.
	userEnd int
	// checked is how far the command is known to go on.
	checked int
}

// follow forgets the command if it ends before i.
func (c *command) follow(s string, i int) {
	if (c.clients[0] != nil || c.hasUser) && (i-c.checked > lookAhead || endsCommand(s, c.checked, i)) {
		*c = command{}
	}
	c.checked = i
}

// endsCommand reports whether a command ends in s[from:to]. One goes on over lines after a backslash, and in a JSON or YAML list.
func endsCommand(s string, from, to int) bool {
	for i := from; i < to; i++ {
		switch s[i] {
		case '|', ';', '&':
			if is(byteAt(s, i+1), blank|eol) {
				return true
			}
		case '\n':
			before, after := byteAt(s, skipBack(s, i, blank|eol)-1), s[skip(s, i+1, blank):]
			if !oneOf(before, `\,[`) && !startsWithAny(after, "-", "args", `"args`) {
				return true
			}
		}
	}
	return false
}

// startCommand notes a client whose name ends at i, and recognises a secret among its operands.
func (sc *scanner) startCommand(c *client, i int) {
	s := sc.s
	if strings.HasPrefix(s[i:], ".exe") {
		i += len(".exe")
	}
	if !is(byteAt(s, i), blank|eol) && !oneOf(s[i], `"'`) {
		return
	}
	sc.command.follow(s, i)
	if c.options == "" && c.separator == "" && c.operand == nil {
		sc.command = command{checked: i}
		return
	}
	all := &sc.command.clients
	*all = [3]*client{c, all[0], all[1]}
	if c.operand == nil || !is(s[min(i, len(s)-1)], blank) && !oneOf(byteAt(s, i), `"'`) {
		return
	}
	if c.storesSecrets {
		sc.secretCommand(i)
	}
	places, words := arguments(s, i)
	n := c.operand(words)
	if n < 0 || n >= len(words) || strings.HasPrefix(words[n], "-") || isStatus(words[n]) {
		return
	}
	hit := places[n]
	if c.logins == "" && c.separator != "" {
		hit = loginPassword(s, hit, c.separator)
	}
	if at := strings.LastIndexByte(hit.in(s), '@'); c.separator == "/" && at >= 0 {
		hit.end = hit.start + at
	}
	sc.add(accepted(s, secret, hit))
	if len(words) == 5 && n == 2 && startsWithAny(words[3], "aes", "des") { // SNMP's second password
		sc.add(accepted(s, secret, places[4]))
	}
}

// arguments returns the words of a command from i on.
func arguments(s string, i int) (places []span, words []string) {
	const most = 12
	for s = s[:min(len(s), i+lookAhead)]; len(words) < most; {
		v := nextArgument(s, i)
		text := v.in(s)
		if !v.found() || equalsAny(text, "|", "||", "&&", ">", ">>", "#", "2>&1") || strings.HasPrefix(text, ">/") ||
			strings.HasPrefix(text, "2>") {
			break
		}
		places, words, i = append(places, v), append(words, text), v.end
		if byteAt(s, i) == ';' {
			break
		}
	}
	return places, words
}

// nextArgument returns the word after the one that ends at i: in a shell command, or in a JSON or YAML list.
func nextArgument(s string, i int) span {
	s = s[:min(len(s), i+2*lookAhead)]
	from := i
	if strings.HasPrefix(s[i:], `\"`) {
		i++
	}
	if oneOf(byteAt(s, i), `"'`) {
		i++
	}
	closed := i
	i = skip(s, i, blank)
	if strings.HasPrefix(s[i:], "/>") && closed > from { // <arg value="…"/>
		next := skip(s, i+len("/>"), blank|eol)
		tag := s[next:skip(s, min(len(s), next+1), nameByte)]
		if !strings.HasPrefix(s[next:], tag+` value="`) {
			return span{}
		}
		v, _ := word(s, next+len(tag+" value="))
		return v
	}
	switch c := byteAt(s, i); {
	case i == len(s):
		return span{}
	case c == ',' && i == closed && closed > from && !oneOf(byteAt(s, skip(s, i+1, blank|eol)), `"'\`):
		return span{} // the next argument of a function
	case c == ',' && i == closed, c == '\\' && is(byteAt(s, i+1), eol):
		i = skip(s, i+1, blank|eol)
	case c == 0:
		i++
	case c == '<' && strings.HasPrefix(s[i:], "</"): // a list in XML
		i = skip(s, skip(s, i+2, nameByte)+1, blank|eol)
		i = skip(s, i+1, nameByte) + 1
		if byteAt(s, i-1) != '>' {
			return span{}
		}
	case is(c, eol):
		i = skip(s, i, blank|eol)
		if !strings.HasPrefix(s[i:], "- ") || !follows(s, from, "- ") {
			return span{}
		}
		i = skip(s, i+1, blank)
	case i == closed:
		return span{}
	}
	v, _ := word(s, i)
	return v
}

// option recognises the value of a short option of a known client. The word after the dash starts at i.
func (sc *scanner) option(i int) span {
	s, letter := sc.s, sc.s[i]
	if byteAt(s, i-2) == '-' {
		return sc.userOption(i)
	}
	if !is(byteAt(s, i-2), blank|eol) && !oneOf(s[i-2], `"'`) {
		return span{}
	}
	sc.command.follow(s, i)
	if last := skip(s, i, alnum) - 1; last > i && last < i+4 && is(byteAt(s, last+1), blank) && sc.command.takesGroup(s[i:last+1]) {
		i, letter = last, s[last]
	}
	alone := is(byteAt(s, i+1), blank|eol) || oneOf(s[i+1], `"'\,`) && (s[i+1] == byteAt(s, i-2) || oneOf(s[i+1], `\,`))
	if strings.HasPrefix(s[i:], "hp") && !alone && follows(s, i, "rar ") {
		i, letter = i+1, 'p' // RAR's -hp is -p for the names too
	}
	v, _ := word(s, i+1)
	if alone {
		v = nextArgument(s, i+1)
	}
	text := v.in(s)
	if !v.found() || alone && text[0] == '-' || isPorts(text) {
		return span{}
	}
	for _, c := range sc.command.clients {
		switch {
		case c == nil:
		case oneOf(letter, c.logins):
			return loginPassword(s, v, c.separator)
		case !oneOf(letter, c.options), c.glued && alone && !looksStrong(text):
		case alone || c.glued || !isLongOption(s, i) || c.shortOnly:
			return accepted(s, secret, v)
		}
	}
	if oneOf(letter, "uU") {
		sc.command.hasUser, sc.command.userEnd = true, v.end
		if password := loginPassword(s, v, ":"); alone && password.found() && looksStrong(password.in(s)) {
			return password
		}
	}
	if alone && oneOf(letter, "pPwW") && (sc.command.hasUser && looksStrong(text) || onlyAPassword(text)) {
		return v
	}
	if alone && oneOf(letter, "pP") && sc.command.hasUser && i-sc.command.userEnd <= len(`", "-`) && sc.command.clients[0] == nil {
		return likelyPassword(s, v) // right after the user
	}
	return span{}
}

// takesGroup reports whether letters are options written together, as in curl -sSu, of which only the last takes a secret.
func (c *command) takesGroup(letters string) bool {
	for _, client := range c.clients {
		if client != nil && !client.glued && client.operand == nil && skip(letters, 0, letter) == len(letters) {
			return strings.IndexAny(letters, client.options+client.logins) == len(letters)-1
		}
	}
	return false
}

// isLongOption reports whether the option at i is a word with one dash, as in -passin or -key.
func isLongOption(s string, i int) bool {
	end := skip(s, i+1, lower|joiner)
	return end > i+1 && (is(byteAt(s, end), blank|eol) || s[end] == '=')
}

func isPorts(text string) bool {
	return strings.Trim(text, "0123456789:.") == "" && (len(text) <= 5 || strings.Contains(text, ":"))
}

// userOption recognises --user NAME:PASSWORD and similar options.
func (sc *scanner) userOption(i int) span {
	s := sc.s
	name := near(s, i, maxWord)
	name = name[:skip(name, 0, base64URL)]
	if !equalsAny(name, "user", "username", "proxy-user", "cert") {
		return span{}
	}
	sc.command.follow(s, i)
	sc.command.hasUser = true
	v := nextArgument(s, i+len(name))
	if byteAt(s, i+len(name)) == '=' {
		v, _ = word(s, i+len(name)+1)
	}
	for _, c := range sc.command.clients {
		if c != nil && c.logins != "" {
			return loginPassword(s, v, c.separator)
		}
	}
	if password := loginPassword(s, v, ":"); password.found() && looksStrong(password.in(s)) {
		return password
	}
	return span{}
}

// optionValue recognises the value of an option that names a secret, such as --password. The option ends at i.
func optionValue(s string, at site, k kind, i int) span {
	v := nextArgument(s, i)
	text := v.in(s)
	// Two spaces start the description in a --help text, where a value is written as PASSWORD.
	describes := strings.HasPrefix(s[i:], "  ") || isStatus(text) || isTypeName(text) ||
		text == strings.ToUpper(text) && namesASecret(text)
	switch {
	case !v.found(), oneOf(text[0], "-<[(=:|>&") && !looksGenerated(text), strings.HasPrefix(text, "--"), describes && !looksStrong(text):
		return span{}
	case strings.HasPrefix(text, "pass:"):
		return span{} // it is found as an assignment
	case k == ifPassword && isLikelySecret(at.name) && mayBePassword(text) && !strings.Contains(text, ":"):
	case k < secret:
		return doubtfulValue(s, k, v.start-quoteLength(oneOf(s[v.start-1], `"'`)))
	case !is(at.before, blank|eol) && !oneOf(at.before, `"'[>`):
		return span{}
	}
	return accepted(s, secret, v)
}

// pipedPassword recognises echo PASSWORD | sudo -S and similar commands, by the pipe at i.
func pipedPassword(s string, i int) span {
	if byteAt(s, i-1) == '|' || byteAt(s, i+1) == '|' {
		return span{}
	}
	from := max(0, i-2*lookBehind)
	from += strings.LastIndexByte(s[from:i], '|') + 1
	if line := s[from:i]; !strings.Contains(line, "echo ") && !strings.Contains(line, "printf ") {
		return span{}
	}
	from += strings.LastIndexByte(s[from:i], '\n') + 1
	writer := max(strings.LastIndex(s[from:i], "echo "), strings.LastIndex(s[from:i], "printf "))
	if writer < 0 {
		return span{}
	}
	reader, _, _ := strings.Cut(near(s, i+1, 160), "\n")
	reader, _, _ = strings.Cut(reader, "|")
	if !readsPassword(reader) {
		return span{}
	}
	places, _ := arguments(s[:i], skip(s, from+writer, letter))
	if len(places) == 0 {
		return span{}
	}
	return inputPassword(s, places[len(places)-1], reader)
}

// hereStringPassword recognises kinit <<< PASSWORD and similar commands, by the operator at i.
func hereStringPassword(s string, i int) span {
	reader := s[skipBack(s, i, visible|blank):i]
	if !strings.HasPrefix(s[i:], "<<<") || !readsPassword(reader) {
		return span{}
	}
	v, _ := word(s, skip(s, i+len("<<<"), blank))
	return inputPassword(s, v, reader)
}

// readsPassword reports whether a command takes a secret on its standard input.
func readsPassword(command string) bool {
	for _, part := range [...]string{"passwd", "sudo -S", "-stdin", "kinit", "cryptsetup", "--with-token", "-fd 0", "secret create"} {
		if strings.Contains(command, part) {
			return true
		}
	}
	return false
}

func inputPassword(s string, input span, reader string) span {
	if strings.Contains(reader, "chpasswd") {
		return loginPassword(s, input, ":")
	}
	return accepted(s, secret, input)
}
