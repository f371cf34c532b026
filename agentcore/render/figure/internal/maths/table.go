package maths

import (
	"slices"
	"strings"
)

// A table is cells in rows, and the lines between them.
type table struct {
	rows    [][]box
	aligns  string // l, c or r for each column; it repeats
	gap     float64
	leading float64
	paired  bool  // its columns are pairs that meet at a relation
	hlines  []int // the rows that have a line above them
	vlines  []int // the columns that have a line before them
}

var matrixBrackets = map[string][2]string{
	"matrix": {".", "."}, "smallmatrix": {".", "."}, "pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "Bmatrix": {`\{`, `\}`},
	"vmatrix": {"|", "|"}, "Vmatrix": {`\|`, `\|`}, "cases": {`\{`, "."}, "dcases": {`\{`, "."}, "rcases": {".", `\}`},
}

func (p *parser) environment(name string) box {
	kind := strings.TrimSuffix(name, "*")
	brackets, isMatrix := matrixBrackets[kind]
	t := table{aligns: "c", gap: 1, leading: 0.35}
	defer func(was style) { p.style = was }(p.style)
	p.style = max(p.style, inline)
	switch {
	case strings.HasSuffix(kind, "cases"):
		t.aligns = "l"
		if kind == "dcases" {
			p.style = display
		}
	case kind == "array":
		p.columns(&t, p.literal())
	case kind == "eqnarray":
		t.aligns = "rcl"
		t.gap = 0.3
		p.style = display
	case among(" align aligned alignat alignedat flalign split equation gather gathered multline displaymath ", kind):
		if strings.HasSuffix(kind, "at") {
			p.literal() // the number of pairs
		}
		t.paired, p.style = true, display
	case !isMatrix:
		p.fail("%.30s is not an environment that Hearth knows", name)
	}
	b := p.cells(t)
	if !p.accept(`\end`) || p.literal() != name {
		p.fail(`\end{%.30s} is missing`, name)
	}
	if kind == "smallmatrix" {
		return b.scaled(scriptSize, scriptSize).centred()
	}
	if isMatrix {
		return p.between(brackets[0], b, brackets[1])
	}
	return b
}

// columns reads an array's columns, such as cc|c.
func (p *parser) columns(t *table, columns string) {
	aligns := ""
	for _, c := range strings.ReplaceAll(columns, " ", "") {
		switch c {
		case 'l', 'c', 'r':
			aligns += string(c)
		case '|':
			t.vlines = append(t.vlines, len(aligns))
		default:
			p.fail("the columns %.30q are not ones that Hearth knows", columns)
		}
	}
	if aligns != "" {
		t.aligns = aligns
	}
}

var rowSpace = pattern(`^\[ *-?[\d.]+ *[a-z]{2} *\]`)

// cells reads and sets the cells of a table.
func (p *parser) cells(t table) box {
	for more := true; more; more = p.accept(`\\`) {
		p.count(1)
		p.rest = p.rest[len(rowSpace().FindString(p.rest)):]
		for p.accept(`\hline`) {
			t.hlines = append(t.hlines, len(t.rows))
		}
		cells := []box{p.list("")}
		for p.accept("&") {
			p.count(1)
			var before []box
			if t.paired && len(cells)%2 == 1 {
				before = []box{{}} // so that a relation has its space
			}
			cells = append(cells, row(append(before, p.boxes("")...), p.style == script))
		}
		if len(cells) > 1 || len(cells[0].parts) > 0 {
			t.rows = append(t.rows, cells)
		}
	}
	if t.paired && len(t.rows) == 1 && len(t.rows[0]) == 1 {
		return t.rows[0][0]
	}
	if t.paired && slices.ContainsFunc(t.rows, func(cells []box) bool { return len(cells) > 1 }) {
		t.aligns = "rl"
	}
	return t.set()
}

func (t table) set() (out box) {
	var widths []float64
	for _, cells := range t.rows {
		for i, cell := range cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.width)
		}
	}
	edge := 0.0
	if len(t.hlines)+len(t.vlines) > 0 {
		edge = t.gap / 2
	}
	lefts := []float64{edge}
	for i, width := range widths {
		gap := t.gap
		if t.paired {
			gap = float64(i%2) * 1.5
		}
		lefts = append(lefts, lefts[i]+width+gap)
	}
	tops := []float64{0}
	for n, cells := range t.rows {
		line := box{height: 0.75, depth: 0.25}
		for i, cell := range cells {
			spare := (widths[i] - cell.width) * float64(strings.IndexByte("lcr", t.aligns[i%len(t.aligns)])) / 2
			line.put(cell, lefts[i]+spare, 0)
			out.width = max(out.width, lefts[i]+widths[i]+edge)
		}
		out.put(line, 0, tops[n]-line.height)
		tops = append(tops, tops[n]-line.height-line.depth-t.leading)
	}
	bottom := tops[len(t.rows)]
	for _, n := range t.hlines {
		out.put(bar(out.width, rule), 0, tops[n]+t.leading/2)
	}
	for _, i := range t.vlines {
		out.put(bar(rule, rule-bottom), lefts[min(i, len(widths))]-edge, bottom+t.leading/2)
	}
	return out.centred()
}
