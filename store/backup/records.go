package backup

import (
	"encoding/json"
	"slices"
	"strings"

	"hearth/store"
)

// The store keys of the records that are useless without an encryption key. docs/data.md describes them.
const (
	secretPrefix = "secret/"
	vaultKey     = "vault/main"
	runPrefix    = "run/"
	copyPrefix   = "run-copy/"
)

// firstSealedVersion is the version from which a copy for undo is encrypted.
const firstSealedVersion = 2

// record is a store.Entry. A key may hold a path, which need not be UTF-8.
type record struct {
	Key   []byte `json:"key"`
	Value []byte `json:"value"`
}

func isSecret(e store.Entry) bool { return strings.HasPrefix(e.Key, secretPrefix) }
func isCopy(e store.Entry) bool   { return strings.HasPrefix(e.Key, copyPrefix) }

func isSealedCopy(e store.Entry) bool {
	var envelope struct{ Version int }
	return isCopy(e) && json.Unmarshal(e.Value, &envelope) == nil && envelope.Version >= firstSealedVersion
}

func hasSecrets(entries []store.Entry) bool      { return slices.ContainsFunc(entries, isSecret) }
func hasSealedCopies(entries []store.Entry) bool { return slices.ContainsFunc(entries, isSealedCopy) }

func withoutVault(entries []store.Entry) []store.Entry {
	return slices.DeleteFunc(entries, func(e store.Entry) bool { return isSecret(e) || e.Key == vaultKey })
}

// withoutCopies leaves out the copies for undo of every run that has a plain one, or of all runs unless keepSealed is set.
// Those runs then no longer offer undo. It also returns how many they are.
func withoutCopies(entries []store.Entry, keepSealed bool) ([]store.Entry, int) {
	runOf := func(e store.Entry) string {
		id, _, _ := strings.Cut(strings.TrimPrefix(e.Key, copyPrefix), "/")
		return runPrefix + id
	}
	dropped := map[string]bool{}
	for _, e := range entries {
		if isCopy(e) && (!keepSealed || !isSealedCopy(e)) {
			dropped[runOf(e)] = true
		}
	}
	var kept []store.Entry
	for _, e := range entries {
		if dropped[e.Key] {
			e.Value = withoutFiles(e.Value)
		}
		if !isCopy(e) || !dropped[runOf(e)] {
			kept = append(kept, e)
		}
	}
	return kept, len(dropped)
}

// withoutFiles takes the list of edited files out of a run's record. A damaged record stays as it is.
func withoutFiles(value []byte) []byte {
	var run struct {
		Version int                        `json:"version"`
		Record  map[string]json.RawMessage `json:"record"`
	}
	if json.Unmarshal(value, &run) != nil {
		return value
	}
	delete(run.Record, "files")
	changed, _ := json.Marshal(run) // it was JSON a moment ago
	return changed
}

// dropCopies does to a store what withoutCopies does to a list.
func dropCopies(records *store.Store) error {
	copies, err := records.Scan(copyPrefix)
	if err != nil {
		return err
	}
	runs, err := records.Scan(runPrefix)
	if err != nil {
		return err
	}
	var ops []store.Op
	for _, e := range copies {
		ops = append(ops, store.Op{Kind: store.Delete, Entry: store.Entry{Key: e.Key}})
	}
	runs, _ = withoutCopies(append(runs, copies...), false)
	for _, e := range runs {
		ops = append(ops, store.Op{Entry: e})
	}
	return records.Batch(ops...)
}
