package mermaid

import (
	"image/color"
	"strconv"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

// look holds the properties that classDef, style and linkStyle set. Zero values leave the theme's.
type look struct {
	fill, stroke, text color.NRGBA
	width              float64
	dashes             []float64
	bold               bool
}

// The least contrast that text and lines keep, whatever lies behind them.
const textContrast, lineContrast = 4, 1.6

// apply reads declarations such as fill:#f9f,stroke-width:2px.
func (l *look) apply(declarations string) {
	for _, m := range declaration().FindAllStringSubmatch(strings.ReplaceAll(declarations, `\,`, " "), -1) {
		switch value := strings.TrimSpace(strings.TrimSuffix(m[2], "!important")); m[1] {
		case "fill":
			l.fill = scene.ParseColour(value)
		case "stroke":
			l.stroke = scene.ParseColour(value)
		case "color":
			l.text = scene.ParseColour(value)
		case "stroke-width":
			l.width = min(pixels(value), 6)
		case "stroke-dasharray":
			l.dashes = nil
			for dash := range strings.FieldsSeq(value) {
				l.dashes = append(l.dashes, pixels(dash))
			}
		case "font-weight":
			l.bold = strings.HasPrefix(value, "bold") || pixels(value) >= 600
		}
	}
}

func pixels(value string) float64 {
	v, ok := number(strings.TrimSuffix(value, "px"))
	if !ok {
		return 0
	}
	return max(v, 0)
}

// textColor returns the colour of text on a background: the stated one, unless it would be illegible.
func (l look) textColor(s *scene.Scene, paper color.NRGBA) color.NRGBA {
	const leastStated = 2.5
	switch {
	case l.text.A > 0 && scene.Contrast(l.text, paper) >= leastStated:
		return l.text
	case scene.Contrast(s.Paper, paper) > scene.Contrast(s.Text, paper):
		return scene.Legible(s.Paper, paper, textContrast)
	}
	return scene.Legible(s.Text, paper, textContrast)
}

var (
	declaration = pattern(`([\w-]+)\s*:\s*((?:\([^)]*\)|[^,;(])*)`)
	styleLine   = pattern(`^(classDef|style|linkStyle|class|cssClass)\s+("[^"]*"|[^\s,]+(?:\s*,\s*[^\s,]+)*)\s+(\S.*)$`)
	classSuffix = pattern(`([\pL\pN_.-]+):::([\w-]*\w)`)
)

// styleSheet holds a graph's styles until all of its boxes and lines are known.
type styleSheet struct {
	classes   map[string]string   // declarations, by the name of the class
	classesOf map[string][]string // by the name of a box
	ofBox     map[string]string
	ofLine    map[string]string // by its number, or "default"
}

func newStyleSheet() styleSheet {
	return styleSheet{map[string]string{}, map[string][]string{}, map[string]string{}, map[string]string{}}
}

// readStyle reads a style statement, and reports whether the statement was one.
func (sheet styleSheet) readStyle(statement string) bool {
	m := styleLine().FindStringSubmatch(statement)
	if m == nil || strings.ContainsRune("-=.&", rune(m[2][0])) { // a box of that name
		return false
	}
	for name := range strings.SplitSeq(strings.Trim(m[2], `"`), ",") {
		name = strings.TrimSpace(name)
		switch m[1] {
		case "classDef":
			sheet.classes[name] += "," + m[3]
		case "style":
			sheet.ofBox[name] += "," + m[3]
		case "linkStyle":
			sheet.ofLine[name] += "," + m[3]
		default:
			sheet.classesOf[name] = append(sheet.classesOf[name], m[3])
		}
	}
	return true
}

// takeClasses notes each name:::class of a statement, and returns it without them.
func (sheet styleSheet) takeClasses(statement string) string {
	for _, m := range classSuffix().FindAllStringSubmatch(statement, -1) {
		sheet.classesOf[m[1]] = append(sheet.classesOf[m[1]], m[2])
	}
	return classSuffix().ReplaceAllString(statement, "$1")
}

func (g *graph) applyStyles() {
	for id, n := range g.ids {
		if n.shape != group {
			n.look.apply(g.classes["default"])
		}
		for _, class := range g.classesOf[id] {
			n.look.apply(g.classes[class])
		}
		n.look.apply(g.ofBox[id])
	}
	for i, e := range g.edges {
		e.look.apply(g.ofLine["default"] + g.ofLine[strconv.Itoa(i)])
	}
}
