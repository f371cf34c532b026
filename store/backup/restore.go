package backup

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/store"
	"hearth/store/config"
)

const (
	maxUnpacked   = 16 << 30
	maxRecordLine = 128 << 20
	maxSettings   = 16 << 20
	batchBytes    = 4 << 20
)

// Restored says what Restore did.
type Restored struct {
	Header
	// Aside is the folder that holds what was replaced, or empty if there was nothing.
	Aside string
	// Notes say what became of the vault and of undo.
	Notes []string
}

// Restore puts a backup in place of the home's records, settings, layout and journals, and moves those aside. It
// changes nothing until all of the backup has been read, and prepare has succeeded on it in a separate staging home.
func Restore(ctx context.Context, name string, dirs config.Dirs, o Options, prepare func(config.Dirs) error) (r Restored, _ error) {
	archive, err := zip.OpenReader(name)
	if errors.As(err, new(*fs.PathError)) {
		return r, fmt.Errorf("cannot read the backup (%w); name the zip file that `hearth backup` made", err)
	} else if err != nil {
		return r, errUnfit(name, err)
	}
	defer archive.Close()
	if r.Header, err = readHeader(&archive.Reader); err != nil {
		return r, errUnfit(name, err)
	} else if r.Version > version {
		return r, fmt.Errorf("%s was made by a newer Hearth; update Hearth to restore it", name)
	}
	release, err := store.LockExclusive(dirs.Data)
	if err != nil {
		return r, err
	}
	defer release()

	if _, err := recoverLocked(dirs); err != nil {
		return r, err
	}
	stage := stageOf(dirs)
	if err := errors.Join(unpackRecords(&archive.Reader, stage, r.Records), unpackFiles(&archive.Reader, stage)); err != nil {
		err = fmt.Errorf("nothing was restored from %s (%w); check the free space, or use another backup", name, err)
		return r, errors.Join(err, os.RemoveAll(stage))
	}
	r.Notes, err = r.Keys.unlock(ctx, stage, dirs.Data, o.Passphrase)
	if err == nil {
		err = cmp.Or(prepare(config.Dirs{Config: stage, Data: stage, Cache: dirs.Cache}), ctx.Err())
	}
	if err != nil {
		return r, errors.Join(fmt.Errorf("nothing was restored from %s: %w", name, err), os.RemoveAll(stage))
	}
	r.Aside, err = startSwap(dirs)
	return r, err
}

func errUnfit(name string, cause error) error {
	return fmt.Errorf("%s is not a whole backup of Hearth (%w), so nothing was restored; use a file from `hearth backup`", name, cause)
}

func readHeader(archive *zip.Reader) (h Header, _ error) {
	var size uint64
	for _, f := range archive.File {
		size += min(f.UncompressedSize64, maxUnpacked+1)
		if size > maxUnpacked {
			return h, fmt.Errorf("it unpacks to more than %d GiB", maxUnpacked>>30)
		}
		if f.Name == configName && f.UncompressedSize64 > maxSettings {
			return h, fmt.Errorf("its settings are larger than %d MiB", maxSettings>>20)
		}
	}
	file, err := archive.Open(headerName)
	if err != nil {
		return h, err
	}
	defer file.Close()
	return h, json.NewDecoder(io.LimitReader(file, 1<<20)).Decode(&h)
}

func unpackRecords(archive *zip.Reader, stage string, count int) (err error) {
	file, err := archive.Open(recordsName)
	if err != nil {
		return err
	}
	defer file.Close()
	records := store.New(stage)
	defer func() { err = errors.Join(err, records.Close()) }()
	var ops []store.Op
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxRecordLine)
	for size := 0; lines.Scan(); count-- {
		var next record
		if err := json.Unmarshal(lines.Bytes(), &next); err != nil {
			return fmt.Errorf("its records are damaged: %w", err)
		}
		ops = append(ops, store.Op{Entry: store.Entry{Key: string(next.Key), Value: next.Value}})
		size += len(next.Key) + len(next.Value)
		if size > batchBytes {
			if err := records.Batch(ops...); err != nil {
				return err
			}
			ops, size = nil, 0
		}
	}
	if lines.Err() != nil || count != 0 {
		return fmt.Errorf("its records are damaged: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
	}
	return records.Batch(ops...)
}

func unpackFiles(archive *zip.Reader, stage string) error {
	for _, f := range archive.File {
		top, _, _ := strings.Cut(f.Name, "/")
		if top != configName && !slices.Contains(dataNames, top) || f.FileInfo().IsDir() {
			continue
		}
		local, err := filepath.Localize(f.Name) // refuses a name that leads out of the folder
		if err == nil {
			err = unpackFile(f, filepath.Join(stage, local))
		}
		if err != nil {
			return fmt.Errorf("%q: %w", f.Name, err)
		}
	}
	return nil
}

func unpackFile(f *zip.File, path string) error {
	in, err := f.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if err := writeFile(path, in); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, f.Modified)
}

func writeFile(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Sync(), out.Close())
}
