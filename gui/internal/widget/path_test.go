package widget

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"
)

// pathWindow is a dialog with a path field, in a home folder with a few files.
type pathWindow struct {
	*window
	field    *Field
	home     string
	accepted string
}

func newPathWindow(t *testing.T, kind PathKind, text string) *pathWindow {
	w := &pathWindow{window: newWindow(t, func(layout.Context, *UI) {}), home: t.TempDir()}
	t.Setenv("HOME", w.home)
	for _, name := range []string{"Documents/plan one.md", "Documents/plan two.md", "Downloads/model.gguf", "Dockerfile", ".ssh/id"} {
		path := filepath.Join(w.home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w.field = &Field{Label: "Path", Path: Path{Kind: kind}}
	w.field.SetText(text)
	accept := Action{Label: "Open", Do: func(layout.Context) { w.accepted = w.field.Text() }}
	dialog := &Dialog{Title: "Which?", Focus: w.field.Tag(), Body: w.field.Widget(w.ui), Default: "Open", Actions: []Action{accept}}
	dialog.Open(w.ui)
	w.settle()
	return w
}

// see draws frames until a folder that has the label has been read.
func (w *pathWindow) see(label string) {
	w.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !w.shows(label); w.settle() {
		if time.Now().After(deadline) {
			w.t.Fatalf("nothing is labelled %q; the field holds %q", label, w.field.Text())
		}
		time.Sleep(time.Millisecond)
	}
}

func TestTabCompletesAPathAsAShellDoes(t *testing.T) {
	w := newPathWindow(t, FilePath, "")
	w.typeText("~/docu")
	w.see("Documents/")
	w.press(key.NameTab)
	equal(t, "one match", w.field.Text(), "~/Documents/")
	w.see("plan two.md")
	w.press(key.NameTab)
	equal(t, "the common start", w.field.Text(), "~/Documents/plan ")
	w.press(key.NameTab, key.NameDownArrow, key.NameReturn)
	equal(t, "the second match", w.field.Text(), "~/Documents/plan two.md")
	equal(t, "accepted by the Enter that chose it", w.accepted, "")
	w.press(key.NameReturn)
	equal(t, "accepted", w.accepted, "~/Documents/plan two.md")
}

func TestEscapeClosesTheSuggestionsBeforeTheDialog(t *testing.T) {
	w := newPathWindow(t, FolderPath, "")
	w.typeText("~/")
	w.see("Downloads/")
	equal(t, "a file or a hidden folder is offered", w.shows("Dockerfile") || w.shows(".ssh/"), false)
	w.press(key.NameEscape)
	equal(t, "suggestions", w.shows("Downloads/"), false)
	equal(t, "dialog", w.shows("Which?"), true)
	w.press(key.NameEnd)
	w.typeText(".")
	w.see(".ssh/")
	w.click(".ssh/")
	equal(t, "after a click", w.field.Text(), "~/.ssh/")
}

func TestBrowsingFindsAFile(t *testing.T) {
	w := newPathWindow(t, FilePath, "~/gone/file")
	w.click("Browse…")
	w.see("Documents/")
	w.click("Documents/")
	w.see("plan one.md")
	w.click("../")
	w.see("Downloads/")
	w.typeText("dow")
	w.press(key.NameReturn)
	w.see("model.gguf")
	w.click("model.gguf")
	w.press(key.NameReturn)
	equal(t, "accepted", w.accepted, filepath.Join(w.home, "Downloads", "model.gguf"))
}

func TestBrowsingKeepsTheNameOfANewFile(t *testing.T) {
	w := newPathWindow(t, NewFilePath, "~/report.html")
	w.send(key.Event{Name: "O", Modifiers: key.ModShortcut})
	w.see("Documents/")
	w.click("Documents/")
	w.see("plan one.md")
	w.click("Save here")
	equal(t, "the field", w.field.Text(), filepath.Join(w.home, "Documents", "report.html"))
}

func TestTheProgramOfACommandLineIsCompletedInFullAndQuoted(t *testing.T) {
	w := newPathWindow(t, CommandPath, "")
	w.typeText("~/Documents/plan o")
	w.see("plan one.md")
	w.press(key.NameTab)
	equal(t, "the field", w.field.Text(), "'"+w.home+"/Documents/plan one.md'")
}
