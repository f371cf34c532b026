package document

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"hearth/internal/text"
)

// NewTable returns the block for a table whose first row has the headings.
func NewTable(rows [][]string) Block {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = strings.Join(strings.Fields(text.Clean(cell)), " ")
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return Block{Table, strings.Join(lines, "\n")}
}

// tableLines escapes the cells of a Table, and writes each row in a format such as "| %s |".
func tableLines(table, format string, escape func(string) string) (lines []string) {
	for row := range strings.SplitSeq(table, "\n") {
		cells := strings.Split(row, "\t")
		for i, cell := range cells {
			cells[i] = escape(cell)
		}
		lines = append(lines, fmt.Sprintf(format, strings.Join(cells, " | ")))
	}
	return lines
}

func markdownTable(table string) string {
	lines := tableLines(table, "| %s |", escapeMarkdown)
	headings, _, _ := strings.Cut(table, "\n")
	rule := strings.Repeat("|---", strings.Count(headings, "\t")+1) + "|"
	return strings.Join(append([]string{lines[0], rule}, lines[1:]...), "\n")
}

func asciiDocTable(table string) string {
	return "[%header]\n|===\n" + strings.Join(tableLines(table, "| %s", escapeASCIIDoc), "\n") + "\n|==="
}

// Aligned returns the text of a Table with its columns lined up.
func (b Block) Aligned() string {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, b.Text)
	columns.Flush()
	lines := strings.Split(aligned.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
