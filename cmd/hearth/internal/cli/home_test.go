package cli

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"hearth/store"

	"github.com/rogpeppe/go-internal/testscript"
)

// The folders in testdata/homes are as a release left them, and are never changed. A new format adds another.
func TestHomesAndBackups(t *testing.T) {
	runScripts(t, "homes", scriptCommands{"home": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.Getenv("HEARTH_HOME"), os.DirFS(filepath.Join("testdata", "homes", args[0]))))
	}, "damage": damageRecord})
}

// damageRecord is "damage KEY VALUE". A key that ends in a slash means the first record under it.
// The record's ID is left in $ID.
func damageRecord(ts *testscript.TestScript, _ bool, args []string) {
	records, key := store.New(filepath.Join(ts.Getenv("HEARTH_HOME"), "data")), args[0]
	if strings.HasSuffix(key, "/") {
		entries, err := records.Scan(key)
		ts.Check(err)
		key = entries[0].Key
	}
	ts.Setenv("ID", path.Base(key))
	ts.Check(records.Batch(store.Op{Entry: store.Entry{Key: key, Value: []byte(args[1])}}))
	ts.Check(records.Close())
}
