package richtext

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// tagStyles has the HTML elements that only style their text.
var tagStyles = map[string]Style{
	"b": Bold, "strong": Bold, "i": Italic, "em": Italic, "s": Struck, "del": Struck, "strike": Struck, "u": Underlined, "ins": Underlined,
	"code": Mono, "tt": Mono, "samp": Mono, "kbd": Mono | Key, "sup": Superscript, "sub": Subscript, "mark": Marked, "summary": Bold,
}

var bareTag = pattern(`(?i)^<(/?)([a-z]+)(?: open)? ?/?>`)

// IsFormatTag reports whether text starts with an HTML tag that an answer may use
// for formatting. Such a tag can neither run nor fetch anything.
func IsFormatTag(text string) bool { return readTag([]byte(text)) != nil }

// A tag is an HTML tag as it was written. Once it is paired, what it encloses are its children.
type tag struct {
	ast.String
	name           string
	closes, paired bool
	// mentioned says that a sentence is about the tag, as in "use <br> here".
	mentioned bool
}

func readTag(line []byte) *tag {
	m := bareTag().FindSubmatch(line[:min(len(line), 20)])
	if m == nil {
		return nil
	}
	name := strings.ToLower(string(m[2]))
	if tagStyles[name] == 0 && name != "br" && name != "details" {
		return nil
	}
	return &tag{String: ast.String{Value: m[0]}, name: name, closes: len(m[1]) > 0}
}

type tagParser struct{}

func (tagParser) Trigger() []byte { return []byte{'<'} }

func (tagParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	t := readTag(line)
	if t == nil {
		return nil
	}
	rest := bytes.TrimSpace(line[len(t.Value):])
	if t.name == "details" && !t.closes {
		t.mentioned = len(rest) > 0 && rest[0] != '<' || len(rest) == 0 && reader.PrecendingCharacter() == ' ' && reader.LineOffset() > 8
	} else if t.name == "br" {
		t.mentioned = reader.PrecendingCharacter() == ' ' && len(rest) > 0 && line[len(t.Value)] == ' '
	}
	reader.Advance(len(t.Value))
	return t
}

// pairTags moves what lies between an opening and a closing tag into the first, and drops the second.
func pairTags(parent ast.Node) {
	var open []*tag
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		t, ok := n.(*tag)
		if !ok || tagStyles[t.name] == 0 {
			continue
		}
		if !t.closes {
			open = append(open, t)
			continue
		}
		for i := len(open) - 1; i >= max(len(open)-maxNesting, 0); i-- {
			start := open[i]
			if start.name != t.name {
				continue
			}
			for start.NextSibling() != n {
				start.AppendChild(start, start.NextSibling())
			}
			parent.RemoveChild(parent, n)
			start.paired, open, n = true, open[:i], start
			break
		}
	}
}

// tag formats what a tag encloses. A tag without its partner stays as text.
func (l *line) tag(t *tag, style Span) {
	switch {
	case t.name == "br" && l.inCell:
		style.Text = "\n"
		l.spans = appendSpan(l.spans, style)
	case t.name == "br" && !t.mentioned:
		l.endRow()
	case t.name == "details" && !l.inCell && !t.closes && !t.mentioned && l.open.details < maxNesting:
		l.endRow()
		l.open.details++
		l.open.untitled = true
	case t.name == "details" && !l.inCell && t.closes && l.open.details > 0:
		l.endRow()
		l.closeDetails()
	case t.name == "summary" && t.paired && l.open.untitled:
		l.open.untitled = false
		l.spans = nil
		l.oneRow = true
		style.Style |= Bold
		l.inlines(t, style)
		l.summary(l.spans)
		l.spans = nil
		l.size = 0
		l.oneRow = false
	case t.paired:
		style.Style |= tagStyles[t.name]
		l.inlines(t, style)
	default:
		l.write(string(t.Value), style)
	}
}

// summary adds the row that starts the innermost open <details>.
func (b *builder) summary(spans []Span) {
	if strings.TrimSpace(String(spans)) == "" {
		spans = []Span{{Text: "Details", Style: Bold}}
	}
	spans[0].Text = strings.TrimLeft(spans[0].Text, " ")
	b.open.untitled, b.gap = false, b.marker == ""
	b.add(Row{Summary: true, Spans: spans})
}

func (b *builder) closeDetails() {
	if b.open.untitled {
		b.summary(nil)
	}
	b.open.details--
	b.gap = true
}

// endsDetails reports whether a table's row is only a </details> that had no blank line before it.
func (b *builder) endsDetails(row ast.Node) bool {
	if b.open.details == 0 || row.NextSibling() != nil || !row.HasChildren() || row.FirstChild().ChildCount() != 1 {
		return false
	}
	t, ok := row.FirstChild().FirstChild().(*tag)
	return ok && t.name == "details" && t.closes
}

// DetailsEnd returns the index after the last row of the <details> whose summary is rows[summary].
func DetailsEnd(rows []Row, summary int) int {
	depth := func(i int) int { return strings.Count(rows[i].Nest, string(InDetails)) }
	end := summary + 1
	for end < len(rows) && (depth(end) > depth(summary) || depth(end) == depth(summary) && !rows[end].Summary) {
		end++
	}
	return end
}
