package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"hearth/inference"
)

// MaxReply bounds both a reply's text and any one line or event that carries it.
const MaxReply = 8 << 20

// Ending says how a body ended.
type Ending int

const (
	// Whole is a body that said it was complete: one JSON object, or a stream with [DONE].
	Whole Ending = iota
	// Closed is a stream that stopped between two events.
	Closed
	// Broken is a stream that stopped inside an event, or a connection that failed.
	Broken
)

// Read passes the data of each server-sent event to take or, if body is one JSON
// object, all of it. It goes by the first byte, since servers mislabel both forms.
// take ends the stream early with io.EOF.
func (e Endpoint) Read(body io.Reader, take func(data []byte) error) (Ending, error) {
	in, read := bufio.NewReader(body), e.events
	if firstByte(in) == '{' {
		read = e.whole
	}
	ending, err := read(in, func(data []byte) error {
		if len(bytes.TrimSpace(data)) == 0 {
			return nil
		}
		return take(data)
	})
	if err == io.EOF { //nolint:errorlint // only take's own signal, not a wrapped cause
		return Whole, nil
	}
	return ending, err
}

func firstByte(in *bufio.Reader) byte {
	for {
		c, _, err := in.ReadRune()
		if err != nil {
			return 0
		}
		if c > ' ' && c != '\uFEFF' {
			_ = in.UnreadRune() // cannot fail after ReadRune
			return byte(c)
		}
	}
}

func (e Endpoint) whole(in io.Reader, take func([]byte) error) (Ending, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxReply+1))
	switch {
	case err != nil:
		return Broken, e.Cut()
	case len(data) > MaxReply:
		return Broken, TooLong(e.Server)
	}
	return Whole, take(data)
}

func (e Endpoint) events(in io.Reader, take func([]byte) error) (Ending, error) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, MaxReply)
	var data []byte
	// Proxies keep a stream alive with data that is not a JSON object. Such data may also be a proxy's final error
	// message, so [DONE] straight after it does not prove that the reply is whole.
	done := Whole
	for lines.Scan() {
		line := lines.Bytes()
		value, isData := bytes.CutPrefix(line, []byte("data:"))
		trimmed := bytes.TrimSpace(value)
		switch {
		case isData && string(trimmed) == "[DONE]":
			return done, take(data)
		case isData && (len(trimmed) == 0 || trimmed[0] == ':'):
		case isData && trimmed[0] != '{' && len(data) == 0:
			done = Closed
		case isData:
			done = Whole
			data = append(data, value...)
			if len(data) > MaxReply {
				return Broken, TooLong(e.Server)
			}
		case len(line) == 0:
			if err := take(data); err != nil {
				return Broken, err
			}
			data = data[:0]
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return Broken, TooLong(e.Server)
	case json.Valid(data):
		return Closed, take(data)
	case len(data) > 0 || lines.Err() != nil:
		return Broken, nil //nolint:nilerr // the caller knows whether the reply was complete by then
	}
	return Closed, nil
}

// StreamEmitter turns the pieces of one reply into events, up to MaxReply.
type StreamEmitter struct {
	Server string
	Emit   func(inference.Event)
	// Answered says that some text has been emitted.
	Answered bool

	size int
}

// Say emits those of the two that are not empty.
func (s *StreamEmitter) Say(reasoning, text string) error {
	s.size += len(reasoning) + len(text)
	if s.size > MaxReply {
		return TooLong(s.Server)
	}
	if reasoning != "" {
		s.Emit(inference.Event{Kind: inference.EventReasoning, Text: reasoning})
	}
	if text != "" {
		s.Answered = true
		s.Emit(inference.Event{Kind: inference.EventText, Text: text})
	}
	return nil
}
