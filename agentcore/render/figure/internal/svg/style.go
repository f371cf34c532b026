package svg

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

// style holds the properties that an element inherits.
type style struct {
	matrix                              scene.Matrix
	clip                                scene.Path
	fill, stroke, current               string
	opacity, fillOpacity, strokeOpacity float64
	width, fontSize                     float64
	anchor, drop                        float64 // of text, as fractions of its width and its size
	dashes                              []float64
	markers                             [2]*element
	evenOdd, sharp, butt                bool
	bold, italic, mono                  bool
}

func defaults() style {
	return style{
		matrix: scene.Scale(1, 1), fill: "black", current: "black", opacity: 1, fillOpacity: 1,
		strokeOpacity: 1, width: 1, fontSize: 16, sharp: true, butt: true,
	}
}

// length reads a length that may be relative to the size of text.
func (st style) length(text string) float64 {
	if n, ok := strings.CutSuffix(text, "em"); ok && !strings.HasSuffix(n, "r") {
		return length(n, 0) * st.fontSize
	}
	return length(text, st.fontSize)
}

func (st style) with(e *element, d *document) style {
	for name, v := range e.attrs {
		if v == "inherit" {
			continue
		}
		switch name {
		case "transform":
			st.matrix = st.matrix.Mul(transform(v))
		case "fill":
			st.fill = v
		case "stroke":
			st.stroke = v
		case "color":
			st.current = v
		case "opacity":
			st.opacity *= fraction(v)
		case "fill-opacity":
			st.fillOpacity = fraction(v)
		case "stroke-opacity":
			st.strokeOpacity = fraction(v)
		case "stroke-width":
			st.width = length(v, d.view.X)
		case "stroke-dasharray":
			st.dashes = numbers(v[:min(len(v), 100)])
		case "stroke-linecap":
			st.butt = v == "butt"
		case "stroke-linejoin":
			st.sharp = v == "miter"
		case "fill-rule":
			st.evenOdd = v == "evenodd"
		case "marker-start":
			st.markers[0] = d.ref(v)
		case "marker-end":
			st.markers[1] = d.ref(v)
		case "font-size":
			st.fontSize = cmp.Or(st.length(v), st.fontSize)
		case "font-weight":
			st.bold = strings.HasPrefix(v, "bold") || length(v, 0) >= 600
		case "font-style":
			st.italic = v != "normal"
		case "font-family":
			st.mono = strings.Contains(strings.ToLower(v), "mono") || strings.Contains(v, "Courier")
		case "text-anchor":
			st.anchor = map[string]float64{"middle": 0.5, "end": 1}[v]
		case "dominant-baseline", "alignment-baseline":
			st.drop = map[string]float64{"middle": 0.3, "central": 0.35, "hanging": 0.75, "text-before-edge": 0.9}[v]
		}
	}
	if clip := d.ref(e.attrs["clip-path"]); clip != nil {
		st.clip = nil
		for _, child := range clip.children {
			st.clip = append(st.clip, d.outline(child).Mapped(st.matrix.Mul(transform(child.attrs["transform"])))...)
		}
		d.segments += len(st.clip)
	}
	return st
}

// applyStyles turns style sheets and style attributes into attributes. A selector is a name, a class or an id.
func (d *document) applyStyles() error {
	const longest = 1000 // bytes of one selector's rules
	rules := map[string]string{}
	for _, e := range d.all {
		for i := 0; e.name == "style" && i < len(e.children); i++ {
			for rule := range strings.SplitSeq(withoutComments(e.children[i].text), "}") {
				selectors, body, _ := strings.Cut(rule, "{")
				for selector := range strings.SplitSeq(selectors, ",") {
					selector = strings.TrimSpace(selector)
					// Rules for hovering and animation are exempt.
					if strings.ContainsAny(selector, " >+~[") && !strings.ContainsAny(selector, "@:") {
						return fmt.Errorf("it uses the selector %.30q, which Hearth does not read", selector)
					}
					if len(rules[selector])+len(body) < longest {
						rules[selector] += ";" + body
					}
				}
			}
		}
	}
	for _, e := range d.all {
		bodies := []string{rules["*"], rules[e.name]}
		for class := range strings.FieldsSeq(e.attrs["class"]) {
			bodies = append(bodies, rules["."+class], rules[e.name+"."+class])
		}
		for _, body := range append(bodies, rules["#"+e.attrs["id"]], e.attrs["style"]) {
			if body != "" && d.Late() { // drawing reports it
				return nil
			}
			for declaration := range strings.SplitSeq(body, ";") {
				if name, value, ok := strings.Cut(declaration, ":"); ok {
					e.declare(strings.TrimSpace(name), strings.TrimSpace(value))
				}
			}
		}
	}
	return nil
}

func (e *element) declare(name, value string) {
	e.attrs[name] = value
	if name != "font" {
		return
	}
	for word := range strings.FieldsSeq(value) {
		switch {
		case word == "bold":
			e.attrs["font-weight"] = word
		case word == "italic":
			e.attrs["font-style"] = word
		case strings.Contains(word, "px"):
			e.attrs["font-size"] = word
		}
	}
}

func withoutComments(sheet string) string {
	parts := strings.Split(sheet, "/*")
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(parts[i], "*/")
	}
	return strings.Join(parts, "")
}

// colour gives a shape its paint, and reports whether anything would show.
func (d *document) colour(shape *scene.Shape, paint string, opacity float64, st style, path scene.Path) bool {
	shape.Shade = nil
	if strings.EqualFold(paint, "currentColor") {
		paint = st.current
	}
	if g := d.ref(paint); g != nil {
		shape.Shade = d.gradient(g, opacity, st.matrix, path)
		return shape.Shade != nil
	}
	shape.Color = parseColour(paint, opacity)
	return shape.Color.A > 0
}

func (d *document) gradient(g *element, opacity float64, m scene.Matrix, path scene.Path) func(scene.Point) color.NRGBA {
	const mostStops = 64
	var offsets []float64
	var colours []color.NRGBA
	for _, stop := range cmp.Or(d.ref(g.attrs["href"]), g).children {
		if stop.name == "stop" && len(offsets) < mostStops {
			offsets = append(offsets, fraction(stop.attrs["offset"]))
			stopOpacity := fraction(cmp.Or(stop.attrs["stop-opacity"], "1"))
			colours = append(colours, parseColour(cmp.Or(stop.attrs["stop-color"], "black"), opacity*stopOpacity))
		}
	}
	if len(offsets) == 0 {
		return nil
	}
	whole := d.view
	if g.attrs["gradientUnits"] != "userSpaceOnUse" {
		low, high := path.Bounds()
		m, whole = m.Mul(scene.Move(low)).Mul(scene.Scale(max(high.X-low.X, 1e-3), max(high.Y-low.Y, 1e-3))), scene.Pt(1, 1)
	}
	back := m.Mul(transform(g.attrs["gradientTransform"])).Inverse()
	point := func(x, y, unsetX, unsetY string) scene.Point {
		return scene.Pt(length(cmp.Or(g.attrs[x], unsetX), whole.X), length(cmp.Or(g.attrs[y], unsetY), whole.Y))
	}
	from, centre, radius := point("x1", "y1", "0", "0"), point("cx", "cy", "50%", "50%"), point("r", "r", "50%", "50%").X
	axis := point("x2", "y2", "100%", "0").Sub(from)
	return func(at scene.Point) color.NRGBA {
		at = back.Apply(at)
		t := ((at.X-from.X)*axis.X + (at.Y-from.Y)*axis.Y) / (axis.X*axis.X + axis.Y*axis.Y)
		if g.name == "radialGradient" {
			t = at.Sub(centre).Len() / radius
		}
		i := slices.IndexFunc(offsets, func(offset float64) bool { return offset > t })
		if i <= 0 {
			return colours[(i+len(colours))%len(colours)]
		}
		a, b, k := colours[i-1], colours[i], (t-offsets[i-1])/(offsets[i]-offsets[i-1])
		mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-k) + float64(b)*k + 0.5) }
		return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), mix(a.A, b.A)}
	}
}
