package chunk

import (
	"bytes"
	"strings"
)

// flow gathers the paragraphs and tables of an office document. A table's row counts as one
// paragraph, and a paragraph within another, such as a text box or a note, as part of that.
type flow struct {
	lines []line
	text  []byte
	// number counts the paragraphs that have text, and level is the heading level of the open one.
	number, level int
	// paragraphs and rows count those that are open.
	paragraphs, rows int
	size             int
}

func (f *flow) write(text string) {
	f.size += len(text)
	if f.size <= maxText {
		f.text = append(f.text, text...)
	}
}

func (f *flow) space() {
	if len(f.text) > 0 && !bytes.HasSuffix(f.text, []byte(" ")) {
		f.write(" ")
	}
}

// markHeading makes the open paragraph a heading, or with level 0 plain text.
func (f *flow) markHeading(level int) {
	if f.paragraphs == 1 && f.rows == 0 {
		f.level = min(max(level, 0), lowest)
	}
}

// heading adds one that the document does not spell out, such as a sheet's name.
func (f *flow) heading(title string) {
	f.lines = append(f.lines, line{f.number + 1, strings.Join(strings.Fields(title), " "), 1})
}

func (f *flow) startParagraph() {
	f.paragraphs++
	f.space()
}

func (f *flow) endParagraph() {
	f.paragraphs--
	f.flush()
}

func (f *flow) startRow() { f.rows++ }

func (f *flow) startCell() {
	if len(f.text) > 0 {
		f.space()
		f.write("| ")
	}
}

func (f *flow) endRow() {
	f.rows--
	f.text = bytes.TrimRight(f.text, "| ")
	f.flush()
}

func (f *flow) flush() {
	if f.paragraphs > 0 || f.rows > 0 {
		f.space()
		return
	}
	text, level := string(f.text), f.level
	f.text, f.level = f.text[:0], 0
	if strings.TrimSpace(text) == "" {
		return
	}
	if level > 0 {
		text = strings.Join(strings.Fields(text), " ")
	}
	f.number++
	for one := range strings.SplitSeq(text+"\n", "\n") { // the last, empty one ends the paragraph
		f.lines = append(f.lines, line{f.number, one, level})
		level = 0
	}
}

func (f *flow) result() ([]line, error) {
	if f.size > maxText {
		return nil, errLarge
	}
	return f.lines, nil
}
