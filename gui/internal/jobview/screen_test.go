package jobview

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gioui.org/layout"

	"hearth/agentcore/schedule"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pagetest"
	"hearth/store/config"
)

type window struct {
	*pagetest.Window
	shown string
}

func (w *window) ShowSwarm(id string) { w.shown = id }

func (w *window) RunJob(j schedule.Job, done func(schedule.Run, error)) {
	page.Go(w.Env, func(ctx context.Context) (schedule.Run, error) {
		r, _, err := schedule.Store{Core: w.Env.Core}.RunNow(ctx, j.ID, config.Default())
		return r, err
	}, done)
}

func TestAJobFromItsFormToItsRemoval(t *testing.T) {
	w, dir := &window{Window: pagetest.New(t.Context(), t, config.Default())}, t.TempDir()
	s := New(w.Env, w)
	w.Content = func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, w.Env.UI) }
	s.Add(swarm.Spec{Script: "touch made", Dir: dir})
	w.Click("Save")
	w.See("A job needs a name")
	s.editor.name.SetText("make")
	s.editor.zone.SetText("Asia/Tokyo")
	w.Click("Presets")
	w.Click("mondays at 08:00")
	w.See("Next: Mon", "08:00 JST")
	w.Click("Save")
	w.See("read-only", "Disabled", "Mondays at 08:00 · this computer")

	w.Click("Run now")
	w.See("Needs approval")
	if _, err := os.Stat(filepath.Join(dir, "made")); err == nil {
		t.Fatal("a read-only job made a file")
	}
	w.Click("More")
	w.Click("Allow changes…")
	w.Click("Allow changes")
	w.See("\nmay change\n")
	w.Click("Run now")
	w.See("\nDone\n")
	w.Click("Results")
	if _, err := os.Stat(filepath.Join(dir, "made")); err != nil || w.shown == "" {
		t.Fatalf("%v; the results of %q are shown", err, w.shown)
	}
	w.Click("Enable make")
	w.See("Next: Mon")
	w.Click("More")
	w.Click("Remove…")
	w.Click("Remove")
	w.See("No jobs yet")
	s.Actions()[0].Do(layout.Context{})
	w.See("New job")
}
