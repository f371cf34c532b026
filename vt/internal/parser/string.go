package parser

import "bytes"

// keptCapacity is the largest string buffer worth holding for the next one.
const keptCapacity = 64 << 10

// collect reads the body of an OSC, DCS, SOS, PM or APC string.
func (p *Parser) collect(b []byte, to Performer) int {
	if n := printable(b); n > 0 {
		if p.kind != 0 && len(p.data)+n > MaxString && !p.fitsAsPicture(len(p.data)+n) {
			p.kind, p.data = 0, nil
			p.overflowed = true
		}
		if p.kind != 0 {
			p.data = append(p.data, b[:n]...)
		}
		return n
	}
	switch b[0] {
	case esc:
		p.state = stringEscape
	case can, sub:
		p.kind = 0
		p.endString(false, to)
	case bel:
		if p.kind == ']' || p.overflowed {
			p.endString(true, to)
		}
	}
	return 1
}

// fitsAsPicture reports whether the string is a picture (kitty's, sixel or iTerm2's) that may grow to size.
func (p *Parser) fitsAsPicture(size int) bool {
	isPicture := p.kind == '_' && bytes.HasPrefix(p.data, []byte("G")) ||
		p.kind == 'P' && p.seq.Final == 'q' && p.seq.Inter == 0 ||
		p.kind == ']' && bytes.HasPrefix(p.data, []byte("1337;"))
	return isPicture && size <= p.MaxPicture
}

// afterStringEscape ends the string. Anything but ST abandons it and starts
// a new sequence, as in xterm.
func (p *Parser) afterStringEscape(c byte, to Performer) int {
	if c == '\\' {
		p.endString(false, to)
		return 1
	}
	p.kind = 0
	p.endString(false, to)
	p.seq.reset()
	p.state = escape
	return 0
}

func (p *Parser) endString(bell bool, to Performer) {
	switch p.kind {
	case ']':
		to.OSC(p.data, bell)
	case 'P':
		to.DCS(&p.seq, p.data)
	case '_':
		to.APC(p.data)
	}
	p.state = ground
	p.data = p.data[:0]
	p.overflowed = false
	if cap(p.data) > keptCapacity {
		p.data = nil
	}
}
