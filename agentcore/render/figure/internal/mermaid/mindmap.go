package mermaid

import (
	"errors"
	"strconv"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

// A mindmap is a tree that grows to the right, with a colour for each main branch.
type mindmap struct {
	*graph
	path     []*node // from the root to the last idea
	indents  []int
	branches int
}

var ideaBrackets = []bracket{
	{"((", "))", circle}, {"))", "((", stadium}, {"{{", "}}", hexagon}, {"[", "]", rectangle}, {"(", ")", rounded}, {")", "(", stadium},
}

// read takes a line with its indentation.
func (m *mindmap) read(line string) error {
	statement := strings.TrimSpace(line)
	if strings.HasPrefix(statement, "::") { // an icon or a class of a web page
		return nil
	}
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	for len(m.path) > 0 && m.indents[len(m.path)-1] >= indent {
		m.path, m.indents = m.path[:len(m.path)-1], m.indents[:len(m.path)-1]
	}
	if len(m.path) == 0 && len(m.ids) > 0 {
		return errors.New("is a second root")
	}
	n := m.node(strconv.Itoa(len(m.ids)), rounded)
	n.label, n.look.bold = clean(statement), len(m.path) == 0
	id := nodeName().FindString(statement)
	for _, b := range ideaBrackets {
		inside, opens := strings.CutPrefix(statement[len(id):], b.open)
		if inside, closes := strings.CutSuffix(inside, b.close); opens && closes {
			n.label, n.shape = clean(inside), b.shape
			break
		}
	}
	m.path, m.indents = append(m.path, n), append(m.indents, indent)
	if len(m.path) == 1 {
		return nil
	}
	if len(m.path) == 2 {
		m.branches++
	}
	n.look.stroke = seriesColour(m.branches - 1)
	return m.connect(edge{ends: [2]*node{m.path[len(m.path)-2], n}, look: look{stroke: n.look.stroke, width: 2}})
}

func (m *mindmap) draw(s *scene.Scene) error {
	for _, n := range m.ids {
		if n.look.stroke.A > 0 {
			n.look.fill = scene.Mix(s.Paper, n.look.stroke, 0.22)
		}
	}
	return m.graph.draw(s)
}
