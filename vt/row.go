package vt

// Mark is the role that shell integration gives a row.
type Mark uint8

// The marks. All but NoMark are on the row where a prompt starts.
const (
	NoMark    Mark = iota
	Prompt         // whose command has not ended
	Succeeded      // whose command ended with status 0
	Failed
)

// row is one line of the grid. Columns past len(cells) are zero cells, so
// erasing to the end of a row, and scrolling one in, cost nothing.
type row struct {
	cells []cell
	// version is 0 after any change, until a frame copies the row and gives
	// it a number that no other content has had.
	version uint64
	// wrapped says that the text goes on in the next row, directly after the
	// last of cells.
	wrapped bool
	mark    Mark
	// strips is 0, or 1 + an index into tables.strips: the pictures on the row.
	strips uint32
}

func (r *row) at(x int) cell {
	if x < len(r.cells) {
		return r.cells[x]
	}
	return 0
}

// span returns columns from to to-1 for the caller to overwrite, all of them.
// A wide character that either end cuts in two is blanked.
func (r *row) span(from, to int) []cell {
	r.version = 0
	if used := len(r.cells); from >= used {
		r.cells = r.cells[:to]
		if from > used {
			clear(r.cells[used:from])
		}
		return r.cells[from:]
	}
	r.split(from)
	if to < len(r.cells) {
		r.split(to)
	} else {
		r.cells = r.cells[:to]
	}
	return r.cells[from:to]
}

// split blanks a wide character that lies across the left edge of column x.
func (r *row) split(x int) {
	if r.at(x)&cellTail != 0 {
		r.cells[x-1] &= cellStyle
		r.cells[x] &= cellStyle
	}
}

// extend makes the first n columns real cells.
func (r *row) extend(n int) {
	if used := len(r.cells); n > used {
		r.cells = r.cells[:n]
		clear(r.cells[used:])
	}
}

// edit is span for a caller that moves or changes the cells in place.
func (r *row) edit(from, to int) []cell {
	r.extend(to)
	return r.span(from, to)
}

func (r *row) fill(from, to int, c cell) {
	if from >= to {
		return
	}
	if c == 0 && to >= len(r.cells) {
		if from < len(r.cells) {
			r.split(from)
			r.cells, r.version = r.cells[:from], 0
		}
		return
	}
	cells := r.span(from, to)
	for i := range cells {
		cells[i] = c
	}
}

// reset makes it a new row of the given blank cell.
func (r *row) reset(cols int, blank cell) {
	*r = row{cells: r.cells[:0]}
	if blank != 0 {
		r.fill(0, cols, blank)
	}
}

// shift moves columns from to to-1 right by n, or left if n is negative.
// What passes an end is lost, and blank comes in at the other.
func (r *row) shift(from, to, n int, blank cell) {
	if max(n, -n) >= to-from {
		r.fill(from, to, blank)
		return
	}
	used := len(r.cells)
	cells := r.edit(from, to)
	gap := cells[:max(n, 0)]
	if n > 0 {
		r.split(to - n)
		copy(cells[n:], cells)
	} else {
		r.split(from - n)
		gap = cells[copy(cells, cells[-n:]):]
	}
	for i := range gap {
		gap[i] = blank
	}
	if !r.wrapped || used < to {
		r.trim()
	}
}

// trim drops erased cells from the end.
func (r *row) trim() {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == 0 {
		n--
	}
	r.cells = r.cells[:n]
}

// read copies the columns that start at from into to, without half characters.
func (r *row) read(from int, to []cell) {
	clear(to[copy(to, r.cells[min(from, len(r.cells)):]):])
	if to[0]&cellTail != 0 {
		to[0] &= cellStyle
	}
	if last := len(to) - 1; to[last]&cellWide != 0 {
		to[last] &= cellStyle
	}
}

// newRows makes blank rows that share one allocation.
func newRows(cols, count int) []*row {
	cells, all, rows := make([]cell, cols*count), make([]row, count), make([]*row, count)
	for y := range rows {
		all[y].cells = cells[y*cols : y*cols : (y+1)*cols]
		rows[y] = &all[y]
	}
	return rows
}
