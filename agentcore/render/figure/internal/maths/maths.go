// Package maths typesets formulas written in LaTeX. It is used instead of go-latex, which has no superscripts, subscripts
// or matrices.
//
// There is no syntax tree. The parser turns each piece into a box of outlines as it reads, and combines boxes with TeX's
// spacing. [Draw] adds a formula on lines of its own to a scene, and [DrawInline] adds one for a line of text.
package maths

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"
	"github.com/go-text/typesetting/font"

	"hearth/agentcore/render/figure/internal/scene"
)

const (
	displaySize = 17 // units
	inlineSize  = 14
	maxDepth    = 40
	maxAtoms    = 4000
)

// style is how much room a formula takes.
type style uint8

const (
	display style = iota
	inline        // fractions are small, and limits go beside their operator
	script        // also no space around operators
)

// parser typesets a formula as it reads it. After a failure it sees only the end of the text.
type parser struct {
	scene    *scene.Scene
	face     *font.Face
	rest     string
	err      error
	alphabet alphabet
	style    style
	depth    int
	atoms    int
}

// faces lets the collector free the font soon after the last formula.
var faces = sync.Pool{New: func() any {
	face, err := font.ParseTTF(bytes.NewReader(dejavumathtexgyre.TTF))
	if err != nil {
		panic("maths: the embedded font is damaged: " + err.Error())
	}
	return face
}}

// pattern compiles an expression at its first use, to keep the program's start quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// The marks that start or end a line of a code block, and a blank line, all divide formulas.
	divider         = pattern(`(?m)^[ \t]*(\$\$|\\\[)|(\$\$|\\\])[ \t]*$|\n[ \t]*\n`)
	nextEnvironment = pattern(`\s(\\begin\{(?:equation|align|gather|multline|eqnarray)\*?\})`)
	wholeLine       = pattern(`(?m)^[ \t]*(?:\$([^$\n]+)\$|\\\((.+)\\\))[ \t]*$`)
)

// Draw typesets a formula on lines of its own. Lines that \\ or a blank line divides are stacked.
func Draw(s *scene.Scene, source string) error {
	source = strings.ReplaceAll(source, "\r", "")
	if isListOfEquations(source) {
		source = strings.ReplaceAll(source, "\n", "\n\n")
	}
	source = wholeLine().ReplaceAllString(source, "\n\n$1$2\n\n")
	source = nextEnvironment().ReplaceAllString(source, "\n\n$1")
	formula, err := set(s, divider().ReplaceAllString(source, "\n\\\\ "), display)
	if err != nil {
		return err
	}
	paint(s, formula, scene.Scale(displaySize, displaySize))
	s.Crop(4)
	return nil
}

// isListOfEquations reports whether each line is an equation of its own, which TeX would run together.
func isListOfEquations(source string) bool {
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		whole := strings.Count(line, "{") == strings.Count(line, "}") && strings.Count(line, `\left`) == strings.Count(line, `\right`)
		if line != "" && line[0] != '%' && (!whole || !strings.Contains(line, "=")) {
			return false
		}
	}
	return !strings.Contains(source, `\begin`)
}

// Inline is the size and position of a formula in a line of text, in the scene's units.
type Inline struct {
	Baseline float64
	Breaks   []float64 // where a line may end within it
}

// DrawInline sets a formula as it was written within a line, with the marks around it. scale is pixels per unit; the
// baseline is aligned to a pixel edge.
func DrawInline(s *scene.Scene, written string, scale float64) (Inline, error) {
	for _, marks := range [][2]string{{"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		if inside, ok := strings.CutPrefix(written, marks[0]); ok {
			written = strings.TrimSuffix(inside, marks[1])
			break
		}
	}
	formula, err := set(s, written, inline)
	if err != nil {
		return Inline{}, err
	}
	paint(s, formula, scene.Scale(inlineSize, inlineSize))
	low, high := s.Bounds()
	origin := scene.Pt(max(-low.X, 0)+0.5, float64(int(max(-low.Y, 0)*scale)+1)/scale)
	s.Shift(origin)
	s.Size = origin.Add(scene.Pt(max(high.X, formula.width*inlineSize)+0.5, max(high.Y, 0)+0.5))
	placed := Inline{Baseline: origin.Y}
	for _, x := range formula.breaks {
		placed.Breaks = append(placed.Breaks, origin.X+x*inlineSize)
	}
	return placed, nil
}

func set(s *scene.Scene, source string, st style) (box, error) {
	face := faces.Get().(*font.Face)
	defer faces.Put(face)
	p := parser{scene: s, face: face, rest: source, alphabet: italic, style: st}
	formula := p.formula()
	if p.err == nil && len(formula.parts) == 0 {
		return formula, errors.New("the formula is empty")
	}
	return formula, p.err
}

func paint(s *scene.Scene, formula box, m scene.Matrix) {
	for _, part := range formula.coloured(s.Text).mapped(m) {
		s.Paint(part.path, part.colour)
	}
}

// formula reads all that is left.
func (p *parser) formula() box {
	b := p.cells(table{aligns: "c", leading: 0.35, paired: true})
	if token := p.peek(); token != "" {
		p.fail("%s closes nothing", token)
	}
	return b
}

// count notes n more symbols, and fails past the limits.
func (p *parser) count(n int) {
	p.atoms += n
	if p.depth > maxDepth || p.atoms > maxAtoms {
		p.fail("it has over 4,000 symbols, or nests them over 40 deep")
	} else if p.scene.Late() {
		p.fail("%w", scene.ErrTooSlow)
	}
}

func (p *parser) fail(format string, args ...any) {
	p.rest = ""
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// peek returns the next character or command, or nothing at the end.
func (p *parser) peek() string {
	for p.rest = strings.TrimSpace(p.rest); strings.HasPrefix(p.rest, "%"); p.rest = strings.TrimSpace(p.rest) {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	name, isCommand := strings.CutPrefix(p.rest, `\`)
	_, n := utf8.DecodeRuneInString(name)
	if !isCommand {
		return p.rest[:n]
	}
	letters := len(name) - len(strings.TrimLeftFunc(name, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }))
	return p.rest[:1+max(letters, n)]
}

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool {
	return p.peek() == token && p.next() == token
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("a %s is missing", token)
	}
}

// literal returns an argument as it was written.
func (p *parser) literal() string {
	if !p.accept("{") {
		return p.next()
	}
	for i, depth := 0, 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				text := p.rest[:i]
				p.rest = p.rest[i+1:]
				return text
			}
		}
	}
	p.fail("a } is missing")
	return ""
}

// list reads up to a closing token, or up to the token until.
func (p *parser) list(until string) box {
	return row(p.boxes(until), p.style == script)
}

// boxes reads a list. A switch such as \bf or \color lasts to its end.
func (p *parser) boxes(until string) (all []box) {
	defer func(a alphabet, s style) { p.alphabet, p.style = a, s }(p.alphabet, p.style)
	var colour color.NRGBA
	for {
		switch token := p.peek(); token {
		case "", "}", "&", `\\`, `\right`, `\end`, until:
			return all
		case `\rm`, `\bf`, `\it`, `\sf`, `\tt`, `\cal`:
			p.alphabet, _ = alphabetOf("math" + p.next()[1:])
		case `\displaystyle`, `\textstyle`:
			p.style = inline
			if p.next() == `\displaystyle` {
				p.style = display
			}
		case `\color`:
			p.next()
			colour = p.colour()
		case `\over`, `\choose`:
			p.next()
			p.depth++
			p.count(1)
			b := fraction(row(all, false), p.list(until), 1, token == `\over`)
			p.depth--
			if token == `\choose` {
				b = p.between("(", b, ")")
			}
			return []box{b}
		default:
			all = append(all, p.scripted().coloured(colour))
		}
	}
}

func (p *parser) scripted() box {
	var base box
	if token := p.peek(); token != "^" && token != "_" {
		base = p.atom()
	}
	var sub, sup *box
	var primes []box
	for {
		switch token := p.peek(); {
		case p.accept(`\limits`):
			base.limits = true
		case p.accept(`\nolimits`):
			base.limits = false
		case p.accept("'"):
			p.count(1)
			primes = append(primes, p.symbol('′'))
		case token == "_" && sub != nil, token == "^" && sup != nil:
			p.fail("a symbol has %s twice", token)
		case p.accept("_"):
			sub = new(p.styled(script))
		case p.accept("^"):
			sup = new(p.styled(script))
		case primes != nil:
			if sup != nil {
				primes = append(primes, *sup)
			}
			return scripts(base, sub, new(row(primes, true)))
		case sub == nil && sup == nil:
			return base
		default:
			return scripts(base, sub, sup)
		}
	}
}

// styled reads an argument in a style.
func (p *parser) styled(s style) box {
	defer func(was style) { p.style = was }(p.style)
	p.style = s
	return p.atom()
}

func (p *parser) atom() box {
	p.depth++
	defer func() { p.depth-- }()
	p.count(1)
	switch token := p.next(); token {
	case "", "}", "&", "^", "_":
		p.fail("an argument is missing")
		return box{}
	case "$", `\(`:
		p.fail("it is text with formulas in it, not one formula")
		return box{}
	case "{":
		b := p.list("")
		p.expect("}")
		b.class = ordinary
		b.limits = false
		b.middle = ""
		return b
	case "~":
		return box{width: 0.33, class: spacing}
	default:
		if name, ok := strings.CutPrefix(token, `\`); ok {
			return p.command(name)
		}
		return p.character(token)
	}
}

func (p *parser) character(token string) box {
	r, _ := utf8.DecodeRuneInString(token)
	switch {
	case r == '-':
		r = '−'
	case r == '*':
		r = '∗'
	case unicode.IsDigit(r) && strings.HasPrefix(p.rest, "%"): // to TeX a comment, but meant as a percentage
		p.rest = `\` + p.rest
	}
	return p.symbol(r)
}

func (p *parser) symbol(r rune) box {
	b := p.glyph(p.alphabet.letter(r))
	b.class = classOf(r)
	switch {
	case r == '′': // TeX's prime is large and low, as it is meant to be raised
		prime := box{}
		prime.put(b.scaled(1.3, 1.3), 0, 0.62-1.3*b.height)
		return prime
	case b.class != operator || p.style != display:
		return b
	case strings.ContainsRune("∫∬∭∮", r):
		return b.scaled(1.4, 1.8).centred()
	}
	b.limits = true
	return b.scaled(1.4, 1.4).centred()
}
