package mermaid

import (
	"cmp"
	"errors"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

const maxMembers = 100 // of each kind in a class or an entity

type classes struct {
	*graph
	body *node // the class whose members are being read
}

const className = `([\pL\pN_.]*[\pL\pN_]|` + "`[^`]+`" + `)(~[^\s{]*~)?`

var (
	classHead = pattern(`^class\s+` + className + `(?:\[(".*")\])?(?::::\w+)?\s*(<<.*>>)?\s*(\{.*)?$`)
	relation  = pattern(`^` + className + `\s*(?:"([^"]*)")?\s*(<\||[<*o])?(--|\.\.)(\|>|[>*]|o\s)?` +
		`\s*(?:"([^"]*)")?\s*` + className + `\s*(?::(.*))?$`)
	member     = pattern(`^` + className + `\s*(?::(.*))?$`)
	stereotype = pattern(`^(<<.*>>)\s*` + className + `$`)
	classNote  = pattern(`^note\s+(?:for\s+(\S+)\s+)?(".*")$`)
	generic    = pattern(`\b~([^~]+)~`)
)

func (c *classes) class(name, parameters string) *node {
	n := c.node(strings.Trim(name, "`"), record)
	if parameters != "" && !strings.Contains(n.label, "<") {
		n.label = generic().ReplaceAllString(n.label+parameters, "<$1>")
	}
	return n
}

func (n *node) addMember(text string) error {
	section := 0
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return nil
	case strings.HasPrefix(text, "<<"):
		n.label = clean("«" + strings.Trim(text, "<>") + "»\n" + n.label)
		return nil
	case strings.Contains(text, "("):
		section = 1
	}
	return n.addLine(section, generic().ReplaceAllString(text, "<$1>"))
}

func (n *node) addLine(section int, text string) error {
	n.sections[section] = append(n.sections[section], clean(text))
	if len(n.sections[section]) > maxMembers {
		return errors.New("is past the limit of 100 members")
	}
	return nil
}

func (c *classes) read(statement string) error {
	statement = c.takeClasses(statement)
	switch word, rest := firstWord(statement); {
	case c.body != nil:
		n := c.body
		text, ends := strings.CutSuffix(statement, "}")
		if ends {
			c.body = nil
		}
		return n.addMember(text)
	case statement == "}":
		return c.leave()
	case word == "namespace":
		return c.enter(strings.TrimRight(rest, " {"), "")
	case c.readDirection(word, rest), word != "class" && c.readStyle(statement):
		return nil
	}
	if m := classHead().FindStringSubmatch(statement); m != nil {
		n := c.class(m[1], m[2])
		n.label = cmp.Or(clean(m[3]), n.label)
		if err := n.addMember(m[4]); err != nil || m[5] == "" {
			return err
		}
		c.body = n
		return c.read(m[5][1:])
	}
	if m := relation().FindStringSubmatch(statement); m != nil {
		marks := map[string]mark{"<|": triangle, "|>": triangle, "<": openArrow, ">": openArrow, "*": fullDiamond, "o": emptyDiamond}
		e := edge{ends: [2]*node{c.class(m[1], m[2]), c.class(m[8], m[9])}, marks: [2]mark{marks[m[4]], marks[strings.TrimSpace(m[6])]}}
		e.notes, e.label = [2]string{clean(m[3]), clean(m[7])}, clean(m[10])
		if m[5] == ".." {
			e.style = dashed
		}
		return c.connect(e)
	}
	if m := classNote().FindStringSubmatch(statement); m != nil {
		_, err := c.annotate(c.ids[m[1]], m[2])
		return err
	}
	if m := stereotype().FindStringSubmatch(statement); m != nil {
		return c.class(m[2], m[3]).addMember(m[1])
	}
	if m := member().FindStringSubmatch(statement); m != nil {
		return c.class(m[1], m[2]).addMember(m[3])
	}
	return errUnread
}

func (c *classes) draw(s *scene.Scene) error {
	if c.body != nil {
		return errNotClosed
	}
	return c.graph.draw(s)
}

type entities struct {
	*graph
	body *node // the entity whose attributes are being read
}

const entityName = `([\pL\pN_]+(?:[-.][\pL\pN_]+)*|"[^"]+")`

var (
	entityHead   = pattern(`^` + entityName + `(?:\[(.*)\])?\s*(\{.*)?$`)
	relationship = pattern(`^` + entityName + `\s*([|}o][|o])(--|\.\.)([|o][|{o])\s*` + entityName + `\s*(?::(.*))?$`)
)

func cardinality(ends string) mark {
	many, optional := strings.ContainsAny(ends, "{}"), strings.Contains(ends, "o")
	marks := map[[2]bool]mark{{false, false}: exactlyOne, {false, true}: zeroOrOne, {true, false}: oneOrMore, {true, true}: zeroOrMore}
	return marks[[2]bool{many, optional}]
}

func (d *entities) read(statement string) error {
	if n := d.body; n != nil {
		text, ends := strings.CutSuffix(statement, "}")
		if ends {
			d.body = nil
		}
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return n.addLine(0, text)
	}
	statement = d.takeClasses(statement)
	if d.readDirection(firstWord(statement)) || d.readStyle(statement) {
		return nil
	}
	if m := relationship().FindStringSubmatch(statement); m != nil {
		ends := [2]*node{d.node(m[1], record), d.node(m[5], record)}
		e := edge{ends: ends, marks: [2]mark{cardinality(m[2]), cardinality(m[4])}, label: clean(m[6])}
		if m[3] == ".." {
			e.style = dashed
		}
		return d.connect(e)
	}
	m := entityHead().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	n := d.node(m[1], record)
	n.label = cmp.Or(clean(m[2]), n.label)
	if m[3] == "" {
		return nil
	}
	d.body = n
	return d.read(m[3][1:])
}

func (d *entities) draw(s *scene.Scene) error {
	if d.body != nil {
		return errNotClosed
	}
	return d.graph.draw(s)
}
