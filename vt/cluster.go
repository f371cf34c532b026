package vt

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// maxCluster is the longest cluster in bytes; later marks are dropped. The
// longest emoji has 35.
const maxCluster = 64

// class is a rune's width, and whether it can join the character before it.
type class uint32

const (
	narrow    class = 1
	wide      class = 2
	invisible class = 4 // keeps the class of a rune without width from being 0
	joining   class = 8
)

func (c class) width() int { return int(c & (narrow | wide)) }

// classes caches the planes that hold nearly all text. Every terminal shares
// it; untouched pages of it cost no memory.
var classes [0x20000]atomic.Uint32

func classify(r rune) class {
	if int(r) < len(classes) {
		if c := classes[r].Load(); c != 0 {
			return class(c)
		}
	}
	return lookUpClass(r)
}

func lookUpClass(r rune) class {
	c := class(displaywidth.Rune(r))
	switch {
	// Line editors count columns with wcwidth, so we make the same exceptions as glibc.
	case r == '\u00ad', unicode.In(r, unicode.Prepended_Concatenation_Mark, unicode.Regional_Indicator):
		c = narrow
	case r >= 0x3248 && r <= 0x324f: // numbers on black squares
		c = wide
	case r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // Hangul vowels and finals
		c = invisible
	case c == 0 || unicode.IsControl(r):
		c = invisible
	}
	// Marks join any letter; flag letters and Hangul jamo join their own kind.
	if s := string(r); isCluster("a"+s) || isCluster(s+s) {
		c |= joining
	}
	if int(r) < len(classes) {
		classes[r].Store(uint32(c))
	}
	return c
}

func isCluster(text string) bool {
	return len(graphemes.FromString(text).First()) == len(text)
}

// joinCache remembers what a cell's content and a rune make together, so
// that common clusters are segmented and stored once.
type joinCache [256]struct {
	base   cell
	next   rune
	joined cell // 0 if they stay apart
}

// clusterBefore reports whether a cluster ends at column x. Only a cluster
// can end in a joiner, and take a rune that is not joining itself.
func (t *Terminal) clusterBefore(r *row, x int) bool {
	if len(t.tables.clusters) == 0 || x == 0 {
		return false
	}
	return r.at(r.start(x-1))&cellCluster != 0
}

// start is the first column of the character in column x.
func (r *row) start(x int) int {
	if r.at(x)&cellTail != 0 {
		return x - 1
	}
	return x
}

// join adds next to the character before the cursor if they form a cluster.
func (t *Terminal) join(next rune, class class) bool {
	r, x := t.row(), t.cursor.x
	if !t.cursor.pending {
		x--
	}
	if x < 0 {
		return false
	}
	x = r.start(x)
	old := r.at(x)
	base := old &^ cellStyle
	if base == 0 || class&joining == 0 && base&cellCluster == 0 {
		return false
	}
	entry := &t.joins[(uint32(base)*31+uint32(next))*0x9e3779b1>>24]
	if entry.base != base || entry.next != next {
		entry.base, entry.next, entry.joined = base, next, t.combine(base, next)
	}
	if entry.joined == 0 {
		return false
	}
	joined := old&cellStyle | entry.joined
	if joined&cellWide == old&cellWide {
		r.cells[x], r.version = joined, 0
		return true
	}
	// The cluster has become wider: remove it, and write it again.
	t.cursor.x, t.cursor.pending = x, false
	if t.inserting() {
		r.shift(x, t.edge(), -1, 0)
	} else {
		r.cells[x], r.version = old&cellStyle, 0
	}
	t.put(joined, 2)
	return true
}

func (t *Terminal) combine(base cell, next rune) cell {
	text := string(base.code())
	if base&cellCluster != 0 {
		text = t.tables.clusters[base.code()]
	}
	text += string(next)
	if !isCluster(text) {
		return 0
	}
	if len(text) > maxCluster {
		return base
	}
	joined, ok := t.tables.addCluster(text)
	if !ok {
		return base
	}
	// A part with a width of its own gets a second column, as wcwidth gives it.
	if base&cellWide != 0 || displaywidth.String(text) == 2 || classify(next).width() > 0 || unicode.Is(unicode.Mc, next) {
		joined |= cellWide
	}
	return joined
}

// appendText appends the cell's character. A tail has none, and a picture reads as blanks.
func (t *Terminal) appendText(text []byte, c cell) []byte {
	switch {
	case c&cellTail != 0:
		return text
	case c&^cellStyle == 0 || t.isPlaceholder(c):
		return append(text, ' ')
	case c&cellCluster != 0:
		return append(text, t.tables.clusters[c.code()]...)
	}
	return utf8.AppendRune(text, c.code())
}
