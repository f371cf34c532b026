package chunk

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"pgregory.net/rapid"
)

// zipOf takes names and contents in turn.
func zipOf(parts ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(parts); i += 2 {
		part, _ := w.Create(parts[i])
		_, _ = io.WriteString(part, parts[i+1])
	}
	_ = w.Close()
	return packed.String()
}

func docxOf(body string) string {
	return zipOf(
		"_rels/.rels", `<Relationships><Relationship Type="x/officeDocument" Target="/word/document2.xml"/></Relationships>`,
		"word/_rels/document2.xml.rels", `<Relationships><Relationship Type="x/styles" Target="styles.xml"/>
			<Relationship Type="x/footnotes" Target="footnotes.xml"/></Relationships>`,
		"word/styles.xml", `<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="berschrift1"/></w:style></w:styles>`,
		"word/footnotes.xml", `<w:footnotes><w:p><w:r><w:t>In UTC.</w:t></w:r></w:p></w:footnotes>`,
		"word/document2.xml", "\ufeff<w:document><w:body>"+body+"</w:body></w:document>")
}

func epubOf(first string, more ...string) string {
	return zipOf(append(more,
		"META-INF/container.xml", `<container><rootfile full-path="OPS/book.opf"/></container>`,
		"OPS/book.opf", `<package><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
			<item id="z" href="text/z%201.xhtml" media-type="application/xhtml+xml"/><itemref idref="z"/><itemref idref="a"/></package>`,
		"OPS/a.xhtml", `<html><head><title>Store</title></head><body><h1>Restore</h1><p>by hand</p></body></html>`,
		"OPS/text/z 1.xhtml", first)...)
}

func TestDocuments(t *testing.T) {
	const openText = `<office:text><text:tracked-changes><text:p>gone</text:p></text:tracked-changes>
		<text:h text:outline-level="2">Backup</text:h><text:p>Every
		<text:span>night</text:span><text:line-break/><text:s text:c="2"/>at 3</text:p></office:text>`
	for _, c := range []struct{ name, content, want string }{
		{"a.DOCX", docxOf(`<w:p><w:pPr><w:pStyle w:val="Own"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Backup</w:t></w:r></w:p><w:p/>
			<w:p><w:r><w:t>Ni</w:t></w:r><w:del><w:r><w:delText>never</w:delText></w:r></w:del>` +
			`<w:ins><w:r><w:t>ghtly &amp; full</w:t></w:r></w:ins>
			<mc:Choice><w:p><w:t>box</w:t></w:p></mc:Choice><mc:Fallback><w:p><w:t>box</w:t></w:p></mc:Fallback></w:p>
			<w:tbl><w:tr><w:tc><w:p><w:t>db</w:t></w:p></w:tc><w:tc><w:p><w:t>3:00</w:t></w:p></w:tc></w:tr></w:tbl>`),
			"1 {Backup} Backup//Nightly & full box//db | 3:00;4 {Footnotes} Footnotes/In UTC.;"},
		{"a.odt", zipOf("content.xml", openText), "1 {Backup} Backup//Every night/  at 3;"},
		{"a.fodt", openText, "1 {Backup} Backup//Every night/  at 3;"},
		{"a.ods", zipOf("content.xml", `<office:spreadsheet><table:table table:name="Hosts"><table:table-row>
			<table:table-cell><text:p>db</text:p></table:table-cell><table:table-cell><text:p>5432</text:p></table:table-cell>
			<table:table-cell table:number-columns-repeated="16000"/></table:table-row></table:table></office:spreadsheet>`),
			"1 {Hosts} Hosts/db | 5432;"},
		{"a.epub", epubOf(`<html><head><title/></head><body><script src="x"/><h1>Backup</h1><p>daily</p></body></html>`),
			"1 {Backup} Backup//daily;2 {Restore} Restore//by hand;"},
		{"a.ipynb", `{"cells": [{"cell_type": "markdown", "source": ["# Load\n", "per hour ![](data:image/png;base64,QUJD)"]},
			{"cell_type": "code", "source": "# no heading\nplot(x)", "outputs": [{"data": {"image/png": "` +
			strings.Repeat("QUJD", 50_000) + `"}}]}]}`,
			"1 {Load} # Load/per hour ![]()//# no heading/plot(x);"},
		{"old.ipynb", `{"worksheets": [{"cells": [{"cell_type": "heading", "level": 1, ` +
			`"source": "Load"}, {"cell_type": "code", "input": ["x"]}]}]}`,
			"1 {Load} Load//x;"},
	} {
		if got := split(t, c.name, c.content); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestHTMLIsReadInItsDeclaredEncoding(t *testing.T) {
	for _, c := range []struct{ head, encoding, text string }{
		{`<meta charset="ISO-8859-1">`, "latin1", "Größe für café"},
		{`<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=windows-1251">`, "windows-1251", "Пароль"},
		{`<?xml version="1.0" encoding='Shift_JIS'?>`, "shift_jis", "バックアップ"},
		{"<!--" + strings.Repeat(" ", 2000) + "--><meta charset=euc-kr>", "euc-kr", "백업"},
		{`<meta charset="iso-2022-jp">`, "iso-2022-jp", "日本語"},
		{`<meta charset="ISO-8859-1">`, "utf-8", "converted café"},
	} {
		encoding, _ := htmlindex.Get(c.encoding)
		page, _ := encoding.NewEncoder().String(c.head + "<p>" + c.text)
		if got := split(t, "a.html", page); got != "1 {} "+c.text+";" {
			t.Errorf("%s: %s", c.encoding, got)
		}
	}
}

func TestAPDFIsReadUnlessAViewerWouldAskForAPassword(t *testing.T) {
	for name, want := range map[string]string{"owner-password.pdf": "Page 1/Backup daily", "user-password.pdf": "needs a password"} {
		data, err := os.ReadFile("testdata/" + name) // both use AES-256
		if got := split(t, name, string(data)); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
	moved := "saved by a mail program\r\n" + strings.Replace(pdfOf("BT /F 10 Tf 50 700 Td (Restore) Tj ET"),
		"startxref\n", "startxref\n1", 1)
	if got := split(t, "a.pdf", moved); !strings.Contains(got, "Restore") {
		t.Errorf("with a wrong table of objects: %s", got)
	}
	long := pdfOf("BT /F 10 Tf " + strings.Repeat("0 1 Td (word) Tj ", 500_000) + "ET")
	soon, stop := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer stop()
	if _, err := (Splitter{}).Split(soon, "a.pdf", []byte(long)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stop within a page: %v", err)
	}
}

func TestReasonsToSkipADocument(t *testing.T) {
	var huge bytes.Buffer
	w := zip.NewWriter(&huge)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "content.xml", Method: zip.Deflate, UncompressedSize64: maxUnpacked + 1})
	_ = w.Close()
	for _, c := range [][3]string{
		{"a.docx", "plain text", "damaged"},
		{"a.docx", docxOf("<w:p>"), "damaged"},
		{"a.docx", compoundFile + "\x00", "password"},
		{"a.docx", docxOf(strings.Repeat("<a>", 2000)), "nested"},
		{"a.odt", huge.String(), "more than 200 MiB"},
		{"a.odt", zipOf("content.xml", "\x8f\x01<", "META-INF/manifest.xml", "<manifest:encryption-data/>"), "password"},
		{"a.epub", epubOf("\x8f\x00", "META-INF/encryption.xml", ""), "DRM"},
		{"a.ipynb", "<<<<<<< HEAD\n{}", "merge conflict"},
		{"a.html", "<p>caf\xe9", "not UTF-8"},
	} {
		if got := split(t, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s: %s, want %s", c[0], got, c[2])
		}
	}
}

func TestAnyNestingOfElementsKeepsTheText(t *testing.T) {
	names := rapid.SampledFrom([]string{"p", "h", "tr", "tc", "table-row", "table-cell", "s", "br", "line-break", "outlineLvl", "page"})
	rapid.Check(t, func(r *rapid.T) {
		body := "<p><t>é</t></p>"
		for _, name := range rapid.SliceOfN(names, 0, 8).Draw(r, "elements") {
			number := rapid.SampledFrom([]string{"-5", "0", "8", "99999999999", "x"}).Draw(r, "number")
			body = "<" + name + strings.ReplaceAll(` val="N" c="N" outline-level="N">`,
				"N", number) + body + "<p><t>é</t></p></" + name + ">"
		}
		for name, content := range map[string]string{"a.docx": zipOf("word/document.xml", body), "a.fodt": body} {
			chunks, err := Splitter{}.Split(t.Context(), name, []byte(content))
			kept := 0
			for _, c := range chunks {
				kept += strings.Count(c.Text, "é")
				if c.Line < 1 || !utf8.ValidString(c.Text) {
					r.Fatalf("%s: %+v", name, c)
				}
			}
			if kept != strings.Count(body, "é") {
				r.Fatalf("%s: %+v, %v", name, chunks, err)
			}
		}
	})
}
