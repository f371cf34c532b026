package durable

import (
	"bufio"
	"bytes"
	"strconv"
)

// A marker is a note of the host's scripts within the output: the byte 0xff, which no UTF-8 text has,
// the session's ID, a letter for its kind, a number of 19 digits, and a line feed.
type marker struct {
	kind  byte
	value int64
}

// The kinds. The first three are part of the log, and the others are added when that is sent.
const (
	syncPoint  = 's' // where the live output of the client with that nonce starts
	exitStatus = 'x'
	cleared    = 'c'
	logOffset  = 'a' // of the next byte
	endOfLog   = 'e'
)

const (
	markerSize   = 1 + idLength + 1 + 19 + 1
	streamBuffer = 64 << 10
)

// markerFormat is for printf(1), with the kind and the number.
func markerFormat(id string) string { return `\377` + id + `%s%019d\n` }

// stream separates output from markers.
type stream struct {
	from   *bufio.Reader
	prefix []byte
}

func newStream(from *bufio.Reader, id string) *stream { return &stream{from, []byte("\xff" + id)} }

// next returns either a marker, or at most limit bytes of output, which are good until the next call.
// It holds output back only while that could be the start of a marker.
func (s *stream) next(limit int) (output []byte, mark marker, err error) {
	if _, err := s.from.Peek(1); err != nil {
		return nil, mark, err
	}
	output, _ = s.from.Peek(min(limit, s.from.Buffered()))
	if at := bytes.IndexByte(output, s.prefix[0]); at > 0 {
		output = output[:at]
	} else if at == 0 {
		if mark, err = s.peekMarker(); err != nil {
			return nil, mark, err
		}
		output, _ = s.from.Peek(1)
	}
	if mark.kind != 0 {
		_, err = s.from.Discard(markerSize)
		return nil, mark, err
	}
	_, err = s.from.Discard(len(output))
	return output, mark, err
}

// peekMarker returns the zero marker if the next bytes are not a marker.
func (s *stream) peekMarker() (marker, error) {
	for size := 2; size <= len(s.prefix); size++ {
		if start, err := s.from.Peek(size); err != nil || !bytes.HasPrefix(s.prefix, start) {
			return marker{}, err
		}
	}
	whole, err := s.from.Peek(markerSize)
	if err != nil {
		return marker{}, err
	}
	value, parseErr := strconv.ParseInt(string(whole[len(s.prefix)+1:markerSize-1]), 10, 64)
	if parseErr != nil || whole[markerSize-1] != '\n' {
		return marker{}, nil //nolint:nilerr // it is output
	}
	return marker{whole[len(s.prefix)], value}, nil
}
