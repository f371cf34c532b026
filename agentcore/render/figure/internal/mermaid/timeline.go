package mermaid

import (
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// A timeline runs downwards, which suits a chat's width.
type timeline struct {
	periods []period
	items   int
}

// A period is a time and its events, or the heading of a section.
type period struct {
	label     string
	events    []string
	isSection bool
}

// eventColon leaves alone the colon of a time such as 10:30, and of an address.
var eventColon = pattern(`^:\s*|\s*:\s+|\s+:|:$`)

func (t *timeline) read(statement string) error {
	if word, rest := firstWord(statement); word == "section" {
		t.periods = append(t.periods, period{label: clean(rest), isSection: true})
		return t.count(1)
	}
	parts := eventColon().Split(statement, -1)
	if parts[0] != "" {
		t.periods = append(t.periods, period{label: clean(parts[0])})
	} else if len(t.periods) == 0 || t.periods[len(t.periods)-1].isSection {
		return errUnread
	}
	last := &t.periods[len(t.periods)-1]
	for _, event := range parts[1:] {
		if strings.TrimSpace(event) != "" {
			last.events = append(last.events, clean(event))
		}
	}
	return t.count(max(len(parts)-1, 1))
}

func (t *timeline) count(n int) error {
	t.items += n
	if t.items > maxItems {
		return errTooManyItems
	}
	return nil
}

func (t *timeline) draw(s *scene.Scene) error {
	if len(t.periods) == 0 {
		return errEmpty
	}
	const gap, rowHeight = 16.0, 28.0
	y, sections := 0.0, 0
	var dots []scene.Shape
	for _, p := range t.periods {
		if p.isSection {
			l := heading(s, p.label)
			writeFrom(s, l, gap, y+4+l.Size.Y/2, scene.Legible(seriesColour(sections), s.Paper, textContrast))
			y += l.Size.Y + 12
			sections++
			continue
		}
		c, top := seriesColour(max(sections-1, 0)), y
		when := s.Label(typeset.Span{Text: p.label, Size: textSize, Bold: true}, 160)
		writeFrom(s, when, -gap-when.Size.X, y+max(when.Size.Y, rowHeight)/2, s.Text)
		dots = append(dots, scene.Shape{Path: scene.Ellipse(scene.Pt(0, y+rowHeight/2), 5, 5), Color: c})
		for _, event := range p.events {
			l := s.Label(typeset.Span{Text: event, Size: textSize}, 340)
			size := l.Size.Add(scene.Pt(20, 11))
			tinted(s, scene.Pt(gap, y), size, c)
			writeFrom(s, l, gap+10, y+size.Y/2, s.Text)
			y += size.Y + 4
		}
		y = max(y, top+max(when.Size.Y, rowHeight)) + 10
	}
	s.Stroke(scene.Lines(0, 0, 0, y-10), s.Line, 2)
	s.Shapes = append(s.Shapes, dots...)
	return nil
}
