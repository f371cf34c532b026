package richtext

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// line collects the spans of a paragraph, a heading or a cell.
type line struct {
	*builder
	leaf   ast.Node // nil where the source cannot be cut
	inCell bool
	oneRow bool // of a cell or a summary
	level  uint8
	glued  bool
	spans  []Span
	size   int
}

func (b *builder) prose(n ast.Node) {
	l, style := line{builder: b, leaf: n}, Span{}
	if n.Lines().Len() > 0 && n.Lines().At(0).Start < b.skip {
		b.gap, l.glued = false, b.resume.midLine
	}
	if h, ok := n.(*ast.Heading); ok {
		l.leaf, l.level, style.Style = nil, uint8(h.Level), Bold
	}
	l.inlines(n, style)
	l.endRow()
	if lines := n.Lines(); l.leaf != nil && lines.Len() > 0 {
		l.cutAt(b.lineEnd(lines.At(lines.Len()-1).Start), false)
	} else if l.level > 0 && lines.Len() == 1 && lines.At(0).Start > b.skip && bytes.HasSuffix(b.source[:lines.At(0).Start], []byte("# ")) {
		b.mayCut(cut{offset: b.lineEnd(lines.At(0).Start), leaf: n, ended: true})
	}
	b.gap = false
}

func (l *line) endRow() {
	if len(l.spans) > 0 && (len(l.spans) > 1 || strings.TrimSpace(l.spans[0].Text) != "") {
		l.add(Row{Level: l.level, Glued: l.glued, Spans: l.spans})
	}
	l.spans = nil
	l.size = 0
	l.glued = false
}

func (l *line) cutAt(offset int, midLine bool) {
	// An image is one word, however long, and has to be in one window.
	if midLine {
		lineStart := bytes.LastIndexByte(l.source[:offset], '\n') + 1
		if bytes.Contains(l.source[lineStart:min(offset+maxCode, len(l.source))], []byte(";base64,")) {
			l.leaf = nil
		}
	}
	if l.leaf != nil && l.marker == "" {
		l.mayCut(cut{offset: offset, leaf: l.leaf, midLine: midLine})
	}
}

func (l *line) inlines(parent ast.Node, style Span) {
	pairTags(parent)
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		inner := style
		switch n := n.(type) {
		case *ast.Text:
			l.text(n, style)
			continue
		case *ast.CodeSpan:
			inner.Style |= Mono
		case *ast.Emphasis:
			inner.Style |= Italic
			if n.Level > 1 {
				inner.Style = style.Style | Bold
			}
		case *gfm.Strikethrough:
			inner.Style |= Struck
		case *gfm.TaskCheckBox:
			l.marker = TaskOpen
			if n.IsChecked {
				l.marker = TaskDone
			}
		case *ast.Link:
			inner.Link = target(unescape(n.Destination))
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL { // user@host is more often a login than an address
				inner.Link = target(string(n.URL(l.source)))
			}
			l.write(string(n.Label(l.source)), inner)
		case *ast.Image:
			if l.image(n, &inner) {
				continue
			}
		case *formula:
			l.formula(n, inner)
		case *literal:
			l.write(string(n.Value), inner)
		case *alert:
			l.spans = append(l.spans, n.title())
			l.endRow()
		case *tag:
			l.tag(n, inner)
			continue
		}
		l.inlines(n, inner)
	}
}

func (l *line) formula(n *formula, style Span) {
	if n.display && !l.oneRow {
		l.endRow()
		l.figure("math", n.inside())
		return
	}
	written := strings.ReplaceAll(string(n.Value), "\n", " ")
	if l.inCell {
		written = strings.ReplaceAll(written, `\|`, "|") // a bare one would have ended the cell
	}
	style.Style |= Maths
	l.write(written, style)
}

// image reports whether it made a figure. Any other image becomes a link, as nothing is fetched.
func (l *line) image(n *ast.Image, style *Span) bool {
	switch inline := len(n.Destination) > 5 && bytes.EqualFold(n.Destination[:5], []byte("data:")); {
	case inline && !l.oneRow:
		l.endRow()
		l.figure("image", string(n.Destination))
		return true
	case !inline:
		style.Link = target(unescape(n.Destination))
	}
	if n.HasChildren() {
		l.write("Image: ", *style)
	} else {
		l.write(cmp.Or(style.Link, "Image"), *style)
	}
	return false
}

func (l *line) text(n *ast.Text, style Span) {
	outermost := n.Parent() == l.leaf
	for at := max(n.Segment.Start, l.skip); at < n.Segment.Stop; {
		rest := l.source[at:n.Segment.Stop]
		size := len(rest)
		if !l.oneRow {
			size = breakAt(rest, max(maxProse-l.size, 40))
		}
		text := string(rest[:size])
		if !n.IsRaw() {
			text = unescape(rest[:size])
		}
		l.write(strings.ReplaceAll(text, "\n", " "), style)
		at += size
		if !l.oneRow && (size < len(rest) || l.size > maxProse && n.NextSibling() != nil && !n.SoftLineBreak() && !n.HardLineBreak()) {
			l.endRow()
			l.glued = true
			if outermost {
				l.cutAt(at, true)
			}
		}
	}
	// Small models write one item a line, so every line break is kept.
	switch {
	case !n.SoftLineBreak() && !n.HardLineBreak():
	case l.oneRow:
		l.write(" ", style)
	default:
		l.endRow()
		if outermost {
			l.cutAt(l.lineEnd(n.Segment.Stop), false)
		}
	}
}

func (l *line) write(text string, style Span) {
	l.size += len(text)
	style.Text = text
	if style.Style&Mono != 0 {
		l.spans = appendCode(l.spans, style)
		return
	}
	style.Text = strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || r > '\u2000' && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	l.spans = appendSpan(l.spans, style)
}

func unescape(text []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text))))
}

// target returns an address without invisible characters.
func target(address string) string {
	return String(appendCode(nil, Span{Text: address}))
}

func appendSpan(spans []Span, s Span) []Span {
	if s.Text == "" {
		return spans
	}
	if n := len(spans) - 1; n >= 0 && s.Style&(Maths|Key) == 0 && spans[n].Note == "" &&
		spans[n].Style == s.Style && spans[n].Class == s.Class && spans[n].Link == s.Link {
		spans[n].Text += s.Text
		return spans
	}
	return append(spans, s)
}

// appendCode appends code, and shows invisible and bidirectional control characters as escapes.
func appendCode(spans []Span, s Span) []Span {
	text, from := strings.ToValidUTF8(s.Text, "\ufffd"), 0
	for i, r := range text {
		if r == '\t' || r >= ' ' && r <= '~' || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			continue
		}
		s.Text, from = text[from:i], i+len(string(r))
		spans = appendSpan(appendSpan(spans, s), Span{Text: fmt.Sprintf("‹U+%04X›", r), Link: s.Link, Style: s.Style, Class: Warning})
	}
	s.Text = text[from:]
	return appendSpan(spans, s)
}
