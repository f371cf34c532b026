package mask

import (
	"strings"
	"testing"
)

// FuzzMasker holds that masking changes nothing but what it reports as a secret, and that a known secret never stays.
func FuzzMasker(f *testing.F) {
	for _, seed := range []string{
		"DB_PASSWORD=hunter2hunter2", `{"name":"token","value":"abc123def456"}`, "postgres://me:pw@db/app", "mysql -uroot -psecret",
		"kind: Secret\ndata:\n  a: YWJj\n", "<password>x</password>",
		"-----BEGIN OPENSSH PRIVATE KEY-----\nb3Blbg==", "user,password\nbob,x\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const known = "Zq8-known-v7-secret"
		if masked, _ := Text(text+" "+known+" "+text, known); strings.Contains(masked, known) {
			t.Errorf("the known secret stays in %q", masked)
		}
		if swapped := new(Masker).Swap(text, func(secret string) string { return secret }); swapped != text {
			t.Errorf("%q came back as %q", text, swapped)
		}
	})
}
