package vt

import (
	"unicode"

	"hearth/vt/internal/graphics"
)

// deleteKitty removes placements. With a capital letter it also frees each picture that this leaves without any.
func (t *Terminal) deleteKitty(command graphics.KittyCommand) {
	selector := unicode.ToLower(rune(command.Delete))
	free := selector != rune(command.Delete)
	var named func(*storedPicture) bool
	var match func(*placement) bool
	switch selector {
	case 'i', 'n':
		picture := t.findKitty(command)
		named = func(p *storedPicture) bool { return p == picture }
		match = func(p *placement) bool { return command.PlacementID == 0 || p.id == command.PlacementID }
	case 'r':
		named = func(p *storedPicture) bool { return p.id != 0 && p.id >= command.X && p.id <= command.Y }
		match = func(*placement) bool { return true }
	case 'z':
		match = func(p *placement) bool { return p.kind == floatingPlacement && p.z == command.Z }
	case 'a', 'c', 'p', 'q', 'x', 'y':
		found := t.placementsIn(t.deleteArea(selector, command))
		match = func(p *placement) bool { return found[p] && (selector != 'q' || p.z == command.Z) }
	default:
		return
	}
	s := &t.pictures
	s.dropPictures(func(p *storedPicture) bool {
		t.spend(rowCost * (1 + len(p.placements)))
		if named != nil && !named(p) {
			return false
		}
		touched := s.dropPlacements(p, match) || named != nil
		return touched && len(p.placements) == 0 && (free || p.id == 0)
	})
	t.frames.repaint()
}

// deleteArea is the cells whose placements a delete command removes.
func (t *Terminal) deleteArea(selector rune, command graphics.KittyCommand) rect {
	x, y := int(command.X)-1, int(command.Y)-1
	switch selector {
	case 'c':
		return rect{t.cursor.y, t.cursor.x, t.cursor.y + 1, t.cursor.x + 1}
	case 'p', 'q':
		return rect{y, x, y + 1, x + 1}
	case 'x':
		return rect{0, x, t.rows, x + 1}
	case 'y':
		return rect{y, 0, y + 1, MaxSide}
	}
	return rect{0, 0, t.rows, MaxSide}
}

// placementsIn returns the floating placements that touch an area of the screen.
func (t *Terminal) placementsIn(area rect) map[*placement]bool {
	found := map[*placement]bool{}
	for y := max(0, area.top); y < min(area.bottom, t.rows); y++ {
		strips := t.tables.stripsOf(t.screen.rows[y])
		t.spend(rowCost * (1 + len(strips)))
		for _, s := range strips {
			if s.kind == floatingPlacement && s.col < area.right && s.col+s.cols > area.left {
				found[s.placement] = true
			}
		}
	}
	return found
}
