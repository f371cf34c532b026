package richtext

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// A cut is a place after a row where parsing can start again.
type cut struct {
	rows    int      // before it
	offset  int      // in the source
	leaf    ast.Node // the block that the row is from
	ended   bool     // the leaf is over
	midLine bool
	open    openBlocks
}

// openBlocks is what surrounds a place in the source, beyond what synthetic Markdown can reopen.
type openBlocks struct {
	alert    Class
	details  int
	untitled bool // the innermost <details> has no summary yet
}

// A resumption puts the parser back in the state that it had at a cut.
type resumption struct {
	text    string // synthetic Markdown, which yields no rows
	numbers []int  // of the list items that it opens
	inBlock bool   // it opens the code block or table of the last settled row
	midLine bool
	open    openBlocks
}

func (b *builder) mayCut(c cut) {
	c.rows, c.open = len(b.rows), b.open
	b.cuts = append(b.cuts, c)
}

func (b *builder) resumption(c cut) resumption {
	var containers []ast.Node
	for n := c.leaf.Parent(); n != nil; n = n.Parent() {
		containers = append(containers, n)
	}
	r, prefix := resumption{midLine: c.midLine, open: c.open}, ""
	for _, n := range slices.Backward(containers) {
		switch n := n.(type) {
		case *ast.Blockquote:
			prefix += "> "
			r.text += prefix + "# x\n"
		case *ast.ListItem:
			r.text += prefix + itemOpener(n) + "# x\n"
			prefix += strings.Repeat(" ", n.Offset)
			r.numbers = append(r.numbers, b.numbers[n])
		}
	}
	if c.ended {
		return r
	}
	end := "\n"
	if c.midLine {
		end = " "
	}
	r.inBlock = true
	switch n := c.leaf.(type) {
	case *fence:
		r.text += prefix + n.opener + "\n"
		if c.midLine {
			r.text += prefix + "x"
		}
	case *ast.CodeBlock:
		r.text += prefix + "    x" + end
	case *gfm.Table:
		r.text += prefix + strings.Repeat("|x", len(n.Alignments)) + "|\n" + prefix + strings.Repeat("|-", len(n.Alignments)) + "|\n"
	default:
		r.text, r.inBlock = r.text+prefix+"x"+end, false
	}
	return r
}

// itemOpener returns a marker after which content starts in the same column as in item.
func itemOpener(item *ast.ListItem) string {
	const mostSpaces = 4 // any more would start a code block
	marker := "-"
	if list, ok := item.Parent().(*ast.List); ok {
		marker = string(list.Marker)
		if list.IsOrdered() {
			marker = "1" + marker
		}
	}
	room := max(item.Offset-len(marker), 1)
	after := min(room, mostSpaces)
	return strings.Repeat(" ", min(room-after, 3)) + marker + strings.Repeat(" ", after)
}
