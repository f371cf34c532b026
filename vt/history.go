package vt

import "slices"

// blockCells is the size of history's allocations; a row of any width fits.
const blockCells = 8 << 10

// history is the scrollback: a ring of rows whose cells lie end to end in
// blocks, so a line costs its length and not the window's width. Once the
// ring is full, blocks are used again and scrolling allocates nothing.
type history struct {
	ring  []row
	head  int // where the oldest row is
	count int
	limit int
	// first is the oldest row's line number. Lines keep their numbers while
	// they scroll, on the screen and here, until a reflow.
	first  int
	blocks []block // oldest first; the last is being filled
}

type block struct {
	cells []cell
	end   int // no line from this number on lies in the block
}

// end is the line number of the screen's top row.
func (h *history) end() int { return h.first + h.count }

func (h *history) at(i int) *row {
	i += h.head
	if i >= len(h.ring) {
		i -= len(h.ring)
	}
	return &h.ring[i]
}

// push adds a copy of r.
func (h *history) push(r *row) {
	switch {
	case h.limit == 0:
		h.first++
		return
	case h.count == h.limit:
		h.first++
		h.head++
		if h.head == len(h.ring) {
			h.head = 0
		}
		h.count--
	case h.count == len(h.ring):
		h.ring, h.head = h.rows(min(h.limit, max(256, 2*h.count))), 0
	}
	stored := h.at(h.count)
	*stored = *r
	stored.cells = h.store(r.cells)
	h.count++
}

func (h *history) store(cells []cell) []cell {
	last := len(h.blocks) - 1
	if last < 0 || len(h.blocks[last].cells)+len(cells) > cap(h.blocks[last].cells) {
		var next block
		for len(h.blocks) > 0 && h.blocks[0].end <= h.first {
			next.cells = h.blocks[0].cells[:0]
			h.blocks[0], h.blocks = block{}, h.blocks[1:]
		}
		if cap(next.cells) < blockCells {
			next.cells = make([]cell, 0, blockCells)
		}
		h.blocks = append(h.blocks, next)
		last = len(h.blocks) - 1
	}
	b := &h.blocks[last]
	b.cells, b.end = append(b.cells, cells...), h.end()+1
	return b.cells[len(b.cells)-len(cells):]
}

// rows returns the rows, oldest first, at the start of a new slice of size.
func (h *history) rows(size int) []row {
	rows := make([]row, size)
	for i := range h.count {
		rows[i] = *h.at(i)
	}
	return rows
}

// replace makes rows, numbered from first, the history. Their cells stay
// where they are, in blocks that are left to the garbage collector.
func (h *history) replace(rows []row, first int) {
	if excess := len(rows) - h.limit; excess > 0 {
		rows, first = slices.Clip(slices.Clone(rows[excess:])), first+excess
	}
	var spare []block // or every row between two resizes would hold a block
	if n := len(h.blocks); n > 0 {
		cells := h.blocks[n-1].cells
		spare = []block{{cells: cells[len(cells):]}}
	}
	*h = history{ring: rows, count: len(rows), limit: h.limit, first: first, blocks: spare}
}
