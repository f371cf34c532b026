// Package table compares the answers of many hosts to one question.
//
// A model names the columns and picks each value out of an answer; see [Read]. Everything else is computed here.
// A value is kept only if its answer holds it, and the outliers and the summary follow from the values.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Table has one row for each host.
type Table struct {
	Columns []string `json:"columns"`
	// Rows start with the outliers, then the hosts without values, then the rest.
	Rows    []Row  `json:"rows"`
	Summary string `json:"summary"`
}

// Row is one host.
type Row struct {
	Host string `json:"host"`
	// Index is the host's position in the list that the table was made from.
	Index int    `json:"-"`
	Cells []Cell `json:"cells"`
	// Note stands in for the cells if all of them are empty. It is the host's failure, or its whole answer.
	Note   string `json:"note,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Unverified says that the agent could not support its answer with an output.
	Unverified bool `json:"unverified,omitempty"`
}

// Cell is a value as its host spelled it. It is empty if the answer has none.
type Cell struct {
	Value   string `json:"value"`
	Outlier bool   `json:"outlier,omitempty"`
}

// Outlier reports whether any cell is an outlier.
func (r Row) Outlier() bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Outlier })
}

// Blank reports whether all cells are empty.
func (r Row) Blank() bool {
	return !slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Value != "" })
}

// Flags are the words that set a row apart.
func (r Row) Flags() (flags []string) {
	if r.Outlier() {
		flags = append(flags, "outlier")
	}
	if r.Unverified {
		flags = append(flags, "unverified")
	}
	return flags
}

// Remark is the flags and the note, or is empty.
func (r Row) Remark() string {
	return strings.TrimSuffix(strings.Join(append(r.Flags(), r.Note), ", "), ", ")
}

// New marks the outliers among rows, orders them, and sums them up. Each row needs a cell for each column.
func New(columns []string, rows []Row) *Table {
	t := &Table{Columns: columns, Rows: rows}
	for i := range rows {
		rows[i].Index = i
		if !rows[i].Blank() {
			rows[i].Note = ""
		}
	}
	for column := range columns {
		for i, isOutlier := range outliers(t.values(column)) {
			rows[i].Cells[column].Outlier = isOutlier
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.rank(), b.rank()) })
	t.Summary = t.summarize()
	return t
}

func (r Row) rank() int {
	switch {
	case r.Outlier():
		return 0
	case r.Blank():
		return 1
	}
	return 2
}

func (t *Table) values(column int) []string {
	values := make([]string, len(t.Rows))
	for i, r := range t.Rows {
		values[i] = r.Cells[column].Value
	}
	return values
}

// HostColumn stands for the names of the hosts in [Table.Sorted].
const HostColumn = -1

// Sorted returns the rows in the order of a column. Those without a value there come last in both directions.
func (t *Table) Sorted(column int, descending bool) []Row {
	rows := slices.Clone(t.Rows)
	value := func(r Row) string {
		if column == HostColumn {
			return r.Host
		}
		return r.Cells[column].Value
	}
	compare := compareNatural
	if column != HostColumn {
		compare = orderOf(t.values(column))
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		x, y := value(a), value(b)
		if x == "" || y == "" {
			return cmp.Compare(len(y), len(x))
		}
		if descending {
			return compare(y, x)
		}
		return compare(x, y)
	})
	return rows
}

// Grid returns the headings and the rows as text. The last column has the remarks, if there are any.
func (t *Table) Grid() [][]string {
	grid := [][]string{append([]string{"Host"}, t.Columns...)}
	remarks := slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Remark() != "" })
	if remarks {
		grid[0] = append(grid[0], "Remark")
	}
	for _, r := range t.Rows {
		line := []string{r.Host}
		for _, c := range r.Cells {
			line = append(line, c.Value)
		}
		if remarks {
			line = append(line, r.Remark())
		}
		grid = append(grid, line)
	}
	return grid
}

func (t *Table) summarize() string {
	var sentences, failed, unread []string
	for column, name := range t.Columns {
		sentences = append(sentences, name+": "+t.summarizeColumn(column)+".")
	}
	for _, r := range t.Rows {
		if r.Failed {
			failed = append(failed, r.Host)
		} else if r.Blank() {
			unread = append(unread, r.Host)
		}
	}
	if failed != nil {
		sentences = append(sentences, "No answer from "+someOf(failed)+".")
	}
	if unread != nil {
		sentences = append(sentences, "No value was found in the answer of "+someOf(unread)+".")
	}
	return strings.Join(sentences, " ")
}

func (t *Table) summarizeColumn(column int) string {
	var usual, unusual []string
	for _, r := range t.Rows {
		switch c := r.Cells[column]; {
		case c.Outlier:
			unusual = append(unusual, c.Value+" on "+r.Host)
		case c.Value != "":
			usual = append(usual, c.Value)
		}
	}
	summary := describe(usual) + " on " + english.Plural(len(usual), "host", "")
	if unusual != nil {
		summary += ", but " + someOf(unusual)
	}
	return summary
}

// describe names the one value, the range of the quantities, or some of the different values.
func describe(values []string) string {
	compare := orderOf(values)
	_, _, measured := amounts(values)
	distinct := slices.SortedStableFunc(slices.Values(values), compare)
	distinct = slices.CompactFunc(distinct, func(a, b string) bool { return compare(a, b) == 0 })
	if measured && len(distinct) > 1 {
		return distinct[0] + " to " + distinct[len(distinct)-1]
	}
	return someOf(distinct)
}

func someOf(items []string) string {
	const named = 3
	if len(items) > named+1 {
		items = append(items[:named:named], fmt.Sprint(len(items)-named, " more"))
	}
	return english.WordSeries(items, "and")
}
