package markdown

import (
	"image"
	"os"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
)

func TestFormulasStandInTheirLinesAtAnyWidth(t *testing.T) {
	text, err := os.ReadFile("../../../agentcore/render/figure/testdata/text.md")
	if err != nil {
		t.Fatal(err)
	}
	w := show(t, string(text))
	w.view.Finish()
	for _, width := range []int{240, 760} {
		w.size = image.Pt(width, 1100)
		w.drawFigures()
		p, drawn := &w.view.rows[0].texts[0], map[*formula]int{}
		for _, r := range p.runs {
			if r.formula == nil {
				continue
			}
			drawn[r.formula] += r.bounds.Dx()
			if top := r.baseline - r.formula.Baseline; r.bounds.Max.X > width ||
				top < r.bounds.Min.Y || top+r.formula.Picture.Rect.Dy() > r.bounds.Max.Y {
				t.Errorf("at %d pixels, %s leaves its line", width, p.spans[r.span].Text)
			}
		}
		for m, shown := range drawn {
			if shown != m.Picture.Rect.Dx() || len(drawn) != 5 {
				t.Errorf("at %d pixels, %d formulas show, and %d pixels of one of %d", width, len(drawn), shown, m.Picture.Rect.Dx())
			}
		}
	}
	w.shoot("text")
}

func TestAFormulaIsCopiedAsWrittenAndAFailureIsExplained(t *testing.T) {
	const line = `$\nosuch$ and $a + b$`
	w := show(t, line)
	w.mouse(pointer.Move, w.start(line), 0)
	w.frames(30)
	if !w.shows(`Not drawn: \nosuch is not a command that Hearth knows.`) {
		t.Error("there is no reason")
	}
	w.mouse(pointer.Press, w.start(line), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(600, 8), pointer.ButtonPrimary)
	w.mouse(pointer.Release, image.Pt(600, 8), 0)
	if got := w.view.Selected(); got != line {
		t.Errorf("selected %q", got)
	}
}

func TestAFootnoteShowsUnderThePointer(t *testing.T) {
	w := show(t, "[^a] is so\n\n[^a]: Because.")
	w.view.Finish()
	w.frames(2)
	w.mouse(pointer.Move, w.start("[1] is so"), 0)
	w.frames(30)
	shown := 0
	for _, n := range w.router.AppendSemantics(nil) {
		if n.Desc.Label == "Because." {
			shown++
		}
	}
	if shown != 2 {
		t.Errorf("the note shows %d times; want it at the end and in a tooltip", shown)
	}
}

func TestDetailsStartOpenAndFoldOnAClick(t *testing.T) {
	w := show(t, "<details><summary>Log</summary>\n\nfirst\n")
	if !w.shows("first") {
		t.Fatal("they start closed")
	}
	w.click("Log")
	w.view.Append("\nsecond\n</details>\n\nafter\n")
	w.frames(2)
	if w.shows("first") || w.shows("second") || !w.shows("after") {
		t.Error("the wrong rows are folded")
	}
	w.click("Log")
	if !w.shows("first") || !w.shows("second") {
		t.Error("they do not open again")
	}
}

func TestAWideDiagramIsEnlargedZoomedAndMoved(t *testing.T) {
	w := show(t, "```mermaid\ngraph LR\n"+strings.Join(strings.Split("abcdefghijklmnop", ""), " --> ")+"\n```\n")
	w.drawFigures()
	w.click("Enlarge")
	w.send(key.Event{Name: key.NameEscape})
	if w.shows("Enlarged figure") {
		t.Fatal("Esc does not close it")
	}
	inAnswer := w.view.blocks[0].picture
	w.clickAt(w.start("Figure").Add(image.Pt(300, 0)), pointer.ButtonPrimary)
	if !w.shows("Enlarged figure") {
		t.Fatal("a click does not enlarge it")
	}
	w.click("Close")

	v := newViewer(w.ui, inAnswer, 1, w.view.wake)
	v.modal.Open(w.ui)
	settle := func() {
		for w.frames(2); v.picture.pending != nil; w.frames(2) {
			<-w.woken
		}
	}
	settle()
	fitted := v.picture.size.X
	w.click("Zoom in")
	settle()
	w.send(key.Event{Name: "+"})
	settle()
	if fitted > v.area.X || v.picture.size.X < 2*fitted {
		t.Fatalf("%d pixels, then %d", fitted, v.picture.size.X)
	}
	w.mouse(pointer.Press, image.Pt(400, 200), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(300, 200), pointer.ButtonPrimary)
	if moved := (v.centre.X - 0.5) * float32(v.picture.size.X); moved < 99 || moved > 101 {
		t.Errorf("a drag of 100 pixels moved it by %v", moved)
	}
	w.send(key.Event{Name: "0"})
	settle()
	if v.picture.size.X != fitted {
		t.Errorf("0 leaves it %d pixels wide", v.picture.size.X)
	}
}
