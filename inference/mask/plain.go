package mask

import "strings"

// isSettingWord has words that settings, options and messages put where a password could be.
var isSettingWord = wordSet(`always never once all any some both other same same-origin include omit basic digest bearer simple
	plain text clear cleartext local remote global system user users admin group owner public private shared static dynamic manual
	custom normal strict weak strong short long low medium high old new empty blank secure insecure internal external native legacy
	default ldap kerberos gssapi ntlm oidc oauth saml jwt sasl scram pam radius tacacs cert certificate anonymous trust peer ident
	login logout vault keyring keychain cache memory disk redis database session header query cookie json yaml xml binary random hash
	bcrypt scrypt crypt yescrypt argon sha md5 rsa ecdsa aes hmac generate export import chain list show get set add remove delete
	update create change check verify test debug info warn warning allow deny accept reject permit require prefer ignore skip keep
	force retry lock unlock timeout busy ready active inactive success manager management support here there now later again below
	above first last next only also just like about after before without within into over per via but because then than they them its
	are were have been value values input output data config settings account accounts recovery rules history complexity strength
	help usage hint minimum maximum prod dev stage main master file files name service server client agent provider unavailable
	present absent hex pending running waiting loading testing staging logging hashing handling nothing something primary secondary
	handler callback exchange`)

// mayBePassword is for places that are meant for a secret, but also hold settings or words. It takes whatever
// is not recognisably one of those, and so also a password such as "walnut".
func mayBePassword(value string) bool {
	if len(value) < 3 || harmless(value) || strings.ContainsAny(value, " \t") || strings.Contains(value, Placeholder) {
		return false
	}
	if looksLikePassword(value) {
		return true
	}
	if isFigure(value) || !is(value[0], alnum) || strings.ContainsAny(value, "/.=:()[]{}<>\"'`\\,;") {
		return false
	}
	if value == strings.ToUpper(value) && strings.Contains(value, "_") {
		return false // the name of a variable
	}
	for rest, word := lastWord(value); word != ""; rest, word = lastWord(rest) {
		if isPlainWord(word) {
			return false
		}
	}
	return true
}

func isPlainWord(word string) bool {
	return isStatus(word) || isSwitch(word) || isDescriptor(word) || isSettingWord(word) || isTypeName(word) || isEnglishName(word) ||
		len(word) > 1 && isAlgorithm(word) || len(word) > 6 && endsWithAny(word, "ed", "tion", "able", "ly")
}

// likelyPassword returns v if it may be a password.
func likelyPassword(s string, v span) span {
	if !v.found() || !mayBePassword(v.in(s)) {
		return span{}
	}
	return accepted(s, secret, v)
}

// isLikelySecret reports whether a name of the kind ifPassword is mostly that of a secret: LDAP_BIND_CREDENTIALS, PASSWORD_DB.
func isLikelySecret(name string) bool {
	rest, word := lastWord(name)
	_, before := lastWord(rest)
	isVariable := name == strings.ToUpper(name)
	switch {
	case equalsAny(word, "credential", "credentials", "passcode", "authkey"):
		return !isNoSecretOf(before)
	case equalsAny(word, "salt", "pepper", "community"):
		return before != "" || isVariable
	case equalsAny(word, "auth"):
		return isVariable && before != ""
	case equalsAny(word, "key"):
		return equalsAny(before, "auth", "authentication", "license", "licence", "fernet", "validation", "app", "admin", "client", "wifi")
	case endsWithAny(word, "pw"):
		return true
	}
	if equalsAny(before, "password") && equalsAny(word, "in", "out") {
		return true
	}
	return isVariable && equalsAny(before, "password", "passwd", "secret", "for") && !isPlainWord(word)
}
