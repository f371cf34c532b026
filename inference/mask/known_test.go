package mask

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAKnownSecretIsMaskedInAnyCompanyAndForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq8" + rapid.StringMatching(`[a-zA-Z0-9!#&/+=@ ]{5,40}`).Draw(t, "middle") + "v7"
		before := rapid.StringMatching(`[a-z:"= \n]{0,9}`).Draw(t, "before")
		after := rapid.StringMatching(`[a-z:"= \n]{0,9}`).Draw(t, "after")
		for name, encode := range map[string]func(string) string{
			"plain": func(s string) string { return s }, "query": url.QueryEscape, "path": url.PathEscape,
			"hex":    func(s string) string { return hex.EncodeToString([]byte(s)) },
			"base64": func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
			"UTF-16": func(s string) string { return strings.Join(strings.Split(s, ""), "\x00") + "\x00" },
		} {
			text := encode(before + secret + after)
			if masked, count := Text(text, secret); count == 0 || len(masked) > len(text)-len(secret)+len(Placeholder) {
				t.Fatalf("%s: %q became %q", name, text, masked)
			}
		}
	})
}

func TestWhatWasMaskedOnceStaysMasked(t *testing.T) {
	const keyLine = "q7Zt2Lw9Xc4Vb8NmK3pRs6Ty1Uf5Hj0Gd2Ae7Oi4Wx9Bn3wPl/Jh5Kd8sYv+r1Ec"
	for _, c := range [][2]string{
		{"DB_PASSWORD=hunter2", "tried «hunter2», not hunter22"},
		{"DB_PASSWORD=swordfish", "tried «swordfish», not swordfishes"},
		{"postgres://app:otter%40Dam7@db", "tried «otter@Dam7»"},
		{"kind: Secret\ndata:\n  a: d2FsbnV0N1RyZWU=", "it decodes to «walnut7Tree»"},
		{"Authorization: Basic Ym9iOndhbG51dDdUcmVl", "bob has «walnut7Tree»"},
		{"API_KEY=Zq8vLm3Rt7XwB2n9Kd4sYc6H", "cut off: «Zq8vLm3Rt7XwB2n9»…"},
		{"-----BEGIN PRIVATE KEY-----\n" + keyLine + "\nMz6Qa0Fk4Tn8Cg==\n-----END PRIVATE KEY-----",
			"found «" + keyLine + "» and «Mz6Qa0Fk4Tn8Cg==»."},
		{"POSTGRES_PASSWORD=postgres", "psql -U postgres"},
		{"PASSWORD=admin\nTOKEN=123456\nSECRET=development", "admin has 123456 rows in development"},
		{"password = userPassword", "func check(userPassword string)"},
	} {
		var m Masker
		m.Text(c[0])
		later := strings.NewReplacer("«", "", "»", "").Replace(c[1])
		if got, want := m.Text(later), marks.ReplaceAllString(c[1], Placeholder); got != want {
			t.Errorf("after %q\n got %q\nwant %q", c[0], got, want)
		}
	}
}

func TestSecretFiles(t *testing.T) {
	for name, content := range map[string]string{
		".env":             "\ufeffAPP=shop\r\nMAILER=walnut7Tree3x9Q\r\n",
		".env.local":       "\xff\xfe" + strings.Join(strings.Split("DB_PASS=walnut7Tree3x9Q\r\n", ""), "\x00") + "\x00",
		".pgpass":          "# comment\ndb:543:shop:shop:walnut7Tree3x9Q\n",
		".netrc":           "machine shop\nlogin bob\npassword walnut7Tree3x9Q\n",
		".my.cnf":          "[client]\nuser=shop\npassword=\"walnut7Tree3x9Q\"\n",
		".git-credentials": "https://shop:walnut7Tree3x9Q@example.com\n",
		".npmrc":           "//example.com/:_authToken=walnut7Tree3x9Q\n",
		".vault-token":     "walnut7Tree3x9Q\n",
		"config.json":      `{"auths":{"shop":{"auth":"` + base64.StdEncoding.EncodeToString([]byte("shop:walnut7Tree3x9Q")) + `"}}}`,
	} {
		m := Masker{Known: new(Known)}
		m.Known.LearnFile(name, content)
		if got := m.Text("shop has walnut7Tree3x9Q"); got != "shop has ***" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

// BenchmarkKnown masks a log with a hundred secrets known.
func BenchmarkKnown(b *testing.B) {
	known := new(Known)
	for i := range 100 {
		known.Add(fmt.Sprintf("%dZq8vLm3Rt7Xw%dB2n9Kd", i*7919, i))
	}
	text := strings.Repeat(logLine, 8000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		(&Masker{Known: known}).Text(text)
	}
}

// BenchmarkManySecrets would show if learning were not linear.
func BenchmarkManySecrets(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "password=Zq8vLm%dRt7Xw\n", i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Text(text.String())
	}
}
