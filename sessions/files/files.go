package files

import (
	"context"
	"io"
	"io/fs"
	"time"

	"hearth/internal/replace"
)

// FS is the files of one machine. It is safe for concurrent use. A call to a
// host waits for as long as its link is frozen.
type FS interface {
	// Home is the user's folder.
	Home() (string, error)
	// List returns a folder's entries in any order, without following links.
	List(ctx context.Context, dir string) ([]Entry, error)
	// Stat describes a file, following links.
	Stat(name string) (Entry, error)
	// Lstat is Stat, but describes a link itself.
	Lstat(name string) (Entry, error)
	ReadLink(name string) (string, error)
	// Open reads a file from an offset on, fastest through io.Copy.
	Open(name string, offset int64) (io.ReadCloser, error)
	// RealPath resolves all links in an absolute or relative name.
	RealPath(name string) (string, error)
	// Checksum returns the SHA-256 of a file's first bytes. It fails on a host without a shell.
	Checksum(name string, size int64) (string, error)
	// System is what package replace writes through.
	System() replace.System
	// ExplainWrite turns an error of System into one that is ready to be shown.
	ExplainWrite(name string, err error) error
	// Mkdir makes a folder that must not exist, with the usual permissions.
	Mkdir(name string) error
	Symlink(target, name string) error
	// SetLike gives a file or folder the permissions and time of like.
	SetLike(name string, like Entry) error
	// Chmod sets the permissions of a file, following links.
	Chmod(name string, mode fs.FileMode) error
	// Rename fails with fs.ErrExist if the new name is taken.
	Rename(from, to string) error
	// Remove deletes a file, a link or an empty folder.
	Remove(name string) error
}

// Entry describes a file, a folder or a link. Its name may hold any bytes; see Shown.
type Entry struct {
	Name     string
	Size     int64
	Mode     fs.FileMode
	Modified time.Time
}

func entryOf(info fs.FileInfo) Entry {
	return Entry{Name: info.Name(), Size: max(info.Size(), 0), Mode: info.Mode(), Modified: info.ModTime()}
}

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode&fs.ModeSymlink != 0 }

// IsSpecial reports whether the entry is a device, a socket or a pipe.
func (e Entry) IsSpecial() bool { return !e.Mode.IsRegular() && !e.Mode.IsDir() && !e.IsLink() }
