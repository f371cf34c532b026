package mermaid

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// A gitGraph has a row for each commit, oldest first, and a lane for each branch.
type gitGraph struct {
	branches []*branch
	current  *branch
	commits  []*commit
}

type branch struct {
	name  string
	order float64
	head  *commit
	lane  int
}

type commit struct {
	id, text, kind string
	tags           []string
	branch         *branch
	row            int
	parents        []parent
}

// A parent is joined to its child by way of a branch's lane.
type parent struct {
	*commit
	by *branch
}

var (
	gitStatement = pattern(`^(commit|branch|checkout|switch|merge|cherry-pick)\b\s*(.*)$`)
	gitField     = pattern(`\b(id|tag|type|msg|order|parent)\s*:\s*("[^"]*"|'[^']*'|\S+)`)
	mainBranch   = pattern(`mainBranchName['"]?\s*:\s*['"]?([^'"\s,}]+)`)
	errNoBranch  = errors.New("names no branch that exists")
)

func newGitGraph(source string) *gitGraph {
	main := &branch{name: "main"}
	if m := mainBranch().FindStringSubmatch(source); m != nil {
		main.name = m[1]
	}
	return &gitGraph{branches: []*branch{main}, current: main}
}

func (g *gitGraph) read(statement string) error {
	m := gitStatement().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	if len(g.commits)+len(g.branches) > maxItems {
		return errTooManyItems
	}
	c, order := readCommit(m[2])
	name := strings.Trim(gitField().ReplaceAllString(m[2], ""), "\"' \t")
	var named *branch
	if i := slices.IndexFunc(g.branches, func(b *branch) bool { return b.name == name }); i >= 0 {
		named = g.branches[i]
	}
	switch m[1] {
	case "commit":
		c.text = cmp.Or(c.text, clean(name))
		g.add(c)
	case "branch":
		if named != nil || name == "" {
			return errors.New("names no new branch")
		}
		g.current = &branch{name: name, order: order, head: g.current.head}
		g.branches = append(g.branches, g.current)
	case "checkout", "switch":
		if named == nil {
			return errNoBranch
		}
		g.current = named
	case "merge":
		if named == nil {
			return errNoBranch
		}
		if named.head == nil || named.head == g.current.head {
			return errors.New("has nothing to merge")
		}
		c.text, c.parents = cmp.Or(c.text, "Merge "+clean(name)), []parent{{named.head, named}}
		g.add(c)
	default:
		if c.id == "" || !slices.ContainsFunc(g.commits, func(other *commit) bool { return other.id == c.id }) {
			return errors.New("names no commit that exists")
		}
		c.id, c.text = "", "Cherry-pick of "+c.id
		g.add(c)
	}
	return nil
}

// readCommit reads the fields of a statement, of which only a branch has an order.
func readCommit(fields string) (c *commit, order float64) {
	c = new(commit)
	message := ""
	for _, field := range gitField().FindAllStringSubmatch(fields, -1) {
		switch value := clean(strings.Trim(field[2], "'")); field[1] {
		case "id":
			c.id = value
		case "msg":
			message = value
		case "tag":
			c.tags = append(c.tags, value)
		case "type":
			c.kind = value
		case "order":
			order, _ = number(value)
		}
	}
	c.text = strings.TrimSpace(c.id + " " + message)
	return c, order
}

func (g *gitGraph) add(c *commit) {
	c.branch, c.row = g.current, len(g.commits)
	if g.current.head != nil {
		c.parents = append(c.parents, parent{g.current.head, g.current})
	}
	g.commits, g.current.head = append(g.commits, c), c
}

const laneWidth, commitHeight = 22.0, 28.0

func (c *commit) centre() scene.Point {
	return scene.Pt(float64(c.branch.lane)*laneWidth, float64(c.row)*commitHeight)
}

func (g *gitGraph) draw(s *scene.Scene) error {
	if len(g.commits) == 0 {
		return errEmpty
	}
	slices.SortStableFunc(g.branches, func(a, b *branch) int { return cmp.Compare(a.order, b.order) })
	for i, b := range g.branches {
		b.lane = i
	}
	for _, c := range g.commits {
		for _, p := range c.parents {
			s.Stroke(p.line(c), seriesColour(p.by.lane), 2.5)
		}
	}
	for _, c := range g.commits {
		c.paint(s)
		g.describe(s, c)
	}
	return nil
}

// line changes lanes only in the rows of its ends, where no other commit is.
func (p parent) line(child *commit) scene.Path {
	const bend = commitHeight / 2
	from, to, x := p.centre(), child.centre(), float64(p.by.lane)*laneWidth
	path := scene.Path{}.Move(from)
	if x != from.X {
		path = path.Line(scene.Pt(x+min(max(from.X-x, -bend), bend), from.Y)).Quad(scene.Pt(x, from.Y), scene.Pt(x, from.Y+bend))
	}
	if x != to.X {
		path = path.Line(scene.Pt(x, to.Y-bend)).Quad(scene.Pt(x, to.Y), scene.Pt(x+min(max(to.X-x, -bend), bend), to.Y))
	}
	return path.Line(to)
}

func (c *commit) paint(s *scene.Scene) {
	at, colour := c.centre(), seriesColour(c.branch.lane)
	dot := scene.Ellipse(at, 7, 7)
	if c.kind == "HIGHLIGHT" {
		dot = scene.Rect(at.Sub(scene.Pt(8, 8)), scene.Pt(16, 16), 1)
	}
	s.Paint(dot, colour)
	if c.kind == "REVERSE" {
		s.Stroke(append(scene.Lines(-3, -3, 3, 3), scene.Lines(-3, 3, 3, -3)...).Mapped(scene.Move(at)), s.Paper, 2)
	} else if len(c.parents) > 1 {
		s.Paint(scene.Ellipse(at, 3.5, 3.5), s.Paper)
	}
}

// describe writes a commit's row. A branch is labelled where commits move to it, or at its head if it has no commit of its own.
func (g *gitGraph) describe(s *scene.Scene, c *commit) {
	x, y := float64(len(g.branches))*laneWidth, c.centre().Y
	oneLine := func(label string) scene.Label {
		return s.Label(typeset.Span{Text: strings.ReplaceAll(label, "\n", " "), Size: smallSize}, 1e4)
	}
	for _, b := range g.branches {
		if b == c.branch && (c.row == 0 || g.commits[c.row-1].branch != b) || b != c.branch && b.head == c {
			l := oneLine(clean(b.name))
			tinted(s, scene.Pt(x, y-10), scene.Pt(l.Size.X+14, 20), seriesColour(b.lane))
			writeFrom(s, l, x+7, y, s.Text)
			x += l.Size.X + 22
		}
	}
	if l := oneLine(c.text); c.text != "" {
		writeFrom(s, l, x, y, s.Text)
		x += l.Size.X + 10
	}
	for _, tag := range c.tags {
		l := oneLine(tag)
		right := x + l.Size.X + 17
		s.Stroke(scene.Lines(x, y, x+8, y-9, right, y-9, right, y+9, x+8, y+9).Close(), s.Accent, 1)
		writeFrom(s, l, x+11, y, s.Text)
		x = right + 8
	}
}
