package lookimport

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"hearth/internal/colorscheme"
)

// slot is a colour that a configuration can set. 0 to 15 are those of the palette.
type slot int

const (
	foreground slot = 16 + iota
	background
	cursor
	selection
)

// colors is the colours that a configuration has set so far.
type colors map[slot]colorscheme.RGB

// set takes a colour. The words for "as the cell under it", and an empty value, unset the slot.
func (c colors) set(s slot, value string) error {
	switch word := strings.ToLower(withoutComment(value)); word {
	case "", "none", "cellforeground", "cellbackground", "cell-foreground", "cell-background":
		delete(c, s)
		return nil
	default:
		color, ok := parseColor(word)
		if !ok {
			return fmt.Errorf("%q is not a colour; write it as #rrggbb", value)
		}
		c[s] = color
		return nil
	}
}

// over returns base with the colours that are set.
func (c colors) over(base colorscheme.Variant) colorscheme.Variant {
	v := base
	cursorFollowsText := base.Cursor == base.Foreground
	targets := map[slot]*colorscheme.RGB{foreground: &v.Foreground, background: &v.Background, cursor: &v.Cursor, selection: &v.Selection}
	for s, color := range c {
		if s < foreground {
			v.ANSI[s] = color
		} else {
			*targets[s] = color
		}
	}
	if _, set := c[cursor]; !set && cursorFollowsText {
		v.Cursor = v.Foreground
	}
	// Selected text keeps its colour here, so a selection made for another text colour would hide it.
	if colorscheme.Contrast(v.Selection, v.Foreground) < 3 || v.Selection == v.Background {
		v.Selection = 0
	}
	return v
}

// x11Colors are the names that mean another colour in X11 than on the web.
var x11Colors = map[string]colorscheme.RGB{"gray": 0xbebebe, "grey": 0xbebebe, "green": 0x00ff00, "maroon": 0xb03060, "purple": 0xa020f0}

// parseColor reads #rrggbb, 0xrrggbb, rrggbb, #rgb, rgb:r/g/b or a name, in lower case.
func parseColor(word string) (colorscheme.RGB, bool) {
	name := strings.ReplaceAll(word, " ", "")
	if color, ok := x11Colors[name]; ok {
		return color, true
	}
	if color, ok := colornames.Map[name]; ok {
		return colorscheme.RGB(color.R)<<16 | colorscheme.RGB(color.G)<<8 | colorscheme.RGB(color.B), true
	}
	if channels, ok := strings.CutPrefix(word, "rgb:"); ok {
		return parseChannels(strings.Split(channels, "/"))
	}
	digits := strings.TrimPrefix(strings.TrimPrefix(word, "#"), "0x")
	if len(digits)%3 != 0 {
		return 0, false
	}
	n := len(digits) / 3
	return parseChannels([]string{digits[:n], digits[n : 2*n], digits[2*n:]})
}

// parseChannels reads red, green and blue, each of one to four hex digits.
func parseChannels(channels []string) (color colorscheme.RGB, ok bool) {
	for _, digits := range channels {
		n, err := strconv.ParseUint(digits, 16, 16)
		if err != nil || len(digits) > 4 {
			return 0, false
		}
		full := uint64(1)<<(4*len(digits)) - 1
		color = color<<8 | colorscheme.RGB((n*255+full/2)/full)
	}
	return color, len(channels) == 3
}

// The colours that each terminal has where its configuration sets none.
var (
	alacrittyDefaults = colorscheme.Variant{Foreground: 0xd8d8d8, Background: 0x181818, Cursor: 0xd8d8d8, ANSI: [16]colorscheme.RGB{
		0x181818, 0xac4242, 0x90a959, 0xf4bf75, 0x6a9fb5, 0xaa759f, 0x75b5aa, 0xd8d8d8,
		0x6b6b6b, 0xc55555, 0xaac474, 0xfeca88, 0x82b8c8, 0xc28cb8, 0x93d3c3, 0xf8f8f8,
	}}
	kittyDefaults = colorscheme.Variant{Foreground: 0xdddddd, Background: 0x000000, Cursor: 0xdddddd, ANSI: [16]colorscheme.RGB{
		0x000000, 0xcc0403, 0x19cb00, 0xcecb00, 0x0d73cc, 0xcb1ed1, 0x0dcdcd, 0xdddddd,
		0x767676, 0xf2201f, 0x23fd00, 0xfffd00, 0x1a8fff, 0xfd28ff, 0x14ffff, 0xffffff,
	}}
	ghosttyDefaults = colorscheme.Variant{Foreground: 0xffffff, Background: 0x282c34, Cursor: 0xffffff, ANSI: [16]colorscheme.RGB{
		0x1d1f21, 0xcc6666, 0xb5bd68, 0xf0c674, 0x81a2be, 0xb294bb, 0x8abeb7, 0xc5c8c6,
		0x666666, 0xd54e53, 0xb9ca4b, 0xe7c547, 0x7aa6da, 0xc397d8, 0x70c0b1, 0xeaeaea,
	}}
)
