package mask

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"strings"
)

// reachOf says where a secret can be masked by its value without harm to other text.
func reachOf(secret string) reach {
	switch {
	case len(secret) < minKnown, harmless(secret), strings.Contains(secret, Placeholder):
		return nowhere
	case isCommonValue(secret), strings.Trim(secret, secret[:1]) == "":
		return nowhere
	}
	plain := skip(secret, 0, letter|joiner|dot|blank) == len(secret) || skip(secret, 0, digit|dot) == len(secret)
	switch {
	case plain && len(secret) < 8:
		return nowhere
	case plain && len(secret) < 12, len(secret) < 8:
		return asWord
	}
	return anywhere
}

// isCommonValue has words that are passwords in examples and on developers' computers, and also occur in ordinary text.
var isCommonValue = wordSet(`password passwords passphrase changeme changeit change-me change_me
	postgres postgresql mongodb rabbitmq keycloak wordpress
	nextcloud database localhost 127.0.0.1 0.0.0.0 administrator developer development production staging testing example examples
	default required optional disabled enabled undefined redacted internal external application elasticsearch opensearch
	clickhouse cassandra influxdb prometheus grafana airflow superset minioadmin sonarqube jenkins kubernetes container
	raspberry anonymous username readonly replicator replication template placeholder something anything whatever
	lm-studio not-needed homestead security insecure encrypted generated settings endpoint frontend backend
	postgis timescale guacamole zookeeper registry operator monitoring exporter service credentials
	sha256 sha512 base64 oauth2 ed25519 python3 12345678 123456789 1234567890`)

// namesASecret reports whether value is an identifier such as nextToken or db_password.
func namesASecret(value string) bool {
	if len(value) > 64 || skip(value, 0, letter|joiner|dot) < len(value) || skip(value, 0, lower) == len(value) {
		return false
	}
	return kindOf(value) != ordinary
}

// encodedForms returns a secret as programs write it into URLs, JSON, XML, shell commands and dumps.
func encodedForms(secret string) []string {
	forms := []string{hex.EncodeToString([]byte(secret))}
	forms = append(forms, strings.ToUpper(forms[0]))
	if skip(secret, 0, nameByte) < len(secret) {
		query := url.QueryEscape(secret)
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(secret)
		forms = append(forms,
			query, strings.ReplaceAll(query, "+", "%20"), strings.ReplaceAll(query, "%2F", "/"), lowerEscapes(query),
			url.PathEscape(secret),
			escaped, strings.ReplaceAll(escaped, "/", `\/`),
			strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`).Replace(escaped),
			html.EscapeString(secret), strings.ReplaceAll(secret, "'", `'\''`), strings.ReplaceAll(secret, "'", "''"),
			strings.ReplaceAll(secret, "$", "$$"), strings.ReplaceAll(secret, "$", `\$`),
		)
		forms = append(forms, shellForms(secret)...)
	}
	// In base64, a secret has three spellings, by how many bytes come before it.
	for before := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, before), secret...))
		own := encoded[(before*8+5)/6 : (before+len(secret))*8/6]
		if len(own) >= 8 {
			forms = append(forms, own, strings.ReplaceAll(strings.ReplaceAll(own, "+", "-"), "/", "_"))
		}
	}
	whole := base64.StdEncoding.EncodeToString([]byte(secret))
	return append(forms, whole, base64.StdEncoding.EncodeToString([]byte(secret+"\n")))
}

func lowerEscapes(query string) string {
	out := []byte(query)
	for i, c := range out {
		if c == '%' {
			out[i+1] |= 0x20
			out[i+2] |= 0x20
		}
	}
	return string(out)
}

// decodedForms returns what an encoded secret stands for.
func decodedForms(secret string) (forms []string) {
	if unescaped, err := url.PathUnescape(secret); err == nil && unescaped != secret {
		forms = append(forms, unescaped)
	}
	if strings.ContainsAny(secret, `\&`) {
		forms = append(forms, html.UnescapeString(strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\/`, "/", `\:`, ":").Replace(secret)))
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(secret, "="))
	if text := string(decoded); err == nil && isText(text) {
		if _, password, isLogin := strings.Cut(text, ":"); isLogin && !strings.Contains(password, "/") {
			forms = append(forms, password)
		}
		forms = append(forms, text)
	}
	return forms
}

func isText(s string) bool {
	for i := range len(s) {
		if c := s[i]; c > '~' || c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return false
		}
	}
	return true
}

// pieces returns the substrings of a generated secret, so that it is masked also where a line break or a column cuts it.
func pieces(secret string) (all []string) {
	const length = 12
	if len(secret) < length+4 || len(secret) > 128 || skip(secret, 0, opaque) < len(secret) {
		return nil
	}
	for i := 0; i+length <= len(secret); i++ {
		if piece := secret[i : i+length]; classChanges(piece) >= 3 {
			all = append(all, piece)
		}
	}
	return all
}
