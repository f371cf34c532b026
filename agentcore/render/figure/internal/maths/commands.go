package maths

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"hearth/agentcore/render/figure/internal/scene"
)

func (p *parser) command(name string) box {
	if r, ok := symbols()[name]; ok {
		return p.symbol(r)
	}
	if a, ok := alphabetOf(name); ok {
		defer func(was alphabet) { p.alphabet = was }(p.alphabet)
		p.alphabet = a
		return p.atom()
	}
	if width, ok := map[string]float64{",": 0.17, ":": 0.22, ";": 0.28, " ": 0.33, "\n": 0.33, "quad": 1, "qquad": 2}[name]; ok || among(ignored, name) {
		return box{width: width, class: spacing}
	}
	if mark, ok := map[string]rune{"hat": 'ˆ', "widehat": 'ˆ', "tilde": '˜', "widetilde": '˜', "dot": '˙', "ddot": '¨', "vec": '→', "overrightarrow": '→'}[name]; ok {
		return p.accent(mark, p.atom())
	}
	if k, ok := map[string]float64{"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3, "middle": 1.2}[strings.TrimRight(name, "lrm")]; ok {
		return p.delimiter(p.next(), box{height: axis + k/2})
	}
	if among(functions, name) || among(bounded, name) {
		b := p.text(strings.TrimPrefix(name, "b"), upright)
		b.class, b.limits = operator, among(bounded, name) && !p.script
		return b
	}
	return p.structure(name)
}

func (p *parser) structure(name string) (b box) {
	switch name {
	case "frac", "dfrac", "cfrac", "tfrac":
		if b = fraction(p.atom(), p.atom(), true); name == "tfrac" || p.script {
			b = b.scaled(0.8, 0.8)
		}
	case "binom", "dbinom":
		b = p.between("(", fraction(p.atom(), p.atom(), false), ")")
	case "sqrt":
		if p.accept("[") {
			b = p.list("]")
			p.expect("]")
		}
		b = radical(p.atom(), b)
	case "left":
		left, inside := p.next(), p.list("")
		p.expect(`\right`)
		b = p.between(left, inside, p.next())
	case "begin":
		b = p.environment(p.literal())
	case "text", "textrm", "textsf", "texttt", "mbox", "textnormal", "textbf", "textit":
		b = p.text(p.literal(), cmp.Or(map[string]alphabet{"textbf": bold, "textit": italic}[name], upright))
	case "operatorname":
		limits := p.accept("*")
		b = p.text(p.literal(), upright)
		b.class, b.limits = operator, limits
	case "pmod":
		b = row([]box{{width: 0.6}, p.text("(mod ", upright), p.atom(), p.glyph(')')}, true)
	case "tag":
		b = p.text("    ("+p.literal()+")", upright)
	case "label", "color", "textcolor", "hspace":
		p.literal()
		b.class = spacing
	case "not":
		b = p.atom()
		b.put(p.glyph('/'), (b.width-p.glyph('/').width)/2, 0)
	case "bar", "overline", "overbrace":
		b = p.atom()
		b.put(bar(max(b.width-0.1, 0), rule), 0.08, b.height+0.12)
		b.limits = name == "overbrace"
	case "underline", "underbrace":
		b = p.atom()
		b.put(bar(b.width, rule), 0, -b.depth-0.18)
		b.limits = name == "underbrace"
	case "overset", "stackrel", "underset":
		mark, base := p.small(), p.atom()
		if base.limits = true; name == "underset" {
			return scripts(base, &mark, nil)
		}
		b = scripts(base, nil, &mark)
	case "xrightarrow":
		mark, arrow := p.small(), p.symbol('⟶')
		arrow.limits = true
		b = scripts(arrow, nil, &mark)
	case "boxed":
		b = framed(p.atom())
	default:
		p.fail(`\%.30s is not a command that Hearth knows`, name)
	}
	return b
}

func framed(inside box) (b box) {
	const pad = 0.3
	width, top, bottom := inside.width+2*pad, inside.height+pad, -inside.depth-pad
	b.put(inside, pad, 0)
	b.put(bar(width, rule), 0, top-rule)
	b.put(bar(width, rule), 0, bottom)
	b.put(bar(rule, top-bottom), 0, bottom)
	b.put(bar(rule, top-bottom), width-rule, bottom)
	return b
}

func (p *parser) accent(r rune, base box) box {
	mark := p.glyph(r)
	if r == '→' {
		mark = mark.scaled(max(base.width, 0.5)/mark.width, 0.55)
	}
	low, high := mark.path.Bounds()
	path := mark.path.Mapped(scene.Move(scene.Pt((base.width-low.X-high.X)/2+0.05, -high.Y)))
	base.put(box{path: path, height: high.Y - low.Y}, 0, base.height+0.08)
	return base
}

// delimiter returns a bracket as tall as inside.
func (p *parser) delimiter(token string, inside box) box {
	r, _ := utf8.DecodeRuneInString(token)
	if name, ok := strings.CutPrefix(token, `\`); ok {
		r = symbols()[name]
	}
	if r == '.' {
		return box{}
	}
	if token == "" || r == 0 {
		p.fail("a bracket is missing")
		return box{}
	}
	b := p.glyph(r)
	k := max((2*max(inside.height-axis, inside.depth+axis)+0.1)/max(b.height+b.depth, 0.1), 1)
	b.class = classOf(r)
	return b.scaled(min(1+(k-1)/6, 1.5), k).centred()
}

func (p *parser) between(left string, inside box, right string) (b box) {
	b.put(p.delimiter(left, inside), 0, 0)
	b.put(inside, b.width+0.06, 0)
	b.put(p.delimiter(right, inside), b.width+0.06, 0)
	return b
}

func (p *parser) environment(name string) box {
	kind, aligns := strings.TrimSuffix(name, "*"), "c"
	brackets, known := map[string][2]string{
		"pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "Bmatrix": {`\{`, `\}`}, "vmatrix": {"|", "|"}, "Vmatrix": {`\|`, `\|`}, "cases": {`\{`, "."},
	}[kind]
	switch {
	case kind == "cases":
		aligns = "l"
	case kind == "array":
		aligns = cmp.Or(strings.NewReplacer("|", "", " ", "").Replace(p.literal()), aligns)
	case among(" align aligned alignat split equation gather gathered eqnarray multline displaymath ", kind):
		kind, aligns = "aligned", ""
	case !known && kind != "matrix" && kind != "smallmatrix":
		p.fail("%.30s is not an environment that Hearth knows", name)
	}
	b := p.table(kind, aligns)
	if !p.accept(`\end`) || p.literal() != name {
		p.fail(`\end{%.30s} is missing`, name)
	}
	if known {
		return p.between(brackets[0], b, brackets[1])
	}
	return b
}

// table reads cells. Aligned ones are pairs that meet at a relation, and are centred if there are no pairs.
func (p *parser) table(kind, aligns string) box {
	var rows [][]box
	for more := true; more; more = p.accept(`\\`) {
		if p.atoms++; len(rows) > 0 && strings.HasPrefix(p.rest, "[") { // extra space between rows
			_, p.rest, _ = strings.Cut(p.rest, "]")
		}
		cells := []box{p.list("")}
		for p.accept("&") {
			if p.atoms++; kind == "aligned" && len(cells)%2 == 1 {
				cells = append(cells, p.list("", box{}))
			} else {
				cells = append(cells, p.list(""))
			}
		}
		if len(cells) > 1 || len(cells[0].path) > 0 {
			rows = append(rows, cells)
		}
	}
	if kind != "aligned" {
		return grid(rows, aligns, func(int) float64 { return 1 })
	}
	if aligns = "c"; slices.ContainsFunc(rows, func(cells []box) bool { return len(cells) > 1 }) {
		aligns = "rl"
	}
	return grid(rows, aligns, func(column int) float64 { return float64(column%2) * 1.5 })
}
