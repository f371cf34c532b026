package svg

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

const maxSegments = 500_000

func (d *document) outline(e *element) scene.Path {
	switch e.name {
	case "rect":
		if size, radius := d.point(e, "width", "height"), d.point(e, "rx", "ry"); size.X > 0 && size.Y > 0 {
			return scene.Rect(d.point(e, "x", "y"), size, cmp.Or(radius.X, radius.Y))
		}
	case "circle":
		r := length(e.attrs["r"], d.view.Len()/math.Sqrt2)
		return scene.Ellipse(d.point(e, "cx", "cy"), r, r)
	case "ellipse":
		r := d.point(e, "rx", "ry")
		return scene.Ellipse(d.point(e, "cx", "cy"), r.X, r.Y)
	case "line":
		return scene.Path{}.Move(d.point(e, "x1", "y1")).Line(d.point(e, "x2", "y2"))
	case "polyline":
		return scene.Lines(numbers(e.attrs["points"])...)
	case "polygon":
		return scene.Lines(numbers(e.attrs["points"])...).Close()
	case "path":
		return pathData(e.attrs["d"])
	}
	return nil
}

func (d *document) paint(path scene.Path, st style) error {
	if len(path) < 2 {
		return nil
	}
	d.segments += len(path)
	if d.segments > maxSegments {
		return errors.New("its paths have over 500,000 segments")
	}
	shape := scene.Shape{Path: path.Mapped(st.matrix), EvenOdd: st.evenOdd, Clip: st.clip, Sharp: st.sharp, Butt: st.butt}
	if d.colour(&shape, st.fill, st.opacity*st.fillOpacity, st, path) {
		d.Shapes = append(d.Shapes, shape)
	}
	for _, dash := range st.dashes {
		shape.Dashes = append(shape.Dashes, dash*st.matrix.Zoom())
	}
	shape.Width = st.width * st.matrix.Zoom()
	if shape.Width > 0 && d.colour(&shape, st.stroke, st.opacity*st.strokeOpacity, st, path) {
		d.Shapes = append(d.Shapes, shape)
	}
	return nil
}

// markers draws the arrowheads at a path's ends.
func (d *document) markers(path scene.Path, st style, depth int) error {
	for i, marker := range st.markers {
		if marker == nil || len(path) < 2 {
			continue
		}
		at, heading := path[0].To, path[1].A.Sub(path[0].To)
		if last := path[len(path)-1]; i == 1 {
			at, heading = last.To, cmp.Or(last.To.Sub(last.B), last.To.Sub(path[len(path)-2].To))
		} else if marker.attrs["orient"] == "auto-start-reverse" {
			heading = heading.Mul(-1)
		}
		angle, k := length(marker.attrs["orient"], 0)*math.Pi/180, st.width
		if strings.HasPrefix(marker.attrs["orient"], "auto") {
			angle = math.Atan2(heading.Y, heading.X)
		}
		if marker.attrs["markerUnits"] == "userSpaceOnUse" {
			k = 1
		}
		size := d.point(marker, "markerWidth", "markerHeight")
		k *= viewport(marker, scene.Pt(cmp.Or(size.X, 3), cmp.Or(size.Y, 3))).Zoom()
		inner := defaults().with(marker, d)
		toOrigin := scene.Move(d.point(marker, "refX", "refY").Mul(-1))
		inner.matrix = st.matrix.Mul(scene.Move(at)).Mul(scene.Rotate(angle)).Mul(scene.Scale(k, k)).Mul(toOrigin)
		if err := d.children(marker, inner, depth); err != nil {
			return err
		}
	}
	return nil
}

// A chunk is the text from one stated position to the next. It is anchored as a whole.
type chunk struct {
	start, pen scene.Point
	paths      []scene.Path
	styles     []style
}

func (d *document) text(e *element, st style) {
	var c chunk
	d.spans(e, st, &c)
	d.flush(&c)
}

func (d *document) spans(e *element, st style, c *chunk) {
	if at := d.point(e, "x", "y"); e.attrs["x"] != "" || e.attrs["y"] != "" {
		d.flush(c)
		if e.attrs["x"] != "" {
			c.pen.X = at.X
		}
		c.start = c.pen
		if e.attrs["y"] != "" {
			c.pen.Y = at.Y
		}
	}
	c.pen = c.pen.Add(scene.Pt(st.length(e.attrs["dx"]), st.length(e.attrs["dy"])))
	for i, child := range e.children {
		if slices.Contains([]string{"tspan", "a"}, child.name) {
			d.spans(child, st.with(child, d), c)
		}
		words := strings.Join(strings.Fields(child.text), " ")
		if words == "" || d.Late() || d.segments > maxSegments {
			continue
		}
		if i > 0 && child.text[0] <= ' ' {
			words = "\u00a0" + words
		}
		const size, longest = 16, 2000 // it is shaped at one size and then scaled
		span := typeset.Span{Text: words[:min(len(words), longest)], Size: size, Bold: st.bold, Italic: st.italic, Mono: st.mono}
		line := d.Fonts().Lines(math.Inf(1), span)[0]
		k := st.fontSize / size
		origin := c.pen.Add(scene.Pt(0, st.drop*st.fontSize))
		c.paths = append(c.paths, scene.Outline(line, size).Mapped(scene.Move(origin).Mul(scene.Scale(k, k))))
		c.styles, c.pen.X = append(c.styles, st), c.pen.X+line.Width*k
		if i < len(e.children)-1 && child.text[len(child.text)-1] <= ' ' {
			c.pen.X += st.fontSize / 4
		}
	}
}

func (d *document) flush(c *chunk) {
	for i, path := range c.paths {
		c.styles[i].evenOdd = false
		// Past the limit on segments, the next shape reports it.
		_ = d.paint(path.Mapped(scene.Move(scene.Pt((c.start.X-c.pen.X)*c.styles[0].anchor, 0))), c.styles[i])
	}
	c.paths, c.styles = nil, nil
}

// pathData reads the d attribute, up to the first error.
func pathData(data string) (path scene.Path) {
	s := scanner{data}
	var command, previous byte
	var at, start, control scene.Point
	for s.skip(); s.rest != ""; s.skip() {
		if c := s.rest[0]; c|0x20 >= 'a' && c|0x20 <= 'z' {
			command, s.rest = c, s.rest[1:]
		} else if command|0x20 == 'z' {
			break
		}
		kind := command | 0x20
		i := strings.IndexByte("zhvmltsqca", kind)
		if i < 0 || len(path) == 0 && kind != 'm' {
			break
		}
		v, ok := s.arguments([]int{0, 1, 1, 2, 2, 2, 4, 4, 6, 7}[i], kind == 'a')
		if !ok {
			break
		}
		var base scene.Point
		if command == kind {
			base = at
		}
		point := func(i int) scene.Point { return base.Add(scene.Pt(v[i], v[i+1])) }
		mirrored := at
		if kind == 's' && (previous == 'c' || previous == 's') || kind == 't' && (previous == 'q' || previous == 't') {
			mirrored = at.Mul(2).Sub(control)
		}
		if previous == 'z' && kind != 'm' {
			path = path.Move(at)
		}
		switch kind {
		case 'm':
			start, command = point(0), command-1 // further pairs are lines
			path = path.Move(start)
		case 'z':
			path = path.Line(start).Close()
		case 'l':
			path = path.Line(point(0))
		case 'h':
			path = path.Line(scene.Pt(base.X+v[0], at.Y))
		case 'v':
			path = path.Line(scene.Pt(at.X, base.Y+v[0]))
		case 'c':
			path, control = path.Curve(point(0), point(2), point(4)), point(2)
		case 's':
			path, control = path.Curve(mirrored, point(0), point(2)), point(0)
		case 'q':
			path, control = path.Quad(point(0), point(2)), point(0)
		case 't':
			path, control = path.Quad(mirrored, point(0)), mirrored
		case 'a':
			path = arc(path, math.Abs(v[0]), math.Abs(v[1]), v[2]*math.Pi/180, v[3] != 0, v[4] != 0, point(5))
		}
		at, previous = path.End(), kind
	}
	return path
}

// arc finds the ellipse's centre in the space where it is the unit circle.
func arc(path scene.Path, rx, ry, turn float64, large, clockwise bool, to scene.Point) scene.Path {
	from := path.End()
	if rx == 0 || ry == 0 || from == to {
		return path.Line(to)
	}
	m := scene.Move(from.Add(to).Mul(0.5)).Mul(scene.Rotate(turn)).Mul(scene.Scale(rx, ry))
	a := m.Inverse().Apply(from)
	if n := a.Len(); n > 1 { // the radii are too short to reach
		m, a = m.Mul(scene.Scale(n, n)), a.Mul(1/n)
	}
	centre := scene.Pt(a.Y, -a.X).Mul(math.Sqrt(max(1-a.Len()*a.Len(), 0)) / a.Len())
	if large == clockwise {
		centre = centre.Mul(-1)
	}
	begin := math.Atan2(a.Y-centre.Y, a.X-centre.X)
	sweep := math.Atan2(-a.Y-centre.Y, -a.X-centre.X) - begin
	if clockwise && sweep < 0 {
		sweep += 2 * math.Pi
	} else if !clockwise && sweep > 0 {
		sweep -= 2 * math.Pi
	}
	return path.Arc(m.Mul(scene.Move(centre)), begin, sweep)
}
