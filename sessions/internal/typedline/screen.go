package typedline

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// Screen is the rows of the pane that has the cursor. Shells and multiplexers wrap long lines
// by themselves, so only a full row tells that a line goes on.
type Screen struct {
	rows          []string // padded to the width
	cursor, width int
}

// Borders are between panes that are side by side.
const Borders = "│┃║├┤┣┫╠╣┼╋╬"

// NewScreen takes the rows of a terminal and its cursor. If it may be split, only the cursor's part is kept.
func NewScreen(text string, width, column, row int, split bool) Screen {
	var grid [][]string
	for line := range strings.Lines(text) {
		grid = append(grid, cells(strings.TrimSuffix(line, "\n"), width))
	}
	hasBorder := func(y, x int) bool {
		return y >= 0 && y < len(grid) && grid[y][x] != "" && strings.Contains(Borders, grid[y][x])
	}
	left, right := 0, width
	for x := range width {
		if !split || !hasBorder(row, x) || !hasBorder(row-1, x) && !hasBorder(row+1, x) {
			continue
		}
		if x >= column {
			right = x
			break
		}
		left = x + 1
	}
	s := Screen{cursor: min(row, len(grid)-1), width: right - left}
	for _, line := range grid {
		s.rows = append(s.rows, strings.Join(line[left:right], ""))
	}
	return s
}

// cells returns the text of each column. The second half of a wide character is empty.
func cells(line string, width int) (found []string) {
	for characters := displaywidth.StringGraphemes(line); characters.Next(); {
		if columns := characters.Width(); columns > 0 {
			found = append(append(found, characters.Value()), make([]string, columns-1)...)
		}
	}
	return append(found, slices.Repeat([]string{" "}, max(0, width-len(found)))...)[:width]
}

// isFull allows for a space or a wide character at the edge.
func (s Screen) isFull(row int) bool {
	return displaywidth.String(strings.TrimRight(s.rows[row], " ")) >= s.width-2
}

// Find looks for the cursor's line, which starts with typed, after a prompt that accept agrees to.
// The line is returned as it is shown.
func (s Screen) Find(typed string, accept func(prompt string) bool) (prompt, line string, ok bool) {
	word, _, _ := strings.Cut(strings.TrimSpace(typed), " ")
	last := s.cursor
	for last >= 0 && last+1 < len(s.rows) && s.isFull(last) {
		last++
	}
	for first := s.cursor; first >= 0 && (first == s.cursor || s.isFull(first)); first-- {
		text := strings.Join(s.rows[first:last+1], "")
		for i := range s.rows[first] {
			if strings.HasPrefix(text[i:], word) && strings.HasPrefix(Squeeze(text[i:]), Squeeze(typed)) && accept(text[:i]) {
				line, _, _ = strings.Cut(text[i:], "   ") // a theme may draw something at the right
				return text[:i], strings.TrimSpace(line), true
			}
		}
	}
	return "", "", false
}

// Squeeze drops all white space, which wrapping adds and removes.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
