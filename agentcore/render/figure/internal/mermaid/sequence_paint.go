package mermaid

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// sequencePainter draws a sequence's steps from the top down.
type sequencePainter struct {
	*scene.Scene
	xs     []float64 // of the lifelines
	y      float64
	active [][]float64 // where each participant's activations began
	bars   []scene.Path
	frames []frame
	shades []scene.Shape // of rect blocks
}

type frame struct {
	parts       []step // its start and its dividers
	ys          []float64
	left, right float64
}

func (q *sequence) draw(s *scene.Scene) error {
	if len(q.open) > 0 {
		return errNotClosed
	} else if len(q.parties) == 0 {
		return errEmpty
	}
	t := sequencePainter{Scene: s, xs: q.columns(s), active: make([][]float64, len(q.parties)), y: 10}
	for _, step := range q.steps {
		t.step(step)
	}
	t.y += 10
	steps := s.Shapes
	s.Shapes = t.shades
	slices.Reverse(s.Shapes) // the innermost ended first
	q.paintBoxes(s, t.xs, t.y)
	for i, p := range q.parties {
		for len(t.active[i]) > 0 {
			t.deactivate(i, t.y-4)
		}
		s.Stroke(scene.Lines(t.xs[i], 0, t.xs[i], t.y), s.Line, 1)
		p.paint(s, scene.Pt(t.xs[i], -p.size.Y/2))
		p.paint(s, scene.Pt(t.xs[i], t.y+p.size.Y/2))
	}
	for _, bar := range slices.Backward(t.bars) {
		s.Paint(bar, s.Fill)
		s.Stroke(bar, s.Line, 1)
	}
	s.Shapes = append(s.Shapes, steps...)
	return nil
}

// columns measures all text, and places each lifeline as far left as that allows.
func (q *sequence) columns(s *scene.Scene) []float64 {
	for i := range q.steps {
		q.steps[i].line.text = s.Label(typeset.Span{Text: q.steps[i].line.label, Size: smallSize}, 260)
	}
	xs := make([]float64, len(q.parties))
	for i, p := range q.parties {
		p.measure(s, false)
		if i == 0 {
			continue
		}
		xs[i] = xs[i-1] + (q.parties[i-1].size.X+p.size.X)/2 + 24
		for _, step := range q.steps {
			left, right, width := min(step.from, step.to), max(step.from, step.to), step.line.text.Size.X+32
			switch {
			case step.kind > remark:
			case left != right:
				if right == i {
					xs[i] = max(xs[i], xs[left]+width)
				}
			case step.word == "over":
				if left == i || left == i-1 {
					xs[i] = max(xs[i], xs[i-1]+width/2)
				}
			case step.word == "left of" && left == i, step.word != "left of" && left == i-1:
				xs[i] = max(xs[i], xs[i-1]+width+16)
			}
		}
	}
	return xs
}

func (t *sequencePainter) step(s step) {
	switch size := s.line.text.Size; s.kind {
	case message:
		t.message(s)
	case remark:
		n := node{shape: note, text: s.line.text, size: scene.Pt(max(size.X+16, t.xs[s.to]-t.xs[s.from]+30), size.Y+10)}
		x := (t.xs[s.from]+t.xs[s.to])/2 + map[string]float64{"left of": -1, "right of": 1}[s.word]*(n.size.X/2+10)
		n.paint(t.Scene, scene.Pt(x, t.y+2+n.size.Y/2))
		t.cover(x-n.size.X/2, x+n.size.X/2)
		t.y += n.size.Y + 12
	case activation:
		t.activate(s, t.y-10)
	case frameStart:
		t.frames = append(t.frames, frame{left: t.xs[len(t.xs)-1], right: t.xs[0]})
		fallthrough
	case frameDivider:
		f := &t.frames[len(t.frames)-1]
		f.parts = append(f.parts, s)
		f.ys = append(f.ys, t.y+2)
		t.y = t.y + max(size.Y, 16) + 12
		if s.word == "rect" {
			t.y -= 18 // it has no heading
		}
	case frameEnd:
		t.endFrame()
	}
}

// cover widens the innermost frame.
func (t *sequencePainter) cover(left, right float64) {
	if n := len(t.frames) - 1; n >= 0 {
		t.frames[n].left, t.frames[n].right = min(t.frames[n].left, left), max(t.frames[n].right, right)
	}
}

func (t *sequencePainter) message(s step) {
	from, to, size := t.xs[s.from], t.xs[s.to], s.line.text.Size
	if s.from == s.to {
		height := max(size.Y, 18)
		from += 4 * float64(len(t.active[s.from]))
		s.line.paint(t.Scene, scene.Lines(from, t.y+4, from+22, t.y+4, from+22, t.y+4+height, from, t.y+4+height))
		caption(t.Scene, s.line.text, scene.Pt(from+28+size.X/2, t.y+4+height/2))
		t.cover(from, from+28+size.X)
		t.y += height + 4
	} else {
		caption(t.Scene, s.line.text, scene.Pt((from+to)/2, t.y+size.Y/2))
		t.cover(min(from, to), max(from, to))
		t.y += size.Y + 4
		bar := math.Copysign(4, to-from)
		left := from + bar*float64(btoi(len(t.active[s.from]) > 0))
		right := to - bar*float64(btoi(len(t.active[s.to]) > 0 || s.change > 0))
		s.line.paint(t.Scene, scene.Lines(left, t.y, right, t.y))
	}
	t.activate(s, t.y)
	t.y += 12
}

func (t *sequencePainter) activate(s step, y float64) {
	if s.change > 0 {
		t.active[s.to] = append(t.active[s.to], y)
	} else if s.change < 0 && len(t.active[s.from]) > 0 {
		t.deactivate(s.from, y)
	}
}

func (t *sequencePainter) deactivate(party int, y float64) {
	n := len(t.active[party]) - 1
	top := t.active[party][n]
	t.bars = append(t.bars, scene.Rect(scene.Pt(t.xs[party]-4+4*float64(n), top), scene.Pt(8, max(y-top, 6)), 0))
	t.active[party] = t.active[party][:n]
}

func (t *sequencePainter) endFrame() {
	f := t.frames[len(t.frames)-1]
	t.frames = t.frames[:len(t.frames)-1]
	left, right := min(f.left, f.right)-14, max(f.left, f.right)+14
	defer func() {
		t.cover(left, right)
		t.y += 10
	}()
	border := func() scene.Path { return scene.Rect(scene.Pt(left, f.ys[0]), scene.Pt(right-left, t.y-f.ys[0]), 3) }
	if start := f.parts[0]; start.word == "rect" {
		t.shades = append(t.shades, scene.Shape{Path: border(), Color: shade(t.Scene, start.line.look.fill)})
		return
	}
	for i, part := range f.parts {
		word, size := t.Label(typeset.Span{Text: part.word, Size: smallSize, Bold: true}, 200), part.line.text.Size
		t.Paint(scene.Rect(scene.Pt(left, f.ys[i]), word.Size.Add(scene.Pt(12, 6)), 0), t.Fill)
		t.Write(word, scene.Pt(left+6+word.Size.X/2, f.ys[i]+3+word.Size.Y/2), t.Accent)
		caption(t.Scene, part.line.text, scene.Pt(left+word.Size.X+18+size.X/2, f.ys[i]+3+size.Y/2))
		right = max(right, left+word.Size.X+size.X+26)
	}
	for _, y := range f.ys[1:] {
		t.Stroke(scene.Lines(left, y, right, y), t.Line, 1, 4, 3)
	}
	t.Stroke(border(), t.Line, 1)
}

// shade returns a colour that is faint enough for the theme's text and lines to show on it.
func shade(s *scene.Scene, c color.NRGBA) color.NRGBA {
	if c.A == 0 {
		return s.Fill
	}
	shade := scene.Over(c, s.Paper)
	for scene.Contrast(shade, s.Paper) > 1.6 {
		shade = scene.Mix(shade, s.Paper, 0.3)
	}
	return shade
}

// paintBoxes frames the participants that belong together.
func (q *sequence) paintBoxes(s *scene.Scene, xs []float64, height float64) {
	tallest := slices.MaxFunc(q.parties, func(a, b *node) int { return cmp.Compare(a.size.Y, b.size.Y) }).size.Y + 8
	for _, b := range q.boxes {
		if b.end <= b.first {
			continue
		}
		left, right := xs[b.first]-q.parties[b.first].size.X/2-8, xs[b.end-1]+q.parties[b.end-1].size.X/2+8
		title := s.Label(typeset.Span{Text: b.label, Size: smallSize}, right-left-8)
		top := -tallest - title.Size.Y - 2
		border := scene.Rect(scene.Pt(left, top), scene.Pt(right-left, height+tallest-top), 6)
		s.Stroke(border, scene.Legible(cmp.Or(b.colour, s.Line), s.Paper, lineContrast), 1)
		s.Write(title, scene.Pt((left+right)/2, top+4+title.Size.Y/2), s.Text)
	}
}
