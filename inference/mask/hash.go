package mask

import "strings"

var (
	isCryptScheme = wordSet(`1 2 3 5 6 7 8 9 y gy 2a 2b 2x 2y apr1 argon2i argon2d argon2id md5 sha1
		scrypt pbkdf2 pbkdf2-sha1 pbkdf2-sha256
		pbkdf2-sha512 bcrypt-sha256 p h s a nt`)
	isHashScheme = wordSet(`sha ssha sha256 ssha256 sha512 ssha512 md5 smd5 crypt md5-crypt
		sha256-crypt sha512-crypt blf-crypt argon2 argon2i
		argon2id pbkdf2 pbkdf2-sha256 pbkdf2-sha512 pbkdf2_sha256 pkcs5s2 cram-md5 bcrypt scrypt plain noop cleartext`)
)

// hashEnd returns the end of the hash whose fields start at i.
func hashEnd(s string, i int, separators string) int {
	end := i
	for end < len(s) && end < i+lookAhead && (is(s[end], opaque) || oneOf(s[end], separators)) {
		end++
	}
	return end
}

// cryptHash recognises the crypt(3) hashes of shadow and htpasswd files. Compose files and shells escape the dollars.
func cryptHash(s string, i int) span {
	label := near(s, i+1, 16)
	length := skip(label, 0, base64URL)
	if !oneOf(byteAt(label, length), `$\`) || !isCryptScheme(label[:length]) {
		return span{}
	}
	start := i + length + 2
	end := hashEnd(s, start, `$,\`)
	if end-start < 20 || !looksRandom(s[start:end]) {
		return span{}
	}
	return span{start, end}
}

// schemeHash recognises {SSHA}… and similar hashes of LDAP, Dovecot and Spring.
func schemeHash(s string, i int) span {
	label := near(s, i+1, 16)
	length := skip(label, 0, base64URL)
	if byteAt(label, length) != '}' || byteAt(s, i-1) == '$' || !isHashScheme(label[:length]) {
		return span{}
	}
	start := i + length + 2
	if end := hashEnd(s, start, "$,!@#%^&"); end-start >= 6 && is(s[start], alnum|sign) || end-start >= 20 {
		return span{start, end}
	}
	return span{}
}

// mysqlHash recognises a star and 40 capital hex digits.
func mysqlHash(s string, i int) span {
	hash := near(s, i+1, 41)
	hash = hash[:skip(hash, 0, upper|digit)]
	if len(hash) == 40 && isHex(hash) {
		return span{i + 1, i + 41}
	}
	return span{}
}

// postgresHash recognises md5 and 32 hex digits, as one word.
func postgresHash(word string) bool {
	return len(word) == 35 && strings.HasPrefix(word, "md5") && isHex(word[3:])
}

// labelledHash recognises the hashes of PostgreSQL, Django, Werkzeug and GRUB, which start with their method's name.
func (sc *scanner) labelledHash(name span) span {
	s := sc.s
	end := hashEnd(s, name.end, "$:")
	fields := s[name.end:end]
	first := strings.IndexByte(fields, '$')
	if strings.HasSuffix(s[:name.start], "grub.") {
		first = 0
	}
	if first < 0 || len(fields)-first < 24 {
		return span{}
	}
	return span{name.end + first + 1, end}
}
