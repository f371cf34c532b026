// Package script reads sed and awk programs to tell whether they only print.
// Its errors complete the sentence "the sed script …".
package script

import (
	"errors"
	"regexp"
	"strings"
)

var (
	errWrites  = errors.New("writes to a file")
	errRuns    = errors.New("runs a command")
	errUnclear = errors.New("has a part that is not known to be read-only")

	sedLine     = regexp.MustCompile(`^([0-9]+(~[0-9]+)?|\$|[+~][0-9]+)`)
	sedLabel    = regexp.MustCompile(`^[ \t]*\w*`)
	sedBrackets = regexp.MustCompile(`^\[\^?\]?(\[:[a-z]+:\]|[^\]\[]|\[[^\]:.=\[])*\[?\]`)
)

// Sed returns nil if the script can neither write a file nor run a command.
//
// Every line is read as commands, even where it continues the text of a, i or
// c, so that no disagreement about continuation lines can hide one.
func Sed(script string) error {
	for line := range strings.SplitSeq(script, "\n") {
		if err := (&sedReader{rest: line, brackets: true}).commands(); err != nil {
			return err
		}
		// Some seds end a pattern at a delimiter inside [ ]; there it must be harmless or invalid.
		if err := (&sedReader{rest: line}).commands(); errors.Is(err, errWrites) || errors.Is(err, errRuns) {
			return err
		}
	}
	return nil
}

type sedReader struct {
	rest     string
	brackets bool
}

func (s *sedReader) skip(set string) { s.rest = strings.TrimLeft(s.rest, set) }

func (s *sedReader) next() byte {
	if s.rest == "" {
		return 0
	}
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

func (s *sedReader) commands() error {
	for s.skip(" \t;"); s.rest != ""; s.skip(" \t;") {
		if !s.addresses() {
			return errUnclear
		}
		switch c := s.next(); c {
		case '{':
			continue
		case '#', 'a', 'i', 'c', 'r', 'R': // the rest of the line is text or a file to read
			return nil
		case 'w', 'W':
			return errWrites
		case 'e':
			return errRuns
		case '}', '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		case 'l', 'q', 'Q':
			s.skip(" \t0123456789")
		case ':', 'b', 't', 'T':
			s.rest = s.rest[len(sedLabel.FindString(s.rest)):]
		case 's', 'y':
			if err := s.substitution(c == 's'); err != nil {
				return err
			}
		default:
			return errUnclear
		}
		s.skip(" \t")
		if s.rest != "" && s.rest[0] != ';' && s.rest[0] != '}' {
			return errUnclear
		}
	}
	return nil
}

func (s *sedReader) substitution(pattern bool) error {
	delimiter := s.next()
	if !s.until(delimiter, pattern) || !s.until(delimiter, false) {
		return errUnclear
	}
	s.skip("gpiImM0123456789 \t")
	switch {
	case strings.HasPrefix(s.rest, "w"):
		return errWrites
	case strings.HasPrefix(s.rest, "e"):
		return errRuns
	}
	return nil
}

func (s *sedReader) addresses() bool {
	for range 2 {
		s.skip(" \t")
		if number := sedLine.FindString(s.rest); number != "" {
			s.rest = s.rest[len(number):]
		} else if strings.HasPrefix(s.rest, "/") || strings.HasPrefix(s.rest, `\`) {
			delimiter := s.next()
			if delimiter == '\\' {
				delimiter = s.next()
			}
			if !s.until(delimiter, true) {
				return false
			}
			s.skip("IM")
		}
		s.skip(" \t")
		if !strings.HasPrefix(s.rest, ",") {
			break
		}
		s.next()
	}
	s.skip("! \t")
	return true
}

// until reads past the next unescaped delimiter.
func (s *sedReader) until(delimiter byte, pattern bool) bool {
	if delimiter <= ' ' || delimiter > '~' || strings.IndexByte(`\[]`, delimiter) >= 0 {
		return false
	}
	for s.rest != "" {
		if pattern && s.brackets && s.rest[0] == '[' {
			set := sedBrackets.FindString(s.rest)
			if set == "" {
				return false
			}
			s.rest = s.rest[len(set):]
			continue
		}
		switch s.next() {
		case delimiter:
			return true
		case '\\':
			s.next()
		}
	}
	return false
}
