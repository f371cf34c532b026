package mermaid

import (
	"cmp"
	"slices"
)

// A slot is a box, a label or a bend of a line, in a layered drawing that runs downwards.
type slot struct {
	width, height float64
	rank          int
	x, y          float64 // of its centre
	order         float64
	near          [2][]*slot // in the layers above and below
	bend          bool
	// offsets is, for a bend, how far from the centre of the group above or below its line meets that group.
	offsets [2]float64
}

// orderAt returns the place in its layer at which a line leaves s for other, which is on a side of it.
func (s *slot) orderAt(other *slot, side int) float64 {
	return s.order + other.offsets[1-side]/max(s.width, 1)
}

// A chain is the slots of one line, from the top down.
type chain struct {
	from, to *slot
	label    slot // its size, for the middle of the chain
	slots    []*slot
	offsets  [2]float64 // of its ends, from the centres of from and to
	reversed bool       // it runs upwards, to break a cycle
}

const (
	slotGap  = 28.0
	maxSlots = 20_000
)

// layer places ranked boxes and the chains between them, after Sugiyama. Boxes take every
// other layer, which leaves one between them for labels.
func layer(boxes []*slot, chains []*chain, gap float64) (layers [][]*slot, err error) {
	count := 0
	add := func(s *slot) {
		for len(layers) <= s.rank {
			layers = append(layers, nil)
		}
		s.order, layers[s.rank], count = float64(len(layers[s.rank])), append(layers[s.rank], s), count+1
	}
	for _, b := range boxes {
		add(b)
	}
	for _, c := range chains {
		c.slots = []*slot{c.from}
		for r := c.from.rank + 1; r <= c.to.rank; r++ {
			next := c.to
			if r < c.to.rank {
				next = new(slot)
				if r == (c.from.rank+c.to.rank)/2|1 {
					next = &c.label
				}
				next.rank, next.bend = r, true
				add(next)
			}
			last := c.slots[len(c.slots)-1]
			last.near[1], next.near[0], c.slots = append(last.near[1], next), append(next.near[0], last), append(c.slots, next)
		}
		c.slots[1].offsets[0], c.slots[len(c.slots)-2].offsets[1] = c.offsets[0], c.offsets[1]
		if count > maxSlots {
			return nil, errTooLarge
		}
	}
	untangle(layers)
	spread(layers)
	y := 0.0
	for _, slots := range layers {
		height := tallest(slots)
		for _, s := range slots {
			s.y = y + height/2
		}
		y += height + gap
		if height == 0 && len(slots) > 0 && slots[0].rank%2 == 0 { // gates need little room
			y -= gap / 2
		}
	}
	return layers, nil
}

func tallest(slots []*slot) (height float64) {
	for _, s := range slots {
		height = max(height, s.height)
	}
	return height
}

// rank reverses the chains that close a cycle, and puts each box below all of its predecessors.
func rank(boxes []*slot, chains []*chain) {
	out, entered := map[*slot][]*chain{}, map[*slot]bool{}
	for _, c := range chains {
		out[c.from], entered[c.to] = append(out[c.from], c), true
	}
	var finished []*slot
	onPath := map[*slot]bool{}
	var visit func(*slot)
	visit = func(s *slot) {
		if _, seen := onPath[s]; seen {
			return
		}
		onPath[s] = true
		for _, c := range out[s] {
			c.reversed = onPath[c.to]
			visit(c.to)
		}
		onPath[s], finished = false, append(finished, s)
	}
	for _, s := range boxes {
		visit(s)
	}
	clear(out)
	clear(entered)
	for _, c := range chains {
		if c.reversed {
			c.from, c.to = c.to, c.from
		}
		out[c.from], entered[c.to] = append(out[c.from], c), true
	}
	for _, s := range slices.Backward(finished) {
		for _, c := range out[s] {
			c.to.rank = max(c.to.rank, s.rank+2)
		}
	}
	for _, s := range finished { // move each source down next to its successors
		if !entered[s] && len(out[s]) > 0 {
			s.rank = slices.MinFunc(out[s], func(a, b *chain) int { return a.to.rank - b.to.rank }).to.rank - 2
		}
	}
}

// sweep calls f for each layer, downwards in even rounds and upwards in odd ones, with the side that it came from.
func sweep(layers [][]*slot, round int, f func(slots []*slot, side int)) {
	for i := range layers {
		if round%2 == 1 {
			i = len(layers) - 1 - i
		}
		f(layers[i], round%2)
	}
}

// untangle sorts each layer by the mean place of its neighbours, and keeps the round with the fewest crossings.
func untangle(layers [][]*slot) {
	var best [][]*slot
	fewest := -1
	for round := 0; round < 9 && fewest != 0; round++ {
		sweep(layers, round, func(slots []*slot, side int) {
			for _, s := range slots {
				if n := len(s.near[side]); n > 0 {
					s.order = 0
					for _, other := range s.near[side] {
						s.order += other.orderAt(s, 1-side) / float64(n)
					}
				}
			}
			if round%4 >= 2 { // try ties the other way round
				slices.Reverse(slots)
			}
			slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.order, b.order) })
			for i, s := range slots {
				s.order = float64(i)
			}
		})
		if n := crossings(layers); fewest < 0 || n < fewest {
			fewest, best = n, nil
			for _, slots := range layers {
				best = append(best, slices.Clone(slots))
			}
		}
	}
	copy(layers, best)
}

func crossings(layers [][]*slot) (n int) {
	for _, slots := range layers {
		var lines [][2]float64
		for _, s := range slots {
			for _, below := range s.near[1] {
				top, bottom := s.orderAt(below, 1), below.orderAt(s, 0)
				for _, other := range lines {
					n += btoi((other[0]-top)*(other[1]-bottom) < 0)
				}
				lines = append(lines, [2]float64{top, bottom})
			}
		}
	}
	return n
}

// spread moves each slot towards the median of its neighbours, as far as its layer has room.
func spread(layers [][]*slot) {
	for round := range 25 {
		sweep(layers, round, func(slots []*slot, side int) {
			preferred := make([]float64, len(slots))
			for i, s := range slots {
				var xs []float64
				side := side
				if len(s.near[side]) == 0 && round > 0 {
					side = 1 - side
				}
				for _, other := range s.near[side] {
					xs = append(xs, other.x+s.offsets[side]-other.offsets[1-side])
				}
				preferred[i] = s.x
				if len(xs) > 0 {
					slices.Sort(xs)
					preferred[i] = (xs[len(xs)/2] + xs[(len(xs)-1)/2]) / 2
				}
			}
			pack(slots, preferred)
		})
	}
	// Where lines fan out, each label goes above its line's end.
	for r := 1; r < len(layers); r += 2 {
		preferred := make([]float64, len(layers[r]))
		for i, s := range layers[r] {
			preferred[i] = s.x
			if len(s.near[1][0].near[0]) == 1 {
				preferred[i] = s.near[1][0].x + s.offsets[1]
			}
		}
		pack(layers[r], preferred)
	}
}

// pack places slots in order and apart, as near as possible to their preferred positions: neighbours that collide move as one block.
func pack(slots []*slot, preferred []float64) {
	type block struct {
		sum float64
		n   int
	}
	var blocks []block
	offsets := make([]float64, len(slots))
	for i, s := range slots {
		if i > 0 {
			gap := slotGap
			if s.bend || slots[i-1].bend {
				gap = 18
			}
			offsets[i] = offsets[i-1] + (slots[i-1].width+s.width)/2 + gap
		}
		b := block{preferred[i] - offsets[i], 1}
		for n := len(blocks) - 1; n >= 0 && blocks[n].sum/float64(blocks[n].n) > b.sum/float64(b.n); n-- {
			b, blocks = block{b.sum + blocks[n].sum, b.n + blocks[n].n}, blocks[:n]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for end := i + b.n; i < end; i++ {
			slots[i].x = b.sum/float64(b.n) + offsets[i]
		}
	}
}
