package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hearth/internal/replace"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/vault"
)

const (
	version     = 1
	headerName  = "hearth-backup.json"
	recordsName = "records.jsonl"
	configName  = "config.toml"
)

// dataNames are the files and folders of the data folder that are copied unchanged.
var dataNames = []string{"layout.json", "journals"}

// Header describes a backup.
type Header struct {
	Version int       `json:"version"`
	Made    time.Time `json:"made"`
	Records int       `json:"records"`
	Keys    keys      `json:"keys,omitzero"`
}

// Options are for Write and Restore. What else they need, they ask of the context's ask.Asker.
type Options struct {
	// Passphrase protects the keys of the vault and of the copies for undo.
	Passphrase string
	// NoSecrets leaves the vault out of a new backup.
	NoSecrets bool
}

// WriteResult says what Write did.
type WriteResult struct {
	Header
	// RunsWithoutUndo counts the runs whose copies for undo were left out.
	RunsWithoutUndo int
}

// Write makes the new file name. Other Hearth processes may go on working: the records are those of one moment.
func Write(ctx context.Context, name string, dirs config.Dirs, records *store.Store, o Options) (w WriteResult, _ error) {
	if exists(name) {
		return w, fmt.Errorf("%s exists already; choose another name", name)
	}
	if _, err := os.Stat(filepath.Dir(name)); errors.Is(err, fs.ErrNotExist) {
		return w, fmt.Errorf("there is no folder %s; make it, or choose another", filepath.Dir(name))
	}
	entries, err := records.Essentials()
	if err != nil {
		return w, err
	}
	// An empty vault under a keychain would only be an obstacle on another computer.
	if protection, _ := vault.New(records).Protection(); o.NoSecrets || protection == vault.Keychain && !hasSecrets(entries) {
		entries = withoutVault(entries)
	}
	w.Header = Header{Version: version, Made: time.Now().Truncate(time.Second)}
	if w.Keys, err = lockKeys(ctx, dirs.Data, records, entries, o); err != nil {
		return w, fmt.Errorf("no backup was made: %w", err)
	}
	entries, w.RunsWithoutUndo = withoutCopies(entries, w.Keys.Undo != nil)
	w.Records = len(entries)

	archive, packer := io.Pipe()
	defer archive.Close()
	defer context.AfterFunc(ctx, func() { packer.CloseWithError(ctx.Err()) })()
	go func(header Header) { packer.CloseWithError(pack(packer, header, entries, dirs)) }(w.Header)
	if err := replace.WriteStream(name, archive, replace.Options{}); err != nil {
		return w, fmt.Errorf("no backup was made (%w); check the free space and rights of %s", err, filepath.Dir(name))
	}
	return w, nil
}

func pack(to io.Writer, header Header, entries []store.Entry, dirs config.Dirs) error {
	archive := zip.NewWriter(to)
	create := func(name string, modified time.Time) (io.Writer, error) {
		entry := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
		entry.SetMode(0o600)
		return archive.CreateHeader(entry)
	}
	out, err := create(headerName, header.Made)
	if err == nil {
		err = json.NewEncoder(out).Encode(header)
	}
	if err == nil {
		out, err = create(recordsName, header.Made)
	}
	for lines := json.NewEncoder(out); err == nil && len(entries) > 0; entries = entries[1:] {
		err = lines.Encode(record{[]byte(entries[0].Key), entries[0].Value})
	}
	add := func(dir, root string) error {
		return fs.WalkDir(os.DirFS(dir), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				err = addFile(filepath.Join(dir, name), func(modified time.Time) (io.Writer, error) { return create(name, modified) })
			}
			if errors.Is(err, fs.ErrNotExist) { // never made, or just removed
				return nil
			}
			return err
		})
	}
	err = cmp.Or(err, add(dirs.Config, configName))
	for _, name := range dataNames {
		err = cmp.Or(err, add(dirs.Data, name))
	}
	return cmp.Or(err, archive.Close()) // a full disk fails every step alike
}

func addFile(path string, create func(modified time.Time) (io.Writer, error)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	out, err := create(info.ModTime())
	if err == nil {
		// A journal may be growing, and Windows refuses any read of its empty lock file.
		_, err = io.Copy(out, io.LimitReader(file, info.Size()))
	}
	return err
}
