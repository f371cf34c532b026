package richtext

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// alertClasses has GitHub's five kinds of alert, and those of Obsidian that models also write.
var alertClasses = map[string]Class{
	"note": Name, "info": Name, "question": Name, "example": Name, "todo": Name, "summary": Name,
	"tip": Literal, "hint": Literal, "success": Literal,
	"important": Keyword, "warning": Keyword, "attention": Keyword,
	"caution": Warning, "danger": Warning, "error": Warning, "failure": Warning, "bug": Warning,
}

var alertMark = pattern(`^\[!([a-zA-Z]+)\][-+:]? *`)

// An alert is the [!WARNING] that starts a quote.
type alert struct {
	ast.String
	kind string
}

func (a *alert) title() Span {
	return Span{Text: strings.ToUpper(a.kind[:1]) + a.kind[1:], Style: Bold, Class: alertClasses[a.kind]}
}

type alertParser struct{}

func (alertParser) Trigger() []byte { return []byte{'['} }

func (alertParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if parent.HasChildren() || parent.PreviousSibling() != nil || parent.Parent().Kind() != ast.KindBlockquote {
		return nil
	}
	line, _ := reader.PeekLine()
	m := alertMark().FindSubmatch(line)
	if m == nil {
		return nil
	}
	kind := strings.ToLower(string(m[1]))
	if _, known := alertClasses[kind]; !known {
		return nil
	}
	reader.Advance(len(m[0]))
	return &alert{kind: kind}
}

func (b *builder) quote(quote *ast.Blockquote, nest string) {
	b.flushMarker()
	if strings.ContainsRune(nest, InQuote) {
		b.blocks(quote, nest+string(InQuote))
		return
	}
	// The first quote of a window may continue an alert of the previous window.
	if first := quote.FirstChild(); first != nil {
		if a, ok := first.FirstChild().(*alert); ok {
			b.open.alert = alertClasses[a.kind]
		}
	}
	b.blocks(quote, nest+string(InQuote))
	b.open.alert = Plain
}
