package mask

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

var marks = regexp.MustCompile(`«[^»]*»`)

// check masks marked without its «», and wants just what they held to go.
func check(t rapid.TB, marked string) {
	t.Helper()
	input := strings.NewReplacer("«", "", "»", "").Replace(marked)
	want := marks.ReplaceAllString(marked, Placeholder)
	got, count := Text(input)
	if got != want || count != strings.Count(marked, "«") {
		t.Errorf("%q\n got %q (%d)\nwant %q", input, got, count, want)
	} else if again, count := Text(got); again != got || count != 0 {
		t.Errorf("%q masked again is %q (%d)", got, again, count)
	}
}

func TestCases(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		for _, newline := range []string{"\n", "\r\n"} {
			marked := strings.ReplaceAll(line, "⏎", newline)
			check(t, marked)
			check(t, "before"+newline+marked+newline+"after")
		}
	}
}

func TestKeyBlocks(t *testing.T) {
	const line = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtz"
	for _, label := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		expand := strings.NewReplacer("BEGIN", "-----BEGIN "+label+"-----", "END", "-----END "+label+"-----", "LINE", line)
		for _, marked := range []string{
			"a\nBEGIN\n«LINE\nLINE\nAb==»\nEND\nb",
			"BEGIN\r\n«Proc-Type: 4,ENCRYPTED\r\n\r\nLINE»\r\nEND\r\n",
			"BEGIN\n«LINE\nb3Bl»",
			"BEGIN\n«LINE»\n$ ls -l\n",
			"$ tail key\n«LINE\nAb==»\nEND\n",
			"BEGIN\n«LINE»\nBEGIN\n«LINE»\nEND",
			"f:BEGIN\n«f:LINE\nf:LINE»\nsomething else",
			`{"pem":"BEGIN«\nLINE\n»END\n"}`,
			`{"pem":"BEGIN«\nLINE\nb3»`,
			"a key starts with BEGIN\nand so on",
			"Private-Lines: 1\n«LINE»\nPrivate-MAC: 00",
		} {
			check(t, expand.Replace(marked))
		}
	}
}

func TestColourInsideASecret(t *testing.T) {
	check(t, "DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=«hun\x1b[1mter2»\x1b[m\n")
}

func TestColourFromTput(t *testing.T) {
	check(t, "\x1b[31mAPI_KEY\x1b(B\x1b[m=«abc\x1b(B\x1b[m123»\n")
	check(t, "\x1b]8;;https://me:«hunter2»@host.example/\x1b\\link\x1b]8;;\x1b\\")
}

func TestKnownValues(t *testing.T) {
	if got, n := Text("a opensesame, b opensesame, x", "opensesame", "x", ""); got != "a ***, b ***, x" || n != 2 {
		t.Errorf("got %q (%d)", got, n)
	}
}

func TestEveryTokenFormatAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SampledFrom([]string{"", "use ", "x=", `"`, "(", `line\n`, "\x1b[32m", "é", "https://"}).Draw(t, "before")
		after := rapid.SampledFrom([]string{"", "\n", `"`, ".", "), more", "\x1b[m", "@host"}).Draw(t, "after")
		f := rapid.SampledFrom(formats[:]).Draw(t, "format")
		var alphabet []rune
		for c := range byte(128) {
			if is(c, f.body&^dot) {
				alphabet = append(alphabet, rune(c))
			}
		}
		body := "01234567890123" + rapid.StringOfN(rapid.RuneFrom(alphabet), f.min, 200, -1).Draw(t, "body")
		check(t, before+rapid.SampledFrom(strings.Fields(f.prefixes)).Draw(t, "prefix")+"«"+body+"»"+after)
	})
}

// fragments are the pieces that recognisers react to.
var fragments = []string{
	"password", "token", "_key", "Authorization", "Bearer", "cookie", "value", "name: ", "=", ":", ": ", ">", "<", "</", "|", " ",
	"\n", "\r\n",
	`"`, "'", `\`, `\"`, "://", "@", "/", "1", "$6$", "${", "eyJ", ".", "-", "--", "sk-", "ghp_", "mysql -p", "curl -u ", ";pwd",
	"\x1b[", "m",
	"-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "PRIVATE KEY", "Private-Lines: ", "a1B2c3D4e5F6g7H8i9j0K1l2", "é", "\x00",
}

func TestAnyTextOnlyLosesPieces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 30).Draw(t, "parts"), "")
			got, count := Text(text)
			kept := strings.Split(got, Placeholder)
			if len(kept) != count+1 {
				t.Fatalf("%q became %q with a count of %d", text, got, count)
			}
			for _, piece := range kept {
				var found bool
				if _, text, found = strings.Cut(text, piece); !found {
					t.Fatalf("%q holds text that the input did not", got)
				}
			}
		}
	})
}

const logLine = `Jan 12 10:15:32 web1 nginx[812]: 10.0.0.7 "GET /api/items?page=2 HTTP/1.1" 200 ` +
	`upstream=http://127.0.0.1:8080 took 12ms` + "\n"

func BenchmarkLog(b *testing.B) {
	text := strings.Repeat(logLine, 8000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Text(text)
	}
}

func BenchmarkSource(b *testing.B) {
	source, err := os.ReadFile("../../vt/frame.go")
	if err != nil {
		b.Fatal(err)
	}
	text := strings.Repeat(string(source), 200)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Text(text)
	}
}

// BenchmarkRepeats would show a quadratic recogniser as a rate near zero.
func BenchmarkRepeats(b *testing.B) {
	for _, unit := range []string{
		"eyJ-", "sk-", "a=", "key=", "password=$(", "token={", "://a:", "$6$", " -p1", "PRIVATE KEY", "-----END PRIVATE KEY-----",
		"(a,password)values(", "a,password\n", "password|", "login(", `"kty":`, "0000000 41\n", "0",
		"chpasswd:\n", "<<<", "secret set ", "user_a=\"", "ip key ",
		"bearer ", "define('", "set -", "token = a(", "value=", "\x1b[m",
		"kind: Secret\n", `"kind":"Secret",`, "data:\n ", `"data":{`, "kind:Secret,data:{",
		"name=token/value=", "mysql ", "htpasswd -b ", "name: token ", "<token ", "password ", "token=/a/", "key: |\n",
		"a:b@", "echo |", "user ", "QUJDREVGR0hJSktMTU5P", "QUJDREVGR0hJSktMTU5PQUJDREVGR0hJSktMTU5PQUJDREVGR0hJSktMTU5PQUJD\n",
		"scram$", "cookie: a ", "-", " ", "\n", "a\x00",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
