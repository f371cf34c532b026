package backup

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/store"
	"hearth/store/config"
)

func TestTheNextStartFinishesAKilledRestore(t *testing.T) {
	// Each case has the step in the marker, and the names that had been moved out and in at the kill.
	for _, c := range []struct{ step, out, in string }{
		{stepSettings, "", ""},
		{stepMoveOut, "store", ""},
		{stepMoveIn, "store journals", ""},
		{stepMoveIn, "store journals", "store"},
		{stepMoveIn, "store journals", "store journals"},
		{"", "store", ""}, // format 1 had no marker
	} {
		dirs, records := home(t, "old")
		staged, stagedRecords := home(t, "new")
		check(t, errors.Join(records.Close(), stagedRecords.Close()))
		stage := stageOf(dirs)
		s := &swap{dirs: dirs, aside: filepath.Join(dirs.Data, asidePrefix+"x")}
		check(t, errors.Join(os.Rename(staged.Data, stage),
			os.Rename(staged.File(), filepath.Join(stage, configName)), os.Mkdir(s.aside, 0o700)))
		if c.step != "" {
			check(t, s.begin(c.step))
			shut := store.New(dirs.Data)
			if _, err := shut.Scan(""); err == nil || !strings.Contains(err.Error(), "interrupted") {
				t.Errorf("%v: the store gives %v", c, err)
			}
		}
		if c.step == stepMoveOut || c.step == stepMoveIn {
			check(t, s.swapSettings())
		}
		for name := range strings.FieldsSeq(c.out) {
			check(t, s.moveAside(name))
		}
		for name := range strings.FieldsSeq(c.in) {
			check(t, os.Rename(filepath.Join(stage, name), filepath.Join(dirs.Data, name)))
		}

		if finished, err := Recover(dirs); !finished || err != nil || exists(stage) {
			t.Fatalf("%v: %v, %v", c, finished, err)
		}
		holds(t, dirs, "new")
		holds(t, config.Dirs{Config: s.aside, Data: s.aside}, "old")
	}
}

func TestTheNextStartClearsAHalfUnpackedRestore(t *testing.T) {
	dirs, records := home(t, "old")
	check(t, errors.Join(records.Close(), os.MkdirAll(filepath.Join(stageOf(dirs), "store"), 0o700)))
	if finished, err := Recover(dirs); finished || err != nil || exists(stageOf(dirs)) {
		t.Fatalf("%v, %v", finished, err)
	}
	holds(t, dirs, "old")
}
