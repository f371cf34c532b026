package mermaid

import (
	"cmp"
	"slices"
	"strings"
)

type flowchart struct{ *graph }

var (
	nodeName = pattern(`^[\pL\pN_$]+(?:[-./][\pL\pN_$]+)*`)
	// A link has its label within it, or between bars after it.
	plainLink    = pattern(`^([<xo]?)(-{2,}[>xo]|-{3,}|={2,}[>xo]|={3,}|-\.+-[>xo]?|~{3,}|->)\s*(?:\|("[^"]*"|[^|]*)\|>?)?`)
	labelledLink = pattern(`^([<xo]?)(?:--|==|-\.)\s*("[^"]*"|.+?)\s*(-{2,}[>xo]|-{3,}|={2,}[>xo]|={3,}|\.+-[>xo]?)`)
	styleClass   = pattern(`^:::[\w-]*\w`)
	shapeField   = pattern(`(shape|label)\s*:\s*("[^"]*"|[^,]*)`)
)

// A bracket is the marks around a label, and the shape that they stand for.
type bracket struct {
	open, close string
	shape       shape
}

// brackets has longer openers first.
var brackets = []bracket{
	{"(((", ")))", doubleCircle}, {"((", "))", circle}, {"([", "])", stadium}, {"[[", "]]", subroutine}, {"[(", ")]", cylinder},
	{"{{", "}}", hexagon}, {"[/", "/]", leanRight}, {"[/", `\]`, trapezoid}, {`[\`, `\]`, leanLeft}, {`[\`, "/]", invertedTrapezoid},
	{"[", "]", rectangle}, {"(", ")", rounded}, {"{", "}", diamond}, {">", "]", flag},
}

// shapeNames has the names of each shape in @{ shape: … }.
var shapeNames = [...]string{
	rectangle: "rect rectangle proc process", rounded: "rounded event", stadium: "stadium pill terminal", circle: "circle circ",
	subroutine: "fr-rect subproc subprocess subroutine framed-rectangle", cylinder: "cyl cylinder db database",
	diamond: "diam diamond decision question", hexagon: "hex hexagon prepare", leanRight: "lean-r lean-right in-out",
	leanLeft: "lean-l lean-left out-in", trapezoid: "trap-b trapezoid priority", invertedTrapezoid: "trap-t inv-trapezoid manual",
	doubleCircle: "dbl-circ double-circle", page: "doc document", flag: "odd",
}

func (f *flowchart) read(statement string) error {
	switch word, rest := firstWord(statement); {
	case statement == "end":
		return f.leave()
	case word == "subgraph":
		rest, class, _ := strings.Cut(rest, ":::")
		id, label := rest, ""
		if !strings.HasPrefix(rest, `"`) {
			id, label, _ = strings.Cut(rest, "[")
		}
		id = strings.TrimSpace(id)
		f.classesOf[id] = append(f.classesOf[id], class)
		return f.enter(id, strings.TrimSuffix(label, "]"))
	case f.readDirection(word, rest), f.readStyle(statement):
		return nil
	}
	sources, rest := f.nodes(statement)
	for sources != nil && rest != "" {
		var link edge
		link, rest = readLink(rest)
		if rest == "" {
			return errUnread
		}
		var targets []*node
		targets, rest = f.nodes(rest)
		for _, from := range sources {
			for _, to := range targets {
				link.ends = [2]*node{from, to}
				if err := f.connect(link); err != nil {
					return err
				}
			}
		}
		sources = targets
	}
	if sources == nil {
		return errUnread
	}
	return nil
}

// nodes reads boxes joined by &. It returns none if any is invalid.
func (f *flowchart) nodes(text string) (all []*node, rest string) {
	for more := true; more; text, more = strings.CutPrefix(text, "&") {
		text = strings.TrimSpace(text)
		id := nodeName().FindString(text)
		if id == "" {
			return nil, ""
		}
		n := f.node(id, rectangle)
		text = n.readShape(strings.TrimSpace(text[len(id):]))
		if class := styleClass().FindString(text); class != "" {
			f.classesOf[id], text = append(f.classesOf[id], class[len(":::"):]), text[len(class):]
		}
		all, text = append(all, n), strings.TrimSpace(text)
	}
	return all, text
}

func (n *node) readShape(text string) (rest string) {
	if fields, after, ok := strings.Cut(text, "}"); ok && strings.HasPrefix(text, "@{") && n.shape != group {
		for _, m := range shapeField().FindAllStringSubmatch(fields, -1) {
			if m[1] == "label" {
				n.label = clean(m[2])
				continue
			}
			i := slices.IndexFunc(shapeNames[:], func(names string) bool { return slices.Contains(strings.Fields(names), clean(m[2])) })
			if i < 0 {
				return text // the caller then fails to parse it
			}
			n.shape = shape(i)
		}
		return after
	}
	for _, b := range brackets {
		inside, ok := strings.CutPrefix(text, b.open)
		if !ok {
			continue
		}
		if end := closer(inside, b.close); end >= 0 {
			n.label = clean(inside[:end])
			if n.shape != group {
				n.shape = b.shape
			}
			return inside[end+len(b.close):]
		}
	}
	return text
}

// closer returns where a label ends. Models leave brackets in labels unquoted, so balanced pairs are skipped.
func closer(text, end string) int {
	depth, quoted := 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' && (quoted || strings.Contains(text[i+1:], `"`) && i == 0):
			quoted = !quoted
		case quoted:
		case depth == 0 && strings.HasPrefix(text[i:], end):
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
			if depth < 0 && c == end[len(end)-1] {
				return -1
			}
			depth = max(depth, 0)
		}
	}
	return -1
}

// readLink returns no rest if there is no link.
func readLink(text string) (e edge, rest string) {
	var line string
	m := plainLink().FindStringSubmatch(text)
	if m != nil {
		line, e.label = m[2], clean(m[3])
	} else if m = labelledLink().FindStringSubmatch(text); m != nil {
		line, e.label = m[3], clean(m[2])
	} else {
		return e, ""
	}
	marks := map[string]mark{"<": arrow, ">": arrow, "x": cross, "o": dot}
	e.marks = [2]mark{marks[m[1]], marks[line[len(line)-1:]]}
	styles := map[byte]lineStyle{'.': dashed, '=': thick, '~': unseen}
	e.style = cmp.Or(styles[line[0]], styles[line[1]])
	return e, strings.TrimSpace(text[len(m[0]):])
}
