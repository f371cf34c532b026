package vt

import (
	"image"
	"slices"

	"hearth/vt/internal/graphics"
)

// What the bookkeeping costs, in bytes of the budget. It bounds the number of tiny pictures and placements.
const (
	pictureOverhead   = 4 << 10
	placementOverhead = 1 << 10
	stripOverhead     = 64
)

// storedPicture is a picture that a program has sent.
type storedPicture struct {
	pixels *Picture // nil once it is dropped
	// id and number are the names that the kitty protocol gives it. A picture without an id
	// cannot be shown again, so it lives only as long as a row shows it.
	id, number uint32
	placements []*placement
}

func (p *storedPicture) cost() int { return pictureOverhead + p.pixels.Bytes() }

// placementKind says how a placement relates to the text.
type placementKind uint8

const (
	// inlinePlacement takes the place of text, and text that is written over it erases it: sixel and iTerm2.
	inlinePlacement placementKind = iota
	// floatingPlacement lies over or under the text, and stays when that changes: kitty.
	floatingPlacement
	// virtualPlacement is shown wherever the text has kitty's Unicode placeholders.
	virtualPlacement
)

// placement is one showing of a picture. Rows refer to it through strips.
type placement struct {
	picture *storedPicture // nil once it is deleted
	kind    placementKind
	id      uint32
	z       int32
	// serial tells the cells of an inline placement from those of others; see marker.
	serial uint32
	inUse  bool // scratch for sweep

	col        int // the leftmost column
	cols, rows int
	source     image.Rectangle // the part of the picture that is shown
	// target is where source goes, in pixels from the corner of the first cell, while cells have the size cell.
	target image.Rectangle
	cell   image.Point
}

func (p *placement) cost() int { return placementOverhead + stripOverhead*p.rows }

// pictureStore holds a terminal's pictures, within Options.PictureMemory.
type pictureStore struct {
	all    []*storedPicture // oldest first
	byID   map[uint32]*storedPicture
	bytes  int
	serial uint32
	lastID uint32 // the last that was chosen for a program

	overhangs []overhang
	upload    *kittyUpload
	multipart *multipartFile
	decoding  *decoding
}

func (s *pictureStore) add(p *storedPicture) {
	if p.id != 0 {
		if s.byID == nil {
			s.byID = map[uint32]*storedPicture{}
		}
		s.byID[p.id] = p
	}
	s.all = append(s.all, p)
	s.bytes += p.cost()
}

// dropPictures removes the pictures that match, and their placements.
func (s *pictureStore) dropPictures(match func(*storedPicture) bool) {
	s.all = slices.DeleteFunc(s.all, func(p *storedPicture) bool {
		if !match(p) {
			return false
		}
		s.dropPlacements(p, func(*placement) bool { return true })
		delete(s.byID, p.id)
		s.bytes -= p.cost()
		p.pixels = nil
		return true
	})
}

// dropPlacements removes the placements of a picture that match, and reports whether there were any.
// Their strips stay on the rows, where they show nothing, until the next collection.
func (s *pictureStore) dropPlacements(p *storedPicture, match func(*placement) bool) bool {
	before := len(p.placements)
	p.placements = slices.DeleteFunc(p.placements, func(placed *placement) bool {
		if !match(placed) {
			return false
		}
		s.bytes -= placed.cost()
		placed.picture = nil
		return true
	})
	return len(p.placements) < before
}

// sweep drops the placements that a collection did not find in use, and the pictures that nothing can show any more.
func (s *pictureStore) sweep() {
	s.dropPictures(func(p *storedPicture) bool {
		s.dropPlacements(p, func(placed *placement) bool { return !placed.inUse && placed.kind != virtualPlacement })
		for _, placed := range p.placements {
			placed.inUse = false
		}
		return p.id == 0 && len(p.placements) == 0
	})
}

// storePicture stores a decoded picture. The caller places it, and then calls enforcePictureBudget.
func (t *Terminal) storePicture(p *storedPicture) {
	t.pictures.add(p)
	// A video replaces its picture many times a second. Counting pixels as garbage frees the old ones soon.
	t.tables.gained += p.cost() / 16
}

// enforcePictureBudget drops pictures until they fit: first those that are not placed, then the oldest.
func (t *Terminal) enforcePictureBudget() {
	s, budget := &t.pictures, t.options.PictureMemory
	if s.bytes <= budget {
		return
	}
	t.collect()
	if len(s.all) == 0 {
		return
	}
	goal := budget / 8 * 7 // some room, or each further picture would cost a collection
	newest := s.all[len(s.all)-1]
	s.dropPictures(func(p *storedPicture) bool { return s.bytes > goal && p != newest && len(p.placements) == 0 })
	s.dropPictures(func(p *storedPicture) bool { return s.bytes > goal && p != newest })
	s.dropPictures(func(*storedPicture) bool { return s.bytes > budget })
	t.frames.repaint()
	t.spend(turn)
}

// Picture is decoded pixels, which never change.
type Picture = graphics.Picture
