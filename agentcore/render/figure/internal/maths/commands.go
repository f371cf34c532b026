package maths

import (
	"image/color"
	"strconv"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

func (p *parser) command(name string) box {
	if r, ok := symbols()[name]; ok {
		b := p.symbol(r)
		if c, ok := classOfCommand(name); ok {
			b.class = c
		}
		return b
	}
	if a, ok := alphabetOf(name); ok {
		defer func(was alphabet) { p.alphabet = was }(p.alphabet)
		p.alphabet = a
		return p.atom()
	}
	if among(functions, name) || among(bounded, name) {
		b := p.word(name, upright)
		b.class, b.limits = operator, among(bounded, name) && p.style == display
		return b
	}
	for _, read := range []func(string) (box, bool){p.space, p.decoration, p.stack, p.words, p.structure} {
		if b, ok := read(name); ok {
			return b
		}
	}
	p.fail(`\%.30s is not a command that Hearth knows`, name)
	return box{}
}

var length = pattern(`^\s*(-?[\d.]+)\s*(em|ex|pt|mm|cm|in|mu)\s*$`)

// space reads the commands that draw nothing.
func (p *parser) space(name string) (box, bool) {
	b := box{class: spacing}
	switch name {
	case "!":
		b.width = -0.17
	case ",", "thinspace":
		b.width = 0.17
	case ":", ">", ";":
		b.width = 0.25
	case " ", "\n", "space", "enspace":
		b.width = 0.33
	case "quad":
		b.width = 1
	case "qquad":
		b.width = 2
	case "hspace":
		m := length().FindStringSubmatch(p.literal())
		if m == nil {
			p.fail(`\hspace has no length`)
			break
		}
		n, _ := strconv.ParseFloat(m[1], 64)
		units := map[string]float64{"em": 1, "ex": 0.45, "pt": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2, "mu": 0.055}
		b.width = min(max(n*units[m[2]], -1), 20)
	case "label":
		p.literal()
	case "nonumber", "notag", "allowbreak", "small", "large", "Large", "normalsize":
	case "phantom", "hphantom", "vphantom":
		b = p.atom()
		b.parts = nil
		if name == "hphantom" {
			b.height, b.depth = 0, 0
		}
		if name == "vphantom" {
			b.width = 0
		}
	default:
		return b, false
	}
	return b, true
}

var accents = map[string]rune{
	"hat": 'ˆ', "tilde": '˜', "dot": '˙', "ddot": '¨', "check": 'ˇ', "breve": '˘', "acute": '´', "grave": '`', "mathring": '˚',
}

// decoration reads the commands that draw over, under or through their argument.
func (p *parser) decoration(name string) (b box, ok bool) {
	const slant = 0.05 // of an italic letter
	if mark, ok := accents[name]; ok {
		return over(p.atom(), p.path(mark), slant), true
	}
	switch name {
	case "widehat":
		b = p.atom()
		w := max(b.width-0.1, 0.35)
		b = over(b, scene.Lines(0, 0, w/2, -0.2, w, 0, w, 0.03, w/2, -0.13, 0, 0.03).Close(), slant)
	case "widetilde":
		b = p.atom()
		b = over(b, p.wide('˜', max(b.width-0.1, 0.35)), slant)
	case "vec", "overrightarrow", "overleftarrow", "overleftrightarrow":
		const small = 0.55
		b = p.atom()
		arrow := map[string]rune{"vec": '→', "overrightarrow": '→', "overleftarrow": '←', "overleftrightarrow": '↔'}[name]
		b = over(b, p.wide(arrow, max(b.width, 0.5)/small).Mapped(scene.Scale(small, small)), slant)
	case "bar", "overline":
		b = p.atom()
		b.put(bar(max(b.width-0.1, 0), rule), 0.08, b.height+0.12)
	case "underline":
		b = p.atom()
		b.put(bar(b.width, rule), 0, -b.depth-0.18)
	case "overbrace":
		b = p.atom()
		b = over(b, p.wide('⏞', max(b.width, 0.6)), 0)
		b.limits = true
	case "underbrace":
		b = p.atom()
		b = under(b, p.wide('⏟', max(b.width, 0.6)))
		b.limits = true
	case "cancel", "bcancel", "xcancel":
		b = p.atom()
		top, bottom := b.height+0.2, -b.depth-0.2
		if name != "bcancel" {
			b = struck(b, bottom, top)
		}
		if name != "cancel" {
			b = struck(b, top, bottom)
		}
	case "sout":
		b = struck(p.atom(), axis, axis)
	case "not":
		b = p.atom()
		slash := p.glyph('/')
		b.put(slash, (b.width-slash.width)/2, 0)
	case "boxed":
		b = framed(p.atom())
	case "textcolor":
		c := p.colour()
		b = p.atom().coloured(c)
	default:
		return b, false
	}
	return b, true
}

func (p *parser) colour() color.NRGBA {
	name := p.literal()
	c := scene.ParseColour(name)
	if c.A == 0 {
		p.fail("%.30q is not a colour that Hearth knows", name)
	}
	return scene.Legible(c, p.scene.Paper, 3.5)
}

// fraction reads two arguments and stacks them in a style.
func (p *parser) fraction(s style, line bool) box {
	if s == display {
		return fraction(p.styled(display), p.styled(display), 1, line)
	}
	return fraction(p.styled(script), p.styled(script), 0.78, line)
}

// stack reads the commands that put one thing above another.
func (p *parser) stack(name string) (b box, ok bool) {
	s := p.style
	switch name {
	case "dfrac", "cfrac", "dbinom":
		s = display
	case "tfrac", "tbinom":
		s = inline
	}
	switch name {
	case "frac", "dfrac", "cfrac", "tfrac":
		b = p.fraction(s, true)
	case "binom", "dbinom", "tbinom":
		b = p.between("(", p.fraction(s, false), ")")
	case "overset", "stackrel", "underset":
		mark, base := p.styled(script), p.atom()
		base.limits = true
		if name == "underset" {
			return scripts(base, &mark, nil), true
		}
		b = scripts(base, nil, &mark)
	case "xrightarrow", "xleftarrow", "xleftrightarrow", "xRightarrow", "xrightleftharpoons":
		below := p.optional()
		above := p.styled(script)
		width := max(max(above.width, below.width)*scriptSize+0.7, 1.3)
		b = outline(p.wide(symbols()[name[1:]], width), width)
		b.class, b.limits = relation, true
		b = scripts(b, &below, &above)
	case "substack":
		p.expect("{")
		b = p.cells(table{aligns: "c"})
		p.expect("}")
	default:
		return b, false
	}
	return b, true
}

// optional reads an argument in square brackets, if there is one.
func (p *parser) optional() (b box) {
	if p.accept("[") {
		b = p.list("]")
		p.expect("]")
	}
	return b
}

// words reads the commands that set text.
func (p *parser) words(name string) (b box, ok bool) {
	switch name {
	case "text", "textrm", "mbox", "textnormal", "textup":
		b = p.text(p.literal(), upright)
	case "textbf", "textit", "textsf", "texttt":
		a, _ := alphabetOf("math" + name[len("text"):])
		b = p.text(p.literal(), a)
	case "operatorname":
		limits := p.accept("*")
		b = p.text(p.literal(), upright)
		b.class, b.limits = operator, limits && p.style == display
	case "bmod":
		b = p.word("mod", upright)
		b.class = binary
	case "mod":
		b = p.word("  mod ", upright)
	case "pmod":
		b = row([]box{{width: 0.5}, p.word("(mod ", upright), p.atom(), p.glyph(')')}, true)
	case "tag":
		b = p.text("    ("+p.literal()+")", upright)
	default:
		return b, false
	}
	return b, true
}

func (p *parser) structure(name string) (b box, ok bool) {
	if size, ok := map[string]float64{"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3}[strings.TrimRight(name, "lrm")]; ok {
		return p.delimiter(p.next(), box{height: axis + size/2}), true
	}
	switch name {
	case "sqrt":
		index := p.optional()
		b = radical(p.atom(), index)
	case "left":
		b = p.fenced()
	case "middle":
		token := p.next()
		b = p.delimiter(token, box{})
		b.middle = token
	case "begin":
		b = p.environment(p.literal())
	case "mathop", "mathrel", "mathbin", "mathord":
		b = p.atom()
		b.class = map[string]class{"mathop": operator, "mathrel": relation, "mathbin": binary}[name]
		b.limits = name == "mathop" && p.style == display
	case "ket":
		b = p.between("|", p.atom(), `\rangle`)
	case "bra":
		b = p.between(`\langle`, p.atom(), "|")
	default:
		return b, false
	}
	return b, true
}
