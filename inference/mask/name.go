package mask

import "strings"

// kind classifies a name by what it says about the value assigned to it.
type kind int

const (
	ordinary    kind = iota
	ifGenerated      // a secret if the value looks generated, as after "key"
	ifPassword       // a secret if the value looks like a password
	secret           // whatever the value is
	credential       // an Authorization header: a scheme, then the secret
	cookie           // the rest of the header
)

// accepts reports whether a name of this kind makes value a secret.
func (k kind) accepts(value string) bool {
	switch {
	case k == ordinary, harmless(value):
		return false
	case k == ifGenerated:
		return looksGenerated(value) && !isDigest(value)
	case k == ifPassword:
		return looksLikePassword(value)
	}
	return true
}

// stems has a part of each word that kindOfWord and mentionsLogin know, besides those that end in "pw".
// No two start with the same three letters.
const stems = "pass pwd ecret cred token key auth cookie psk sig salt munity pepper nnwort senha rasena pin otp mnemo login bhook " +
	"bearer ncrypt user nnect snmp radius tacacs eap"

var (
	// A qualifier says which secret it is, or how it is written: DB_PASSWORD_PROD.
	isQualifier = wordSet(`prod production prd dev development stage staging stg test qa uat live local old new current previous primary
		secondary backup main default admin root user master replica ro rw hash hashed encrypted enc encoded plain plaintext b base hex
		raw value val string str data confirm confirmation again readonly readwrite sha md nt v`)
	// A descriptor says that the value is about a secret, and is not one itself: PASSWORD_FILE.
	isDescriptor = wordSet(`file files filename path dir directory url uri endpoint name names id ids ref arn type types length len size
		count limit ttl timeout lifetime expiry expires expiration at age days policy method methods mode algorithm algo alg encryption
		scheme format field label header prefix pattern regex command cmd helper provider version host server port class env var
		fingerprint namespace plugin backend engine store authentication usage time date changed issuer audience source location realm
		region zone subject title message template`)
	// These come before a secret word that means something else: max_token, proxy_pass.
	isNoSecretOf = wordSet(`no ask has is use show hide skip enable allow need needs max min num next page continuation cancellation
		eos bos pad unk sep cls existing pull update forgot per first fastcgi uwsgi scgi grpc memcached render`)
	isSecretKeyOf = wordSet(`api access secret private priv shared preshared account master encryption signing hmac jwt wep wpa unseal`)
	isPublicKeyOf = wordSet(`public pub gpg pgp host cache primary foreign sort partition hash range idempotency object s row
		project ssh site publishable topology lock message translation unique index group dedup issue config tag label kms recv`)
	isOtherPass = wordSet(`bypass compass surpass overpass underpass trespass encompass askpass getpass lowpass highpass bandpass
		multipass subpass lastpass nopass nopasswd chpasswd htpasswd smbpasswd mkpasswd gpasswd oldpwd getpwd`)
	isWeakWord = wordSet(`auth credential credentials creds cred salt pepper userpwd basicauth authcode passcode otp totp webhook bearer`)
)

// kindOf judges a name by its words, in any of the usual spellings.
func kindOf(name string) kind {
	isError := startsWithAny(name, "err") && is(byteAt(name, len("err")), upper) && is(name[1], lower) // ErrBadPassword
	if isError || equalsAny(name, "user.signingkey", "PublicKeyToken", "from_secret") {
		return ordinary
	}
	if endsWithAny(name, "secret_id", "secret-id", "secretid") {
		return ifPassword
	}
	if endsWithAny(name, "key-data", "key-string", "authtok", "keyMaterial", "erlang_cookie") {
		return secret
	}
	rest, word := lastWord(name)
	for isQualifier(word) && rest != "" {
		rest, word = lastWord(rest)
	}
	if isDescriptor(word) {
		return ordinary
	}
	if equalsAny(word, "iv") && rest != "" {
		return ifGenerated
	}
	// With other words after it, a secret word may still mean the value: SECRET_FOR_CI.
	for limit := cookie; word != ""; limit = ifPassword {
		earlier, before := lastWord(rest)
		k := kindOfWord(before, word)
		switch {
		case limit == cookie && k != ordinary:
			return k
		case k == secret && !equalsAny(word, "pass", "pw"):
			return ifPassword
		case k != ordinary && k < secret:
			return ifGenerated
		}
		rest, word = earlier, before
	}
	return ordinary
}

func kindOfWord(before, word string) kind {
	switch {
	case len(word) < 2, isOtherPass(word):
		return ordinary
	case endsWithAny(word, "key"):
		if len(word) > len("key") {
			before = word[:len(word)-len("key")]
		}
		return kindOfKey(before)
	case endsWithAny(word, "password", "passwd", "passphrase", "passwort", "secret", "token", "pass", "pwd", "psk", "community"),
		equalsAny(word, "pw", "rootpw", "bindpw", "adminpw", "dbpw", "userpw", "masterauth", "kennwort", "senha", "contrasena",
			"mnemonic"):
		if isNoSecretOf(before) || equalsAny(before, "proxy") && word == "pass" {
			return ordinary
		}
		if equalsAny(word, "community") && !equalsAny(before, "snmp", "server") {
			return ifPassword
		}
		return secret
	case equalsAny(word, "authorization"):
		return credential
	case equalsAny(word, "cookie"):
		return cookie
	case isWeakWord(word), equalsAny(word, "login", "passwords"), endsWithAny(word, "pw", "salt") && word != "basalt":
		return ifPassword
	case equalsAny(word, "keys") && isPublicKeyOf(before):
		return ordinary
	case equalsAny(word, "sig", "signature", "keys", "secrets", "tokens", "pin", "encrypt"):
		return ifGenerated
	}
	return ordinary
}

func kindOfKey(before string) kind {
	switch {
	case before == "":
		return ifGenerated
	case isSecretKeyOf(before):
		return secret
	case isPublicKeyOf(before), equalsAny(before, "mon", "hot", "tur", "don"):
		return ordinary
	}
	return ifPassword
}

type judgedName struct {
	name          string
	kind          kind
	mentionsLogin bool
}

func (sc *scanner) judge(name string) *judgedName {
	cached := &sc.names[(len(name)*7+int(name[0])*3+int(name[len(name)-1]))%len(sc.names)]
	if cached.name != name {
		*cached = judgedName{name, kindOf(name), mentionsLogin(name)}
	}
	return cached
}

// named recognises the secret that belongs to a name.
func (sc *scanner) named(name span) span {
	judged := sc.judge(name.in(sc.s))
	k := judged.kind
	if byteAt(sc.s, name.end) == '(' {
		sc.add(loginCall(sc.s, judged.name, name.end))
	}
	if k == ordinary {
		if strings.HasPrefix(judged.name, "user_") {
			sc.add(jaasUser(sc.s, name))
		}
		if judged.mentionsLogin {
			sc.nearby(name.end)
		}
		return span{}
	}
	hit := sc.valueOf(name, k)
	if !hit.found() {
		sc.nearby(name.end)
	}
	if _, last := lastWord(judged.name); !hit.found() && k == secret && isEnglishName(last) {
		sc.column(name)
	}
	return hit
}

// valueOf goes by what follows the name.
func (sc *scanner) valueOf(name span, k kind) span {
	s := sc.s
	at, after := siteOf(s, name), name.end
	if strings.HasPrefix(s[after:], "[]") {
		after += len("[]")
	}
	for after < name.end+3 && oneOf(byteAt(s, after), `"'\]`) {
		after++
	}
	closed := after > name.end
	next := skip(s, after, blank)
	switch c := byteAt(s, next); {
	case at.isElement(s):
		return element(s, k, name.end)
	case c == '=', c == ':':
		return assignment(s, at, k, next)
	case k == secret && startsWithAny(s[next:], "||=", "??=", "??", "||", "?:", ") {", ") ??", ") ||", ") or "):
		return fallback(s, next)
	case c == '?' && byteAt(s, next+1) == '=':
		return assignment(s, at, k, next+1)
	case c == '(' && next == name.end:
		return callArgument(s, at, k, next)
	case c == ')' && closed && k == secret:
		return typedInto(s, name.end)
	case strings.HasPrefix(at.name, "-"):
		return optionValue(s, at, k, name.end)
	}
	if hit := pairedValue(s, at, k, after); hit.found() {
		return hit
	}
	if byteAt(s, next) == ',' && (closed || at.before == '{') {
		return nextLiteral(s, at, k, next)
	}
	if k == secret && is(byteAt(s, next), eol) {
		return redirectedValue(s, at)
	}
	if next > after {
		return directive(s, at, k, next)
	}
	return span{}
}
