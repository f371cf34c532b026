// Package maths sets formulas written in LaTeX. It stands in for go-latex, which
// has no superscripts, subscripts or matrices.
package maths

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"
	"github.com/go-text/typesetting/font"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

const (
	size     = 17 // units
	maxDepth = 40
	maxAtoms = 4000
)

// parser sets a formula as it reads it. After a failure it sees only the end of the text.
type parser struct {
	scene    *scene.Scene
	face     *font.Face
	rest     string
	err      error
	alphabet alphabet
	script   bool
	depth    int
	atoms    int
}

// Draw sets a formula. Lines that \\ or a blank line divides are stacked.
func Draw(s *scene.Scene, source string) error {
	face, err := font.ParseTTF(bytes.NewReader(dejavumathtexgyre.TTF))
	if err != nil {
		return err
	}
	source = strings.NewReplacer("$$", "\n", `\\`, `\\`, `\$`, `\$`, `\[`, "\n", `\]`, "\n", `\(`, "", `\)`, "", "$", "").Replace(source)
	p := parser{scene: s, face: face, rest: strings.ReplaceAll(strings.TrimSpace(source), "\n\n", "\n\\\\"), alphabet: italic}
	formula := p.table("aligned", "")
	if token := p.peek(); token != "" {
		p.fail("%s closes nothing", token)
	}
	if p.err != nil {
		return p.err
	}
	if len(formula.path) == 0 {
		return errors.New("the formula is empty")
	}
	s.Paint(formula.path.Mapped(scene.Scale(size, size)), s.Text)
	s.Crop(4)
	return nil
}

func (p *parser) fail(format string, args ...any) {
	if p.rest = ""; p.err == nil {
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
			if depth--; depth == 0 {
				text := p.rest[:i]
				p.rest = p.rest[i+1:]
				return text
			}
		}
	}
	p.fail("a } is missing")
	return ""
}

// list reads up to something that closes, or up to the token until.
func (p *parser) list(until string, boxes ...box) box {
	for {
		switch p.peek() {
		case "", "}", "&", `\\`, `\right`, `\end`, until:
			return row(boxes, p.script)
		}
		boxes = append(boxes, p.scripted())
	}
}

func (p *parser) scripted() box {
	var base box
	if token := p.peek(); token != "^" && token != "_" {
		base = p.atom()
	}
	var sub, sup *box
	for {
		switch {
		case p.accept(`\limits`):
			base.limits = true
		case p.accept(`\nolimits`):
			base.limits = false
		case p.accept("'"):
			base.put(p.glyph('′'), base.width, 0)
		case sub == nil && p.accept("_"):
			sub = new(p.small())
		case sup == nil && p.accept("^"):
			sup = new(p.small())
		case sub == nil && sup == nil:
			return base
		default:
			return scripts(base, sub, sup)
		}
	}
}

func (p *parser) small() box {
	defer func(was bool) { p.script = was }(p.script)
	p.script = true
	return p.atom()
}

func (p *parser) atom() box {
	p.depth, p.atoms = p.depth+1, p.atoms+1
	defer func() { p.depth-- }()
	if p.depth > maxDepth || p.atoms > maxAtoms {
		p.fail("it has over 4,000 symbols, or nests them over 40 deep")
	} else if p.scene.Late() {
		p.fail("%w", scene.ErrTooSlow)
	}
	switch token := p.next(); token {
	case "", "}", "&", "^", "_":
		p.fail("an argument is missing")
		return box{}
	case "{":
		b := p.list("")
		p.expect("}")
		b.class, b.limits = ordinary, false
		return b
	case "~":
		return box{width: 0.33, class: spacing}
	default:
		if name, ok := strings.CutPrefix(token, `\`); ok {
			return p.command(name)
		}
		r, _ := utf8.DecodeRuneInString(strings.NewReplacer("-", "−", "*", "∗").Replace(token))
		return p.symbol(r)
	}
}

func (p *parser) symbol(r rune) box {
	b := p.glyph(p.alphabet.letter(r))
	if b.class = classOf(r); b.class != operator || p.script {
		return b
	}
	if b.limits = !strings.ContainsRune("∫∬∭∮", r); b.limits {
		return b.scaled(1.4, 1.4).centred()
	}
	return b.scaled(1.4, 1.8).centred()
}

func (p *parser) glyph(r rune) box {
	b := box{}
	if id, ok := p.face.NominalGlyph(r); ok {
		b.path, b.width = scene.Glyph(p.face, id), float64(p.face.HorizontalAdvance(id))/float64(p.face.Upem())
	} else {
		line := p.scene.Setter.Lines(math.Inf(1), typeset.Span{Text: string(r), Size: size})[0]
		b.path, b.width = scene.Outline(line, size).Mapped(scene.Scale(1.0/size, 1.0/size)), line.Width/size
	}
	low, high := b.path.Bounds()
	b.width, b.height, b.depth = max(b.width, high.X), -low.Y, high.Y
	return b
}

var escapes = strings.NewReplacer(`\%`, "%", `\$`, "$", `\&`, "&", `\#`, "#", `\_`, "_", `\{`, "{", `\}`, "}", `\ `, " ", `\,`, " ", "\n", " ", "~", " ")

func (p *parser) text(text string, a alphabet) (b box) {
	if p.atoms += len(text); p.atoms > maxAtoms {
		p.fail("it has over 4,000 symbols")
		return b
	}
	for _, r := range escapes.Replace(text) {
		b.put(p.glyph(a.letter(r)), b.width, 0)
	}
	return b
}
