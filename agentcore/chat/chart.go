package chat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearth/agentcore/render/figure"
)

// ChartOf is the question that asks for a flowchart of an attached script.
func ChartOf(file Attachment) Exchange {
	question := "Draw the logic of " + file.Name + " as one Mermaid flowchart, in a mermaid block that starts with `flowchart TD`."
	return Exchange{Chart: file.Name, Question: question}
}

// OutlineNote is shown with an Outline that replaces a model's flowchart.
const OutlineNote = "the model's flowchart could not be drawn, so this one follows the script's keywords and indentation"

// ensureChart replaces an answer that has no drawable flowchart with an outline of the script.
func (c *Chat) ensureChart(a *Answer) {
	all := c.Exchanges()
	name := all[len(all)-1].Chart
	if name == "" || HasChart(a.Text) {
		return
	}
	for _, e := range slices.Backward(all) {
		if i := slices.IndexFunc(e.Attachments, func(a Attachment) bool { return a.Name == name }); i >= 0 {
			a.Text = "```mermaid\n" + Outline(e.Attachments[i].Text) + "```"
			a.Notes = append(a.Notes, OutlineNote)
			return
		}
	}
}

// HasChart reports whether an answer has a Mermaid diagram that can be drawn.
func HasChart(answer string) bool {
	return slices.ContainsFunc(CodeIn(answer), func(code Code) bool {
		if figure.Detect(code.Language, code.Text) != figure.Mermaid {
			return false
		}
		_, err := figure.Draw(figure.Mermaid, code.Text, figure.Options{Scale: 1, Width: 400})
		return err == nil
	})
}

// statement is a line of a script, with those that are indented under it.
type statement struct {
	text string
	body []statement
}

// Outline draws a script of any language that indents its blocks.
func Outline(script string) string {
	noise := regexp.MustCompile(`^(#|//|[{}()]*;*$|(fi|done|esac|then|do|end)\b;?$)`)
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(script, "\t", "    ")) {
		if !noise.MatchString(strings.TrimSpace(line)) {
			lines = append(lines, strings.TrimRight(line, " \r\n"))
		}
	}
	d := drawing{}
	d.WriteString("flowchart TD\n")
	d.node(d.block(nest(lines, 0), []string{d.node(nil, `(["Start"])`) + " -->"}), `(["End"])`)
	return d.String()
}

func nest(lines []string, depth int) (all []statement) {
	const deepest = 6
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	for len(lines) > 0 && depth < deepest {
		n := 1
		for n < len(lines) && indent(lines[n]) > indent(lines[0]) {
			n++
		}
		all, lines = append(all, statement{strings.Trim(lines[0], " {}:"), nest(lines[1:n], depth+1)}), lines[n:]
	}
	return all
}

// drawing builds a flowchart. Its methods pass on the open arrows, which have a start but no target yet, such as "n3 -->|no|".
type drawing struct {
	strings.Builder
	nodes int
}

const maxNodes = 40

func (d *drawing) node(from []string, shape string) (id string) {
	d.nodes++
	id = fmt.Sprint("n", d.nodes)
	d.WriteString("  " + id + shape + "\n")
	d.join(from, id)
	return id
}

func (d *drawing) join(from []string, to string) {
	for _, end := range from {
		d.WriteString("  " + end + " " + to + "\n")
	}
}

func (d *drawing) block(statements []statement, ends []string) []string {
	var branches []string // the ends of an if's earlier branches
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		word, _, _ := strings.Cut(strings.ReplaceAll(s.text, "(", " "), " ")
		if !slices.Contains([]string{"elif", "elsif", "else"}, word) {
			ends, branches = append(branches, ends...), nil
		}
		switch {
		case d.nodes >= maxNodes:
			return []string{d.node(append(branches, ends...), `["…"]`) + " -->"}
		case s.text == "else":
			ends = d.block(s.body, ends)
		case slices.Contains([]string{"if", "unless", "elif", "elsif", "else"}, word):
			id := d.node(ends, "{"+label(s.text)+"}")
			branches, ends = append(branches, d.block(s.body, []string{id + " -->|yes|"})...), []string{id + " -->|no|"}
		case slices.Contains([]string{"for", "foreach", "while", "until"}, word):
			id := d.node(ends, "{"+label(s.text)+"}")
			d.join(d.block(s.body, []string{id + " -->|repeat|"}), id)
			ends = []string{id + " -->|done|"}
		case len(s.body) > 0:
			ends = d.block(s.body, []string{d.node(ends, "[["+label(s.text)+"]]") + " -->"})
		default:
			ends = []string{d.node(ends, "["+label(s.text)+"]") + " -->"}
		}
	}
	return append(branches, ends...)
}

// label quotes a line for Mermaid, using Mermaid's own escapes for special characters.
func label(line string) string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "; then"), "; do")
	escaper := strings.NewReplacer(`"`, "#quot;", "#", "#35;", "<", "#lt;", ">", "#gt;", "`", "'")
	return `"` + escaper.Replace(fmt.Sprintf("%.40s", line)) + `"`
}
