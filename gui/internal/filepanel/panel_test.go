package filepanel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

func TestBrowsingByKeyboardAndPointer(t *testing.T) {
	dir := fill(t, t.TempDir(), "b.txt", "Zoo/z", "docs/inner/x", ".secret")
	w := newWindow(t, sourceOf("", files.Local(), dir))
	w.lists(">docs Zoo b.txt")
	w.press(key.NameDownArrow, key.NameReturn)
	w.lists(">z")
	w.press(key.NameDeleteBackward)
	w.lists("docs >Zoo b.txt")
	w.typeText("B")
	w.ctrl("H")
	w.lists("docs Zoo .secret >b.txt")

	w.click("docs", pointer.ButtonPrimary)
	w.lists(">docs Zoo .secret b.txt")
	w.click("docs", pointer.ButtonPrimary)
	w.lists(">inner")

	w.ctrl("L")
	w.typeText("../missing")
	w.press(key.NameReturn)
	w.see("missing: no such file or folder")
	w.ctrl("L")
	w.typeText(dir + "/b.txt")
	w.press(key.NameReturn)
	w.lists("docs Zoo .secret >b.txt")

	w.press(key.NameEscape)
	if !w.router.Source().Focused(&w.shell) {
		t.Error("Esc kept the keyboard")
	}
	w.router.WakeupTime()
	w.frame()
	if at, wanted := w.router.WakeupTime(); wanted {
		t.Errorf("an idle panel wants a frame at %v", at)
	}
}

func TestItFollowsThePaneOnlyWhenThatMoves(t *testing.T) {
	dir := fill(t, t.TempDir(), "a/one", "b/two")
	w := newWindow(t, sourceOf("", files.Local(), dir))
	w.press(key.NameReturn)
	w.lists(">one")
	fill(t, dir, "a/new")
	w.Refresh()
	w.lists("new >one")
	w.source.Dir = dir + "/b"
	w.lists(">two")
	w.source.Dir = ""
	w.see("This folder is empty")

	// Another machine's rows go at once, however slow it is.
	w.source.Dir = dir
	w.lists(">a b")
	w.source = Source{Name: "slow", Dir: dir, Open: func(ctx context.Context) (files.FS, func(), error) {
		<-ctx.Done()
		return nil, nil, ctx.Err()
	}}
	w.frame()
	if len(w.browser.rows) > 0 {
		t.Error("the old rows stay")
	}
}

func TestRenameNewFolderAndDelete(t *testing.T) {
	dir := fill(t, t.TempDir(), "a", "b")
	w := newWindow(t, sourceOf("", files.Local(), dir))
	for name, problem := range map[string]string{"b": "already exists", "../c": "leads out of its folder"} {
		w.press(key.NameF2)
		w.typeText(name)
		w.press(key.NameReturn)
		w.see(problem)
		w.press(key.NameEscape)
	}
	w.press(key.NameF2)
	w.typeText("c")
	w.press(key.NameReturn)
	w.lists("b >c")
	holds(t, dir+"/c", dir+"/a")
	holds(t, dir+"/b", dir+"/b")

	w.press(key.NameF7)
	w.typeText("new")
	w.press(key.NameReturn)
	w.lists(">new b c")

	w.press(key.NameDeleteForward)
	w.see("and everything in it")
	w.press(key.NameReturn)
	w.idle()
	w.lists(">new b c")
	w.click("b", pointer.ButtonSecondary)
	if strings.Contains(w.text(), "Upload") {
		t.Error("this computer offers uploads")
	}
	w.click("Delete…", pointer.ButtonPrimary)
	w.press(key.NameLeftArrow, key.NameReturn)
	w.lists("new >c")
}

func TestActionsSayWhyTheyAreDisabled(t *testing.T) {
	w := newWindow(t, sourceOf("", files.Local(), t.TempDir()))
	expect := func(label, reason string) {
		t.Helper()
		actions := w.Actions()
		i := slices.IndexFunc(actions, func(a widget.MenuItem) bool { return strings.HasPrefix(a.Label, label) })
		if actions[i].Disabled != reason {
			t.Errorf("%s: got %q, want %q", label, actions[i].Disabled, reason)
		}
	}
	expect("Upload", "This needs a pane on an SSH host")
	expect("Delete", "No file is selected")
	expect("New folder", "")
	expect("Cancel all", "No transfer is under way")
	w.hidden = true
	w.idle()
	expect("New folder", "Open the file panel first")
}

// crowded has a large folder.
type crowded struct{ files.FS }

func (crowded) List(context.Context, string) ([]files.Entry, error) {
	entries := make([]files.Entry, 100_000)
	for i := range entries {
		entries[i].Name = fmt.Sprintf("%06d\x1b\u202e", i)
	}
	return entries, nil
}

func TestALargeFolderDrawsOnlyWhatShows(t *testing.T) {
	w := newWindow(t, sourceOf("box", crowded{files.Local()}, t.TempDir()))
	w.press(key.NameEnd)
	w.see(`099999‹U+001B›‹U+202E›`)
	if text := w.text(); len(text) > 5000 || strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("the panel shows %.5000q", text)
	}
}

func BenchmarkFrameOfALargeFolder(b *testing.B) {
	w := newWindow(b, sourceOf("box", crowded{files.Local()}, b.TempDir()))
	for b.Loop() {
		w.router.Queue(key.Event{Name: key.NamePageDown})
		w.frame()
	}
}
