package codeedit

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"pgregory.net/rapid"

	"hearth/gui/internal/pagetest"
	_ "hearth/internal/testkit/seeded"
	"hearth/store/config"
)

func open(t testing.TB, text string) (*pagetest.Window, *Editor) {
	w := pagetest.New(t.Context(), t, config.Default())
	w.Env.Save = func(key, value string) {
		if err := w.Settings.Set(key, value); err != nil {
			t.Error(err)
		}
	}
	e := New(w.Env)
	e.SetText(text)
	e.Language, w.Content, w.Size = "bash", e.Layout, image.Pt(900, 800)
	w.Frame()
	w.Router.Source().Execute(key.FocusCmd{Tag: e})
	w.Frame()
	return w, e
}

func press(w *pagetest.Window, mods key.Modifiers, names ...key.Name) {
	for _, name := range names {
		w.Send(key.Event{Name: name, Modifiers: mods})
	}
}

func script(lines int) string {
	var s strings.Builder
	for i := range lines {
		fmt.Fprintf(&s, "if [ -f \"$DIR/file-%d.log\" ]; then gzip --best \"$DIR/file-%d.log\"; fi # step %d\n", i, i, i+1)
	}
	return s.String()
}

func TestTypingIndentingAndUndo(t *testing.T) {
	w, e := open(t, "if x; then\n\tcafe\u0301\xff")
	want := func(text string) {
		t.Helper()
		if e.Text() != text {
			t.Fatalf("the text is %q, want %q", e.Text(), text)
		}
	}
	saved := e.Mark()
	press(w, key.ModShortcut, key.NameEnd)
	press(w, 0, key.NameLeftArrow, key.NameDeleteBackward, key.NameEnd, key.NameReturn)
	for _, r := range "ls -l" {
		w.Type(string(r))
	}
	want("if x; then\n\tcaf\xff\n\tls -l")
	press(w, key.ModShortcut, "Z")
	want("if x; then\n\tcaf\xff\n\tls ")
	press(w, key.ModShift, key.NameUpArrow, key.NameTab)
	want("if x; then\ncaf\xff\nls ")
	press(w, key.ModShortcut, "Z", "Z", "Z", "Z")
	want("if x; then\n\tcafe\u0301\xff")
	if e.Version() != saved {
		t.Error("undo did not come back to the saved version")
	}
	w.Click("Redo")
	want("if x; then\n\tcaf\xff")
}

func TestFindZoomAndALongText(t *testing.T) {
	w, e := open(t, script(5000))
	press(w, key.ModShortcut, "F")
	w.Type("FILE-4321.")
	w.See("Line 4322 of 5001", "# step 4322")
	if lines := strings.Count(w.Text(), "# step"); lines > 50 || len(e.states) > 4400 {
		t.Errorf("%d lines were drawn, and %d highlighted", lines, len(e.states))
	}
	w.Click("A+")
	w.Send(pointer.Event{
		Kind:      pointer.Scroll,
		Source:    pointer.Mouse,
		Position:  f32.Pt(200, 200),
		Scroll:    f32.Pt(0, -100),
		Modifiers: key.ModShortcut,
	})
	if got := w.Settings.Snippets.FontSize; got != config.Default().Snippets.FontSize+2 {
		t.Errorf("the size is %d", got)
	}
}

func TestAnyEditsCanBeUndoneAndRedone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\n\"é")), 0, 12, -1)
		var b buffer
		first := text.Draw(t, "first")
		b.reset(first)
		for range rapid.IntRange(0, 20).Draw(t, "edits") {
			switch direction := rapid.SampledFrom([]int{-1, 1}).Draw(t, "way"); rapid.IntRange(0, 4).Draw(t, "kind") {
			case 0:
				b.insert(text.Draw(t, "text"), direction > 0)
			case 1:
				from, to := selection{b.caret, b.nextChar(b.caret, direction)}.ordered()
				b.replace(from, to, "", true)
			case 2:
				b.moveTo(b.nextWord(b.caret, direction), rapid.Bool().Draw(t, "extend"))
			case 3:
				b.shift("  ", direction > 0)
			case 4:
				b.undo()
			}
			fresh := buffer{lines: b.lines}
			if last := len(b.lines) - 1; b.stateBefore(last, "bash") != fresh.stateBefore(last, "bash") {
				t.Fatal("the colours are stale")
			}
		}
		last, steps := b.between(position{}, b.end()), len(b.done)
		for range steps {
			b.undo()
		}
		undone := b.between(position{}, b.end())
		for range steps {
			b.redo()
		}
		if redone := b.between(position{}, b.end()); undone != first || redone != last {
			t.Fatalf("undone %q, want %q; redone %q, want %q", undone, first, redone, last)
		}
	})
}

// BenchmarkKey is a key and its frame, at the end of 5,000 lines.
func BenchmarkKey(b *testing.B) {
	w, _ := open(b, script(5000))
	press(w, key.ModShortcut, key.NameEnd)
	for b.Loop() {
		w.Type("x")
		press(w, 0, key.NameDeleteBackward)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/2000/float64(b.N), "ms/key")
}

// BenchmarkPage is a frame of 40 lines that were not seen before.
func BenchmarkPage(b *testing.B) {
	w, e := open(b, script(5000))
	for b.Loop() {
		press(w, 0, key.NamePageDown)
		if e.caret == e.end() {
			e.ShowLine(1)
		}
	}
}

func TestReplace(t *testing.T) {
	const before = "host:80 HOST\nhost host\xff"
	w, e := open(t, before)
	want := func(text string) {
		t.Helper()
		if e.Text() != text {
			t.Fatalf("the text is %q, want %q", e.Text(), text)
		}
	}
	press(w, key.ModShortcut, "H")
	w.Type("host")
	w.Click("Replace with")
	w.Type("db-host")
	press(w, 0, key.NameReturn, key.NameReturn)
	want("db-host:80 db-host\nhost host\xff")
	w.Click("Undo")
	w.Click("Undo")
	w.Click("Aa")
	w.Click("Replace all")
	w.See("Replaced 3 matches")
	want("db-host:80 HOST\ndb-host db-host\xff")
	w.Click("Undo")
	want(before)
}
