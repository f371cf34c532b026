package vt

// charsets is G0 to G3 and which of them is in use.
type charsets struct {
	sets   [4]byte // the final byte of each designation; 0 is ASCII
	active uint8
	single uint8 // a set for the next character only, or 0
}

// decGraphics is the DEC Special Graphics set, from '_' to '~'.
var decGraphics = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (c *charsets) plain() bool { return c.sets[c.active&3] == 0 && c.single == 0 }

func (c *charsets) designate(slot int, final byte) {
	if final != '0' && final != 'A' {
		final = 0
	}
	c.sets[slot] = final
}

func (c *charsets) translate(r rune) rune {
	set := c.sets[c.active]
	if c.single != 0 {
		set, c.single = c.sets[c.single], 0
	}
	switch {
	case set == '0' && r >= '_' && r <= '~':
		return decGraphics[r-'_']
	case set == 'A' && r == '#':
		return '£'
	}
	return r
}
