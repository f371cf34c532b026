package widget

import "strings"

const (
	tabWidth = 8
	// maxLineRunes bounds the text that one label shapes and draws.
	maxLineRunes = 1000
)

// Lines cuts text into rows for a Scroll, one label each. It expands tabs,
// which fonts lack, and continues a very long line in the next row.
func Lines(text string) []string {
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) <= maxLineRunes && !strings.Contains(line, "\t") {
			rows = append(rows, line)
			continue
		}
		var row []rune
		for _, r := range line {
			if len(row) >= maxLineRunes {
				rows, row = append(rows, string(row)), row[:0]
			}
			if r == '\t' {
				row = append(row, []rune(strings.Repeat(" ", tabWidth-len(row)%tabWidth))...)
			} else {
				row = append(row, r)
			}
		}
		rows = append(rows, string(row))
	}
	return rows
}
