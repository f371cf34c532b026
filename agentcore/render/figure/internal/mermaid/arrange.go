package mermaid

import (
	"cmp"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
)

const loopReach = 26.0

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
	var edges []*edge
	loops := map[*node][]*edge{}
	var chains []*chain
	gap := 20.0
	for _, e := range g.edges {
		from, _ := e.ends[0].within(level)
		to, _ := e.ends[1].within(level)
		switch size := a.upright(e.text.Size); {
		case e.level != level:
		case from == to:
			loops[from] = append(loops[from], e)
		default:
			edges = append(edges, e)
			chains = append(chains, &chain{from: a.slots[from], to: a.slots[to], label: slot{width: size.X, height: size.Y}})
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
		n.measure(s, a.turn[0] == 0)
		if n.shape == group {
			if err := g.arrange(s, n, direction); err != nil {
				return err
			}
		}
		size, room := a.upright(n.size), a.loopRoom(loops[n])
		a.slots[n].width, a.slots[n].height = size.X+2*room.X, max(size.Y, room.Y)
	}
	for i, e := range edges {
		for k, end := range e.ends {
			_, offset := end.within(level)
			chains[i].offsets[k^btoi(chains[i].reversed)] = a.turn.Inverse().Apply(offset).X
		}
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
	for n, own := range loops {
		a.routeLoops(n, own)
		edges = append(edges, own...)
	}
	a.enclose(edges)
	return nil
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
			x := (float64(k) - float64(len(lines)-1)/2) * step
			y := half.Y * side.shape.reach(x/half.X)
			ports[i][side.end] = a.centre(side.node).Add(scene.Pt(x, y*float64(1-2*side.end)))
		}
	}
	return ports
}

// route draws straight through each layer, where it has a slot, and bends only between layers.
func (a *arrangement) route(e *edge, c *chain, ports [2]scene.Point) {
	// In a layer without labels, a line goes through its slot only to stay apart from other lines between the same boxes.
	parallel := len(c.slots) == 3 && len(c.from.near[1]) > 1 && len(c.to.near[0]) > 1 && max(e.ends[0].shape, e.ends[1].shape) < entry
	points := []scene.Point{ports[0]}
	for i, s := range c.slots {
		half := tallest(a.layers[s.rank]) / 2
		switch {
		case i == 0:
			points = append(points, scene.Pt(ports[0].X, max(s.y+half, ports[0].Y+e.marks[btoi(c.reversed)].length())))
		case i == len(c.slots)-1:
			points = append(points, scene.Pt(ports[1].X, min(s.y-half, ports[1].Y-e.marks[btoi(!c.reversed)].length())), ports[1])
		case half > 0 || s.rank%2 == 0 || parallel:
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

// loopBand returns the room beside a box that a line from it to itself takes, with its label.
func (a *arrangement) loopBand(e *edge) scene.Point {
	label := a.upright(e.text.Size)
	return scene.Pt(loopReach+2+label.X, max(label.Y+4, 26))
}

// loopRoom returns the room for all loops of a box, which lie one below another.
func (a *arrangement) loopRoom(loops []*edge) (room scene.Point) {
	for _, e := range loops {
		band := a.loopBand(e)
		room = scene.Pt(max(room.X, band.X), room.Y+band.Y)
	}
	return room
}

func (a *arrangement) routeLoops(n *node, loops []*edge) {
	half, m := a.upright(n.size).Mul(0.5), a.turn.Mul(scene.Move(a.centre(n)))
	port := func(i int) scene.Point {
		y := (float64(i) + 0.5 - float64(len(loops))) * min(half.Y/float64(len(loops)), 20)
		return scene.Pt(half.X*n.shape.reach(y/half.Y), y)
	}
	top, far := -a.loopRoom(loops).Y/2, half.X+loopReach*1.2
	for i, e := range loops {
		band := a.loopBand(e)
		middle := top + band.Y/2
		loop := scene.Path{}.Move(port(2*i)).Curve(scene.Pt(far, middle-13), scene.Pt(far, middle+13), port(2*i+1))
		e.path, e.labelAt = loop.Mapped(m), m.Apply(scene.Pt(half.X+(loopReach+2+band.X)/2, middle))
		top += band.Y
	}
}
