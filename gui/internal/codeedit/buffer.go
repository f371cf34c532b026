package codeedit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"hearth/agentcore/render/richtext"
)

// maxUndoBytes bounds the memory of the undo history. The oldest steps are dropped first.
const maxUndoBytes = 32 << 20

// position is a position in the text. col is a byte offset in the line.
type position struct{ line, col int }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.col, q.col))
}

// advance returns where text ends if it starts at p.
func (p position) advance(text string) position {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		return position{p.line + strings.Count(text, "\n"), len(text) - i - 1}
	}
	return position{p.line, p.col + len(text)}
}

type selection struct{ anchor, caret position }

func (s selection) ordered() (from, to position) {
	if s.anchor.compare(s.caret) > 0 {
		return s.caret, s.anchor
	}
	return s.anchor, s.caret
}

func (s selection) empty() bool { return s.anchor == s.caret }

// A step is one entry of the undo history. It replaced removed with added.
type step struct {
	at             position
	removed, added string
	before         selection
	id             int
}

// buffer is text as lines, with its selection and undo history.
// An edit copies only the lines that it touches, and shifts the string headers of the later ones. Invalid UTF-8 is preserved.
type buffer struct {
	lines []string // at least one
	selection
	done, undone []step
	undoBytes    int
	lastID, base int                  // base is the id of the text before done[0]
	typing       bool                 // the next typed text may be merged into the last step
	states       []richtext.CodeState // the highlighter's state before each line, as far as it is computed
}

func (b *buffer) reset(text string) {
	*b = buffer{lines: strings.Split(text, "\n"), lastID: b.lastID + 1, base: b.lastID + 1}
}

// version identifies the text. Undoing an edit restores the earlier version.
func (b *buffer) version() int {
	if len(b.done) == 0 {
		return b.base
	}
	return b.done[len(b.done)-1].id
}

func (b *buffer) end() position { return b.endOf(len(b.lines) - 1) }

func (b *buffer) endOf(line int) position { return position{line, len(b.lines[line])} }

func (b *buffer) between(from, to position) string {
	if from.line == to.line {
		return b.lines[from.line][from.col:to.col]
	}
	lines := slices.Clone(b.lines[from.line : to.line+1])
	lines[0], lines[len(lines)-1] = lines[0][from.col:], lines[len(lines)-1][:to.col]
	return strings.Join(lines, "\n")
}

func (b *buffer) offset(p position) int {
	for _, line := range b.lines[:p.line] {
		p.col += len(line) + 1
	}
	return p.col
}

func (b *buffer) positionOf(offset int) position {
	for i, line := range b.lines {
		if offset <= len(line) {
			return position{i, max(offset, 0)}
		}
		offset -= len(line) + 1
	}
	return b.end()
}

func (b *buffer) splice(from, to position, text string) {
	lines := strings.Split(b.lines[from.line][:from.col]+text+b.lines[to.line][to.col:], "\n")
	b.lines = slices.Replace(b.lines, from.line, to.line+1, lines...)
	b.states = b.states[:min(len(b.states), from.line+1)]
	b.anchor, b.caret = from.advance(text), from.advance(text)
}

// replace replaces a range, as one undo step. Typed edits are merged into the previous step, a word at a time.
func (b *buffer) replace(from, to position, text string, typed bool) {
	s := step{from, strings.Clone(b.between(from, to)), text, b.selection, b.lastID + 1}
	if s.removed == text {
		b.moveTo(to, false)
		return
	}
	b.splice(from, to, text)
	b.lastID = s.id
	b.undone = nil
	b.undoBytes = b.undoBytes + len(s.removed) + len(text)
	if n := len(b.done) - 1; n < 0 || !typed || !b.typing || !b.done[n].join(s) {
		b.done = append(b.done, s)
	}
	for b.typing = typed; b.undoBytes > maxUndoBytes && len(b.done) > 1; b.done = slices.Delete(b.done, 0, 1) {
		b.base, b.undoBytes = b.done[0].id, b.undoBytes-len(b.done[0].removed)-len(b.done[0].added)
	}
}

func (s *step) join(next step) bool {
	startsWord := strings.HasSuffix(s.added, " ") && next.added != " "
	switch {
	case next.removed == "" && s.added != "" && next.at == s.at.advance(s.added) && !startsWord:
		s.added += next.added
	case next.added == "" && s.added == "" && next.at.advance(next.removed) == s.at:
		s.at, s.removed = next.at, next.removed+s.removed
	case next.added == "" && s.added == "" && next.at == s.at:
		s.removed += next.removed
	default:
		return false
	}
	s.id = next.id
	return true
}

func (b *buffer) insert(text string, typed bool) {
	from, to := b.ordered()
	b.replace(from, to, text, typed)
}

func (b *buffer) undo() {
	if n := len(b.done) - 1; n >= 0 {
		s := b.done[n]
		b.splice(s.at, s.at.advance(s.added), s.removed)
		b.done = b.done[:n]
		b.undone = append(b.undone, s)
		b.selection = s.before
		b.typing = false
		b.undoBytes -= len(s.removed) + len(s.added)
	}
}

func (b *buffer) redo() {
	if n := len(b.undone) - 1; n >= 0 {
		s := b.undone[n]
		b.splice(s.at, s.at.advance(s.removed), s.added)
		b.done = append(b.done, s)
		b.undone = b.undone[:n]
		b.typing = false
		b.undoBytes += len(s.removed) + len(s.added)
	}
}

func (b *buffer) moveTo(p position, extend bool) {
	b.caret, b.typing = p, false
	if !extend {
		b.anchor = p
	}
}

// nextChar returns the position one character forward, or back if direction is negative.
func (b *buffer) nextChar(p position, direction int) position {
	line := b.lines[p.line]
	switch {
	case direction < 0 && p.col == 0 && p.line > 0:
		return b.endOf(p.line - 1)
	case direction > 0 && p.col == len(line) && p.line < len(b.lines)-1:
		return position{p.line + 1, 0}
	case direction > 0:
		return position{p.line, p.col + len(firstCluster(line[p.col:]))}
	}
	at := 0
	for next := 0; next < p.col; next += len(firstCluster(line[next:])) {
		at = next
	}
	return position{p.line, at}
}

func firstCluster(s string) string {
	if len(s) < 2 || s[0] < utf8.RuneSelf && s[1] < utf8.RuneSelf {
		return s[:min(len(s), 1)]
	}
	clusters := graphemes.FromString(s)
	clusters.Next()
	return clusters.Value()
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func outsideWord(r rune) bool { return !inWord(r) }

// nextWord is like nextChar, but moves by a word.
func (b *buffer) nextWord(p position, direction int) position {
	switch line := b.lines[p.line]; {
	case direction < 0 && p.col > 0:
		return position{p.line, len(strings.TrimRightFunc(strings.TrimRightFunc(line[:p.col], outsideWord), inWord))}
	case direction > 0 && p.col < len(line):
		return position{p.line, len(line) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(line[p.col:], outsideWord), inWord))}
	}
	return b.nextChar(p, direction)
}

func (b *buffer) wordAt(p position) selection {
	line := b.lines[p.line]
	start := len(strings.TrimRightFunc(line[:p.col], inWord))
	end := len(line) - len(strings.TrimLeftFunc(line[p.col:], inWord))
	return selection{position{p.line, start}, position{p.line, end}}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentUnit returns one level of indentation, guessed from the text or else from the language.
func (b *buffer) indentUnit(language string) string {
	for _, line := range b.lines {
		if indent := indentOf(line); indent != line && strings.HasPrefix(indent, "\t") {
			return "\t"
		} else if indent != line && (indent == "  " || indent == "    ") {
			return indent
		}
	}
	switch language {
	case "go", "makefile":
		return "\t"
	case "yaml", "ruby":
		return "  "
	}
	return "    "
}

// shift indents the selected lines by unit, or with out unindents them.
func (b *buffer) shift(unit string, out bool) {
	from, to := b.ordered()
	if to.col == 0 && to.line > from.line {
		to.line--
	}
	was, lines := b.selection, slices.Clone(b.lines[from.line:to.line+1])
	for i, line := range lines {
		if out {
			lines[i] = line[min(len(indentOf(line)), len(unit)):]
		} else if line != "" {
			lines[i] = unit + line
		}
		for _, p := range []*position{&was.anchor, &was.caret} {
			if p.line == from.line+i && p.col > 0 {
				p.col = max(0, p.col+len(lines[i])-len(line))
			}
		}
	}
	b.replace(position{from.line, 0}, b.endOf(to.line), strings.Join(lines, "\n"), false)
	b.selection = was
}

// stateBefore returns the highlighter's state before a line. It computes and caches states only up to that line.
func (b *buffer) stateBefore(line int, language string) richtext.CodeState {
	if len(b.states) == 0 {
		b.states = append(b.states, richtext.CodeState{})
	}
	for i := len(b.states) - 1; i < line; i++ {
		b.states = append(b.states, richtext.Highlight(language, b.lines[i], b.states[i], func(string, richtext.Class) {}))
	}
	return b.states[line]
}
