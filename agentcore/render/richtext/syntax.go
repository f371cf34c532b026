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

// markdown is GitHub's dialect with maths, but without HTML and link
// definitions: both would hide text from the reader.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()}, parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), fenceParser{parser.NewFencedCodeBlockParser()}, mathsBlockParser{},
			shallow{parser.NewBlockquoteParser()}, parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), citationParser{}, parser.NewLinkParser(), parser.NewAutoLinkParser(), mathsParser{},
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

// mathsBlockParser reads a formula that starts a line with $$ or \[. As $$ is also
// the shell's process id, it has to look like one, and a blank line ends it.
type mathsBlockParser struct{}

func (mathsBlockParser) Trigger() []byte                             { return []byte{'$', '\\'} }
func (mathsBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathsBlockParser) CanAcceptIndentedLine() bool                 { return false }
func (mathsBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathsBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := reader.PeekLine()
	body := bytes.TrimSpace(line)
	f := &fence{language: "math", closer: "$$"}
	if bytes.HasPrefix(body, []byte(`\[`)) {
		f.closer = `\]`
	} else if !bytes.HasPrefix(body, []byte("$$")) {
		return nil, parser.NoChildren
	}
	inside, after, closed := bytes.Cut(body[2:], []byte(f.closer))
	plausible := len(inside) == 0 && !closed || closed && f.closer == "$$" && len(inside) > 0 || bytes.ContainsAny(inside, `\^=`)
	if len(after) > 0 || !plausible {
		return nil, parser.NoChildren
	}
	f.formula(line, at.WithStart(at.Stop-len(bytes.TrimLeft(line, " \t"))+2), reader)
	return f, parser.NoChildren
}

func (mathsBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	f := node.(*fence)
	line, at := reader.PeekLine()
	if f.end > 0 || util.IsBlank(line) {
		return parser.Close
	}
	f.formula(line, at, reader)
	return parser.Continue | parser.NoChildren
}

func (f *fence) formula(line []byte, at text.Segment, reader text.Reader) {
	source := reader.Source()
	rest := text.NewSegment(at.Start, at.Start+len(bytes.TrimRight(source[at.Start:at.Stop], " \t\n")))
	if bytes.HasSuffix(rest.Value(source), []byte(f.closer)) {
		f.close(line, at)
		rest.Stop -= len(f.closer)
	}
	if !util.IsBlank(rest.Value(source)) {
		f.Lines().Append(rest)
	}
	reader.AdvanceToEOL()
}

// A formula is $$…$$ within a line.
type formula struct {
	ast.String
}

type mathsParser struct{}

func (mathsParser) Trigger() []byte { return []byte{'$'} }

func (mathsParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	rest, ok := bytes.CutPrefix(line, []byte("$$"))
	if !ok {
		return nil
	}
	inside, _, closed := bytes.Cut(rest, []byte("$$"))
	if !closed || !bytes.ContainsAny(inside, `\^_=+`) || bytes.ContainsRune(inside, '`') {
		return nil
	}
	reader.Advance(len(inside) + 4)
	return &formula{ast.String{Value: bytes.TrimSpace(inside)}}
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
