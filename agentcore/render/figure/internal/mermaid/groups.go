package mermaid

import (
	"cmp"
	"math"
	"slices"

	"hearth/agentcore/render/figure/internal/scene"
)

const (
	groupPadding = 14.0
	titleMargin  = 8.0
)

// settleDirection chooses the direction of a group that a line enters from outside. Mermaid gives such a group its
// parent's direction. A single row across the parent can keep its own, since lines reach its boxes directly.
func (g *graph) settleDirection(group *node, direction string) {
	own := turnFor(cmp.Or(group.direction, direction))
	if across := own[0] != turnFor(direction)[0]; !across || !g.isRow(group) {
		group.direction = ""
	}
}

// isRow reports whether a group is plain boxes, each with one line to the next.
func (g *graph) isRow(level *node) bool {
	next, entered := map[*node]*node{}, map[*node]bool{}
	for _, e := range g.edges {
		if e.level != level {
			continue
		}
		if next[e.ends[0]] != nil || entered[e.ends[1]] {
			return false
		}
		next[e.ends[0]], entered[e.ends[1]] = e.ends[1], true
	}
	first := slices.IndexFunc(level.children, func(n *node) bool { return !entered[n] })
	if first < 0 || slices.ContainsFunc(level.children, func(n *node) bool { return n.shape >= group }) {
		return false
	}
	length := 0
	for n := level.children[first]; n != nil; n = next[n] {
		length++
	}
	return length == len(level.children)
}

// enterGroups splits a line at a gate on the border of each group that it enters. The group's own layout then routes the
// inner part around its other boxes.
func (g *graph) enterGroups(e *edge, reversed bool, direction string) {
	for i, end := range e.ends {
		outer, _ := end.within(e.level)
		if outer == end {
			continue
		}
		gate, side := &node{shape: exit, parent: outer}, 0
		if (i == 1) != reversed {
			gate.shape, side = entry, 1
		}
		turn := turnFor(direction)
		passesTitle := turn[0] != 0 && (gate.shape == entry) == (turn[3] > 0)
		g.settleDirection(outer, direction)
		if outer.direction != "" {
			end.passesTitle = end.passesTitle || passesTitle
			continue
		}
		gate.passesTitle = passesTitle
		inner := &edge{ends: [2]*node{gate, gate}, style: e.style, look: e.look, level: outer}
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

// enclose sizes the group around its content, below its title, and measures that content from its centre.
func (a *arrangement) enclose(edges []*edge) {
	var all scene.Path
	for _, n := range a.level.children {
		all = all.Line(n.at.Sub(n.size.Mul(0.5))).Line(n.at.Add(n.size.Mul(0.5)))
	}
	for _, e := range edges {
		all = append(all, e.path...)
		if e.label != "" {
			all = all.Line(e.labelAt.Sub(e.text.Size.Mul(0.5))).Line(e.labelAt.Add(e.text.Size.Mul(0.5)))
		}
	}
	low, high := all.Bounds()
	title := a.level.text.Size
	margin := scene.Pt(groupPadding+max(title.X-(high.X-low.X), 0)/2, groupPadding)
	low, high = low.Sub(margin).Sub(scene.Pt(0, title.Y)), high.Add(margin)
	left := a.titleLeft(low.X, high.X)
	low.X = min(low.X, left-titleMargin)

	shift := low.Add(high).Mul(-0.5)
	a.level.size = high.Sub(low)
	a.level.titleAt = scene.Pt(left, low.Y+5).Add(title.Mul(0.5)).Add(shift)
	for _, n := range a.level.children {
		n.at = n.at.Add(shift)
	}
	for _, e := range edges {
		e.path, e.labelAt = e.path.Mapped(scene.Move(shift)), e.labelAt.Add(shift)
	}
}

// titleLeft returns the first place between a group's sides where no line passes its title,
// or else one to the left of all lines.
func (a *arrangement) titleLeft(left, right float64) float64 {
	passing := slices.DeleteFunc(slices.Clone(a.level.children), func(n *node) bool { return !n.passesTitle })
	slices.SortFunc(passing, func(a, b *node) int { return cmp.Compare(a.at.X, b.at.X) })
	room := a.level.text.Size.X + 2*titleMargin
	for _, n := range passing {
		if n.at.X-n.size.X/2-left >= room {
			return left + titleMargin
		}
		left = n.at.X + n.size.X/2
	}
	if len(passing) == 0 || right-left >= room {
		return left + titleMargin
	}
	return passing[0].at.X - passing[0].size.X/2 - room + titleMargin
}
