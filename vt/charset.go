package vt

import "strings"

// charsets is G0 to G3 and which of them is in use.
type charsets struct {
	sets   [4]byte // the final byte of each designation; 0 is ASCII
	active uint8
	single uint8 // a set for the next character only, or 0
}

// latin1 is the upper half of ISO 8859-1. It shares the final byte A with the
// British set, and the high bit says that it has 96 characters.
const latin1 = 0x80 | 'A'

// decGraphics is the DEC Special Graphics set, from '_' to '~'.
var decGraphics = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// nationalPlaces are the characters that a national set may replace.
const nationalPlaces = "#@[\\]^_`{|}~"

var nationalSets = map[byte][]rune{
	'A': []rune("£@[\\]^_`{|}~"), // British
	'4': []rune("£¾ĳ½|^_`¨ƒ¼´"),  // Dutch
	'C': []rune("#@ÄÖÅÜ_éäöåü"),  // Finnish
	'R': []rune("£à°ç§^_`éùè¨"),  // French
	'Q': []rune("#àâçêî_ôéùèû"),  // French Canadian
	'K': []rune("#§ÄÖÜ^_`äöüß"),  // German
	'Y': []rune("£§°çé^_ùàòèì"),  // Italian
	'E': []rune("#ÄÆØÅÜ_äæøåü"),  // Norwegian and Danish
	'Z': []rune("£§¡Ñ¿^_`°ñç~"),  // Spanish
	'H': []rune("#ÉÄÖÅÜ_éäöåü"),  // Swedish
	'=': []rune("ùàéçêîèôäöüû"),  // Swiss
}

var nationalAliases = map[byte]byte{'5': 'C', 'f': 'R', '9': 'Q', '6': 'E', '`': 'E', '7': 'H'}

func (c *charsets) plain() bool { return c.sets[c.active&3] == 0 && c.single == 0 }

// designate is SCS. National sets but the British need DECNRCM, and an
// unknown set is ASCII.
func (t *Terminal) designate(slot int, final byte) {
	switch {
	case final == '0' || final == 'A':
	case t.modes&modeNational == 0:
		final = 0
	case nationalSets[final] == nil:
		final = nationalAliases[final]
	}
	t.cursor.charsets.sets[slot] = final
}

func (c *charsets) translate(r rune) rune {
	set := c.sets[c.active]
	if c.single != 0 {
		set, c.single = c.sets[c.single], 0
	}
	switch {
	case set == 0 || r == ' ' || r > '~':
	case set == '0':
		if r >= '_' {
			return decGraphics[r-'_']
		}
	case set == latin1:
		return r + 0x80
	default:
		if i := strings.IndexRune(nationalPlaces, r); i >= 0 {
			return nationalSets[set][i]
		}
	}
	return r
}
