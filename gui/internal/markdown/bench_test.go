package markdown

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"gioui.org/layout"

	"hearth/internal/testkit/cputime"
)

// answers returns 2,000 answers of prose, a table, code and lists, which share no line.
func answers(b *testing.B) (views []*View) {
	text, _, _ := strings.Cut(sample(b), "```mermaid")
	for i := range 2000 {
		v := NewView(func() {})
		v.Append(strings.NewReplacer("journal", fmt.Sprint("journal", i), "GB", fmt.Sprint(i, "GB"), "Second", fmt.Sprint(i)).Replace(text))
		v.Finish()
		views = append(views, v)
	}
	return views
}

func BenchmarkOpen(b *testing.B) {
	defer cputime.Report(b)()
	for b.Loop() {
		answers(b)
	}
}

func BenchmarkFrame(b *testing.B) {
	for name, step := range map[string]int{"still": 0, "scrolling": 40, "paging": 800} {
		b.Run(name, func(b *testing.B) {
			views, w := answers(b), show(b, sample(b))
			w.size = image.Pt(760, 800)
			rows := views[0].Len()
			defer cputime.Report(b)()
			for i := 0; b.Loop(); i++ {
				w.scroll.Nudge(step)
				if i%1000 == 999 {
					w.scroll.StartAt(0)
				}
				w.frame(rows*len(views), func(gtx layout.Context, i int) layout.Dimensions {
					return views[i/rows].Layout(gtx, w.ui, i%rows, &w.style)
				})
			}
		})
	}
}

// BenchmarkStreamingFrame adds a few words to one endless paragraph in each frame.
func BenchmarkStreamingFrame(b *testing.B) {
	w := show(b, "Start. ")
	w.size, w.scroll.Follow = image.Pt(760, 800), true
	defer cputime.Report(b)()
	for i := 0; b.Loop(); i++ {
		w.view.Append(fmt.Sprint("Some more words, ", i, ". "))
		w.frames(1)
	}
}
