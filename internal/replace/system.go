package replace

import (
	"io"
	"io/fs"
	"time"
)

const (
	private fs.FileMode = 0o600
	// Usual is the mode of a new file as most programs make it: open to all, less the umask. The extra bit
	// distinguishes it from an exact 0666.
	Usual = fs.ModeTemporary | 0o666
	// Closed is a mode without any permission, which a zero Mode cannot express.
	Closed = fs.ModeExclusive
)

// File describes the file that a name leads to.
type File struct {
	Path     string // its last element is not a link
	Mode     fs.FileMode
	Size     int64
	Modified time.Time
	UID, GID int
}

func (f File) sameAs(other File) bool {
	return f.Mode == other.Mode && f.Size == other.Size && f.Modified.Equal(other.Modified) && f.UID == other.UID && f.GID == other.GID
}

// System is the file operations of one machine. Paths are separated by slashes.
type System interface {
	// Home returns the user's folder.
	Home() (string, error)
	// Resolve follows symbolic links. A link that leads nowhere is a Refusal, and not fs.ErrNotExist.
	Resolve(name string) (File, error)
	// Names lists a folder.
	Names(folder string) ([]string, error)
	Open(name string) (io.ReadCloser, error)
	CheckWritable(name string) error
	MkdirAll(folder string) error
	// Create writes a file that must not exist. It has its mode before it has any content.
	Create(name string, content io.Reader, mode fs.FileMode, sync bool) error
	// Continue writes the rest of a file that Create has begun, from an offset on.
	Continue(name string, offset int64, content io.Reader, sync bool) error
	// CopyAttributes reports whether the draft now differs from the old file in content and times alone.
	// That is never so for a file with several hard links.
	CopyAttributes(old File, draft string) bool
	// CopyContent overwrites an existing file from its start, and only then cuts it to length.
	CopyContent(from, to string) error
	Chmod(name string, mode fs.FileMode) error
	SetModified(name string, modified time.Time) error
	// RenameNew fails with fs.ErrExist if the new name is taken.
	RenameNew(from, to string) error
	// RenameOver replaces a file in one step, or fails with errors.ErrUnsupported.
	RenameOver(from, to string) error
	Remove(name string) error
}

// notCreatedError marks an error of System.Create that came before any content was read.
type notCreatedError struct{ error }

func (e notCreatedError) Unwrap() error { return e.error }

func danglingLink(target string) error {
	return Refusal("it is a link to " + target + ", which does not exist; write that file instead")
}
