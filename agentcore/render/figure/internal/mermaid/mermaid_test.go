package mermaid

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"hearth/agentcore/render/figure/internal/scene"
)

func TestStylesColourBoxesAndTheirTextStaysLegible(t *testing.T) {
	pink := color.NRGBA{0xff, 0x99, 0xff, 0xff}
	for _, source := range []string{
		"graph TD\nA --> B\nstyle A fill:#f9f,stroke:#333",
		"graph TD; classDef hot fill:#f9f,color:#fff; A:::hot --> B",
		"graph TD\nA --> B\nclass X, A hot;\nclassDef cold,hot fill:rgb(255, 153, 255)",
		"graph TD\nclassDef default fill:#f9f\nA",
		"graph TD\nsubgraph A\nB\nend\nstyle A fill:#f9f",
		"stateDiagram-v2\nclassDef hot fill:#f9f\n[*] --> A:::hot",
		"classDiagram\nclass A:::hot\nclassDef hot fill:#f9f",
		"erDiagram\nA ||--o{ B : has\nstyle A fill:#f9f",
	} {
		shapes := drawn(t, source).Shapes
		label := slices.IndexFunc(shapes, func(s scene.Shape) bool { return s.Text == "A" })
		if fill := shapes[label-2].Color; fill != pink || scene.Contrast(shapes[label].Color, fill) < textContrast {
			t.Errorf("%s\nA is %v on %v", source, shapes[label].Color, fill)
		}
	}
}

func TestTextsOfADiagram(t *testing.T) {
	for source, want := range map[string]string{
		"---\ntitle: T\n---\ngraph LR\nA[\"`**a**\nb`\"] --> link %% why\nlink --> style":              "a b|link|style|T",
		"sequenceDiagram\nparticipant A@{ \"type\": \"queue\" } as Q\nautonumber 5 5\nA->>A: 50%% ; x": "Q|Q|5. 50%% ; x",
		"pie showData\n\"a\" : 3\n%% none\n\"b\" : 1":                                                  "75%|a: 3 (75%)|25%|b: 1 (25%)",
		"mindmap\n r((Root))\n  title page\n  f(x) = y":                                                "Root|title page|f(x) = y",
		"%%{init: {'gitGraph': {'mainBranchName': 'trunk'}}}%%\ngitGraph\ncommit\ncheckout trunk":      "trunk",
	} {
		var texts []string
		for _, shape := range drawn(t, source).Shapes {
			if shape.Text != "" {
				texts = append(texts, strings.ReplaceAll(shape.Text, "\n", " "))
			}
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%s\nshows %s", source, got)
		}
	}
}

func TestEachRegionOfAStateHasItsOwnStart(t *testing.T) {
	r := reader{source: "stateDiagram\nstate On {\n[*] --> A\n--\n[*] --> B\n}"}
	if err := r.read(); err != nil {
		t.Fatal(err)
	}
	if edges := r.diagram.(*states).edges; edges[0].ends[0] == edges[1].ends[0] {
		t.Error("they share one")
	}
}

func TestGanttTimes(t *testing.T) {
	for source, want := range map[string]string{
		"a : 2024-01-01, 3d\nb : 1w": "01-01 00:00 to 01-04 00:00, 01-04 00:00 to 01-11 00:00",
		"a : after y z, 1d\nb : done, y, 2024-01-01, 2d\nc : z, 2024-01-01, 1M": "02-01 00:00 to 02-02 00:00, " +
			"01-01 00:00 to 01-03 00:00, 01-01 00:00 to 02-01 00:00",
		"excludes weekends, 2024-01-09\na : 2024-01-04, 4d":         "01-04 00:00 to 01-11 00:00",
		"inclusiveEndDates\nStep: one : 2024-01-04, 2024-01-05":     "01-04 00:00 to 01-06 00:00",
		"dateFormat HH:mm\na :x, 09:30, until y\nb :y, 11:00, 1.5h": "01-01 09:30 to 01-01 11:00, 01-01 11:00 to 01-01 12:30",
		"dateFormat DD.MM.YYYY\na : 03.02.2024, 04.02.2024":         "02-03 00:00 to 02-04 00:00",
	} {
		r := reader{source: "gantt\n" + source}
		if err := r.read(); err != nil {
			t.Fatal(err)
		}
		g := r.diagram.(*gantt)
		err := g.schedule()
		var got []string
		for _, task := range g.tasks {
			got = append(got, task.start.Format("01-02 15:04")+task.end.Format(" to 01-02 15:04"))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("%s\ngot %q, %v", source, got, err)
		}
	}
}

func TestADiagramThatWouldBeWrongIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"graph TD\nA@{ shape: bolt }":                          "line 2",
		"---\ntitle: a\n---\n%%{init: {\n}}%%\npie\n\"a\": -1": "line 7",
		"pie\n\"a\": 0":                     "no slice",
		"gantt\na : after nosuch, 1d":       "no task",
		"gantt\na : x, after x, 1d":         "depends on itself",
		"gantt\na : 01/02/2024, 1d":         "not written as YYYY-MM-DD",
		"gantt\na : 2024-01-02, 2024-01-01": "ends before",
		"gantt\nexcludes weekends monday tuesday wednesday thursday friday\na : 2024-01-02, 1d": "over 5 years",
		"mindmap\n a\n b":                            "second root",
		"gitGraph\ncommit\ncheckout dev":             "no branch",
		"gitGraph\ncommit\nmerge main":               "nothing to merge",
		"xychart-beta\nx-axis [a, b]\nbar [1,2,3]":   "one value for each",
		"timeline\n" + strings.Repeat("a: b\n", 201): "200 items",
	} {
		s := newScene()
		if err := Draw(s, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", source, err, want)
		}
		s.Close()
	}
}
