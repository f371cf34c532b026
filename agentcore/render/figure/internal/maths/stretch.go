package maths

import (
	"strings"
	"unicode/utf8"

	"hearth/agentcore/render/figure/internal/scene"
)

// widened returns a path that starts at 0 and has a width. It grows only at the seams, given as
// parts of its own width, so that the tips of a brace or the head of an arrow keep their shape.
func widened(path scene.Path, width float64, seams ...float64) scene.Path {
	low, high := path.Bounds()
	natural := high.X - low.X
	path = path.Mapped(scene.Move(scene.Pt(-low.X, 0)))
	if width <= natural || len(seams) == 0 {
		return path.Mapped(scene.Scale(width/natural, 1))
	}
	move := func(at scene.Point) scene.Point {
		moved := at
		for _, seam := range seams {
			if at.X > seam*natural {
				moved.X += (width - natural) / float64(len(seams))
			}
		}
		return moved
	}
	for i, s := range path {
		path[i] = scene.Segment{Op: s.Op, A: move(s.A), B: move(s.B), To: move(s.To)}
	}
	return path
}

// wide returns the outline of a character, stretched to a width.
func (p *parser) wide(r rune, width float64) scene.Path {
	var seams []float64
	switch r {
	case '⏞', '⏟':
		return brace(width, r == '⏞')
	case '→':
		seams = []float64{0.3}
	case '←':
		seams = []float64{0.7}
	case '↔', '⇌':
		seams = []float64{0.5}
	case '⇒':
		seams = []float64{0.2}
	}
	return widened(p.path(r), width, seams...)
}

// brace returns a horizontal brace that points up or down.
func brace(width float64, up bool) scene.Path {
	const height, thick = 0.17, 0.04
	r, mid := min(0.3, width/4), width/2
	side := func(t float64) scene.Path { // its tips are thin, and its arms t thicker on this side
		return scene.Lines(0, -height).Quad(scene.Pt(r/5, t), scene.Pt(r, t)).Line(scene.Pt(mid-r, t)).
			Quad(scene.Pt(mid-r/5, t), scene.Pt(mid, height+t/2)).Quad(scene.Pt(mid+r/5, t), scene.Pt(mid+r, t)).
			Line(scene.Pt(width-r, t)).Quad(scene.Pt(width-r/5, t), scene.Pt(width, -height))
	}
	path := append(side(thick), side(-thick)[1:].Mapped(scene.Matrix{-1, 0, 0, 1, width, 0})...).Close()
	if up {
		return path.Mapped(scene.Scale(1, -1))
	}
	return path
}

// over puts a mark above the middle of a box.
func over(base box, mark scene.Path, shift float64) box {
	low, high := mark.Bounds()
	mark = mark.Mapped(scene.Move(scene.Pt((base.width-low.X-high.X)/2+shift, -high.Y)))
	base.put(outline(mark, 0), 0, base.height+0.09)
	return base
}

// under puts a mark below the middle of a box.
func under(base box, mark scene.Path) box {
	low, high := mark.Bounds()
	mark = mark.Mapped(scene.Move(scene.Pt((base.width-low.X-high.X)/2, -low.Y)))
	base.put(outline(mark, 0), 0, -base.depth-0.12)
	return base
}

const delimiters = `()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧/\↑↓`

// delimiter returns a bracket as tall as inside.
func (p *parser) delimiter(token string, inside box) box {
	r, _ := utf8.DecodeRuneInString(strings.NewReplacer("<", "⟨", ">", "⟩").Replace(token))
	if name, ok := strings.CutPrefix(token, `\`); ok {
		r = symbols()[name]
	}
	if r == '.' {
		return box{}
	}
	if !strings.ContainsRune(delimiters, r) {
		p.fail("a bracket is missing")
		return box{}
	}
	b := p.glyph(r)
	natural := b.height + b.depth
	tall := max(2*max(inside.height-axis, inside.depth+axis)+0.1, natural)
	var seams []float64
	thicker := min(1+(tall/natural-1)/6, 1.5)
	if strings.ContainsRune("[]|‖⌊⌋⌈⌉⟦⟧", r) {
		seams, thicker = []float64{0.5}, 1
	}
	transpose := scene.Matrix{0, 1, 1, 0}
	path := widened(p.path(r).Mapped(transpose), tall, seams...).Mapped(transpose)
	if r == '{' || r == '}' {
		path = p.tallBrace(r, tall)
	}
	b = outline(path, b.width).scaled(thicker, 1).centred()
	b.class = classOf(r)
	return b
}

func (p *parser) tallBrace(r rune, tall float64) scene.Path {
	if tall < 1.6 {
		transpose := scene.Matrix{0, 1, 1, 0}
		return widened(p.path(r).Mapped(transpose), tall).Mapped(transpose)
	}
	return brace(tall, r == '{').Mapped(scene.Matrix{0, 1, 1, 0, 0.3, 0})
}

func (p *parser) between(left string, inside box, right string) (b box) {
	b.put(p.delimiter(left, inside), 0, 0)
	b.put(inside, b.width+0.06, 0)
	b.put(p.delimiter(right, inside), b.width+0.06, 0)
	return b
}

// fenced reads what follows \left.
func (p *parser) fenced() box {
	left := p.next()
	boxes := p.boxes("")
	p.expect(`\right`)
	var extent box
	for _, b := range boxes {
		extent.height, extent.depth = max(extent.height, b.height), max(extent.depth, b.depth)
	}
	for i, b := range boxes {
		if b.middle != "" {
			boxes[i] = p.delimiter(b.middle, extent)
			boxes[i].class = relation
		}
	}
	return p.between(left, row(boxes, p.style == script), p.next())
}
