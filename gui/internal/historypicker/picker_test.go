package historypicker

import (
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"

	"hearth/gui/internal/pagetest"
	"hearth/sessions"
	"hearth/store/config"
)

func open(t *testing.T) (w *pagetest.Window, inserted *string) {
	t.Setenv("HOME", t.TempDir())
	w, inserted = pagetest.New(t.Context(), t, config.Default()), new(string)
	for i, c := range []sessions.Command{
		{Text: "make test", Dir: "/shop"},
		{Text: "make deploy", Host: "web", Dir: "/shop", Status: 2},
		{Text: "for i in 1 2\ndo make $i; done", Dir: "/tmp"},
		{Text: "make test", Dir: "/blog"},
	} {
		c.Started = time.Unix(int64(i), 0)
		w.Env.Core.Commands.Add(c)
	}
	Open(w.Env, Pane{Dir: "/shop", Insert: func(command string) { *inserted = command }})
	w.See("make deploy", "web:/shop", "status 2")
	return w, inserted
}

func TestEnterInsertsTheCommandWithItsLineBreaks(t *testing.T) {
	w, inserted := open(t)
	w.Type("MAKE")
	w.Send(key.Event{Name: key.NameDownArrow})
	w.Send(key.Event{Name: key.NameReturn})
	if *inserted != "for i in 1 2\ndo make $i; done" {
		t.Errorf("inserted %q", *inserted)
	}
}

func TestThisFolderMeansOnThisMachine(t *testing.T) {
	w, _ := open(t)
	w.Send(key.Event{Name: "D", Modifiers: key.ModAlt})
	if text := w.Text(); !strings.Contains(text, "make test") || strings.Contains(text, "deploy") || strings.Contains(text, "/blog") {
		t.Errorf("the picker shows:\n%s", text)
	}
}

func TestACommandCanBeForgottenAndTheHistoryCleared(t *testing.T) {
	w, _ := open(t)
	stored := func(n int) func() bool {
		return func() bool {
			entries, err := w.Env.Core.Commands.List()
			return err == nil && len(entries) == n
		}
	}
	w.Send(key.Event{Name: key.NameDeleteForward, Modifiers: key.ModShift})
	w.Until("history without both runs of make test", stored(2))
	w.Click("Clear…")
	w.Click("Clear")
	w.See("Deleted 2 commands.")
	w.Until("empty history", stored(0))
}
