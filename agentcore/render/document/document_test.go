package document

import (
	"bytes"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

var markup = []string{
	"a", "word", " ", "\n", "\n\n", "    ", "*", "**b**", "_i_", "`", "```", "....", "----",
	"# ", "== ", "- ", "* ", "1. ", "a. ", "> ", "|", "\\", "<b>", "&amp;",
	"[l](http://a.example)", "![i](x.png)", "http://a.example", "www.a.example", "a@b.example",
	"include::x[]", "ifdef::x[]", "{empty}", ":a: b", "NOTE: ", "// ",
	"+++", "pass:[<i>]", "image::x[]", "<<a>>", "<1>", "a::", "a:: b", "a;; b", "(C)", "->",
	"--", "...", "it's", "^", "~", "#", "+", ".", "===", "((x))", "ü",
}

var tag = regexp.MustCompile(`</?(\w+)[^>]*>`)

// shows fails unless the page has only the tags that blocks turn into, and all of the document's text.
func shows(t interface{ Fatalf(string, ...any) }, page string, d Document, tags string) {
	for _, found := range tag.FindAllStringSubmatch(page, -1) {
		if !strings.Contains(" "+tags+" ", " "+found[1]+" ") {
			t.Fatalf("%s in\n%.3000s", found[0], page)
		}
	}
	want := d.Title
	for _, b := range d.Blocks {
		want += b.Text
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	got, want := squeeze(html.UnescapeString(tag.ReplaceAllString(page, ""))), squeeze(want)
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("got  %.120q\nwant %.120q", got[max(0, i-40):], want[max(0, i-40):])
		}
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(markup), 1, 8).Draw(t, "text"), "")
		d := Document{Title: text}
		for kind := range Code + 1 {
			d.Add(kind, text)
		}
		var source, page bytes.Buffer
		if d.Markdown(&source) != nil || renderer.Convert(source.Bytes(), &page) != nil {
			t.Fatal("it cannot be written")
		}
		shows(t, page.String(), d, "h1 h2 h3 p br ul li pre code")
	})
}

func convert(t *testing.T, write func(io.Writer) error, argv ...string) string {
	t.Helper()
	var source bytes.Buffer
	if err := write(&source); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin = &source
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s, which scripts/packages.sh test installs: %v\n%s", argv[0], err, out)
	}
	return string(out)
}

func TestTextStaysTextInASCIIDoc(t *testing.T) {
	var d Document
	for i, a := range markup {
		for j, b := range markup {
			// A literal block has no way to keep a backslash before a directive.
			if kind := []Kind{Paragraph, Code, Item, Heading}[(i+j)%4]; a != `\` && b != `\` || kind != Code {
				d.Add(kind, a+b+"\n"+b+a)
			}
		}
	}
	shows(t, convert(t, d.ASCIIDoc, "asciidoctor", "--embedded", "--safe-mode=secure", "-a", "sectids!", "-"), d, "div h2 p br ul li pre")
}

func TestPDF(t *testing.T) {
	d := Document{Title: "Größe (a) \\ Привет"}
	d.Add(Paragraph, strings.Repeat("many words ", 50)+"中 🦀 \U0010FFFD ) Tj /JavaScript")
	d.Add(Item, "an item")
	d.Add(Code, strings.Repeat("row\n", 200)+strings.Repeat("x", 500)+"END")
	got := convert(t, d.PDF, "pdftotext", "-raw", "-", "-")
	for _, want := range []string{d.Title, "中", "🦀", "‹U+10FFFD›", "/JavaScript", "an item", "END"} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks %q:\n%.1000s", want, got)
		}
	}
	if strings.Count(got, "row") != 200 || strings.Count(got, "x") != 500 ||
		strings.Count(got, "words") != 50 || strings.Count(got, "\f") < 3 {
		t.Errorf("text ran off the page:\n%s", got)
	}
}

func TestAnswerInPDF(t *testing.T) {
	answer, err := os.ReadFile("../figure/testdata/answer.md")
	if err != nil {
		t.Fatal(err)
	}
	long := "\n| name | text |\n|-|-|\n" + strings.Repeat("| cell | "+strings.Repeat("wide ", 40)+"|\n", 40)
	d := Document{Title: "Chat", Blocks: Markdown(string(answer) + "\n```sh\nls \x1b[2J\n```\n" + long)}
	got := strings.Join(strings.Fields(convert(t, d.PDF, "pdftotext", "-layout", "-", "-")), " ")
	for _, want := range []string{
		"keeps 14 days of", "example.org/r1)", "/var/log/journal 31 GB Yes", "--vacuum-time=14d",
		"日志已满", "Привет", "שלום", "‹U+001B›[2J", `Not drawn: "sankey-beta"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks %q:\n%.1000s", want, got)
		}
	}
	if strings.Count(got, "wide") != 1600 || strings.Count(got, "name text") < 2 || strings.Contains(got, "erDiagram") {
		t.Errorf("want the whole table, its head on each page, and no source of a figure:\n%s", got)
	}
	if list := convert(t, d.PDF, "pdfimages", "-list", "-"); strings.Count(list, " 216 ") < 7 {
		t.Errorf("want seven figures:\n%s", list)
	}
	if dir := os.Getenv("HEARTH_TEST_SHOTS"); dir != "" {
		convert(t, d.PDF, "pdftoppm", "-png", "-r", "90", "-", filepath.Join(dir, "page"))
	}
}

func TestFormulasAndFormatsInPDF(t *testing.T) {
	answer, err := os.ReadFile("../figure/testdata/text.md")
	if err != nil {
		t.Fatal(err)
	}
	d := Document{Blocks: Markdown(string(answer))}
	got := strings.Join(strings.Fields(convert(t, d.PDF, "pdftotext", "-layout", "-", "-")), " ")
	for _, want := range []string{"$HOME and $PATH", `\nosuch{x}$`, "Warning Press Ctrl", "Full log It failed.", "1. By the series"} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks %q:\n%s", want, got)
		}
	}
	for _, raw := range []string{`\log`, `\lambda`, `\begin`, "[!", "[^", "<", "\ufffc"} {
		if strings.Contains(got, raw) {
			t.Errorf("it shows %q:\n%s", raw, got)
		}
	}
	if dir := os.Getenv("HEARTH_TEST_SHOTS"); dir != "" {
		convert(t, d.PDF, "pdftoppm", "-png", "-r", "110", "-H", "760", "-", filepath.Join(dir, "formats"))
	}
}
