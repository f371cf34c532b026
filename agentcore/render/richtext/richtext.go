// Package richtext turns a model's Markdown into short rows of styled text, while it is still arriving. The window and the
// PDF export both draw these rows.
//
// [Parse] handles a complete text, and a [Stream] handles one that arrives in pieces. Both produce a flat list of [Row]
// values, each holding [Span] values. Lists and quotes are not a tree: Row.Nest names the containers around a row. Nothing
// is fetched, and only the HTML tags that format text take effect.
package richtext

import (
	"strings"

	"hearth/agentcore/render/richtext/internal/highlight"
)

// Kind is the type of a row.
type Kind uint8

// The kinds. A code block or a table is a head, any number of rows, and a Foot.
const (
	Prose Kind = iota
	Rule
	CodeHead
	CodeLine
	TableHead
	TableRow
	Foot
)

// The containers in Row.Nest.
const (
	InList    = 'l'
	InQuote   = 'q'
	InDetails = 'd' // an HTML <details>; these come first
)

// The markers of a task list.
const (
	TaskOpen = "☐"
	TaskDone = "☑"
)

// Align is the alignment of a table's column.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Centre
	Right
)

// Row is one line of the source, or part of a long one.
type Row struct {
	Kind    Kind
	Gap     bool  // it starts a block, and wants space above it
	Glued   bool  // it continues the line of the row before
	Closed  bool  // of a CodeHead: the block was seen to end
	Level   uint8 // of a heading
	Summary bool  // it is the title of the <details> that it starts
	Alert   Class // of its outermost quote, if that is an alert such as [!WARNING]
	state   highlight.State

	Nest     string // the lists and quotes around it, outermost first
	Marker   string // of the list item that it starts
	Language string // of a CodeHead, in lower case
	Spans    []Span
	Cells    [][]Span
	Aligns   []Align // of a TableHead
	// Head is the index of the block's first row. Foot, set in that row, is the index of its last.
	Head, Foot int

	raw string // code as it was written
}

// Style is a set of text styles.
type Style uint16

// The styles.
const (
	Bold Style = 1 << iota
	Italic
	Struck
	Mono
	Maths // a formula in LaTeX; the text is as it was written, with the marks around it
	Key   // of a keyboard; also Mono
	Superscript
	Subscript
	Underlined
	Marked
)

// Class is the kind of a token, which decides its colour.
type Class = highlight.Class

// The classes.
const (
	Plain   = highlight.Plain
	Keyword = highlight.Keyword
	Literal = highlight.Literal
	Name    = highlight.Name
	Comment = highlight.Comment
	Warning = highlight.Warning // a removed line, or a character that was spelled out
)

// Span is text in one style. Its only control characters are tabs and, in a cell, line breaks.
type Span struct {
	Text  string
	Link  string
	Note  string // the text of the footnote that it refers to
	Style Style
	Class Class
}

// String returns the text of spans.
func String(spans []Span) string {
	if len(spans) == 1 {
		return spans[0].Text
	}
	var s strings.Builder
	for _, span := range spans {
		s.WriteString(span.Text)
	}
	return s.String()
}

// Source returns the text of the code block that starts at rows[head], as it was
// written, without a last line break.
func Source(rows []Row, head int) string {
	var s strings.Builder
	for i, row := range rows[head+1 : rows[head].Foot] {
		if i > 0 && !row.Glued {
			s.WriteByte('\n')
		}
		s.WriteString(row.raw)
	}
	return s.String()
}

// Parse returns the rows of a complete text.
func Parse(text string) []Row {
	var s Stream
	s.Append(text)
	s.Finish()
	return s.Rows()
}
