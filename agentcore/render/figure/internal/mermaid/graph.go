package mermaid

import (
	"slices"
	"strconv"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

type shape uint8

const (
	rectangle shape = iota
	rounded
	stadium
	subroutine
	cylinder
	circle
	diamond
	hexagon
	leanRight
	leanLeft
	trapezoid
	invertedTrapezoid
	doubleCircle
	page
	flag
	begin
	finish
	fork
	note
	record // a class or an entity
	group
	entry // where a line passes the top of a group
	exit
)

// mark is the end of a line.
type mark uint8

const (
	none mark = iota
	arrow
	openArrow
	cross
	dot
	triangle
	fullDiamond
	emptyDiamond
	exactlyOne
	zeroOrOne
	oneOrMore
	zeroOrMore
)

type lineStyle uint8

const (
	solid lineStyle = iota
	dashed
	thick
	unseen
)

type node struct {
	label     string
	shape     shape
	sections  [2][]string // of a record: attributes and methods
	parent    *node
	children  []*node
	direction string // of a group; empty for its parent's
	regions   int    // the dividers read so far in a group of states
	look      look

	text        scene.Label
	lines       [2][]scene.Label
	size, at    scene.Point // at is its centre, from that of its parent
	titleAt     scene.Point // of a group, from its centre
	passesTitle bool        // a line leaves it upwards, through the top of its group
}

type edge struct {
	ends  [2]*node
	marks [2]mark
	notes [2]string // beside the ends
	label string
	style lineStyle
	look  look

	text    scene.Label
	level   *node // the innermost group around both ends; path and labelAt are from its centre
	path    scene.Path
	labelAt scene.Point
}

// graph is the model for the diagrams that consist of boxes and lines.
type graph struct {
	styleSheet
	root  *node
	open  []*node // the groups being read, from the root
	ids   map[string]*node
	edges []*edge
}

func newGraph(direction string) *graph {
	root := &node{shape: group, direction: strings.ToUpper(direction)}
	return &graph{styleSheet: newStyleSheet(), root: root, open: []*node{root}, ids: map[string]*node{}}
}

func (g *graph) current() *node { return g.open[len(g.open)-1] }

// node returns the box with an ID. A box belongs to the first group that mentions it, and moves into any nested group that
// mentions it too.
func (g *graph) node(id string, s shape) *node {
	n := g.ids[id]
	switch {
	case n == nil:
		n = &node{label: clean(id), shape: s}
		g.ids[id] = n
	case n.parent == g.current() || !slices.Contains(g.open, n.parent) || slices.Contains(g.open, n):
		return n
	default:
		n.parent.children = slices.DeleteFunc(n.parent.children, func(c *node) bool { return c == n })
	}
	n.parent = g.current()
	n.parent.children = append(n.parent.children, n)
	return n
}

func (g *graph) enter(id, label string) error {
	n := g.node(id, group)
	n.shape = group
	if label != "" {
		n.label = clean(label)
	}
	g.open = append(g.open, n)
	if len(g.open) > maxNesting+1 {
		return errTooLarge
	}
	return nil
}

func (g *graph) leave() error {
	if len(g.open) == 1 {
		return errUnopened
	}
	g.open = g.open[:len(g.open)-1]
	return nil
}

func (g *graph) connect(e edge) error {
	g.edges = append(g.edges, &e)
	if len(g.edges) > maxEdges || len(g.ids) > maxNodes {
		return errTooLarge
	}
	return nil
}

// readDirection reads a direction statement, and reports whether the statement was one.
func (g *graph) readDirection(word, rest string) bool {
	if word != "direction" || len(rest) != 2 {
		return false
	}
	g.current().direction = strings.ToUpper(rest)
	return true
}

// annotate adds a note, tied to a box unless that is nil.
func (g *graph) annotate(about *node, label string) (*node, error) {
	n := g.node("note "+strconv.Itoa(len(g.ids)), note)
	n.label = clean(label)
	if about == nil {
		return n, nil
	}
	return n, g.connect(edge{ends: [2]*node{about, n}, style: dashed})
}

// within returns the child of level that is or holds n, or nil, and the offset of n's centre from that child's centre.
func (n *node) within(level *node) (child *node, offset scene.Point) {
	for ; n != nil && n.parent != level; n = n.parent {
		offset = offset.Add(n.at)
	}
	return n, offset
}
