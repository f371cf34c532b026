package richtext

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxInlineMaths is the most bytes of a formula that starts within a line.
const maxInlineMaths = 1000

// pattern compiles an expression at its first use, to keep the program's start quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var environment = pattern(`^\\begin\{((?:equation|align|alignat|aligned|gather|gathered|multline|eqnarray|split|displaymath|` +
	`d?cases|array|[pbBvV]?matrix)\*?)\}`)

// mathsBlockParser reads a formula that starts a line with $$, \[ or \begin. As $$ is also the shell's process id, the
// content has to look like a formula, and a blank line ends it.
type mathsBlockParser struct{}

func (mathsBlockParser) Trigger() []byte                             { return []byte{'$', '\\'} }
func (mathsBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathsBlockParser) CanAcceptIndentedLine() bool                 { return false }
func (mathsBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathsBlockParser) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, at := reader.PeekLine()
	body := bytes.TrimSpace(line)
	start := at.Stop - len(bytes.TrimLeft(line, " \t"))
	if leavesFormulaOpen(pc.LastOpenedBlock().Node, reader.Source()) {
		return nil, parser.NoChildren
	}
	if m := environment().FindSubmatch(body); m != nil {
		f := &fence{language: "math", closer: `\end{` + string(m[1]) + "}", from: start}
		if _, after, _ := bytes.Cut(body, []byte(f.closer)); len(after) > 0 {
			return nil, parser.NoChildren
		}
		f.formula(line, at.WithStart(start), reader)
		return f, parser.NoChildren
	}
	f := &fence{language: "math", closer: "$$", from: start}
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
	f.formula(line, at.WithStart(start+2), reader)
	return f, parser.NoChildren
}

// leavesFormulaOpen reports whether a paragraph has a line such as "It follows that $$", and
// more after it. Then mathsParser reads the formula, and its closing marks start no block.
func leavesFormulaOpen(block ast.Node, source []byte) bool {
	const mostLines = 30
	if !ast.IsParagraph(block) {
		return false
	}
	lines := block.Lines()
	for i := lines.Len() - 1; i >= max(lines.Len()-mostLines, 0); i-- {
		at := lines.At(i)
		line := bytes.TrimSpace(at.Value(source))
		if bytes.Contains(line, []byte("$$")) {
			opens := len(line) > 2 && bytes.Count(line, []byte("$$")) == 1 && bytes.HasSuffix(line, []byte(" $$"))
			return opens && i < lines.Len()-1
		}
	}
	return false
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

// formula adds a line. A full stop or a comma after the closing marks still closes the block.
func (f *fence) formula(line []byte, at text.Segment, reader text.Reader) {
	source := reader.Source()
	kept := bytes.TrimRight(source[at.Start:at.Stop], " \t\n")
	if bare := bytes.TrimRight(kept, ".,"); bytes.HasSuffix(bare, []byte(f.closer)) {
		f.close(line, at)
		f.to = at.Start + len(bare)
		if !strings.HasPrefix(f.closer, `\end`) {
			kept = bare[:len(bare)-len(f.closer)]
		}
	}
	if !util.IsBlank(kept) {
		f.Lines().Append(text.NewSegment(at.Start, at.Start+len(kept)))
	}
	reader.AdvanceToEOL()
}

// A formula is maths that starts within a line. Its Value is as it was written.
type formula struct {
	ast.String
	display  bool // it gets lines of its own
	from, to int  // in the source
}

// inside returns the formula without the marks around it.
func (f *formula) inside() string {
	if bytes.HasPrefix(f.Value, []byte(`\begin`)) {
		return string(f.Value)
	}
	return string(bytes.TrimSpace(f.Value[2 : len(f.Value)-2]))
}

// mathsParser reads $…$, \(…\), $$…$$, \[…\] and environments.
type mathsParser struct{}

func (mathsParser) Trigger() []byte { return []byte{'$', '\\'} }

func (mathsParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, at := reader.PeekLine()
	size := 0
	switch {
	case bytes.HasPrefix(line, []byte("$$")):
		return displayed(reader, "$$")
	case bytes.HasPrefix(line, []byte(`\[`)):
		return displayed(reader, `\]`)
	case bytes.HasPrefix(line, []byte(`\begin`)):
		if m := environment().FindSubmatch(line); m != nil {
			return displayed(reader, `\end{`+string(m[1])+"}")
		}
	case bytes.HasPrefix(line, []byte(`\(`)):
		end := bytes.Index(line[:min(len(line), maxInlineMaths)], []byte(`\)`))
		if end < 0 {
			return nil
		}
		size = end + 2
		if !looksLikeMaths(string(line[2:end])) { // as in find's \( -name a \), which needs its backslashes
			reader.Advance(size)
			return &literal{ast.String{Value: at.Value(reader.Source())[:size]}}
		}
	case line[0] == '$':
		size = dollarFormula(reader.PrecendingCharacter(), string(line[:min(len(line), maxInlineMaths)]))
	}
	if size == 0 {
		return nil
	}
	reader.Advance(size)
	return &formula{String: ast.String{Value: line[:size]}, from: at.Start, to: at.Start + size}
}

// A literal is text that is not parsed as Markdown.
type literal struct{ ast.String }

// displayed reads a formula up to closer, which may be on a later line of the paragraph.
func displayed(reader text.Reader, closer string) ast.Node {
	number, position := reader.Position()
	var written []byte
	for line, _ := reader.PeekLine(); line != nil && len(written) < maxInlineMaths; line, _ = reader.PeekLine() {
		skip := 0
		if written == nil {
			skip = 2
		}
		end := bytes.Index(line[skip:], []byte(closer))
		if end < 0 {
			if written == nil && closer == "$$" && !util.IsBlank(line[skip:]) {
				break
			}
			written = append(written, line...)
			reader.AdvanceLine()
			continue
		}
		end += skip + len(closer)
		f := &formula{String: ast.String{Value: append(written, line[:end]...)}, display: true}
		if inside := f.inside(); !strings.ContainsAny(inside, `\^_=+`) || !looksLikeMaths(inside) {
			break
		}
		_, at := reader.Position()
		f.from, f.to = position.Start, at.Start+end
		reader.Advance(end)
		return f
	}
	reader.SetPosition(number, position)
	return nil
}

var (
	// What follows a dollar that starts a variable or a price, and so ends no formula.
	variableName = pattern(`^[\w{($@#]`)
	ordinal      = pattern(`^(th|st|nd|rd|s)\b`)
	mathsSign    = pattern(`[\\^_=+<>]|^[a-zA-Z](\(.*\))?$`)
	command      = pattern(`\\[a-zA-Z]{2,}`)
	function     = pattern(`\b(log|exp|sin|cos|tan|mod|max|min)\b`)
	// Words in a row, quotes, flags, patterns, Markdown's marks, and an operator with nothing after it.
	notMaths = pattern(`[a-zA-Z]{3,}[,.;]? +[\w'/~]|\w[,.;]? +[a-zA-Z]{3,}( |$)|` +
		`\d +[a-z]{2} +\d|"| '|(^| )--?[a-z]{3}|\.\*|\*\*|\]\(|\]\*|` +
		`(^|[^^_])[-+/:=,;&]$|^\{\w+\}|^[A-Z]{2,}_[A-Z]{2}|^[A-Z]{4,}|^\w{3,}[/:][\w/]{3}`)
)

// dollarFormula returns the length of the formula that starts line with one dollar, or 0 if that is a price or a variable.
func dollarFormula(before rune, line string) int {
	if before < 128 && util.IsAlphaNumeric(byte(before)) || before == '$' {
		return 0
	}
	end := 1
	for ; end < len(line) && line[end] != '$'; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end >= len(line) || end == 1 {
		return 0
	}
	inside, after := line[1:end], line[end+1:]
	padded := inside[0] == ' '
	switch {
	case padded != strings.HasSuffix(inside, " "),
		padded && !mathsSign().MatchString(strings.TrimSpace(inside)),
		variableName().MatchString(after) && !ordinal().MatchString(after) && !command().MatchString(inside),
		!looksLikeMaths(inside):
		return 0
	}
	return end + 1
}

// looksLikeMaths tells a formula from the prose or the shell code that lies between two of the same marks.
func looksLikeMaths(inside string) bool {
	inside = strings.TrimSpace(inside)
	if inside == "" || strings.Contains(inside, "`") {
		return false
	}
	return command().MatchString(inside) || !notMaths().MatchString(function().ReplaceAllString(inside, "f"))
}
