package workspace

import (
	"image"
	"slices"
)

// Screen is what a tab can hold in place of panes, such as the settings.
type Screen interface {
	Title() string
}

// Tab holds either panes or a screen.
type Tab[P comparable] struct {
	// Root is nil on a screen.
	Root *Node[P]
	// Active is the pane that gets the focus. It is the zero value on a screen.
	Active P
	Screen Screen

	// Name is the user's name for the tab, if any.
	Name string
	// Zoomed says that only the active pane shows.
	Zoomed bool
	// Broadcast says that input goes to every pane.
	Broadcast bool
	// Alerted says that something has happened here since the tab was last seen.
	Alerted bool
}

// NewTab returns a tab with one pane.
func NewTab[P comparable](pane P) *Tab[P] {
	return &Tab[P]{Root: &Node[P]{Leaf: pane}, Active: pane}
}

// Panes lists the panes in reading order.
func (t *Tab[P]) Panes() []P {
	if t.Root == nil {
		return nil
	}
	return slices.Collect(t.Root.Leaves())
}

// VisiblePanes lists the panes that show while the tab does.
func (t *Tab[P]) VisiblePanes() []P {
	if t.Zoomed {
		return []P{t.Active}
	}
	return t.Panes()
}

// IsSplit reports whether the tab has more than one pane.
func (t *Tab[P]) IsSplit() bool { return t.Root != nil && !t.Root.IsLeaf() }

// Dims reports whether a pane is drawn dimmed, because input does not go to it.
func (t *Tab[P]) Dims(pane P) bool { return pane != t.Active && !t.Broadcast }

// Split puts a pane beside the active one, and makes it active.
func (t *Tab[P]) Split(added P, axis Axis) {
	t.Root.Split(t.Active, added, axis)
	t.Active = added
	t.Zoomed = false
}

// Remove gives a pane's space to its neighbour. It reports false for the last pane, which stays.
func (t *Tab[P]) Remove(pane P) bool {
	successor, removed := t.Root.Remove(pane)
	if !removed {
		return false
	}
	if t.Active == pane {
		t.Active = successor
		t.Zoomed = false
	}
	if !t.IsSplit() {
		t.Zoomed = false
		t.Broadcast = false
	}
	return true
}

// FocusToward makes the neighbour in a direction such as (-1, 0) active, if there is one.
func (t *Tab[P]) FocusToward(direction image.Point) {
	if neighbour, ok := t.Root.Neighbour(t.Active, direction); ok {
		t.Active = neighbour
		t.Zoomed = false
	}
}

// SwapToward has the active pane change places with its neighbour in a direction, if there is one.
func (t *Tab[P]) SwapToward(direction image.Point) {
	if neighbour, ok := t.Root.Neighbour(t.Active, direction); ok {
		t.Root.Swap(t.Active, neighbour)
		t.Zoomed = false
	}
}
