package swarm

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"hearth/agentcore/export"
	"hearth/agentcore/render/document"
	"hearth/agentcore/swarm/table"
	"hearth/internal/sanitize"
)

// Formats lists the formats of an export, in the order that they are offered.
func Formats() []export.Format {
	return []export.Format{export.Markdown, export.Text, export.CSV, export.JSON, export.PDF, export.ASCIIDoc}
}

// Export writes the comparison.
func (s Saved) Export(w io.Writer, format export.Format) error {
	switch format {
	case export.CSV:
		return s.writeCSV(w)
	case export.JSON:
		return s.writeJSON(w)
	case export.Markdown:
		return s.document().Markdown(w)
	case export.Text:
		return s.document().Text(w)
	case export.ASCIIDoc:
		return s.document().ASCIIDoc(w)
	case export.PDF:
		return s.document().PDF(w)
	}
	return fmt.Errorf("a swarm cannot be written as %s", format.Title())
}

// Heading says how many hosts gave the answer, and how they ended.
func (g Group) Heading() string {
	heading := Hosts(len(g.Hosts)) + " · " + g.Verdict()
	if g.Outlier {
		heading += " · outlier"
	}
	return heading
}

// Hosts is "1 host" or "2 hosts".
func Hosts(n int) string {
	if n == 1 {
		return "1 host"
	}
	return fmt.Sprint(n, " hosts")
}

// Slow lists the hosts that were slow, each with its time.
func (s Saved) Slow() (names []string) {
	for _, r := range s.Rows {
		if r.Slow {
			names = append(names, fmt.Sprintf("%s (%.0f s)", r.Host, r.Seconds))
		}
	}
	return names
}

func (s Saved) document() document.Document {
	d := document.Document{Title: "Swarm " + s.ID}
	d.Add(document.Paragraph, sanitize.Strip(s.Spec.Goal))
	d.Add(document.Paragraph, sanitize.Name(s.Spec.ScriptName))
	d.Add(document.Code, sanitize.Exact(s.Spec.Script))
	d.Add(document.Item, "Started: "+s.Started.Format("2006-01-02 15:04:05 -0700"))
	d.Add(document.Item, fmt.Sprintf("%s in %.1f s: %s", Hosts(len(s.Rows)), s.Seconds, Tally(s.Rows)))
	if note := s.Spec.DuplicatesNote(); note != "" {
		d.Add(document.Item, note)
	}
	if slow := s.Slow(); slow != nil {
		d.Add(document.Item, "Slow: "+strings.Join(slow, ", "))
	}
	d.Blocks = append(d.Blocks, s.tableBlocks()...)
	for _, g := range Compare(s.Rows) {
		d.Add(document.Heading, g.Heading())
		d.Add(document.Paragraph, strings.Join(g.Hosts, ", "))
		if g.IsMarkdown() {
			d.Add(document.Formatted, g.Text())
		} else {
			d.Add(document.Code, g.Text())
		}
	}
	return d
}

func (s Saved) tableBlocks() []document.Block {
	if s.Table == nil {
		return nil
	}
	return []document.Block{{Kind: document.Paragraph, Text: s.Table.Summary}, document.NewTable(s.Table.Grid())}
}

func (s Saved) writeJSON(w io.Writer) error {
	type group struct {
		Hosts   []string `json:"hosts"`
		OK      bool     `json:"ok"`
		Outlier bool     `json:"outlier"`
		Output  string   `json:"output"`
	}
	file := struct {
		Saved
		Groups []group `json:"groups"`
	}{s, []group{}}
	for _, g := range Compare(s.Rows) {
		file.Groups = append(file.Groups, group{g.Hosts, g.OK(), g.Outlier, g.Text()})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(file)
}

// writeCSV adds the table's columns after the fixed ones.
func (s Saved) writeCSV(w io.Writer) error {
	lines := [][]string{{"host", "result", "group", "outlier", "slow", "seconds", "output"}}
	tabulated := map[int]table.Row{}
	if s.Table != nil {
		for _, name := range s.Table.Columns {
			lines[0] = append(lines[0], cell(name))
		}
		for _, row := range s.Table.Rows {
			tabulated[row.Index] = row
		}
	}
	for number, g := range Compare(s.Rows) {
		for _, index := range g.Members {
			r, outlier := s.Rows[index], g.Outlier
			if s.Table != nil && r.OK() {
				outlier = tabulated[index].Outlier()
			}
			line := []string{
				cell(r.Host), r.Verdict(), fmt.Sprint(number + 1), fmt.Sprint(outlier), fmt.Sprint(r.Slow), fmt.Sprintf("%.1f", r.Seconds),
				cell(strings.TrimRight(r.Text(), "\n")),
			}
			for _, c := range tabulated[index].Cells {
				line = append(line, cell(c.Value))
			}
			lines = append(lines, line)
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// cell keeps a spreadsheet from reading a host's text as a formula.
func cell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// TabSeparated returns rows as a spreadsheet takes them from the clipboard.
func TabSeparated(rows [][]string) string {
	var text strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = cell(value)
		}
		text.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return text.String()
}
