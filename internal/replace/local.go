package replace

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Local is this computer.
type Local struct{}

// Home implements System.
func (Local) Home() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.ToSlash(home), err
}

// Resolve implements System.
func (Local) Resolve(name string) (File, error) {
	info, err := os.Stat(name)
	target, linkErr := os.Readlink(name)
	isLink := linkErr == nil
	if isLink && errors.Is(err, fs.ErrNotExist) {
		return File{}, danglingLink(target)
	}
	if isLink && err == nil && info.Mode().IsRegular() {
		name, err = filepath.EvalSymlinks(name)
	}
	if err != nil {
		return File{}, err
	}
	uid, gid := ownerOf(info)
	return File{Path: filepath.ToSlash(name), Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime(), UID: uid, GID: gid}, nil
}

// Names implements System.
func (Local) Names(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// Open implements System.
func (Local) Open(name string) (io.ReadCloser, error) { return os.Open(name) }

// CheckWritable implements System.
func (Local) CheckWritable(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// MkdirAll implements System.
func (Local) MkdirAll(folder string) error { return os.MkdirAll(folder, 0o777) }

// Create implements System.
func (Local) Create(name string, content io.Reader, mode fs.FileMode, sync bool) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return notCreatedError{err}
	}
	if mode != Usual {
		_ = file.Chmod(mode.Perm()) // some disks, such as FAT, have no modes
	}
	return fillLocal(file, content, sync)
}

// Continue implements System.
func (Local) Continue(name string, offset int64, content io.Reader, sync bool) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return errors.Join(err, file.Close())
	}
	return fillLocal(file, content, sync)
}

func fillLocal(file *os.File, content io.Reader, sync bool) error {
	_, err := io.Copy(file, content)
	if err == nil && sync {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// CopyContent implements System.
func (Local) CopyContent(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	size, err := io.Copy(target, source)
	if err == nil {
		err = cmp.Or(target.Truncate(size), target.Sync())
	}
	return cmp.Or(err, target.Close())
}

// Chmod implements System.
func (Local) Chmod(name string, mode fs.FileMode) error { return os.Chmod(name, mode) }

// SetModified implements System.
func (Local) SetModified(name string, modified time.Time) error {
	return os.Chtimes(name, time.Time{}, modified)
}

// RenameNew implements System.
func (Local) RenameNew(from, to string) error {
	// Unlike a rename, a link fails if the name is taken.
	if os.Link(from, to) == nil {
		return os.Remove(from)
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// RenameOver implements System.
func (Local) RenameOver(from, to string) error { return os.Rename(from, to) }

// Remove implements System.
func (Local) Remove(name string) error { return os.Remove(name) }
