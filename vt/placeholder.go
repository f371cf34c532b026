package vt

import (
	"slices"
	"strings"
)

// Placeholder is the character that stands for one cell of a picture in the kitty graphics protocol. It has no glyph.
// Its colour names the picture, and up to three diacritics give the row, the column and the high byte of the id.
const Placeholder = '\U0010EEEE'

const placeholderText = string(Placeholder)

// diacritics are the marks that stand for the numbers from 0 to 296, as ranges from the first to the last.
var diacritics = [...][2]rune{
	{0x0305, 0x0305}, {0x030d, 0x030e}, {0x0310, 0x0310}, {0x0312, 0x0312}, {0x033d, 0x033f}, {0x0346, 0x0346}, {0x034a, 0x034c},
	{0x0350, 0x0352}, {0x0357, 0x0357}, {0x035b, 0x035b}, {0x0363, 0x036f}, {0x0483, 0x0487}, {0x0592, 0x0595}, {0x0597, 0x0599},
	{0x059c, 0x05a1}, {0x05a8, 0x05a9}, {0x05ab, 0x05ac}, {0x05af, 0x05af}, {0x05c4, 0x05c4}, {0x0610, 0x0617}, {0x0657, 0x065b},
	{0x065d, 0x065e}, {0x06d6, 0x06dc}, {0x06df, 0x06e2}, {0x06e4, 0x06e4}, {0x06e7, 0x06e8}, {0x06eb, 0x06ec}, {0x0730, 0x0730},
	{0x0732, 0x0733}, {0x0735, 0x0736}, {0x073a, 0x073a}, {0x073d, 0x073d}, {0x073f, 0x0741}, {0x0743, 0x0743}, {0x0745, 0x0745},
	{0x0747, 0x0747}, {0x0749, 0x074a}, {0x07eb, 0x07f1}, {0x07f3, 0x07f3}, {0x0816, 0x0819}, {0x081b, 0x0823}, {0x0825, 0x0827},
	{0x0829, 0x082d}, {0x0951, 0x0951}, {0x0953, 0x0954}, {0x0f82, 0x0f83}, {0x0f86, 0x0f87}, {0x135d, 0x135f}, {0x17dd, 0x17dd},
	{0x193a, 0x193a}, {0x1a17, 0x1a17}, {0x1a75, 0x1a7c}, {0x1b6b, 0x1b6b}, {0x1b6d, 0x1b73}, {0x1cd0, 0x1cd2}, {0x1cda, 0x1cdb},
	{0x1ce0, 0x1ce0}, {0x1dc0, 0x1dc1}, {0x1dc3, 0x1dc9}, {0x1dcb, 0x1dcc}, {0x1dd1, 0x1de6}, {0x1dfe, 0x1dfe}, {0x20d0, 0x20d1},
	{0x20d4, 0x20d7}, {0x20db, 0x20dc}, {0x20e1, 0x20e1}, {0x20e7, 0x20e7}, {0x20e9, 0x20e9}, {0x20f0, 0x20f0}, {0x2cef, 0x2cf1},
	{0x2de0, 0x2dff}, {0xa66f, 0xa66f}, {0xa67c, 0xa67d}, {0xa6f0, 0xa6f1}, {0xa8e0, 0xa8f1}, {0xaab0, 0xaab0}, {0xaab2, 0xaab3},
	{0xaab7, 0xaab8}, {0xaabe, 0xaabf}, {0xaac1, 0xaac1}, {0xfe20, 0xfe26}, {0x10a0f, 0x10a0f}, {0x10a38, 0x10a38},
	{0x1d185, 0x1d189}, {0x1d1aa, 0x1d1ad}, {0x1d242, 0x1d244},
}

func diacriticNumber(mark rune) (number int, ok bool) {
	for _, marks := range diacritics {
		if mark <= marks[1] {
			return number + int(mark-marks[0]), mark >= marks[0]
		}
		number += int(marks[1]-marks[0]) + 1
	}
	return 0, false
}

// placeholderCell is what a placeholder says, with the numbers that it leaves out filled in.
type placeholderCell struct {
	picture, placement cellColor
	numbers            [3]int // the row, the column and the high byte of the picture's id
}

func (t *Terminal) isPlaceholder(c cell) bool {
	if c&cellCluster != 0 {
		return strings.HasPrefix(t.tables.clusters[c.code()], placeholderText)
	}
	return c.code() == Placeholder
}

// readPlaceholder reads a placeholder. If it fits the one on its left, it goes on from there. left may be nil.
func (t *Terminal) readPlaceholder(c cell, left *placeholderCell) placeholderCell {
	s := t.tables.style(c.style())
	read := placeholderCell{picture: s.fg, placement: s.underline}
	given := 0
	if c&cellCluster != 0 {
		for _, mark := range t.tables.clusters[c.code()][len(placeholderText):] {
			if number, ok := diacriticNumber(mark); ok && given < len(read.numbers) {
				read.numbers[given] = number
				given++
			}
		}
	}
	if left == nil || left.picture != read.picture || left.placement != read.placement {
		return read
	}
	next := *left
	next.numbers[1]++
	if slices.Equal(read.numbers[:given], next.numbers[:given]) {
		return next
	}
	return read
}

// number is the palette index or the RGB value of a colour, and 0 for the default.
func (color cellColor) number() uint32 {
	if color == 0 || color&directColor != 0 {
		return uint32(color &^ directColor)
	}
	return uint32(color - 1)
}

// virtualPlacementOf returns the placement that a placeholder names, or nil.
func (t *Terminal) virtualPlacementOf(p placeholderCell) *placement {
	picture := t.pictures.byID[p.picture.number()|uint32(p.numbers[2])<<24]
	if picture == nil {
		return nil
	}
	for _, placed := range slices.Backward(picture.placements) {
		if placed.kind == virtualPlacement && (p.placement.number() == 0 || p.placement.number() == placed.id) {
			return placed
		}
	}
	return nil
}

func (t *Terminal) resolvePlaceholders(line *Line, r *row) {
	var previous placeholderCell
	var left *placeholderCell
	for x, c := range r.cells {
		if !t.isPlaceholder(c) {
			left = nil
			continue
		}
		previous = t.readPlaceholder(c, left)
		left = &previous
		index, col := previous.numbers[0], previous.numbers[1]
		if placed := t.virtualPlacementOf(previous); placed != nil && index < placed.rows && col < placed.cols {
			t.addPictureCell(line, strip{placed, index}, x-col, x)
		}
	}
}
