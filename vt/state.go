package vt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// The two reports of DECRQPSR, which DECRSPS takes back.
const (
	cursorState = 1
	tabState    = 2
)

// flagByte packs flags, lowest first, into a letter from @ on.
func flagByte(flags ...bool) byte {
	b := byte('@')
	for i, flag := range flags {
		if flag {
			b |= 1 << i
		}
	}
	return b
}

func (t *Terminal) reportState(which int) {
	switch which {
	case cursorState:
		c, attr := t.cursor, t.cursor.pen.attr
		var large [4]bool
		var finals []byte
		for i, set := range c.charsets.sets {
			large[i], finals = set == latin1, append(finals, cmp.Or(set&0x7f, 'B'))
		}
		t.reply(fmt.Sprintf("\x1bP1$u%d;%d;1;%c;%c;%c;%d;2;%c;%s\x1b\\", c.y+1, c.x+1,
			flagByte(attr&Bold != 0, attr&underlineMask != 0, attr&blink != 0, attr&inverse != 0),
			flagByte(attr&protected != 0),
			flagByte(t.modes&modeOrigin != 0, c.charsets.single == 2, c.charsets.single == 3, c.pending),
			c.charsets.active, flagByte(large[:]...), finals))
	case tabState:
		var stops []string
		for x, stop := range t.tabs[:t.cols] {
			if stop {
				stops = append(stops, strconv.Itoa(x+1))
			}
		}
		t.reply("\x1bP2$u" + strings.Join(stops, "/") + "\x1b\\")
		t.spend(t.cols * rowCost)
	}
}

func (t *Terminal) restoreState(which int, report string) {
	switch which {
	case cursorState:
		t.restoreCursorState(report)
	case tabState:
		clear(t.tabs)
		for stop := range strings.SplitSeq(report, "/") {
			if x, err := strconv.Atoi(stop); err == nil && x >= 1 && x <= t.cols {
				t.tabs[x-1] = true
			}
		}
	}
}

func (t *Terminal) restoreCursorState(report string) {
	var (
		y, x, page, active, upper       uint16
		looks, protection, flags, large rune
		finals                          string
	)
	_, err := fmt.Sscanf(report, "%d;%d;%d;%c;%c;%c;%d;%d;%c;%4s",
		&y, &x, &page, &looks, &protection, &flags, &active, &upper, &large, &finals)
	if err != nil || len(finals) != 4 || active > 3 {
		return
	}
	c := &t.cursor
	c.x, c.y = clamp(int(x), 1, t.cols)-1, clamp(int(y), 1, t.rows)-1
	c.pending = flags&8 != 0 && c.x == t.edge()-1
	t.modes.set(modeOrigin, flags&1 != 0)
	c.pen.attr &^= Bold | underlineMask | blink | inverse | protected
	for i, attr := range [...]Attr{Bold, Attr(0).WithUnderline(SingleUnderline), blink, inverse, protected} {
		if (looks&15|protection<<4)>>i&1 != 0 {
			c.pen.attr |= attr
		}
	}
	t.penChanged()
	c.charsets.active, c.charsets.single = uint8(active), [4]uint8{0, 2, 3, 3}[flags>>1&3]
	for i := range c.charsets.sets {
		t.designate(i, finals[i])
		if finals[i] == 'A' && large>>i&1 != 0 {
			c.charsets.sets[i] = latin1
		}
	}
}
