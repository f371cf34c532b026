package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"hearth/internal/replace"
)

type local struct{}

// Local returns this computer's files.
func Local() FS { return local{} }

func (local) Home() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.ToSlash(home), err
}

// rooted fixes what path.Dir makes of C:/Users: to Windows, C: alone is the current folder on that drive.
func rooted(name string) string {
	if name != "" && name == filepath.VolumeName(name) {
		return name + "/"
	}
	return name
}

func (local) List(ctx context.Context, dir string) ([]Entry, error) {
	found, err := os.ReadDir(rooted(dir))
	if err != nil {
		return nil, explain(dir, err)
	}
	entries := make([]Entry, 0, len(found))
	for _, item := range found {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch info, err := item.Info(); {
		case err == nil:
			entries = append(entries, withUsualMode(entryOf(info)))
		case !errors.Is(err, fs.ErrNotExist): // else it was deleted meanwhile
			return nil, explain(dir, err)
		}
	}
	return entries, nil
}

func (local) Stat(name string) (Entry, error)  { return describeHere(os.Stat, name) }
func (local) Lstat(name string) (Entry, error) { return describeHere(os.Lstat, name) }

func describeHere(stat func(string) (fs.FileInfo, error), name string) (Entry, error) {
	e, err := describe(stat, explain, rooted(name))
	return withUsualMode(e), err
}

// withUsualMode keeps an upload from being writable by all, which is how Windows reports every file.
func withUsualMode(e Entry) Entry {
	if runtime.GOOS == "windows" {
		e.Mode &^= 0o022
	}
	return e
}

func describe(stat func(string) (fs.FileInfo, error), explain func(string, error) error, name string) (Entry, error) {
	info, err := stat(name)
	if err != nil {
		return Entry{}, explain(name, err)
	}
	return entryOf(info), nil
}

func (local) ReadLink(name string) (string, error) {
	target, err := os.Readlink(name)
	return target, explain(name, err)
}

func (local) Open(name string, offset int64) (io.ReadCloser, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, explain(name, err)
	}
	if offset > 0 {
		if _, err := f.Seek(offset, io.SeekStart); err != nil {
			return nil, explain(name, errors.Join(err, f.Close()))
		}
	}
	return localFile{f}, nil
}

func (l local) Checksum(name string, size int64) (string, error) {
	f, err := l.Open(name, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(f, size))
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (local) Chmod(name string, mode fs.FileMode) error { return explain(name, os.Chmod(name, mode)) }

// localFile explains its errors, so that a copy does not blame them on its other end.
type localFile struct{ file *os.File }

func (f localFile) Close() error { return explain(f.file.Name(), f.file.Close()) }

func (f localFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, explain(f.file.Name(), err)
}

func (local) RealPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	return filepath.ToSlash(resolved), explain(name, err)
}

func (local) System() replace.System                    { return replace.Local{} }
func (local) ExplainWrite(name string, err error) error { return explain(name, err) }

func (local) Mkdir(name string) error           { return explain(name, os.Mkdir(name, 0o777)) }
func (local) Symlink(target, name string) error { return explain(name, os.Symlink(target, name)) }
func (local) Remove(name string) error          { return explain(name, os.Remove(name)) }

func (local) SetLike(name string, like Entry) error {
	return explain(name, cmp.Or(os.Chtimes(name, time.Time{}, like.Modified), os.Chmod(name, like.Mode.Perm())))
}

func (local) Rename(from, to string) error {
	if taken, err := os.Lstat(to); err == nil {
		// A disk that ignores letter case finds the file itself under its new name.
		if old, err := os.Lstat(from); err != nil || !strings.EqualFold(from, to) || !os.SameFile(old, taken) {
			return explain(to, fs.ErrExist)
		}
	}
	return explain(from, os.Rename(from, to))
}
