package richtext

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxNesting is how deep lists and quotes go. The marks of deeper ones are text.
const maxNesting = 12

// markdown is GitHub's dialect with maths. It has no link definitions, and of HTML
// only the tags that format: the rest would hide text from the reader.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()}, parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), fenceParser{parser.NewFencedCodeBlockParser()}, mathsBlockParser{},
			shallow{parser.NewBlockquoteParser()}, parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), alertParser{}, citationParser{}, parser.NewLinkParser(),
			tagParser{}, parser.NewAutoLinkParser(), mathsParser{},
			shellSafe{parser.NewEmphasisParser()}, shellSafe{extension.NewStrikethroughParser()}, extension.NewLinkifyParser(),
		)...),
		parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
	)
})

func inOrder[T any](parsers ...T) (all []util.PrioritizedValue) {
	for i, p := range parsers {
		all = append(all, util.Prioritized(p, i))
	}
	return all
}

func parseMarkdown(source []byte) ast.Node { return markdown().Parse(text.NewReader(source)) }

type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindListItem || n.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	if depth >= maxNesting {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// A fence is a block of code or maths that knows whether it was closed, which goldmark's does not.
type fence struct {
	ast.FencedCodeBlock
	language string
	opener   string // its indent and its marks; empty for maths
	closer   string // of maths
	end      int    // after the closing line, or 0
	from, to int    // of maths, with its marks; to is 0 until it is closed
}

// close notes the closing line, unless more of that line may yet arrive.
func (f *fence) close(line []byte, at text.Segment) {
	if bytes.HasSuffix(line, []byte("\n")) {
		f.end = at.Stop
	}
}

type fenceParser struct{ parser.BlockParser }

func (p fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return nil, state
	}
	line = bytes.TrimLeft(line, " \t")
	info := bytes.TrimLeft(line, string(line[:1]))
	f := &fence{opener: strings.Repeat(" ", min(pc.BlockIndent(), 3)) + string(line[:len(line)-len(info)])}
	words := strings.FieldsFunc(strings.ToLower(string(info)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+#-_", r)
	})
	if len(words) > 0 {
		f.language = words[0]
	}
	return f, state
}

func (p fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, at := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, pc)
	if state == parser.Close {
		node.(*fence).close(line, at)
	}
	return state
}

// shellSafe leaves alone the marks that are more likely part of a path, a glob or
// a name: /var/*/log, 2*3*4, ~/a, __init__.py.
type shellSafe struct{ parser.InlineParser }

func (p shellSafe) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, at := reader.PeekLine()
	before, rest := reader.PrecendingCharacter(), bytes.TrimLeft(line, string(line[:1]))
	marks, after := len(line)-len(rest), ' '
	if len(rest) > 0 {
		after = rune(rest[0])
	}
	inWord := func(r rune) bool { return r < unicode.MaxASCII && util.IsAlphaNumeric(byte(r)) }
	switch {
	case marks == 1 && (line[0] == '~' || before == '/' || after == '/' || inWord(before) && inWord(after)):
		return nil
	case marks == 2 && line[0] == '_':
		name := bytes.TrimLeftFunc(rest, unicode.IsLower)
		if n := len(line) - len(name) + 2; len(name) < len(rest) && bytes.HasPrefix(name, []byte("__")) {
			reader.Advance(n)
			return ast.NewTextSegment(at.WithStop(at.Start + n))
		}
	}
	return p.InlineParser.Parse(parent, reader, pc)
}
