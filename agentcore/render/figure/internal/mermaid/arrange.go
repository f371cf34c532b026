package mermaid

import (
	"cmp"
	"math"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
)

const (
	groupPadding = 14.0
	loopReach    = 26.0
)

// arrangement lays out the children of one group. It works downwards, and turn maps that to the group's direction.
type arrangement struct {
	level  *node
	turn   scene.Matrix
	slots  map[*node]*slot
	layers [][]*slot
}

func turnFor(direction string) scene.Matrix {
	return cmp.Or(map[string]scene.Matrix{"LR": {0, 1, 1, 0}, "RL": {0, 1, -1, 0}, "BT": {1, 0, 0, -1}}[direction], scene.Scale(1, 1))
}

// upright returns a size as the downward layout sees it.
func (a *arrangement) upright(size scene.Point) scene.Point {
	if a.turn[0] == 0 {
		return scene.Pt(size.Y, size.X)
	}
	return size
}

// arrange sizes a group and places what is in it. To its parent it is then one box.
func (g *graph) arrange(s *scene.Scene, level *node, direction string) (err error) {
	direction = cmp.Or(level.direction, direction)
	a := arrangement{level: level, turn: turnFor(direction), slots: map[*node]*slot{}}
	var boxes []*slot
	for _, n := range level.children {
		a.slots[n] = new(slot)
		boxes = append(boxes, a.slots[n])
	}
	var edges, loops []*edge
	var chains []*chain
	gap := 20.0
	for _, e := range g.edges {
		from, _ := e.ends[0].within(level)
		to, _ := e.ends[1].within(level)
		switch size := a.upright(e.text.Size); {
		case e.level != level:
		case from == to:
			loops, a.slots[from].width = append(loops, e), a.slots[from].width+2*(loopReach+size.X)
		default:
			edges, chains = append(edges, e), append(chains, &chain{from: a.slots[from], to: a.slots[to], label: slot{width: size.X, height: size.Y}})
			if max(e.marks[0], e.marks[1]) >= triangle {
				gap = 34
			}
		}
	}
	rank(boxes, chains)
	a.pinGates()
	for i, e := range edges {
		g.enterGroups(e, chains[i].reversed, direction)
	}
	for _, n := range level.children {
		if n.measure(s, a.turn[0] == 0); n.shape == group {
			if err := g.arrange(s, n, direction); err != nil {
				return err
			}
		}
		size := a.upright(n.size)
		a.slots[n].width, a.slots[n].height = a.slots[n].width+size.X, size.Y
	}
	if a.layers, err = layer(boxes, chains, gap); err != nil {
		return err
	}
	for n, slot := range a.slots {
		n.at = a.turn.Apply(scene.Pt(slot.x, slot.y))
	}
	ports := a.ports(edges, chains)
	for i, e := range edges {
		a.route(e, chains[i], ports[i])
	}
	reach := map[*node]float64{}
	for _, e := range loops {
		reach[e.ends[0]] = a.loop(e, reach[e.ends[0]])
	}
	a.enclose(append(edges, loops...))
	return nil
}

// enterGroups ends a line at a gate of each group that it leads into, and adds a line from
// there on, which the group's own layout then takes round its other boxes.
func (g *graph) enterGroups(e *edge, reversed bool, direction string) {
	for i, end := range e.ends {
		outer, _ := end.within(e.level)
		if outer == end || turnFor(cmp.Or(outer.direction, direction)) != turnFor(direction) {
			continue
		}
		gate, side := &node{shape: exit, parent: outer}, 0
		if (i == 1) != reversed {
			gate.shape, side = entry, 1
		}
		inner := &edge{ends: [2]*node{gate, gate}, style: e.style, level: outer}
		inner.ends[side], inner.marks[side], inner.notes[side] = end, e.marks[i], e.notes[i]
		e.ends[i], e.marks[i], e.notes[i] = gate, none, ""
		outer.children, g.edges = append(outer.children, gate), append(g.edges, inner)
	}
}

// pinGates moves entries above all boxes, and exits below.
func (a *arrangement) pinGates() {
	first, last := math.MaxInt, 0
	for n, s := range a.slots {
		if n.shape < entry {
			first, last = min(first, s.rank), max(last, s.rank)
		}
	}
	top := first
	for n, s := range a.slots {
		switch n.shape {
		case entry:
			s.rank, top = first-2, first-2
		case exit:
			s.rank = last + 2
		}
	}
	for _, s := range a.slots {
		s.rank -= top
	}
}

// centre returns where a box of this level, or within one, is in the downward layout.
func (a *arrangement) centre(n *node) scene.Point {
	child, offset := n.within(a.level)
	return a.turn.Inverse().Apply(child.at.Add(offset))
}

// ports returns where each chain meets its upper and its lower box, spread out in the order of where the lines go.
func (a *arrangement) ports(edges []*edge, chains []*chain) [][2]scene.Point {
	type side struct {
		*node
		end int // of the chain
	}
	users := map[side][]int{}
	for i, e := range edges {
		top, bottom := e.ends[0], e.ends[1]
		if chains[i].reversed {
			top, bottom = bottom, top
		}
		users[side{top, 0}], users[side{bottom, 1}] = append(users[side{top, 0}], i), append(users[side{bottom, 1}], i)
	}
	ports := make([][2]scene.Point, len(edges))
	for side, lines := range users {
		heading := func(i int) float64 { return chains[i].slots[1+side.end*(len(chains[i].slots)-3)].x }
		slices.SortStableFunc(lines, func(i, j int) int { return cmp.Compare(heading(i), heading(j)) })
		half := a.upright(side.size).Mul(0.5)
		step := min(2*half.X/float64(len(lines)+1), 44)
		for k, i := range lines {
			x, y := (float64(k)-float64(len(lines)-1)/2)*step, half.Y
			switch side.shape {
			case diamond:
				y *= 1 - math.Abs(x)/half.X
			case circle, begin, finish:
				y *= math.Sqrt(1 - x*x/(half.X*half.X))
			}
			ports[i][side.end] = a.centre(side.node).Add(scene.Pt(x, y*float64(1-2*side.end)))
		}
	}
	return ports
}

// route draws straight through each layer, where it has a slot, and bends only between layers.
func (a *arrangement) route(e *edge, c *chain, ports [2]scene.Point) {
	// A line passes an empty label's slot only to keep apart from others between the same boxes.
	parallel := len(c.slots) == 3 && len(c.from.near[1]) > 1 && len(c.to.near[0]) > 1 && max(e.ends[0].shape, e.ends[1].shape) < entry
	points := []scene.Point{ports[0]}
	for i, s := range c.slots {
		half := tallest(a.layers[s.rank]) / 2
		switch {
		case i == 0:
			points = append(points, scene.Pt(ports[0].X, max(s.y+half, ports[0].Y+e.marks[btoi(c.reversed)].length())))
		case i == len(c.slots)-1:
			points = append(points, scene.Pt(ports[1].X, min(s.y-half, ports[1].Y-e.marks[btoi(!c.reversed)].length())), ports[1])
		case s.height > 0 || s.rank%2 == 0 || parallel:
			points = append(points, scene.Pt(s.x, s.y-half), scene.Pt(s.x, s.y+half))
		}
	}
	if c.reversed {
		slices.Reverse(points)
	}
	path := scene.Path{}.Move(points[0])
	for _, to := range points[1:] {
		if from := path.End(); to != from {
			path = path.Curve(scene.Pt(from.X, (from.Y+to.Y)/2), scene.Pt(to.X, (from.Y+to.Y)/2), to)
		}
	}
	e.path, e.labelAt = path.Mapped(a.turn), a.turn.Apply(scene.Pt(c.label.x, c.label.y))
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// loop draws a line from a box to itself, outside the room that others took, and returns the room now taken.
func (a *arrangement) loop(e *edge, taken float64) float64 {
	half, label := a.upright(e.ends[0].size).Mul(0.5), a.upright(e.text.Size)
	m, y, x := a.turn.Mul(scene.Move(a.centre(e.ends[0]))), min(half.Y/2, 10), half.X
	if e.ends[0].shape == diamond {
		x *= 1 - y/half.Y
	}
	far := half.X + taken + loopReach*1.2
	e.path = scene.Lines(x, -y).Curve(scene.Pt(far, -y-6), scene.Pt(far, y+6), scene.Pt(x, y)).Mapped(m)
	e.labelAt = m.Apply(scene.Pt(half.X+taken+loopReach+2+label.X/2, 0))
	return taken + loopReach + label.X
}

// enclose sizes the group around its content, below its title, and measures that content from its centre.
func (a *arrangement) enclose(edges []*edge) {
	var all scene.Path
	for _, n := range a.level.children {
		all = all.Line(n.at.Sub(n.size.Mul(0.5))).Line(n.at.Add(n.size.Mul(0.5)))
	}
	for _, e := range edges {
		if all = append(all, e.path...); e.label != "" {
			all = all.Line(e.labelAt.Sub(e.text.Size.Mul(0.5))).Line(e.labelAt.Add(e.text.Size.Mul(0.5)))
		}
	}
	low, high := all.Bounds()
	title := a.level.text.Size
	a.level.size = scene.Pt(max(high.X-low.X, title.X)+2*groupPadding, high.Y-low.Y+title.Y+2*groupPadding)
	shift := scene.Pt(0, title.Y/2).Sub(low.Add(high).Mul(0.5))
	for _, n := range a.level.children {
		n.at = n.at.Add(shift)
	}
	for _, e := range edges {
		e.path, e.labelAt = e.path.Mapped(scene.Move(shift)), e.labelAt.Add(shift)
	}
}
