package mermaid

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

type stepKind uint8

const (
	message stepKind = iota
	remark
	frameStart
	frameDivider
	frameEnd
	activation // alone, without a message
)

// A step is a row of a sequence diagram.
type step struct {
	kind     stepKind
	from, to int // participants
	line     edge
	word     string // a note's place, or a frame's kind
	// change starts an activation of to, or if negative ends one of from.
	change int
}

type sequence struct {
	ids       []string
	parties   []*node
	steps     []step
	open      []bool // for each open block, whether it is drawn as a frame
	number    int    // of the next message
	stride    int    // from one number to the next; 0 if they are not numbered
	boxes     []partyBox
	destroyed []step // to follow the next message
}

// A partyBox is a frame around the participants from first up to end.
type partyBox struct {
	label      string
	colour     color.NRGBA
	first, end int
}

const maxParties = 40

var (
	participant   = pattern(`^(?:create\s+)?(participant|actor)\s+(.+?)(?:@\{.*\})?(?:\s+as\s+(.+))?$`)
	messageLine   = pattern(`^([^:]+?)\s*(<<)?(--?)(>>|>|x|\))\s*([+-]?)\s*([^:>]+?)\s*(?::(.*))?$`)
	leadingColour = pattern(`^(\w+\([^)]*\)|\S+)`)
	noteLine      = pattern(`(?i)^note\s+(left of|right of|over)\s+([^,:]+?)\s*(?:,\s*([^:]+?)\s*)?:(.*)$`)
)

func (q *sequence) party(id string) int {
	if i := slices.Index(q.ids, id); i >= 0 {
		return i
	}
	q.ids, q.parties = append(q.ids, id), append(q.parties, &node{label: clean(id)})
	return len(q.ids) - 1
}

func (q *sequence) read(statement string) error {
	if len(q.steps) >= maxEdges || len(q.open) > maxNesting {
		return errTooLarge
	} else if len(q.ids) > maxParties {
		return errors.New("is past the limit of 40 participants")
	}
	if m := participant().FindStringSubmatch(statement); m != nil {
		i := q.party(m[2])
		q.parties[i].label = clean(cmp.Or(m[3], m[2]))
		if m[1] == "actor" {
			q.parties[i].shape = stadium
		}
		return nil
	}
	if m := noteLine().FindStringSubmatch(statement); m != nil {
		from, to := q.party(m[2]), q.party(cmp.Or(m[3], m[2]))
		line := edge{label: clean(m[4])}
		q.steps = append(q.steps, step{kind: remark, from: min(from, to), to: max(from, to), word: strings.ToLower(m[1]), line: line})
		return nil
	}
	switch word, rest := firstWord(statement); word {
	case "autonumber":
		q.number, q.stride = 1, btoi(rest != "off")
		_, _ = fmt.Sscan(rest, &q.number, &q.stride) // both are optional
	case "destroy": // the lifeline runs on, so a note says where it ends
		i := q.party(rest)
		q.destroyed = []step{{kind: remark, from: i, to: i, word: "over", line: edge{label: "destroyed"}}}
	case "activate", "deactivate":
		q.steps = append(q.steps, step{kind: activation, from: q.party(rest), to: q.party(rest), change: 2*btoi(word == "activate") - 1})
	case "box":
		b := partyBox{label: clean(rest), first: len(q.parties)}
		if first := leadingColour().FindString(rest); first == "transparent" || scene.ParseColour(first).A > 0 {
			b.colour, b.label = scene.ParseColour(first), clean(rest[len(first):])
		}
		q.open, q.boxes = append(q.open, false), append(q.boxes, b)
	case "rect":
		q.open = append(q.open, true)
		q.steps = append(q.steps, step{kind: frameStart, word: word, line: edge{look: look{fill: scene.ParseColour(rest)}}})
	case "loop", "alt", "opt", "par", "critical", "break":
		q.open, q.steps = append(q.open, true), append(q.steps, step{kind: frameStart, word: word, line: edge{label: clean(rest)}})
	case "else", "and", "option":
		if len(q.open) == 0 || !q.open[len(q.open)-1] {
			return errUnopened
		}
		q.steps = append(q.steps, step{kind: frameDivider, word: word, line: edge{label: clean(rest)}})
	case "end":
		if len(q.open) == 0 {
			return errUnopened
		}
		if q.open[len(q.open)-1] {
			q.steps = append(q.steps, step{kind: frameEnd})
		} else {
			q.boxes[len(q.boxes)-1].end = len(q.parties)
		}
		q.open = q.open[:len(q.open)-1]
	default:
		return q.readMessage(statement)
	}
	return nil
}

func (q *sequence) readMessage(statement string) error {
	m := messageLine().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	s := step{from: q.party(m[1]), to: q.party(m[6]), change: map[string]int{"+": 1, "-": -1}[m[5]], line: edge{label: clean(m[7])}}
	s.line.marks = [2]mark{map[string]mark{"<<": arrow}[m[2]], map[string]mark{">>": arrow, "x": cross, ")": openArrow}[m[4]]}
	if m[3] == "--" {
		s.line.style = dashed
	}
	if q.stride > 0 {
		s.line.label, q.number = strconv.Itoa(q.number)+". "+s.line.label, q.number+q.stride
	}
	q.steps = append(append(q.steps, s), q.destroyed...)
	q.destroyed = nil
	return nil
}
