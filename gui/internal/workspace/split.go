package workspace

import (
	"image"
	"iter"
)

// Axis says how a split divides its space.
type Axis uint8

const (
	// SideBySide puts the first part on the left.
	SideBySide Axis = iota
	// Stacked puts the first part on top.
	Stacked
)

// along swaps the coordinates for Stacked, so that X runs along the axis. Applied twice, it undoes itself.
func (a Axis) along(p image.Point) image.Point {
	if a == Stacked {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// Node is a leaf, or two nodes side by side or one above the other.
type Node[T comparable] struct {
	Leaf T

	First, Second *Node[T]
	Axis          Axis
	Ratio         float32 // First's share

	bounds image.Rectangle // as last arranged
}

// IsLeaf reports whether the node holds one pane.
func (n *Node[T]) IsLeaf() bool { return n.First == nil }

func (n *Node[T]) leaves(yield func(*Node[T]) bool) bool {
	if n.IsLeaf() {
		return yield(n)
	}
	return n.First.leaves(yield) && n.Second.leaves(yield)
}

// Leaves goes through the panes in reading order.
func (n *Node[T]) Leaves() iter.Seq[T] {
	return func(yield func(T) bool) { n.leaves(func(leaf *Node[T]) bool { return yield(leaf.Leaf) }) }
}

// Walk calls visit for n and for every node below it, in reading order.
func (n *Node[T]) Walk(visit func(*Node[T])) {
	visit(n)
	if !n.IsLeaf() {
		n.First.Walk(visit)
		n.Second.Walk(visit)
	}
}

// Bounds is the node's area, as last arranged.
func (n *Node[T]) Bounds() image.Rectangle { return n.bounds }

// DividerCorner is the top left corner of the gap between the two parts of a split.
func (n *Node[T]) DividerCorner() image.Point {
	length := n.Axis.along(n.First.bounds.Size()).X
	return n.bounds.Min.Add(n.Axis.along(image.Pt(length, 0)))
}

// Drag moves the divider of a split by some pixels.
func (n *Node[T]) Drag(pixels int) {
	if length := n.Axis.along(n.bounds.Size()).X; length > 0 {
		n.setRatio(n.Ratio + float32(pixels)/float32(length))
	}
}

// path is the nodes from a leaf up to n, or nil.
func (n *Node[T]) path(leaf T) []*Node[T] {
	if n.IsLeaf() {
		if n.Leaf == leaf {
			return []*Node[T]{n}
		}
		return nil
	}
	for _, child := range []*Node[T]{n.First, n.Second} {
		if path := child.path(leaf); path != nil {
			return append(path, n)
		}
	}
	return nil
}

// Split puts added to the right of leaf, or below it.
func (n *Node[T]) Split(leaf, added T, axis Axis) {
	at := n.path(leaf)[0]
	*at = Node[T]{First: &Node[T]{Leaf: leaf}, Second: &Node[T]{Leaf: added}, Axis: axis, Ratio: 0.5}
	n.Arrange(n.bounds, 1)
}

// Remove gives a leaf's space to its sibling, and returns the sibling's pane that was nearest to it. The last leaf cannot be removed.
func (n *Node[T]) Remove(leaf T) (successor T, ok bool) {
	path := n.path(leaf)
	if len(path) < 2 {
		return successor, false
	}
	parent, wasFirst := path[1], path[1].First == path[0]
	sibling := parent.First
	if wasFirst {
		sibling = parent.Second
	}
	for successor = range sibling.Leaves() {
		if wasFirst {
			break
		}
	}
	sibling.bounds = parent.bounds
	*parent = *sibling
	return successor, true
}

// Swap exchanges two panes.
func (n *Node[T]) Swap(a, b T) {
	first, second := n.path(a)[0], n.path(b)[0]
	first.Leaf, second.Leaf = b, a
}

// Neighbour is the pane beside leaf in a direction such as (-1, 0), that
// shares most of its edge.
func (n *Node[T]) Neighbour(leaf T, direction image.Point) (found T, ok bool) {
	const reach = 8 // pixels; more than any divider
	from, best := n.path(leaf)[0].bounds, 0
	n.leaves(func(other *Node[T]) bool {
		shared := from.Add(direction.Mul(reach)).Intersect(other.bounds).Size()
		if area := shared.X * shared.Y; other.Leaf != leaf && area > best {
			found, ok, best = other.Leaf, true, area
		}
		return true
	})
	return found, ok
}

// Push moves the divider nearest to leaf that can move in a direction.
func (n *Node[T]) Push(leaf T, direction image.Point) {
	for _, parent := range n.path(leaf)[1:] {
		if step := parent.Axis.along(direction).X; step != 0 {
			parent.setRatio(parent.Ratio + 0.05*float32(step))
			return
		}
	}
}

// Equalize gives the panes of each row and column the same size.
func (n *Node[T]) Equalize() {
	if !n.IsLeaf() {
		n.Ratio = float32(n.First.count(n.Axis)) / float32(n.count(n.Axis))
		n.First.Equalize()
		n.Second.Equalize()
	}
}

func (n *Node[T]) count(axis Axis) int {
	if n.IsLeaf() || n.Axis != axis {
		return 1
	}
	return n.First.count(axis) + n.Second.count(axis)
}

func (n *Node[T]) setRatio(ratio float32) { n.Ratio = max(0.05, min(ratio, 0.95)) }

// Arrange divides bounds among the panes, with gap pixels between them.
func (n *Node[T]) Arrange(bounds image.Rectangle, gap int) {
	n.bounds = bounds
	if n.IsLeaf() {
		return
	}
	n.setRatio(n.Ratio)
	size := n.Axis.along(bounds.Size())
	cut := int(float32(size.X-gap)*n.Ratio + 0.5)
	first, second := bounds, bounds
	first.Max = bounds.Min.Add(n.Axis.along(image.Pt(cut, size.Y)))
	second.Min = bounds.Min.Add(n.Axis.along(image.Pt(min(cut+gap, size.X), 0)))
	n.First.Arrange(first, gap)
	n.Second.Arrange(second, gap)
}
