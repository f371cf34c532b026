package mask

import "strings"

// startsStatement has the first words of lines that are not prose: the statements of routers, daemons and installers,
// and commands whose settings are bare words.
var startsStatement = wordSet(`snmp-server snmp-agent radius-server tacacs-server hwtacacs radius tacacs server server-private
	crypto ip ipv6 ntp ppp enable username user local-user neighbor standby vrrp glbp isis area set key-string pre-shared-key
	authentication-key wpa-psk auth_key shared_secret stats sentinel ipmitool rclone nmcli iwconfig git npm pnpm yarn pip poetry
	pdftk proxy_set_header requestheader secure_link_secret d-i option wpa_cli`)

// statementValue recognises v, which follows a secret's name on such a line. It need not look like a password there.
func statementValue(s string, at site, v span) span {
	lineStart := skipBack(s, at.nameStart, visible|blank)
	first := skip(s, lineStart, blank)
	keyword := s[first:skip(s, first, base64URL)]
	switch {
	case at.name == "PASS" && at.ownLine && endsLine(s, v.end) && !startsWithAny(v.in(s), "test"): // FTP, POP3 and IRC
		return likelyPassword(s, v)
	case at.name == "login" && at.before == '+':
		return likelyPassword(s, nextArgument(s, v.end))
	case at.name == "password" && isNumber(v.in(s)) && v.end-v.start >= 6 && strings.HasSuffix(s[:v.start], " is "):
		return v
	case at.name == "LOGIN" && s[first:at.nameStart] == keyword+" " && is(byteAt(s, at.nameStart-2), digit): // IMAP, after a tag
		return likelyPassword(s, lastWordAfter(s, v))
	case at.name == "AUTH" && (at.ownLine || strings.HasSuffix(s[:at.nameStart], "> ")):
		return redisLogin(s, v)
	case v.in(s) == "password" && strings.Contains(s[first:at.nameStart], "/"): // debconf: OWNER QUESTION password VALUE
		return lastWordAfter(s, v)
	case at.name == "Key" && v.in(s) == "Content": // netsh
		if i := skip(s, v.end, blank); byteAt(s, i) == ':' {
			return value(s, at, skip(s, i+1, blank), true)
		}
		return span{}
	case v.in(s) == "/d" && strings.HasSuffix(s[:at.nameStart], "/v "): // reg add
		return accepted(s, secret, nextArgument(s, v.end))
	case setsPassword(s, at) && !strings.HasPrefix(v.in(s), "-"):
		if endsLine(s, v.end) && startsWithAny(at.name, "set-") {
			return likelyPassword(s, v)
		}
		return likelyPassword(s, lastWordAfter(s, v))
	case !is(byteAt(s, lineStart-1), eol), !startsStatement(keyword), is(s[first], upper) && keyword != "RequestHeader":
		return span{}
	case keyword == "sentinel" && at.name == "auth-pass":
		return lastWordAfter(s, v)
	case keyword == "wpa_cli":
		return accepted(s, secret, v)
	case keyword == "stats":
		return loginPassword(s, v, ":")
	case equalsAny(keyword, "git", "npm", "pnpm", "yarn", "pip", "poetry") && !follows(s, at.nameStart, " config "),
		equalsAny(keyword, "user", "server", "set", "enable", "option", "area") && !isTerse(s[first:at.nameStart], at.name),
		keyword == "server" && !endsLine(s, v.end),
		equalsAny(at.name, "login", "auth", "keys", "credentials"):
		return span{}
	}
	return likelyPassword(s, v)
}

// lastWordAfter returns the word after v, if it ends the line.
func lastWordAfter(s string, v span) span {
	last := nextArgument(s, v.end)
	if !last.found() || !endsLine(s, last.end) {
		return span{}
	}
	return accepted(s, secret, last)
}

// redisLogin recognises AUTH PASSWORD and AUTH USER PASSWORD, by the first word.
func redisLogin(s string, v span) span {
	if endsLine(s, v.end) {
		return likelyPassword(s, v)
	}
	return likelyPassword(s, lastWordAfter(s, v))
}

// jaasUser recognises Kafka's user_NAME="PASSWORD".
func jaasUser(s string, name span) span {
	if !strings.HasPrefix(s[name.end:], `="`) {
		return span{}
	}
	if before := s[max(0, name.start-lookAhead):name.start]; !strings.Contains(before, "LoginModule") {
		return span{}
	}
	v, _ := word(s, name.end+1)
	return accepted(s, secret, v)
}

// loginList recognises the lines of user:password that follow chpasswd, in cloud-init or in a here-document.
func (sc *scanner) loginList(name span) span {
	s := sc.s[:min(len(sc.s), name.end+lookAhead)]
	if rest := restOfLine(s, name.end); rest != ":" && !strings.Contains(rest, "<<") {
		return span{}
	}
	for l := nextLine(s, lineAt(s, name.start)); l.name != ""; l = nextLine(s, l) {
		if l.value < l.end && s[l.value-1] == ':' {
			sc.add(accepted(s, secret, span{l.value, l.end}))
		}
	}
	return span{}
}

// setsPassword reports whether the name is a subcommand such as set-initial-password or user:password.
func setsPassword(s string, at site) bool {
	if !endsWithAny(at.name, "password") {
		return false
	}
	return !at.ownLine && startsWithAny(at.name, "set-", "reset-", "change-", "setpass", "changepass") ||
		strings.HasSuffix(s[:at.nameStart], " user:")
}

// redirectedValue recognises echo PASSWORD > FILE, by the file's name.
func redirectedValue(s string, at site) span {
	arrow := skipBack(s, skipBack(s, at.nameStart, visible), blank) - 1
	if byteAt(s, arrow) != '>' || at.name == "passwd" {
		return span{}
	}
	start := skipBack(s, arrow, visible|blank)
	echo := strings.LastIndex(s[start:arrow], "echo ")
	if echo < 0 {
		return span{}
	}
	places, _ := arguments(s[:arrow], start+echo+len("echo"))
	if len(places) == 0 {
		return span{}
	}
	return likelyPassword(s, places[len(places)-1])
}

// addMask recognises what a step of GitHub Actions asks to be hidden.
func (sc *scanner) addMask(name span) span {
	s := sc.s
	if !strings.HasSuffix(s[:name.start], "::add-") || !strings.HasPrefix(s[name.end:], "::") {
		return span{}
	}
	v, _ := word(s, name.end+len("::"))
	return likelyPassword(s, v)
}

// webKey recognises the private members of a JSON Web Key, around its member kty.
func (sc *scanner) webKey(name span) span {
	const reach = 4 << 10
	s := sc.s
	if byteAt(s, name.end) != '"' || name.start < sc.webKeyEnd {
		return span{}
	}
	from := max(sc.webKeyEnd, name.start-reach)
	from += strings.LastIndexByte(s[from:name.start], '{') + 1
	rest, _, _ := strings.Cut(near(s, name.end, reach), "}")
	sc.webKeyEnd = name.end + len(rest)
	for _, member := range [...]string{`"k":`, `"d":`, `"p":`, `"q":`, `"dp":`, `"dq":`, `"qi":`} {
		if i := strings.Index(s[from:sc.webKeyEnd], member); i >= 0 {
			v, _ := word(s, skip(s, from+i+len(member), blank))
			sc.add(accepted(s, secret, v))
		}
	}
	return span{}
}

// isTerse tells a statement from a sentence that starts with the same word, by what leads up to the name.
func isTerse(lead, name string) bool {
	return len(strings.Fields(lead)) <= 2 && endsWithAny(name, "password", "passwd", "secret", "community", "key")
}
