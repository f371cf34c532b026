package workspace

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestPanesAlwaysTileTheArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root, count := &Node[int]{}, 1
		for id := 1; id < 30; id++ {
			leaf := rapid.SampledFrom(slices.Collect(root.Leaves())).Draw(t, "leaf")
			switch rapid.IntRange(0, 4).Draw(t, "step") {
			case 0, 1:
				root.Split(leaf, id, Axis(id%2))
				count++
			case 2:
				if successor, ok := root.Remove(leaf); ok && root.path(successor) != nil {
					count--
				}
			case 3:
				root.Push(leaf, image.Pt(id%2, 1-id%2))
			default:
				root.Equalize()
			}
		}
		root.Arrange(image.Rect(0, 0, 4000, 3000), 0)
		area := 0
		root.leaves(func(n *Node[int]) bool {
			area, count = area+n.bounds.Dx()*n.bounds.Dy(), count-1
			return true
		})
		if area != 4000*3000 || count != 0 {
			t.Fatalf("area %d, %d panes astray", area, count)
		}
	})
}

func TestNeighboursAndEqualSizes(t *testing.T) {
	root := &Node[string]{Leaf: "a"}
	root.Split("a", "b", SideBySide)
	root.Split("b", "c", SideBySide)
	root.Split("c", "d", Stacked)
	root.Push("d", image.Pt(0, -1))
	root.Arrange(image.Rect(0, 0, 900, 600), 1)
	if right, _ := root.Neighbour("b", image.Pt(1, 0)); right != "d" {
		t.Errorf("right of b is %q, not the taller d", right)
	}
	if _, ok := root.Neighbour("a", image.Pt(-1, 0)); ok {
		t.Error("a has a neighbour on its left")
	}
	root.Equalize()
	root.Arrange(image.Rect(0, 0, 900, 600), 0)
	if got := root.path("d")[0].bounds; got != image.Rect(600, 300, 900, 600) {
		t.Errorf("d is at %v", got)
	}
}
