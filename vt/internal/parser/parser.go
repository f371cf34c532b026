// Package parser is the DEC state machine for UTF-8 streams. It hands over
// whole runs of text, and its calls mean the same wherever the input is split.
package parser

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Performer receives what the parser finds. No argument outlives its call.
type Performer interface {
	// Print gets text without C0 controls or DEL. It may hold invalid UTF-8,
	// but never ends inside a character that later input could complete.
	Print(text []byte)
	Execute(control byte)
	ESC(seq *Sequence)
	CSI(seq *Sequence)
	// OSC is told whether BEL, rather than ST, ended the string.
	OSC(data []byte, bell bool)
	DCS(seq *Sequence, data []byte)
	APC(data []byte)
}

type state uint8

const (
	ground state = iota
	escape
	csiHeader
	dcsHeader
	inString
	stringEscape // ESC inside a string: ST if a backslash follows
)

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

// Parser holds the state between calls of Parse. The zero value is ready.
type Parser struct {
	// MaxPicture takes the place of MaxString, if it is larger, for a string that holds a picture.
	MaxPicture int

	state state
	seq   Sequence
	// kind is the byte that opened the string, or 0 for one to be dropped.
	kind       byte
	data       []byte
	overflowed bool              // the string was dropped for its length; BEL still ends it
	partial    [utf8.UTFMax]byte // the start of a split character
	held       int
	paused     bool
}

// Pause makes Parse return after the call of the performer that is under way.
func (p *Parser) Pause() { p.paused = true }

// Parse returns how much of b it consumed: all of it, unless it was paused.
func (p *Parser) Parse(b []byte, to Performer) int {
	size := len(b)
	p.paused = false
	for p.held > 0 && len(b) > 0 {
		b = p.completeRune(b, to)
	}
	for len(b) > 0 && !p.paused {
		c, n := b[0], 1
		switch {
		case p.state == ground && c >= ' ' && c != del:
			n = p.text(b, to)
		case p.state == inString:
			n = p.collect(b, to)
		case p.state == stringEscape:
			n = p.afterStringEscape(c, to)
		case c == esc:
			p.seq.reset()
			p.state = escape
			if len(b) > 2 && b[1] == '[' { // by far the commonest case
				p.state = csiHeader
				n = 2 + p.header(b[2:], to)
			}
		case c == can || c == sub:
			p.state = ground
		case c == del:
		case c < ' ':
			if p.state != dcsHeader {
				to.Execute(c)
			}
		case c > del: // text cuts a sequence short
			p.state, n = ground, 0
		case p.state == escape:
			p.escape(c, to)
		default:
			n = p.header(b, to)
		}
		b = b[n:]
	}
	return size - len(b)
}

func (p *Parser) text(b []byte, to Performer) int {
	n := printable(b)
	end := n
	if n == len(b) {
		for i := n - 1; i >= 0 && i > n-utf8.UTFMax && b[i] > del; i-- {
			if utf8.RuneStart(b[i]) {
				if !utf8.FullRune(b[i:]) {
					end, p.held = i, copy(p.partial[:], b[i:])
				}
				break
			}
		}
	}
	if end > 0 {
		to.Print(b[:end])
	}
	return n
}

func (p *Parser) completeRune(b []byte, to Performer) []byte {
	if !utf8.RuneStart(b[0]) {
		p.partial[p.held] = b[0]
		p.held++
		b = b[1:]
		if !utf8.FullRune(p.partial[:p.held]) {
			return b
		}
	}
	to.Print(p.partial[:p.held])
	p.held = 0
	return b
}

// printable is the length of b's prefix without C0 controls and DEL, found
// eight bytes at a time.
func printable(b []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(b); i += 8 {
		word := binary.LittleEndian.Uint64(b[i:])
		low := word &^ highs // so that no sum carries into the next byte
		if found := (^(low + (0x80-' ')*ones) | (low + ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(b) && b[i] >= ' ' && b[i] != del {
		i++
	}
	return i
}

func (p *Parser) escape(c byte, to Performer) {
	if c < '0' {
		p.seq.intermediate(c)
		return
	}
	if p.seq.Inter == 0 {
		switch c {
		case '[':
			p.state = csiHeader
			return
		case 'P':
			p.state = dcsHeader
			return
		case ']', '_':
			p.state, p.kind = inString, c
			return
		case 'X', '^':
			p.state, p.kind = inString, 0
			return
		}
	}
	p.state, p.seq.Final = ground, c
	if !p.seq.invalid {
		to.ESC(&p.seq)
	}
}

// header reads a CSI or DCS header up to its end or the next control byte.
func (p *Parser) header(b []byte, to Performer) int {
	seq := &p.seq
	for i := 0; i < len(b); {
		switch c := b[i]; {
		case c < ' ' || c >= del:
			return i
		case c >= '@':
			seq.Final = c
			p.endHeader(to)
			return i + 1
		case c < '0':
			seq.intermediate(c)
			i++
		case c <= ';':
			seq.invalid = seq.invalid || seq.Inter != 0
			i += seq.readParams(b[i:])
		default:
			seq.invalid = seq.invalid || seq.n > 0 || seq.Private != 0 || seq.Inter != 0
			seq.Private = c
			i++
		}
	}
	return len(b)
}

func (p *Parser) endHeader(to Performer) {
	switch {
	case p.state == csiHeader:
		p.state = ground
		if !p.seq.invalid {
			to.CSI(&p.seq)
		}
	case p.seq.invalid:
		p.state, p.kind = inString, 0
	default:
		p.state, p.kind = inString, 'P'
	}
}
