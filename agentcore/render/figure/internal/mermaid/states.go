package mermaid

import (
	"cmp"
	"fmt"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

type states struct {
	*graph
	note *node // whose lines are being read
}

var (
	transition = pattern(`^(\[\*\]|[^:]+?)\s*--?>\s*(\[\*\]|[^:]+?)\s*(?::(.*))?$`)
	stateName  = pattern(`^state\s+(?:"([^"]*)"\s+as\s+)?("[^"]*"|[^\s{<]+)\s*(?:<<(\w+)>>)?\s*(\{)?$`)
	stateNote  = pattern(`(?i)^note\s+(?:left|right)\s+of\s+([^\s:]+)\s*(:.*)?$`)
	described  = pattern(`^([\pL\pN_.]+)\s*(?::(.*))?$`)
)

func (s *states) read(statement string) error {
	statement = s.takeClasses(statement)
	switch word, rest := firstWord(statement); {
	case s.note != nil && statement == "end note":
		s.note = nil
		return nil
	case s.note != nil:
		s.note.label = clean(s.note.label + "\n" + statement)
		return nil
	case statement == "}":
		return s.leave()
	case statement == "--": // regions are laid out side by side anyway, but each has its own start and end
		s.current().regions++
		return nil
	case s.readStyle(statement), s.readDirection(word, rest):
		return nil
	}
	if m := stateNote().FindStringSubmatch(statement); m != nil {
		n, err := s.annotate(s.node(m[1], rounded), strings.TrimPrefix(m[2], ":"))
		if m[2] == "" {
			s.note = n
		}
		return err
	}
	if m := stateName().FindStringSubmatch(statement); m != nil {
		if m[4] != "" {
			return s.enter(m[2], m[1])
		}
		n := s.node(m[2], rounded)
		n.label = cmp.Or(clean(m[1]), n.label)
		if special, ok := map[string]shape{"choice": diamond, "fork": fork, "join": fork}[m[3]]; ok && n.shape != group {
			n.shape, n.label = special, ""
		}
		return nil
	}
	if m := transition().FindStringSubmatch(statement); m != nil {
		return s.connect(edge{ends: [2]*node{s.state(m[1], begin), s.state(m[2], finish)}, marks: [2]mark{none, arrow}, label: clean(m[3])})
	}
	m := described().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	n := s.node(m[1], rounded)
	if m[2] != "" && n.label != m[1] {
		m[2] = n.label + "\n" + m[2]
	}
	n.label = cmp.Or(clean(m[2]), n.label)
	return nil
}

// state returns a state. Each region of a group has its own start and end states, both written [*].
func (s *states) state(id string, end shape) *node {
	if id != "[*]" {
		return s.node(id, rounded)
	}
	n := s.node(fmt.Sprintf("%p %d %d", s.current(), s.current().regions, end), end)
	n.label = ""
	return n
}

func (s *states) draw(to *scene.Scene) error {
	if s.note != nil {
		return errNotClosed
	}
	return s.graph.draw(to)
}
