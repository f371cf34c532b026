package richtext

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"hearth/agentcore/render/richtext/internal/highlight"
)

// The most bytes of source in a row, so that none is tall or costly.
const (
	maxProse = 1500
	maxCode  = 400
)

// builder turns one window's syntax tree into rows.
type builder struct {
	source  []byte
	skip    int // the length of the synthetic prefix of source
	resume  resumption
	rows    []Row
	cuts    []cut
	numbers map[ast.Node]int // of list items
	open    openBlocks

	nest   string // these three go into the next row
	marker string
	gap    bool
}

func (b *builder) add(row Row) int {
	if b.open.untitled {
		b.summary(nil)
	}
	if row.Kind == CodeHead || row.Kind == TableHead {
		row.Head = len(b.rows)
	}
	row.Nest = strings.Repeat(string(InDetails), b.open.details) + b.nest
	row.Marker = b.marker
	row.Gap = b.gap && len(b.rows) > 0
	row.Alert = b.open.alert
	b.rows = append(b.rows, row)
	b.marker = ""
	b.gap = false
	return len(b.rows) - 1
}

func (b *builder) blocks(parent ast.Node, nest string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		b.nest = nest
		if list, ok := n.(*ast.List); ok {
			b.list(list, nest)
			continue
		}
		b.gap = b.gap || b.marker == ""
		switch n := n.(type) {
		case *ast.Blockquote:
			b.quote(n, nest)
		case *ast.ThematicBreak:
			b.add(Row{Kind: Rule})
		case *fence:
			b.fence(n)
		case *ast.CodeBlock:
			head := b.code(n, "", true)
			b.foot(head, len(bytes.TrimSpace(b.source[n.Lines().At(n.Lines().Len()-1).Stop:])) > 0)
		case *gfm.Table:
			b.table(n)
		default:
			b.prose(n)
		}
	}
}

// flushMarker gives a row to an item that has no text of its own to start with.
func (b *builder) flushMarker() {
	if b.marker != "" {
		b.add(Row{})
	}
}

func (b *builder) list(list *ast.List, nest string) {
	b.flushMarker()
	b.gap = b.gap || !strings.ContainsRune(nest, InList)
	bullets := []string{"•", "◦", "▪"}
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		switch {
		case len(b.resume.numbers) > 0:
			number, b.resume.numbers = b.resume.numbers[0], b.resume.numbers[1:]
		case list.IsOrdered():
			b.marker = strconv.Itoa(number) + "."
		default:
			b.marker = bullets[strings.Count(nest, string(InList))%len(bullets)]
		}
		if b.numbers == nil {
			b.numbers = map[ast.Node]int{}
		}
		b.numbers[item], b.nest = number, nest+string(InList)
		b.blocks(item, b.nest)
		b.flushMarker()
		number++
	}
}

// head starts a code block or a table, unless the previous window left it open.
func (b *builder) head(row Row) int {
	if b.resume.inBlock {
		b.resume.inBlock, b.gap = false, false
		return b.rows[len(b.rows)-1].Head
	}
	return b.add(row)
}

func (b *builder) foot(head int, closed bool) {
	foot := b.add(Row{Kind: Foot, Head: head})
	b.rows[head].Foot, b.rows[head].Closed = foot, closed
}

func (b *builder) fence(f *fence) {
	b.foot(b.code(f, f.language, f.opener != ""), f.end > 0)
	if f.end > 0 {
		b.mayCut(cut{offset: f.end, leaf: f, ended: true})
	}
}

func (b *builder) code(n ast.Node, language string, cuttable bool) (head int) {
	head = b.head(Row{Kind: CodeHead, Language: language})
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		if line.Stop <= b.skip {
			continue
		}
		start, padding := max(line.Start, b.skip), strings.Repeat(" ", line.Padding)
		rest, glued := bytes.TrimSuffix(b.source[start:line.Stop], []byte("\n")), line.Start < b.skip
		for more := true; more; glued, padding = true, "" {
			size := breakAt(rest, maxCode)
			b.codeLine(head, padding+string(rest[:size]), glued)
			rest, start = rest[size:], start+size
			more = len(rest) > 0
			if !more {
				start = line.Stop
			}
			if cuttable {
				b.mayCut(cut{offset: start, leaf: n, midLine: more})
			}
		}
	}
	return head
}

func (b *builder) codeLine(head int, raw string, glued bool) {
	row := Row{Kind: CodeLine, Head: head, Glued: glued, raw: raw}
	row.state = highlight.Line(b.rows[head].Language, raw, b.rows[len(b.rows)-1].state, glued, func(text string, class Class) {
		row.Spans = appendCode(row.Spans, Span{Text: text, Style: Mono, Class: class})
	})
	b.add(row)
}

// figure adds a closed block for a figure that was written within a line. A long source is shown only in part.
func (b *builder) figure(language, source string) {
	b.gap = b.marker == ""
	head := b.add(Row{Kind: CodeHead, Language: language})
	shown := source[:breakAt([]byte(source), maxCode)]
	if len(shown) < len(source) {
		shown += "…"
	}
	b.codeLine(head, shown, false)
	b.rows[head+1].raw = source
	b.foot(head, true)
	b.gap = true
}

// breakAt returns how much of text goes into a row of at most limit bytes.
func breakAt(text []byte, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	for _, after := range []string{". ", "。", " "} {
		if i := bytes.LastIndex(text[limit/2:limit], []byte(after)); i >= 0 {
			return limit/2 + i + len(after)
		}
	}
	for back := 1; back < utf8.UTFMax && limit > 1 && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return limit
}

func (b *builder) table(table *gfm.Table) {
	row := Row{Kind: TableHead, Cells: b.cells(table.FirstChild(), Bold)}
	for _, a := range table.Alignments {
		row.Aligns = append(row.Aligns, map[gfm.Alignment]Align{gfm.AlignCenter: Centre, gfm.AlignRight: Right}[a])
	}
	head := b.head(row)
	for n := table.FirstChild().NextSibling(); n != nil; n = n.NextSibling() {
		if b.endsDetails(n) {
			b.foot(head, true)
			b.closeDetails()
			return
		}
		b.add(Row{Kind: TableRow, Head: head, Cells: b.cells(n, 0)})
		if cell := n.FirstChild(); cell != nil && cell.Lines().Len() > 0 {
			b.mayCut(cut{offset: b.lineEnd(cell.Lines().At(0).Start), leaf: table})
		}
	}
	b.foot(head, true)
}

func (b *builder) cells(row ast.Node, style Style) (cells [][]Span) {
	for n := row.FirstChild(); n != nil; n = n.NextSibling() {
		l := line{builder: b, inCell: true, oneRow: true}
		l.inlines(n, Span{Style: style})
		cells = append(cells, l.spans)
	}
	return cells
}

// lineEnd returns the offset after the line that holds the offset at.
func (b *builder) lineEnd(at int) int {
	if i := bytes.IndexByte(b.source[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(b.source)
}
