package markdown

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/text"

	"hearth/gui/internal/theme"
)

func sample(tb testing.TB) string {
	text, err := os.ReadFile("../../../agentcore/render/figure/testdata/answer.md")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func TestEveryKindOfBlockShowsAtAnyWidth(t *testing.T) {
	defer func() { sharedTheme.Palette = theme.Dark() }()
	w := show(t, sample(t))
	w.view.Finish()
	for _, look := range []struct {
		width   int
		colours theme.Palette
	}{{760, theme.Dark()}, {300, theme.Light()}, {40, theme.Dark()}} {
		w.size, w.ui.Palette = image.Pt(look.width, 3000+5000*(100/look.width)), look.colours
		w.drawFigures()
		w.shoot(fmt.Sprint("answer", look.width))
		drawn := 0
		for _, b := range w.view.blocks {
			if b.showsPicture() && b.picture.size.X <= look.width {
				drawn++
			}
		}
		if drawn != 7 || !w.shows("Yes, past 14 days") {
			t.Errorf("at %d pixels, %d figures fit", look.width, drawn)
		}
	}
}

func TestOnlyAClosedBlockHasButtons(t *testing.T) {
	w, ran := show(t, ""), Code{}
	w.style.CodeButtons = func(c Code) []CodeButton { return []CodeButton{{Label: "Run", Do: func(layout.Context) { ran = c }}} }
	for _, part := range []string{"```bash\nrm -r /tmp", "/x\u202e\n", "```"} {
		w.view.Append(part)
		w.frames(2)
		if w.shows("Run") || w.shows("Copy") {
			t.Fatalf("there are buttons after %q", part)
		}
	}
	w.view.Append("\n```sh\nrm -r /")
	w.view.Finish()
	w.frames(2)
	w.click("Run")
	if ran != (Code{"bash", "rm -r /tmp/x\u202e"}) || !w.shows("rm -r /tmp/x‹U+202E›") {
		t.Errorf("ran %q", ran)
	}
	w.click("Copy")
	w.copied("rm -r /")
}

func TestFigureAndItsCode(t *testing.T) {
	w := show(t, "$$a^2$$\n\n```math\n\\nosuch\n```\n")
	w.drawFigures()
	if !w.shows("Figure") || w.shows("a^2") || !w.shows(`\nosuch`) || !w.shows(`Not drawn: \nosuch is not a command that Hearth knows.`) {
		t.Fatal("want one picture, and one source with its reason")
	}
	w.click("Show code")
	if w.shows("Figure") || !w.shows("a^2") {
		t.Error("the code does not show")
	}
	w.click("Show image")
	if !w.shows("Figure") {
		t.Error("the picture does not come back")
	}
}

func TestLinkShowsItsTargetAndOpens(t *testing.T) {
	const target = "https://example.org/elsewhere"
	w, opened := show(t, "[manual]("+target+") here"), ""
	w.style.Open = func(s string) { opened = s }
	w.mouse(pointer.Move, w.start("manual here"), 0)
	w.frames(30)
	if !w.shows(target) || opened != "" {
		t.Error("there is no tooltip")
	}
	w.click("manual here")
	if opened != target {
		t.Errorf("opened %q", opened)
	}
}

func TestCopyFromATable(t *testing.T) {
	w := show(t, "| a | b |\n|-|-|\n| c | d |\n| e | f |\n")
	for item, want := range map[string]string{"Copy cell": "d", "Copy column": "b\nd\nf", "Copy table": "a\tb\nc\td\ne\tf"} {
		w.clickAt(w.start("d"), pointer.ButtonSecondary)
		w.click(item)
		w.copied(want)
	}
	w.click("Copy table")
	w.copied("a\tb\nc\td\ne\tf")
}

func TestSelectAcrossBlocks(t *testing.T) {
	w := show(t, "skip\n\n/etc/hosts **two**.\n\n- item\n\n```\n\tcode\n```\n\n| a | b |\n|-|-|\n| c | d |\n")
	from, to := w.start("/etc/hosts two."), w.start("d")
	w.mouse(pointer.Press, from, pointer.ButtonPrimary)
	w.mouse(pointer.Move, to, pointer.ButtonPrimary)
	w.mouse(pointer.Release, to, 0)
	for _, modifiers := range []key.Modifiers{key.ModShortcut, key.ModShortcut | key.ModShift} {
		w.router.WriteClipboard()
		w.send(key.Event{Name: "C", Modifiers: modifiers})
		w.copied("/etc/hosts two.\n\n• item\n\n\tcode\n\na\tb\nc\t")
	}
	w.frames(30)
	w.clickAt(from, pointer.ButtonPrimary)
	w.clickAt(from, pointer.ButtonPrimary)
	if w.view.Selected() != "/etc/hosts" {
		t.Errorf("a double click selected %q", w.view.Selected())
	}
	w.send(key.Event{Name: key.NameEscape})
	if w.view.Selected() != "" {
		t.Error("Esc left the selection")
	}
}

func TestSelectPastTheEdge(t *testing.T) {
	var lines []string
	for i := range 80 {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	w := show(t, strings.Join(lines, "\n"))
	w.mouse(pointer.Press, w.start("line 1"), pointer.ButtonPrimary)
	w.mouse(pointer.Move, image.Pt(300, 480), pointer.ButtonPrimary)
	w.frames(100)
	to := w.start("line 70").Add(image.Pt(200, 0))
	w.mouse(pointer.Move, to, pointer.ButtonPrimary)
	w.mouse(pointer.Release, to, 0)
	w.send(key.Event{Name: "C", Modifiers: key.ModShortcut})
	w.copied(strings.Join(lines[1:71], "\n"))
}

func TestRowsOutOfViewAreForgotten(t *testing.T) {
	w := show(t, strings.Repeat("a\n", 4000))
	for range 250 {
		w.scroll.Turn(1)
		w.frames(1)
	}
	if n := len(w.view.rows); n > 2*shapedRows || w.view.rows[3900] == nil && w.view.rows[3500] == nil {
		t.Errorf("%d rows are kept", n)
	}
}

func TestChineseHasGlyphsInEveryStyle(t *testing.T) {
	w := show(t, "日志 **已满** *磁盘* `目录`")
	ids := map[text.GlyphID]bool{}
	for _, g := range w.view.rows[0].texts[0].glyphs {
		ids[g.ID] = true
	}
	if len(ids) < 9 { // the boxes for missing characters would be all alike
		t.Errorf("%d different glyphs; scripts/packages.sh test installs the font", len(ids))
	}
}

func TestABlockIsNotTakenForOneThatStoodInItsPlace(t *testing.T) {
	w := show(t, "`a $$x^2$$ b")
	w.drawFigures()
	w.view.Append("`\n```sh\nls\n```\n")
	w.frames(2)
	w.click("Copy")
	w.copied("ls")
}

func TestAWideTableIsStackedInANarrowPanel(t *testing.T) {
	w := show(t, "# One\n## Two\n\n"+
		"| Filesystem | Size | Used | Available | Mounted on |\n|-|-|-|-|-|\n| /dev/nvme0n1p2 | 468G | 301G | 144G | /srv/backups |\n\n"+
		"99. a\n100. b\n     ```diff\n     -old\n     +\tnew\n     ```\n\n> a\n>\n> > b\n")
	w.size = image.Pt(300, 520)
	w.frames(2)
	w.shoot("stacked")
	if size, used := w.start("468G"), w.start("301G"); size.X != used.X || size.Y >= used.Y || !w.shows("Mounted on") {
		t.Errorf("the cells are at %v and %v", size, used)
	}
}
