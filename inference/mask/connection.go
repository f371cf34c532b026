package mask

import "strings"

// urlPassword recognises user:password@ at i, just after a URL's scheme.
func urlPassword(s string, i int) span {
	url := near(s, i, 1024)
	url = url[:skip(url, 0, visible)]
	if !strings.Contains(url, "@") {
		return span{}
	}
	url, _, _ = strings.Cut(url, `"`)
	url, _, _ = strings.Cut(url, "://")
	colon := strings.IndexAny(url, ":/?#[")
	if user, _, ok := strings.Cut(url, "@"); ok && (colon < 0 || colon > len(user)) {
		// A token may take the place of the user. One with a vendor's prefix is recognised by that prefix.
		vendors := tokenScanner{s: user, prefixTable: prefixes()}
		if (len(user) >= 20 && looksGenerated(user) || onlyAPassword(user)) && !vendors.at(0).found() {
			return span{i, i + len(user)}
		}
	}
	if colon < 0 || url[colon] != ':' {
		return span{}
	}
	rest := url[colon+1:]
	// People leave / ? # and @ unescaped in passwords, so only a number before
	// one of them is taken for a port.
	at := strings.IndexByte(rest, '@')
	if port := skip(rest, 0, digit); at < 0 || port > 0 && oneOf(rest[port], "/?,") {
		return span{}
	}
	authority := rest[at:]
	if end := strings.IndexAny(authority, "/?#,"); end >= 0 {
		// Unless it looks like a host, this may still be the password.
		if host := authority[:end]; strings.ContainsAny(host, ".:") {
			authority = host
		}
	}
	at += strings.LastIndexByte(authority, '@')
	if harmless(rest[:at]) {
		return span{}
	}
	return span{i + colon + 1, i + colon + 1 + at}
}

// loginBefore recognises a login without a scheme, by the @ at i: Go's user:password@tcp(…),
// Oracle's user/password@…, and user:password@host.
func loginBefore(s string, i int) span {
	start := skipBack(s, i, visible)
	field := s[start:i]
	if !strings.ContainsAny(field, ":/") || strings.Contains(field, "://") {
		return span{}
	}
	if _, login, isOracle := strings.Cut(field, ":thin:"); isOracle {
		return loginPassword(s, span{i - len(login), i}, "/")
	}
	host := s[i+1:]
	isDriver := startsWithAny(host, "tcp(", "unix(", "tcp6(", "cloudsql(", "(", "/")
	// The user starts after a quote, a bracket or NAME=.
	separator := strings.IndexAny(field, ":/")
	if oneOf(byteAt(field, separator+1), `"'`) { // the colon of a JSON field
		separator += 1 + strings.IndexAny(field[separator+1:]+":", ":/")
	}
	if separator >= len(field) || !is(byteAt(field, separator-1), alnum) {
		return span{}
	}
	password := span{start + separator + 1, i}
	text := password.in(s)
	switch {
	case harmless(text), startsWithAny(host, "sha256:"):
		return span{}
	case isDriver && field[separator] == ':', strings.HasPrefix(host, "//"):
		return password
	case field[separator] == ':' && follows(s, start, "register", "proxy", "mysql", "--uri") && mayBePassword(text):
		return password
	case !strings.Contains(text, "/") && !strings.HasSuffix(field[:separator], "mailto") && looksStrong(text):
		return password
	}
	return span{}
}
