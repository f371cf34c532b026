package mermaid

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hearth/agentcore/render/figure/internal/scene"
	_ "hearth/internal/testkit/seeded"
)

func newScene() *scene.Scene {
	light := color.NRGBA{220, 225, 234, 255}
	dark := scene.Palette{
		Paper:  color.NRGBA{27, 30, 37, 255},
		Fill:   color.NRGBA{36, 40, 50, 255},
		Line:   light,
		Text:   light,
		Dim:    light,
		Accent: light,
	}
	return &scene.Scene{Palette: dark, Deadline: time.Now().Add(time.Minute)}
}

// An area is a rectangle of a diagram.
type area struct {
	name      string
	low, high scene.Point
}

func around(name string, centre, size scene.Point) area {
	const touch = 0.5 // areas may share a border
	half := size.Mul(0.5).Sub(scene.Pt(touch, touch))
	return area{name, centre.Sub(half), centre.Add(half)}
}

func (a area) overlaps(b area) bool {
	return a.low.X < b.high.X && b.low.X < a.high.X && a.low.Y < b.high.Y && b.low.Y < a.high.Y
}

func (a area) holds(b area) bool {
	return a.low.X <= b.low.X && a.low.Y <= b.low.Y && a.high.X >= b.high.X && a.high.Y >= b.high.Y
}

func centreOf(n *node) scene.Point {
	_, at := n.within(nil)
	return at
}

func areaOf(n *node) area { return around("box "+n.label, centreOf(n), n.size) }

func (n *node) holds(other *node) bool {
	child, _ := other.within(n)
	return child != nil
}

// points returns places along a line, a few units apart.
func points(e *edge) (all []scene.Point) {
	path := e.path.Mapped(scene.Move(centreOf(e.level)))
	for i, s := range path[1:] {
		from := path[i].To
		steps := s.To.Sub(from).Len()/3 + 1
		for t := 0.0; t < 1; t += 1 / steps {
			u := 1 - t
			all = append(all, from.Mul(u*u*u).Add(s.A.Mul(3*u*u*t)).Add(s.B.Mul(3*u*t*t)).Add(s.To.Mul(t*t*t)))
		}
	}
	return append(all, path.End())
}

// faults lays a graph out, and returns the first thing that is wrong with its geometry.
func faults(source string) error {
	r, s := reader{source: source}, newScene()
	defer s.Close()
	if err := r.read(); err != nil {
		return err
	}
	g := r.diagram.(interface{ theGraph() *graph }).theGraph()
	if err := g.layOut(s); err != nil {
		return err
	}
	var texts []area // the titles of groups and the labels of lines
	for _, n := range g.ids {
		if n.parent != g.root && !areaOf(n.parent).holds(areaOf(n)) {
			return fmt.Errorf("%s is outside its group", n.label)
		}
		for _, other := range g.ids {
			if n != other && !n.holds(other) && !other.holds(n) && areaOf(n).overlaps(areaOf(other)) {
				return fmt.Errorf("%s overlaps %s", n.label, other.label)
			}
		}
		if n.shape == group {
			texts = append(texts, around("title "+n.label, centreOf(n).Add(n.titleAt), n.text.Size))
		}
	}
	own := map[*edge]area{}
	for _, e := range g.edges {
		if e.label != "" {
			own[e] = around("label "+e.label, centreOf(e.level).Add(e.labelAt), e.text.Size)
			texts = append(texts, own[e])
		}
	}
	solid := texts
	for _, n := range g.ids {
		if n.shape != group {
			solid = append(solid, areaOf(n))
		}
	}
	for i, text := range texts {
		for _, other := range solid[i+1:] {
			if text.overlaps(other) {
				return fmt.Errorf("%s overlaps %s", text.name, other.name)
			}
		}
	}
	for _, e := range g.edges {
		if err := lineFaults(g, e, texts, own[e]); err != nil {
			return fmt.Errorf("the line from %q to %q %w", e.ends[0].label, e.ends[1].label, err)
		}
	}
	return nil
}

func (g *graph) theGraph() *graph { return g }

func lineFaults(g *graph, e *edge, texts []area, own area) error {
	var avoid []area
	for _, text := range texts {
		if text != own {
			avoid = append(avoid, text)
		}
	}
	for _, n := range g.ids {
		isEnd := n == e.ends[0] || n == e.ends[1]
		switch {
		case isEnd && n.shape != rectangle && n.shape != group: // it meets a round border within the box
			avoid = append(avoid, around("its own end", centreOf(n), n.size.Mul(0.45)))
		case !n.holds(e.ends[0]) && !n.holds(e.ends[1]):
			avoid = append(avoid, areaOf(n))
		}
	}
	line := points(e)
	for _, at := range line {
		for _, a := range avoid {
			if a.overlaps(area{low: at, high: at}) {
				return fmt.Errorf("crosses %s", a.name)
			}
		}
	}
	for i, tip := range []scene.Point{line[0], line[len(line)-1]} {
		if !around("", centreOf(e.ends[i]), e.ends[i].size.Add(scene.Pt(2, 2))).holds(area{low: tip, high: tip}) {
			return fmt.Errorf("misses its end %d", i)
		}
	}
	return nil
}

func TestNoLineCrossesABoxOfAGroupThatRunsAcross(t *testing.T) {
	for _, inside := range []string{"A\nB", "A --> B", "A --> B\nB --> A", "A --> C\nB --> C"} {
		source := "graph TD\nsubgraph Web servers\ndirection LR\n" + inside + "\nend\nLB --> A & B"
		if err := faults(source); err != nil {
			t.Errorf("%s\n%v", source, err)
		}
	}
}

var directions = rapid.SampledFrom([]string{"TD", "LR", "BT", "RL"})

func drawLabel(t *rapid.T) string {
	return strings.Repeat("word ", rapid.SampledFrom([]int{1, 1, 2, 4, 12}).Draw(t, "words"))
}

// randomFlowchart has nested groups of any direction, rows, cycles, loops and labels.
func randomFlowchart(t *rapid.T) string {
	lines := []string{"graph " + directions.Draw(t, "direction")}
	var ids, groups []string
	var fill func(depth int)
	fill = func(depth int) {
		row := depth > 0 && rapid.Bool().Draw(t, "row")
		for i := range rapid.IntRange(1, 4).Draw(t, "children") {
			if depth < 3 && !row && len(ids) < 14 && rapid.IntRange(0, 2).Draw(t, "group") == 0 {
				groups = append(groups, fmt.Sprint("g", len(groups)))
				lines = append(lines, "subgraph "+groups[len(groups)-1]+" ["+drawLabel(t)+"]", "direction "+directions.Draw(t, "inner"))
				fill(depth + 1)
				lines = append(lines, "end")
				continue
			}
			id, b := fmt.Sprint("n", len(ids)), rapid.SampledFrom(brackets).Draw(t, "shape")
			lines = append(lines, id+b.open+id+" "+drawLabel(t)+b.close)
			if row && i > 0 {
				lines = append(lines, ids[len(ids)-1]+" --> "+id)
			}
			ids = append(ids, id)
		}
	}
	fill(0)
	for i := range rapid.IntRange(0, 14).Draw(t, "edges") {
		end := rapid.SampledFrom(append(ids, groups...))
		link := rapid.SampledFrom([]string{" --> ", " <--> ", fmt.Sprintf(" -->|e%d %s| ", i, drawLabel(t))}).Draw(t, "link")
		lines = append(lines, end.Draw(t, "from")+link+end.Draw(t, "to"))
	}
	return strings.Join(lines, "\n")
}

func TestNothingOverlapsInAnyFlowchart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := randomFlowchart(t)
		if err := faults(source); err != nil && !strings.Contains(err.Error(), "to a box within it") {
			t.Fatalf("%s\n%v", source, err)
		}
	})
}

// drawn returns the scene of a diagram, in which no two texts overlap.
func drawn(t rapid.TB, source string) *scene.Scene {
	s := newScene()
	defer s.Close()
	if err := Draw(s, source); err != nil {
		t.Fatalf("%s\n%v", source, err)
	}
	var texts []area
	for _, shape := range s.Shapes {
		if shape.Text == "" {
			continue
		}
		low, high := shape.Path.Bounds()
		text := area{shape.Text, low, high}
		for _, other := range texts {
			if text.overlaps(other) {
				t.Fatalf("%s\n%q overlaps %q", source, text.name, other.name)
			}
		}
		texts = append(texts, text)
	}
	return s
}

func TestNoTextsOverlapInTheExamples(t *testing.T) {
	for _, name := range []string{"answer", "more", "charts"} {
		text, err := os.ReadFile("../../testdata/" + name + ".md")
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(string(text), "```mermaid\n")[1:] {
			if source, _, _ := strings.Cut(block, "```"); !strings.HasPrefix(source, "sankey") {
				drawn(t, source)
			}
		}
	}
}

func TestAnyChartShowsAllItsLabelsApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]string{"pie", "gantt", "timeline", "mindmap", "gitGraph", "sequenceDiagram"}).Draw(t, "kind")
		source, count := kind+"\n", rapid.IntRange(1, 12).Draw(t, "items")
		for i := range count {
			label, n := fmt.Sprintf("item%d. %s", i, drawLabel(t)), rapid.IntRange(1, 400).Draw(t, "n")
			source += map[string]string{
				"pie":      fmt.Sprintf("%q : %d\n", label, n),
				"gantt":    fmt.Sprintf("section s%d\n%s : 2024-01-%02d, %d%c\n", i/3, label, n%28+1, n, "hdw"[n%3]),
				"timeline": fmt.Sprintf("%s%s : a : %s\n", strings.Repeat("section s\n", n%2), label, label),
				"mindmap":  strings.Repeat(" ", min(i, 1+n%4)) + label + "\n",
				"gitGraph": fmt.Sprintf("checkout main\nbranch b%d\ncommit id: %q tag: \"v\"\n%s",
					i, label, strings.Repeat(fmt.Sprintf("checkout main\nmerge b%d\n", i), n%2)),
				"sequenceDiagram": fmt.Sprintf("p%d->>p%d: %s\nNote %s p%d: %s\n",
					n%4, n/4%4, label, []string{"over", "left of", "right of"}[n%3], n%4, label),
			}[kind]
		}
		all := ""
		for _, shape := range drawn(t, source).Shapes {
			all += shape.Text
		}
		for i := range count {
			if !strings.Contains(all, fmt.Sprintf("item%d.", i)) {
				t.Fatalf("%s\nitem %d is missing", source, i)
			}
		}
		if kind == "mindmap" {
			if err := faults(source); err != nil {
				t.Fatalf("%s\n%v", source, err)
			}
		}
	})
}
