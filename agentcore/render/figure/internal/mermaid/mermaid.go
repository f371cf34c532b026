// Package mermaid draws Mermaid's diagrams and charts, in the scene's colours unless they state their own. A statement
// that it cannot read is an error, and is never skipped.
//
// [Draw] splits the source into statements. The first names the kind of diagram, which reads the rest and then draws
// itself into a scene. Flowcharts and the class, entity and state diagrams share one graph type, with a layered (Sugiyama)
// layout in layers.go and arrange.go. Sequence diagrams and charts have their own layouts.
package mermaid

import (
	"errors"
	"html"
	"regexp"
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
	errEmpty     = errors.New("the diagram is empty")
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
	r := reader{source: source}
	if err := r.read(); err != nil {
		return err
	}
	if err := r.diagram.draw(s); err != nil {
		return err
	}
	low, high := s.Bounds()
	title := heading(s, r.title)
	s.Write(title, scene.Pt((low.X+high.X)/2, low.Y-12-title.Size.Y/2), s.Text)
	s.Crop(4)
	return nil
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
	markup    = pattern(`(?i)</?(b|i|u|em|strong|code|small|big|span|font|div|p|center)( [^<>]*=[^<>]*)?>|\*\*|fa[bsr]?:fa-[\w-]+`)
	numbered  = pattern(`&?#(\d+);`)
	named     = pattern(`#([a-z]+);`)
)

// clean returns a label as plain text.
func clean(label string) string {
	label = strings.TrimSpace(label)
	if len(label) > 1 && label[0] == '"' && label[len(label)-1] == '"' {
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
