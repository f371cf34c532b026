// Package chunk reads a file's text, and cuts it into passages that follow its headings.
//
// [Splitter.Split] picks a reader by the file's extension: plain text, Markdown, HTML, man pages, notebooks, EPUB, Word,
// OpenDocument or PDF. Every reader returns numbered lines with heading levels. The lines are masked as one text, and then
// cut into [Chunk] values of at most [MaxBytes]. An error is the reason to skip the file.
package chunk

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxBytes bounds a chunk's text: about 250 tokens, which small embedding models take whole.
	MaxBytes = 1000
	// A chunk of this length ends at the next paragraph.
	enoughBytes  = 600
	headingBytes = 120
	// lowest is the deepest level of a heading.
	lowest = 6
)

// Chunk is one passage.
type Chunk struct {
	// Line is where the passage starts, from 1. In a PDF it is the page.
	Line int `json:"line"`
	// Heading names the headings above it, the outermost first.
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// line is a line of text, and the line of the file that it came from.
type line struct {
	number int
	text   string
	level  int // of a heading, from 1
}

type cutter struct {
	chunks   []Chunk
	headings [lowest]string
	text     strings.Builder
	start    int
	hasBody  bool
}

func cut(lines []line) []Chunk {
	var c cutter
	for _, l := range lines {
		text := strings.TrimRight(l.text, " \t")
		switch {
		case l.level > 0:
			if c.hasBody {
				c.end()
			}
			title := strings.Trim(text, "# \t")
			c.headings[l.level-1] = title[:fit(title, headingBytes)]
			clear(c.headings[l.level:])
		case text == "" && c.text.Len() >= enoughBytes:
			c.end()
		}
		for {
			room := MaxBytes
			if !c.hasBody && c.text.Len() < MaxBytes/2 { // a heading by itself would be a hit that says nothing
				room -= c.text.Len()
			}
			n := fit(text, room)
			c.add(l, text[:n])
			text = strings.TrimLeft(text[n:], " ")
			if text == "" {
				break
			}
		}
	}
	c.end()
	return c.chunks
}

func (c *cutter) add(from line, text string) {
	if c.text.Len()+len(text) > MaxBytes {
		c.end()
	}
	if c.text.Len() == 0 {
		if strings.TrimSpace(text) == "" {
			return
		}
		c.start = from.number
	}
	c.hasBody = c.hasBody || from.level == 0 && text != ""
	c.text.WriteString(text)
	c.text.WriteByte('\n')
}

func (c *cutter) end() {
	if c.text.Len() > 0 {
		above := slices.DeleteFunc(slices.Clone(c.headings[:]), func(h string) bool { return h == "" })
		c.chunks = append(c.chunks, Chunk{c.start, strings.Join(above, " > "), strings.TrimRight(c.text.String(), "\n")})
	}
	c.text.Reset()
	c.hasBody = false
}

// fit returns how much of text goes into limit bytes: up to a space, or else a whole character.
func fit(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit/2 {
		return space
	}
	for !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// masked masks the lines as one text, since a key spans many. Where the masker
// joins lines, those that follow still keep their numbers.
func masked(lines []line, mask func(string) string) []line {
	var whole strings.Builder
	for i, l := range lines {
		if i > 0 {
			whole.WriteByte('\n')
		}
		whole.WriteString(l.text)
	}
	texts := strings.Split(mask(whole.String()), "\n")
	out := make([]line, len(texts))
	at, changed := 0, false
	for i, text := range texts {
		if lost := len(lines) - at - (len(texts) - i); changed && lost > 0 {
			at += max(0, slices.IndexFunc(lines[at:at+lost+1], func(l line) bool { return l.text == text }))
		}
		from := lines[min(at, len(lines)-1)]
		out[i], changed = line{from.number, text, from.level}, from.text != text
		at++
	}
	return out
}
