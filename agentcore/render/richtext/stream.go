package richtext

import (
	"bytes"
	"cmp"
	"strings"

	"hearth/internal/bom"
)

const (
	// window is how much is parsed at a time. Its last quarter is only looked
	// ahead at, as a later line can make a table or a heading of an earlier one.
	window = 4096
	// A longer tail, such as an image, is parsed again only once it has grown by an eighth.
	eagerTail = 4 * window
)

// Stream parses Markdown as it arrives, in time linear in its length. The rows do not depend on how the text was divided
// among the calls of Append.
//
// goldmark parses only whole documents. So the rows of each full window are settled, and the next window starts with a few
// synthetic lines that reopen the lists, quotes, code block or table in which the last one was cut.
//
// The zero value is ready. It is for one goroutine at a time.
type Stream struct {
	rows     []Row
	settled  int    // rows that are final, except for a head's Foot and Closed, and references
	pending  []byte // the source after those
	resume   resumption
	window   int // in place of the constant, in tests
	stretch  int // how often the window was doubled because it had no place to cut
	parsed   int // the length of pending that rows reflect
	started  bool
	heldCR   bool
	finished bool
}

// Append adds text. After Finish it does nothing.
func (s *Stream) Append(text string) {
	if s.finished || text == "" {
		return
	}
	if !s.started {
		text, s.started = bom.Trim(text), true
	}
	if s.heldCR {
		text = "\r" + text
	}
	text, s.heldCR = strings.CutSuffix(text, "\r")
	s.pending = append(s.pending, strings.ReplaceAll(text, "\r\n", "\n")...)
	for {
		size := cmp.Or(s.window, window)
		if len(s.pending) < size<<s.stretch {
			return
		}
		s.settle(size<<s.stretch, size/4)
	}
}

// Finish says that the text is complete.
func (s *Stream) Finish() {
	if s.finished {
		return
	}
	if !bytes.HasSuffix(s.pending, []byte("\n")) {
		s.pending = append(s.pending, '\n')
	}
	s.parse(s.pending)
	linkFootnotes(s.rows)
	linkReferences(s.rows)
	s.finished, s.pending = true, nil
}

// Finished reports whether Finish was called.
func (s *Stream) Finished() bool { return s.finished }

// Rows returns the rows so far. They are valid until the next call of a method.
func (s *Stream) Rows() []Row {
	n := len(s.pending)
	if !s.finished && n != s.parsed && (n <= eagerTail || n > s.parsed+s.parsed/8) {
		// A last line with only markup characters may still become a fence, an item or a rule.
		tail := s.pending
		if last := bytes.LastIndexByte(tail, '\n') + 1; len(bytes.Trim(tail[last:], " `~-=*#>$")) == 0 {
			tail = tail[:last]
		}
		s.parse(tail)
		s.parsed = n
	}
	return s.rows
}

func (s *Stream) settle(size, lookAhead int) {
	b := s.parse(s.pending[:size])
	s.parsed = -1
	for i := len(b.cuts) - 1; i >= 0; i-- {
		if c := b.cuts[i]; c.offset > b.skip && c.offset <= len(b.source)-lookAhead {
			s.settled, s.pending, s.resume, s.stretch = c.rows, s.pending[c.offset-b.skip:], b.resumption(c), 0
			return
		}
	}
	s.stretch++
}

func (s *Stream) parse(text []byte) *builder {
	b := &builder{source: append([]byte(s.resume.text), text...), skip: len(s.resume.text), rows: s.rows[:s.settled], resume: s.resume}
	b.open = s.resume.open
	b.blocks(parseMarkdown(b.source), "")
	s.rows = b.rows
	return b
}
