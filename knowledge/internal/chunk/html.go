package chunk

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
)

// declaration finds an encoding's name. charset.DetermineEncoding would miss that
// of XHTML, and one after the first 1,024 bytes, and would then guess.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?\s*([\w:.-]+)`)
})

// decodeHTML uses the declared encoding, unless the page is UTF-8: editors and servers convert pages and keep the declaration.
func decodeHTML(data []byte) (string, error) {
	const shift = "\x1b$" // of ISO-2022-JP, whose seven bits pass for UTF-8
	if utf8.Valid(data) && !bytes.Contains(data, []byte(shift)) {
		return decodeText(data)
	}
	if declared := declaration().FindSubmatch(data); declared != nil {
		if encoding, name := charset.Lookup(string(declared[1])); encoding != nil && !strings.HasPrefix(name, "utf-16") {
			data, _ = encoding.NewDecoder().Bytes(data) // it replaces what it cannot decode
		}
	}
	return decodeText(data)
}

// page gathers the text that a browser would show.
type page struct {
	lines        []line
	text         strings.Builder
	start, level int
}

func htmlLines(source string) []line {
	var p page
	var hidden atom.Atom
	tokens, number, verbatim := html.NewTokenizer(strings.NewReader(source)), 1, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.SelfClosingTagToken { // XHTML's <script/> and <title/> hold nothing
			tokens.NextIsNotRawText()
		}
		breaks := bytes.Count(tokens.Raw(), []byte("\n"))
		switch token := tokens.Token(); {
		case hidden != 0:
			if kind == html.EndTagToken && token.DataAtom == hidden {
				hidden = 0
			}
		case kind == html.TextToken:
			p.write(token.Data, number, verbatim)
		default:
			opens := kind == html.StartTagToken
			switch token.DataAtom {
			case atom.Script, atom.Style, atom.Template, atom.Svg, atom.Nav, atom.Noscript:
				if opens {
					hidden = token.DataAtom
				}
			case atom.Pre:
				if verbatim {
					p.keep(p.text.String())
				}
				p.paragraph()
				verbatim = opens
			default:
				p.tag(token, opens)
			}
		}
		number += breaks
	}
	p.end()
	return p.lines
}

func (p *page) tag(token html.Token, opens bool) {
	switch token.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title:
		p.paragraph()
		p.level = 0
		if opens {
			p.level = 1 + max(0, strings.IndexByte("123456", token.Data[1]))
		}
	case atom.P, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.Section, atom.Article, atom.Hr:
		p.paragraph()
	case atom.Br, atom.Div, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Header, atom.Footer, atom.Option, atom.Caption, atom.Summary:
		p.end()
	case atom.Td, atom.Th:
		if opens && p.text.Len() > 0 {
			p.text.WriteString(" | ")
		}
	}
}

func (p *page) write(text string, number int, verbatim bool) {
	for i, part := range strings.Split(text, "\n") {
		if verbatim && i > 0 {
			p.keep(p.text.String())
		} else if i > 0 && p.text.Len() > 0 {
			p.text.WriteByte(' ')
		}
		if p.text.Len() == 0 {
			p.start = number + i
			if !verbatim {
				part = strings.TrimLeft(part, " \t")
			}
		}
		p.text.WriteString(part)
	}
}

func (p *page) keep(text string) {
	p.lines = append(p.lines, line{p.start, text, p.level})
	p.text.Reset()
}

func (p *page) end() {
	if p.text.Len() > 0 {
		p.keep(strings.Join(strings.Fields(p.text.String()), " "))
	}
}

func (p *page) paragraph() {
	p.end()
	if len(p.lines) > 0 && p.lines[len(p.lines)-1].text != "" {
		p.lines = append(p.lines, line{number: p.start})
	}
}
