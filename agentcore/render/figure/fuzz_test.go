package figure

import (
	"errors"
	"testing"
)

// fuzzDraw holds that any source gives an error or a picture within the limits.
func fuzzDraw(f *testing.F, kind Kind, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		picture, err := Draw(kind, source, options)
		if errors.Is(err, errDefect) {
			t.Errorf("%q: %v", source, err)
		}
		if err == nil && (picture.Rect.Empty() || picture.Rect.Dx() > options.Width || picture.Rect.Dy() > maxSide) {
			t.Errorf("%q has the size %v", source, picture.Rect)
		}
	})
}

func FuzzMermaid(f *testing.F) {
	fuzzDraw(f, Mermaid,
		"graph TD\nA[a] -->|x| B & C\nsubgraph S\ndirection LR\nB --> C\nend\nclassDef k fill:#f00",
		"sequenceDiagram\nA->>B: hi\nloop l\nB-->>A: ho\nend",
		"pie\n\"a\": 1\n\"b\": 2", "gantt\ndateFormat YYYY-MM-DD\nsection s\nt :a, 2020-01-01, 3d",
		"gitGraph\ncommit\nbranch b\ncommit\ncheckout main\nmerge b",
		"mindmap\n root\n  a\n  b", "classDiagram\nA <|-- B\nA : +x", "stateDiagram-v2\n[*] --> A\nA --> [*]",
	)
}

func FuzzMaths(f *testing.F) {
	fuzzDraw(f, Maths,
		`\frac{a^2}{\sqrt[3]{b_i}}`, `\left(\sum_{i=0}^n x\right)`, `\begin{pmatrix}a&b\\c&d\end{pmatrix}`,
		`\underbrace{a+b}_{\text{sum}}\cancel{x}`,
	)
}
