package chunk

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"hearth/inference/mask"
	_ "hearth/internal/testkit/seeded"
)

func split(t *testing.T, name, content string) string {
	chunks, err := Splitter{Mask: new(mask.Masker).Text}.Split(t.Context(), name, []byte(content))
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, c := range chunks {
		fmt.Fprintf(&out, "%d {%s} %s;", c.Line, c.Heading, strings.ReplaceAll(c.Text, "\n", "/"))
	}
	return out.String()
}

func TestKindsOfFile(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.md", "---\ntitle: x\n---\n# A\n## B\none\n```sh\n# no heading\n```\n\nC\n---\ntwo\n# D\nthree\n",
			"1 {} ---/title: x/---;4 {A > B} # A/## B/one/```sh/# no heading/```;11 {A > C} C//two;14 {D} # D/three;"},
		{"a.ini", "[db]\nport=1\n[web]\nport=2", "1 {[db]} [db]/port=1;3 {[web]} [web]/port=2;"},
		{"a.py", "\n\n# comment\n\x1b[1;32mprint\x1b[m(1)\a", "3 {} # comment/print(1);"},
		{"a.html", "<style>p{}</style><nav>Home</nav>\n<h1>A &amp; B</h1>\n<p>one\n <b>two</b></p><script>x</script>\n" +
			"<h2>C</h2><pre>a\n  b</pre><table><tr><td>1<td>2</table>",
			"2 {A & B} A & B//one two;5 {A & B > C} C//a/  b//1 | 2;"},
		{"ls.1", ".\\\" note\n.TH LS 1\n.de X\nhidden\n..\n.SH NAME\nls \\- list\n.SH \"SEE ALSO\"\n" +
			".TP\n\\fB\\-a\\fR\nall of \\(lqit\\(rq\n.BR dir (1)\n",
			"2 {ls(1) > NAME} ls(1)//NAME/ls - list;8 {ls(1) > SEE ALSO} SEE ALSO//-a/all of \"it\" dir(1);"},
		{"ssh.1", ".Dd today\n.Dt SSH 1\n.Sh NAME\n.Nm ssh\n.Nd log in\n.It Fl p Ar port\nSee\n.Xr scp 1 .\n",
			"2 {ssh(1) > NAME} ssh(1)//NAME/ssh – log in//-p port See scp(1).;"},
		{"syslog.1", ".hidden is text", "1 {} .hidden is text;"},
		{"dir.1", ".so man1/ls.1", "another name of a man page"},
		{"a.txt", " \n\n", "holds no text"},
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.content)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		fmt.Fprint(w, c.content)
		w.Close()
		for _, saved := range [][2]string{
			{c.name, c.content}, {strings.ToUpper(c.name), "\ufeff" + strings.ReplaceAll(c.content, "\n", "\r\n")},
			{c.name, strings.ReplaceAll(c.content, "\n", "\r")}, {c.name, wide}, {c.name + ".gz", packed.String()},
		} {
			if got := split(t, saved[0], saved[1]); got != c.want {
				t.Errorf("%s as %.20q:\n got %s\nwant %s", saved[0], saved[1], got, c.want)
			}
		}
	}
}

func TestReasons(t *testing.T) {
	for _, c := range [][3]string{
		{"a.png", "\x89PNG\x00", "not text"}, {"a.txt", "caf\xe9", "not UTF-8"}, {"a.gz", "x", "damaged"},
		{"a.pdf", "%PDF-1.4\nx", "cannot be read"}, {"a.pdf", pdfOf(""), "without text"},
	} {
		if got := split(t, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s: %s", c[0], got)
		}
	}
}

// pdfOf returns a PDF with a page for each content stream.
func pdfOf(pages ...string) string {
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"",
		"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/FirstChar 32/LastChar 126/Widths[" +
			strings.Repeat("600 ", 95) + "]>>",
	}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	body, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, table, len(objects)+1, len(body))
}

func TestPDF(t *testing.T) {
	got := split(t, "a.pdf",
		pdfOf("BT /F 10 Tf 50 700 Td [(Ba) 20 (ckup) -400 (daily)] TJ 0 -12 Td (at noon) Tj ET", "BT /F 10 Tf 50 700 Td (Restore) Tj ET"))
	if want := "1 {Page 1} Page 1/Backup daily/at noon;2 {Page 2} Page 2/Restore;"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAKeyIsMaskedWholeAndLinesKeepTheirNumbers(t *testing.T) {
	body := strings.Repeat(strings.Repeat("QUJD", 16)+"\n", 40)
	got := split(t, "a.md", "# Key\n-----BEGIN PRIVATE KEY-----\n"+body+"-----END PRIVATE KEY-----\n# After\ntext\n")
	if strings.Contains(got, "QUJD") || !strings.HasSuffix(got, ";44 {After} # After/text;") {
		t.Error(got)
	}
}

func TestChunksAreBoundedAndLoseNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", " ", "word ", "# ", "```", strings.Repeat("é", 700), strings.Repeat("long line ", 90),
		"<h1>", "</h1>", "<pre>", "<td>", "<!--", "\n.SH ", "\n.It Nm", "\n.Xr ", "\n.TH A 1\n", `\f`, `\{`, `\`, `"`,
	})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(r, "text"), "")
		for _, name := range []string{"a.txt", "a.md", "a.html", "a.1"} {
			chunks, _ := Splitter{}.Split(t.Context(), name, []byte(text))
			joined, lines := "", strings.Split(text, "\n")
			for _, c := range chunks {
				joined += c.Text
				if len(c.Text) > MaxBytes || !utf8.ValidString(c.Text+c.Heading) || c.Line < 1 || c.Line > len(lines) {
					r.Fatalf("%s: %+v", name, c)
				}
				if first, _, _ := strings.Cut(c.Text, "\n"); name == "a.md" && !strings.Contains(lines[c.Line-1], first) {
					r.Fatalf("line %d is not %q", c.Line, first)
				}
			}
			bare := func(s string) string { return strings.Join(strings.Fields(s), "") }
			if (name == "a.txt" || name == "a.md") && bare(joined) != bare(text) {
				r.Fatalf("%s lost text", name)
			}
		}
	})
}

func TestAHeadingStaysWithALongParagraph(t *testing.T) {
	for _, words := range []int{199, 200, 500} {
		if got := split(t, "a.md", "# Title\n\n"+strings.Repeat("word ", words)); !strings.HasPrefix(got, "1 {Title} # Title//word") {
			t.Errorf("with %d words: %.40s", words, got)
		}
	}
}
