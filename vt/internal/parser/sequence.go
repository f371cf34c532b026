package parser

// Limits on what a program can make the parser hold.
const (
	MaxParams = 32      // later parameters are dropped
	MaxValue  = 65535   // larger numbers are read as this
	MaxString = 4 << 20 // a longer OSC, DCS or APC string is dropped whole
)

// Sequence is the header of a CSI, DCS or escape sequence.
type Sequence struct {
	Private byte // one of < = > ?, or 0
	Inter   byte // the intermediate byte, or 0
	Final   byte
	invalid bool
	n       int
	sub     uint32 // bit i: parameter i follows a colon
	params  [MaxParams]uint16
}

// Len is the number of parameters, sub-parameters included.
func (s *Sequence) Len() int { return min(s.n, MaxParams) }

// At is parameter i; one that is missing or empty is 0.
func (s *Sequence) At(i int) int {
	if i >= s.n || i >= MaxParams {
		return 0
	}
	return int(s.params[i])
}

// Or is parameter i, or fallback in place of 0.
func (s *Sequence) Or(i, fallback int) int {
	if v := s.At(i); v != 0 {
		return v
	}
	return fallback
}

// IsSub reports whether parameter i follows a colon.
func (s *Sequence) IsSub(i int) bool { return s.sub>>uint(i)&1 != 0 }

func (s *Sequence) reset() {
	s.Private = 0
	s.Inter = 0
	s.invalid = false
	s.n = 0
	s.sub = 0
}

// readParams takes digits and separators from the start of b, and returns
// how many bytes those were.
func (s *Sequence) readParams(b []byte) int {
	if s.n == 0 {
		s.n, s.params[0] = 1, 0
	}
	at, value := s.n-1, uint32(s.At(s.n-1))
	i := 0
	for ; i < len(b); i++ {
		digit := b[i] - '0'
		if digit < 10 {
			value = min(value*10+uint32(digit), MaxValue)
			continue
		}
		if digit > ';'-'0' {
			break
		}
		if at < MaxParams {
			s.params[at] = uint16(value)
			at++
		}
		value = 0
		if b[i] == ':' {
			s.sub |= 1 << uint(at)
		}
	}
	if at < MaxParams {
		s.params[at] = uint16(value)
	}
	s.n = at + 1
	return i
}

// intermediate keeps one byte; no sequence that we know has two.
func (s *Sequence) intermediate(c byte) {
	s.invalid = s.invalid || s.Inter != 0
	s.Inter = c
}
