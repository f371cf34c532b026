package mermaid

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// reader divides a source into statements, and hands them to the diagram that the first one names.
type reader struct {
	source  string
	diagram diagram
	title   string
}

var (
	frontMatter = pattern(`(?s)^\s*---\s*\n(.*?\n)\s*---[ \t\r]*\n`)
	comment     = pattern(`(^|\s)%%.*`)
	titleField  = pattern(`(?m)^\s*title:(.*)$`)
	// Settings for a web page, and descriptions for a screen reader.
	unseenBlock = pattern(`(?s)%%\{.*?\}%%|accDescr\s*\{.*?\}`)
)

func (r *reader) read() error {
	// Removed text keeps its line breaks, so that errors name the right line.
	lineBreaks := func(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }
	source := r.source
	if m := frontMatter().FindStringSubmatch(source); m != nil {
		source = lineBreaks(m[0]) + source[len(m[0]):]
		if title := titleField().FindStringSubmatch(m[1]); title != nil {
			r.title = clean(title[1])
		}
	}
	lines := strings.Split(unseenBlock().ReplaceAllStringFunc(source, lineBreaks), "\n")
	for i := 0; i < len(lines); i++ {
		joined := joinedLines(lines[i:])
		for _, statement := range r.statements(strings.Join(lines[i:i+joined], "\n")) {
			err := r.statement(statement)
			if r.diagram == nil && err != nil || errors.Is(err, errTooLarge) {
				return err
			} else if err != nil {
				return fmt.Errorf("line %d, %.60q, %w", i+1, strings.TrimSpace(statement), err)
			}
		}
		i += joined - 1
	}
	if r.diagram == nil {
		return errEmpty
	}
	return nil
}

var openLabel = pattern(`^[^"]*(?:"[^"]*"[^"]*)*[\[({|/\\]"[^"]*$`)

// joinedLines returns how many of the lines make the next statement: a label in quotes may have several.
func joinedLines(lines []string) int {
	const most = 30
	n := 1
	for text := lines[0]; n < min(len(lines), most) && strings.Count(text, `"`)%2 == 1 && openLabel().MatchString(text); n++ {
		text += lines[n]
	}
	return n
}

func (r *reader) statements(line string) []string {
	switch r.diagram.(type) {
	case nil, *flowchart, *states, *classes, *entities, *gitGraph:
		return statements(strings.TrimSpace(line), true)
	case *sequence: // where a semicolon is more often part of a message
		return statements(strings.TrimSpace(line), false)
	}
	line = line[:len(line)-len(comment().FindString(line))]
	if _, indented := r.diagram.(*mindmap); indented {
		return []string{line}
	}
	return []string{strings.TrimSpace(line)}
}

func (r *reader) statement(statement string) error {
	word, rest := firstWord(statement)
	_, isText := r.diagram.(*mindmap)
	// A word that an arrow follows is the name of a box.
	isKeyword := !isText && rest != "" && !strings.ContainsRune("-=.&", rune(rest[0]))
	word = strings.TrimSuffix(word, ":")
	switch {
	case strings.TrimSpace(statement) == "":
	case r.diagram == nil:
		return r.start(word, rest)
	case isKeyword && word == "title":
		r.title = clean(rest)
	case isKeyword && r.isForThePage(word):
	default:
		return r.diagram.read(statement)
	}
	return nil
}

// isForThePage reports whether a word starts a statement that only matters on a web page.
func (r *reader) isForThePage(word string) bool {
	switch r.diagram.(type) {
	case *classes, *sequence:
		if slices.Contains([]string{"callback", "link", "links"}, word) {
			return true
		}
	case *states:
		if word == "hide" {
			return true
		}
	}
	return word == "click" || word == "accTitle" || word == "accDescr"
}

func (r *reader) start(kind, rest string) error {
	switch strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(kind), "-v2"), "-beta") {
	case "flowchart", "graph":
		direction, more := firstWord(rest)
		r.diagram = &flowchart{newGraph(direction)}
		if !slices.Contains([]string{"", "TD", "TB", "BT", "LR", "RL"}, strings.ToUpper(direction)) {
			return errUnread
		}
		return r.statement(more)
	case "sequencediagram":
		r.diagram = &sequence{}
	case "statediagram":
		r.diagram = &states{graph: newGraph(rest)}
	case "classdiagram":
		r.diagram = &classes{graph: newGraph(rest)}
	case "erdiagram":
		r.diagram = &entities{graph: newGraph(rest)}
	case "gantt":
		r.diagram = newGantt()
	case "pie":
		rest, showData := strings.CutPrefix(rest, "showData")
		r.diagram = &pie{showData: showData}
		return r.statement(strings.TrimSpace(rest))
	case "mindmap":
		r.diagram = &mindmap{graph: newGraph("LR")}
	case "timeline":
		r.diagram = &timeline{}
	case "gitgraph":
		r.diagram = newGitGraph(r.source)
	case "xychart":
		r.diagram = &xyChart{}
	default:
		return fmt.Errorf("%.30q is not a kind of diagram that Hearth draws", kind)
	}
	return nil
}

// statements drops a line's comment and, if asked, divides it at semicolons outside of labels.
func statements(line string, divide bool) (all []string) {
	from, depth, quoted := 0, 0, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case depth > 0:
		case c == ':' && !strings.Contains(line, ":::") && !styleLine().MatchString(strings.TrimSpace(line[from:])),
			c == '|' && strings.Contains(line[i:], ";|"):
			divide = false
		case strings.HasPrefix(line[i:], "%%") && (i == from || line[i-1] == ' '):
			line = line[:i]
		case c == ';' && divide:
			all, from = append(all, strings.TrimSpace(line[from:i])), i+1
		}
	}
	return append(all, strings.TrimSpace(strings.TrimSuffix(line[from:], ";")))
}
