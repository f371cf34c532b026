package vt

const (
	// minGarbage is how many bytes the tables may gain between collections.
	minGarbage = 1 << 20
	// maxLinkBytes bounds the targets of all links in a terminal. Past it new
	// links are plain text, until old ones have scrolled away.
	maxLinkBytes = 16 << 20
)

// tables hold what does not fit in a cell. They only grow, and may hold
// duplicates; collect drops whatever no cell uses.
type tables struct {
	styles   []style
	clusters []string
	links    []string
	strips   [][]strip

	recent    [1024]uint32 // by hash: 1 + an index into styles
	linkBytes int
	gained    int // bytes since the last collection
	allowance int // what may be gained before the next one, beyond minGarbage
}

func (tb *tables) id(s *style) styleID {
	if s.fg|s.bg < 1<<9 && s.underline == 0 && s.link == 0 {
		return styleID(s.fg) | styleID(s.bg)<<9 | styleID(s.attr)<<18
	}
	return tb.tabledID(s)
}

func (tb *tables) tabledID(s *style) styleID {
	hash := (uint32(s.fg)*0x9e3779b1 ^ uint32(s.bg)*0x85ebca6b ^ (uint32(s.underline)+s.link<<13+uint32(s.attr))*0xc2b2ae35) >> 22
	if at := tb.recent[hash]; at == 0 || tb.styles[at-1] != *s {
		tb.styles = append(tb.styles, *s)
		tb.recent[hash] = uint32(len(tb.styles))
		tb.gained += 20
	}
	return tabledStyle | styleID(tb.recent[hash]-1)
}

func (tb *tables) style(id styleID) style {
	if id&tabledStyle != 0 {
		return tb.styles[id&^tabledStyle]
	}
	return style{fg: cellColor(id & 511), bg: cellColor(id >> 9 & 511), attr: Attr(id >> 18)}
}

// addCluster returns a cell's content for text, or false if there is no room.
func (tb *tables) addCluster(text string) (cell, bool) {
	if len(tb.clusters) > int(cellCode) {
		return 0, false
	}
	tb.clusters = append(tb.clusters, text)
	tb.gained += 16 + len(text)
	return cellCluster | cell(len(tb.clusters)-1), true
}

func (tb *tables) addLink(target string) uint32 {
	if n := len(tb.links); n > 0 && tb.links[n-1] == target { // a link is often reopened for each word
		return uint32(n)
	}
	tb.gained += 16 + len(target)
	if tb.linkBytes+len(target) > maxLinkBytes {
		return 0
	}
	tb.linkBytes += len(target)
	tb.links = append(tb.links, target)
	return uint32(len(tb.links))
}

func (tb *tables) link(index uint32) string {
	if index == 0 {
		return ""
	}
	return tb.links[index-1]
}

// addStrips returns what a row with these strips holds in its field strips.
func (tb *tables) addStrips(strips []strip) uint32 {
	if len(strips) == 0 {
		return 0
	}
	tb.strips = append(tb.strips, strips)
	tb.gained += 24 + 16*len(strips)
	return uint32(len(tb.strips))
}

// stripsOf returns a row's strips, which the caller must not change.
func (tb *tables) stripsOf(r *row) []strip {
	if r.strips == 0 {
		return nil
	}
	return tb.strips[r.strips-1]
}

// collect rebuilds the tables from the cells that use them. The allowance
// grows with the cells visited, so the cost is constant for each byte gained.
func (t *Terminal) collect() {
	old, fresh := t.tables, &tables{}
	styles := make([]styleID, len(old.styles))
	clusters := make([]cell, len(old.clusters))
	links := make([]uint32, len(old.links)+1)
	move := func(s *style) {
		if s.link != 0 && links[s.link] == 0 {
			links[s.link] = fresh.addLink(old.link(s.link))
		}
		s.link = links[s.link]
	}
	visited := 0
	visit := func(r *row) {
		visited += len(r.cells)
		if r.strips != 0 {
			strips := t.liveStrips(r)
			for _, s := range strips {
				s.inUse = true
			}
			r.strips = fresh.addStrips(strips)
		}
		for i, c := range r.cells {
			if id := c.style(); id&tabledStyle != 0 {
				at := id &^ tabledStyle
				if styles[at] == 0 {
					s := old.styles[at]
					move(&s)
					styles[at] = fresh.id(&s)
				}
				c = c&^cellStyle | styles[at].cell()
			}
			if c&cellCluster != 0 {
				at := c.code()
				if clusters[at] == 0 {
					clusters[at], _ = fresh.addCluster(old.clusters[at])
				}
				c = c&^cellCode | clusters[at]
			}
			r.cells[i] = c
		}
	}
	for i := range t.history.count {
		visit(t.history.at(i))
	}
	for _, s := range []*screen{&t.primary, &t.alternate} {
		for _, r := range s.rows {
			visit(r)
		}
		move(&s.saved.pen)
	}
	move(&t.cursor.pen)
	t.pictures.sweep()
	fresh.allowance, fresh.gained = fresh.gained+visited, 0
	t.tables, t.joins = fresh, joinCache{}
	t.penChanged()
}
