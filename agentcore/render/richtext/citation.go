package richtext

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Cited starts the Link of a citation, such as "source R1" for [R1].
const Cited = "source "

// citationParser makes [R1] to [R9] links, also in a list such as [R1, R2], unless they are the text of another link.
type citationParser struct{}

func (citationParser) Trigger() []byte { return []byte{'['} }

func (citationParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, at := reader.PeekLine()
	marks, end := citations(line)
	if len(marks) == 0 || bytes.HasPrefix(line[end:], []byte("(")) {
		return nil
	}
	reader.Advance(end)
	// Each link reaches to the next mark, so that the text stays as it was written.
	cite := func(mark, from, to int) ast.Node {
		link := ast.NewLink()
		link.Destination = append([]byte(Cited), line[mark:mark+len("R1")]...)
		link.AppendChild(link, ast.NewTextSegment(text.NewSegment(at.Start+from, at.Start+to)))
		return link
	}
	from, last := 0, len(marks)-1
	for i, mark := range marks[:last] {
		parent.AppendChild(parent, cite(mark, from, marks[i+1]))
		from = marks[i+1]
	}
	return cite(marks[last], from, end)
}

// citations returns where each mark begins, and the end of the brackets at the start of line.
func citations(line []byte) (marks []int, end int) {
	for at := 1; at+2 < len(line) && line[at] == 'R' && line[at+1] >= '1' && line[at+1] <= '9'; {
		marks = append(marks, at)
		at += len("R1")
		if line[at] == ']' {
			return marks, at + 1
		}
		at = len(line) - len(bytes.TrimLeft(line[at:], ",; "))
	}
	return nil, 0
}
