// Package mermaid draws flowcharts and sequence, state, class and ER diagrams, in
// the scene's colours. Styles, links and callbacks are read and left out.
package mermaid

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

const (
	maxNodes   = 200
	maxEdges   = 400 // also of a sequence's steps
	maxNesting = 10
	maxLabel   = 500 // bytes
)

var (
	errTooLarge  = errors.New("it has over 200 boxes or 400 arrows, or nests them over 10 deep")
	errUnread    = errors.New("cannot be read")
	errUnopened  = errors.New("closes nothing")
	errNotClosed = errors.New("a block is not closed")
)

// A diagram is read a statement at a time, and then drawn.
type diagram interface {
	read(statement string) error
	draw(*scene.Scene) error
}

// Draw draws a diagram.
func Draw(s *scene.Scene, source string) error {
	var d diagram
	frontMatter := false
	for i, line := range strings.Split(source, "\n") {
		line = strings.TrimSpace(line)
		if d == nil && line == "---" {
			frontMatter = !frontMatter
			continue
		}
		_, hasText := d.(*sequence) // where a semicolon is more often part of a message
		for _, statement := range statements(line, !hasText) {
			var err error
			switch word, rest := firstWord(statement); {
			case frontMatter || statement == "" || d != nil && decorates(word, rest):
			case d == nil:
				if d = start(word, rest); d == nil {
					return fmt.Errorf("only flowchart, sequence, state, class and ER diagrams are drawn, not %.30q", word)
				}
			default:
				err = d.read(statement)
			}
			if errors.Is(err, errTooLarge) {
				return err
			} else if err != nil {
				return fmt.Errorf("line %d, %.60q, %w", i+1, statement, err)
			}
		}
	}
	if d == nil {
		return errors.New("the diagram is empty")
	}
	if err := d.draw(s); err != nil {
		return err
	}
	s.Crop(4)
	return nil
}

func start(kind, rest string) diagram {
	switch strings.TrimSuffix(strings.ToLower(kind), "-v2") {
	case "flowchart", "graph":
		return &flowchart{newGraph(rest)}
	case "sequencediagram":
		return &sequence{}
	case "statediagram":
		return &states{graph: newGraph(rest)}
	case "classdiagram":
		return &classes{graph: newGraph(rest)}
	case "erdiagram":
		return &entities{graph: newGraph(rest)}
	}
	return nil
}

// decorates reports whether a statement only styles, links or describes, and is not about a box of that name.
func decorates(word, rest string) bool {
	words := []string{"style", "classDef", "linkStyle", "cssClass", "click", "callback", "link", "links", "title", "accTitle", "accDescr", "hide"}
	return slices.Contains(words, strings.TrimSuffix(word, ":")) && rest != "" && !strings.ContainsRune("-=.&", rune(rest[0]))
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
		case c == ':' && !strings.Contains(line, ":::"), c == '|' && strings.Contains(line[i:], ";|"):
			divide = false
		case strings.HasPrefix(line[i:], "%%"):
			line = line[:i]
		case c == ';' && divide:
			all, from = append(all, strings.TrimSpace(line[from:i])), i+1
		}
	}
	return append(all, strings.TrimSpace(strings.TrimSuffix(line[from:], ";")))
}

func firstWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// pattern compiles an expression at its first use, to keep the program's start quick.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	lineBreak = pattern(`(?i)<br\s*/?>|\\n`)
	markup    = pattern(`(?i)</?(b|i|u|em|strong|code|small)>|\*\*|fa:fa-[\w-]+`)
	numbered  = pattern(`&?#(\d+);`)
	named     = pattern(`#([a-z]+);`)
)

// clean returns a label as plain text.
func clean(label string) string {
	if label = strings.TrimSpace(label); len(label) > 1 && label[0] == '"' && label[len(label)-1] == '"' {
		label = strings.Trim(label[1:len(label)-1], "`")
	}
	if len(label) > maxLabel {
		label = strings.ToValidUTF8(label[:maxLabel], "") + "…"
	}
	label = markup().ReplaceAllString(lineBreak().ReplaceAllString(label, "\n"), "")
	return html.UnescapeString(named().ReplaceAllString(numbered().ReplaceAllString(label, "&#$1;"), "&$1;"))
}

func text(s *scene.Scene, label string, size float64) scene.Label {
	return s.Label(typeset.Span{Text: label, Size: size}, 200)
}
