package maths

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// path returns the outline of a character of the maths font.
func (p *parser) path(r rune) scene.Path {
	id, _ := p.face.NominalGlyph(r)
	return scene.Glyph(p.face, id)
}

func (p *parser) glyph(r rune) box {
	id, ok := p.face.NominalGlyph(r)
	if !ok {
		return p.shaped(string(r))
	}
	path := scene.Glyph(p.face, id)
	_, high := path.Bounds()
	advance := float64(p.face.HorizontalAdvance(id)) / float64(p.face.Upem())
	if advance == 0 {
		p.fail("U+%04X cannot stand alone", r)
	}
	return outline(path, max(advance, high.X))
}

// shaped typesets text in the system's fonts, for the scripts that the maths font lacks.
func (p *parser) shaped(text string) box {
	const size = 16
	line := p.scene.Fonts().Lines(math.Inf(1), typeset.Span{Text: text, Size: size})[0]
	for _, g := range line.Glyphs {
		if g.ID == 0 {
			p.fail("no font has %q", g.Text)
		}
	}
	return outline(scene.Outline(line, size).Mapped(scene.Scale(1.0/size, 1.0/size)), line.Width/size)
}

// word sets plain text in an alphabet.
func (p *parser) word(text string, a alphabet) (b box) {
	p.count(utf8.RuneCountInString(text))
	if p.err != nil {
		return b
	}
	for _, r := range text {
		if _, ok := p.face.NominalGlyph(r); !ok || unicode.IsMark(r) {
			return p.shaped(text)
		}
	}
	for _, r := range text {
		b.put(p.glyph(a.letter(r)), b.width, 0)
	}
	return b
}

var (
	textEscapes = strings.NewReplacer(
		`\%`, "%", `\$`, "$", `\&`, "&", `\#`, "#", `\_`, "_", `\{`, "{", `\}`, "}", `\ `, " ", `\,`, " ", `\;`, " ",
		`\textbackslash`, "⧵", `\ldots`, "…", `\dots`, "…", "\n", " ", "\t", " ", "~", " ", "{", "", "}", "",
	)
	mathsInText = pattern(`^((?:[^\\$]|\\[^(])*)(?:\$([^$]*)\$|\\\((.*?)\\\))`)
)

// text sets the argument of \text, in which $…$ is maths again.
func (p *parser) text(text string, a alphabet) (b box) {
	plain := func(text string) {
		text = textEscapes.Replace(text)
		if _, after, found := strings.Cut(text, `\`); found {
			p.fail(`\%.20s is not a command that Hearth knows within text`, after)
		}
		b.put(p.word(strings.ReplaceAll(text, "⧵", `\`), a), b.width, 0)
	}
	for m := mathsInText().FindStringSubmatch(text); m != nil && p.err == nil; m = mathsInText().FindStringSubmatch(text) {
		plain(m[1])
		inner := *p
		inner.rest, inner.alphabet = m[2]+m[3], italic
		b.put(inner.formula(), b.width, 0)
		p.atoms = inner.atoms
		if inner.err != nil {
			p.fail("%w", inner.err)
		}
		text = text[len(m[0]):]
	}
	plain(text)
	return b
}
