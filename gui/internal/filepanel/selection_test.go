package filepanel

import (
	"os"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"hearth/gui/internal/drop"
	"hearth/sessions/files"
)

func (w *window) shift(name key.Name) { w.send(key.Event{Name: name, Modifiers: key.ModShift}) }

func (w *window) choose(item string) {
	w.Helper()
	w.click("More", pointer.ButtonPrimary)
	w.click(item, pointer.ButtonPrimary)
}

func TestActionsTakeAllMarkedFiles(t *testing.T) {
	dir := fill(t, t.TempDir(), "a", "b", "c", "d", "sub/e")
	w := newWindow(t, sourceOf("", files.Local(), dir))
	check(t, os.Chmod(dir+"/sub", 0o700|os.ModeSetgid))
	w.shift(key.NameDownArrow)
	w.press(key.NameF9)
	w.typeText("750")
	w.press(key.NameReturn)
	w.until("the new modes", func() bool {
		folder, _ := os.Stat(dir + "/sub")
		file, _ := os.Stat(dir + "/a")
		return folder.Mode() == os.ModeDir|os.ModeSetgid|0o750 && file.Mode() == 0o750
	})
	w.idle()

	w.ctrl(key.NameDownArrow)
	w.ctrl(key.NameDownArrow)
	w.ctrl(key.NameSpace)
	fill(t, dir, "0") // the marks stay with their names
	w.press(key.NameF5)
	w.lists("sub 0 a b >c d")
	w.press(key.NameDeleteForward)
	w.see("sub, a and c in")
	w.click("Delete", pointer.ButtonPrimary)
	w.until("the deletion", func() bool { return len(w.browser.rows) == 3 })
	for _, name := range []string{"0", "b", "d"} {
		holds(t, dir+"/"+name, dir+"/"+name)
	}
}

func TestSortingFilteringAndANewFile(t *testing.T) {
	dir := fill(t, t.TempDir(), "a.log", "b.txt", "long name.log", "sub/e")
	check(t, os.Chtimes(dir+"/b.txt", time.Time{}, time.Now().Add(time.Hour)))
	check(t, os.Chtimes(dir+"/a.log", time.Time{}, time.Now().Add(-time.Hour)))
	w := newWindow(t, sourceOf("", files.Local(), dir))
	w.choose("Sort by size")
	w.lists(">sub long name.log a.log b.txt")
	w.choose("Sort by time")
	w.lists(">sub b.txt long name.log a.log")
	w.choose("Sort by time")
	w.lists(">sub a.log long name.log b.txt")
	w.choose("Sort by name")

	w.ctrl("F")
	w.typeText("*.LOG")
	w.lists(">a.log long name.log")
	w.press(key.NameEscape)
	w.ctrl("N")
	w.typeText("b.txt")
	w.press(key.NameReturn)
	w.see("already exists")
	w.typeText("2") // before the name
	w.press(key.NameReturn)
	w.lists("sub >2b.txt a.log b.txt long name.log")
	holds(t, dir+"/b.txt", dir+"/b.txt")
}

func TestDropsAreQueuedAndOneAnswerCanServeAll(t *testing.T) {
	w, server, dir := hostWindow(t)
	fill(t, w.home, "a", "b", "c", "d", "e")
	fill(t, dir, "c", "d")
	dropped := func(names ...string) (items []drop.Item) {
		for _, name := range names {
			items = append(items, drop.Item{Path: w.home + "/" + name})
		}
		return items
	}
	server.Proxy.Freeze(true)
	for _, names := range [][]string{{"a"}, {"b"}, {"c", "d", "e"}} {
		w.takeDrop(dropped(names...))
	}
	w.see("Queued")
	if strings.Count(w.text(), "Queued") != 1 {
		t.Errorf("the panel shows:\n%s", w.text())
	}
	server.Proxy.Freeze(false)
	w.see("already exists")
	w.click("Do the same for the others that exist", pointer.ButtonPrimary)
	w.click("Replace", pointer.ButtonPrimary)
	w.see("Uploaded 3 files")
	w.idle()
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		holds(t, dir+"/"+name, w.home+"/"+name)
	}
}

func TestOnlyTheSwitchedRightChangesWhereModesDiffer(t *testing.T) {
	dir := fill(t, t.TempDir(), "key", "script")
	check(t, os.Chmod(dir+"/key", 0o600))
	check(t, os.Chmod(dir+"/script", 0o755))
	w := newWindow(t, sourceOf("", files.Local(), dir))
	w.lists(">key script")
	w.ctrl("A")
	w.press(key.NameF9)
	w.click("Group: Write", pointer.ButtonPrimary)
	w.click("Apply", pointer.ButtonPrimary)
	w.until("the new modes", func() bool {
		rows := w.browser.rows
		return len(rows) == 2 && rows[0].Mode.Perm() == 0o620 && rows[1].Mode.Perm() == 0o775
	})
}
