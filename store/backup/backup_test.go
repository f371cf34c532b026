package backup

import (
	"archive/zip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/store"
	"hearth/store/config"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asItIs(config.Dirs) error { return nil }

// home has value in a record, in its settings and in a journal. Its store is open.
func home(t *testing.T, value string) (config.Dirs, *store.Store) {
	dirs := config.DirsUnder(t.TempDir())
	records := store.New(dirs.Data)
	t.Cleanup(func() { records.Close() })
	check(t, records.Batch(
		store.Op{Entry: store.Entry{Key: "note/\xff", Value: []byte(value)}},
		store.Op{Entry: store.Entry{Key: store.Bulk + "x"}}))
	check(t, errors.Join(writeFile(dirs.File(), strings.NewReader(value)),
		writeFile(filepath.Join(dirs.Data, "journals", "a", "b"), strings.NewReader(value))))
	return dirs, records
}

func holds(t *testing.T, dirs config.Dirs, want string) {
	t.Helper()
	records := store.New(dirs.Data)
	defer records.Close()
	note, err := records.Get("note/\xff")
	check(t, err)
	settings, _ := os.ReadFile(dirs.File())
	journal, _ := os.ReadFile(filepath.Join(dirs.Data, "journals", "a", "b"))
	if got := fmt.Sprintf("%s %s %s", note, settings, journal); got != want+" "+want+" "+want {
		t.Errorf("%s has %q, want %q", dirs.Data, got, want)
	}
}

func TestARestoreKeepsWhatItReplaces(t *testing.T) {
	from, _ := home(t, "old")
	guest := store.New(from.Data)
	defer guest.Close()
	name := filepath.Join(t.TempDir(), "b.zip")
	if header, err := Write(t.Context(), name, from, guest, Options{}); err != nil || header.Records != 1 {
		t.Fatalf("%+v, %v", header, err)
	}
	if _, err := Write(t.Context(), name, from, guest, Options{}); err == nil {
		t.Error("a backup was overwritten")
	}
	to, records := home(t, "new")
	if _, err := Restore(t.Context(), name, to, Options{}, asItIs); err == nil || !strings.Contains(err.Error(), "close") {
		t.Errorf("under a running Hearth: %v", err)
	}
	check(t, records.Close())
	restored, err := Restore(t.Context(), name, to, Options{}, asItIs)
	check(t, err)
	holds(t, to, "old")
	holds(t, config.Dirs{Config: restored.Aside, Data: restored.Aside}, "new")
}

func TestSettingsThatAreTheSameAreNotWritten(t *testing.T) {
	dirs, records := home(t, "same")
	name, long := filepath.Join(t.TempDir(), "b.zip"), time.Unix(1e9, 0)
	_, err := Write(t.Context(), name, dirs, records, Options{})
	check(t, errors.Join(err, records.Close(), os.Chtimes(dirs.File(), long, long), os.Chmod(dirs.File(), 0o400)))
	_, err = Restore(t.Context(), name, dirs, Options{}, asItIs)
	check(t, err)
	if info, err := os.Stat(dirs.File()); err != nil || !info.ModTime().Equal(long) {
		t.Errorf("%v, %v", info, err)
	}
}

func TestAFailedWriteIsReportedOnce(t *testing.T) {
	dirs, _ := home(t, "old")
	closed, to := io.Pipe()
	check(t, closed.Close())
	noise := make([]byte, 1<<20)
	_, _ = rand.Read(noise) // it never fails
	if err := pack(to, Header{}, []store.Entry{{Value: noise}}, dirs); err == nil || err.Error() != io.ErrClosedPipe.Error() {
		t.Errorf("got %v", err)
	}
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	dirs, records := home(t, "old")
	name := filepath.Join(t.TempDir(), "b.zip")
	_, err := Write(t.Context(), name, dirs, records, Options{})
	check(t, errors.Join(err, records.Close()))
	whole, err := os.ReadFile(name)
	check(t, err)
	refused := func(what, want string) {
		t.Helper()
		if _, err := Restore(t.Context(), name, dirs, Options{}, asItIs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", what, err)
		}
		if aside, _ := filepath.Glob(filepath.Join(dirs.Data, "re*")); len(aside) > 0 {
			t.Errorf("%s left %q", what, aside)
		}
		holds(t, dirs, "old")
	}
	check(t, os.WriteFile(name, whole[:len(whole)-30], 0o600))
	refused("cut short", "not a whole backup")
	whole[strings.Index(string(whole), recordsName)+len(recordsName)+25] ^= 1
	check(t, os.WriteFile(name, whole, 0o600))
	refused("a flipped bit", "records are damaged")

	for want, files := range map[string][]string{
		"newer Hearth":        {headerName, `{"version":2}`},
		"records are damaged": {headerName, `{"version":1,"records":1}`, recordsName, ""},
		"invalid path":        {headerName, `{"version":1}`, recordsName, "", "journals/../../x", ""},
	} {
		var content strings.Builder
		archive := zip.NewWriter(&content)
		for ; len(files) > 0; files = files[2:] {
			out, err := archive.Create(files[0])
			check(t, err)
			fmt.Fprint(out, files[1])
		}
		check(t, errors.Join(archive.Close(), os.WriteFile(name, []byte(content.String()), 0o600)))
		refused(want, want)
	}
}
