package replace

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
	"time"

	"github.com/pkg/sftp"
)

const (
	maxLinks = 40
	// maxRequestSize is the size that every server can read or write in one request.
	maxRequestSize = 32 << 10
)

// SFTP returns a host's files. SFTP cannot see ACLs, extended attributes or hard links, so those are left to the host's
// shell. If the account has none, every existing file is written in place.
func SFTP(client *sftp.Client, shell Shell) System {
	return &host{client: client, shell: &shellQueue{shell: shell}}
}

type host struct {
	client *sftp.Client
	shell  *shellQueue
}

func (h *host) offers(extension string) bool {
	_, ok := h.client.HasExtension(extension)
	return ok
}

func (h *host) Home() (string, error) { return h.client.Getwd() }

func (h *host) Resolve(name string) (File, error) {
	for links := range maxLinks {
		info, err := h.client.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) && links > 0 {
			return File{}, danglingLink(name)
		}
		if err != nil {
			return File{}, err
		}
		if info.Mode().Type() != fs.ModeSymlink {
			stat := info.Sys().(*sftp.FileStat)
			return File{
				Path:     name,
				Mode:     info.Mode(),
				Size:     info.Size(),
				Modified: info.ModTime(),
				UID:      int(stat.UID),
				GID:      int(stat.GID),
			}, nil
		}
		// The host may forbid following a link, such as another user's in /tmp.
		if _, err := h.client.Stat(name); errors.Is(err, fs.ErrPermission) {
			return File{}, err
		}
		next, err := h.client.ReadLink(name)
		if errors.Is(err, fs.ErrPermission) {
			next, err = h.client.RealPath(name)
		}
		if err != nil {
			return File{}, err
		}
		if !path.IsAbs(next) {
			next = folderOf(name) + next
		}
		name = next
	}
	return File{}, Refusal("its links form a loop")
}

func (h *host) Names(folder string) ([]string, error) {
	entries, err := h.client.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (h *host) Open(name string) (io.ReadCloser, error) { return h.client.Open(name) }

func (h *host) CheckWritable(name string) error {
	file, err := h.client.OpenFile(name, os.O_WRONLY)
	if err != nil {
		return err
	}
	return file.Close()
}

func (h *host) MkdirAll(folder string) error { return h.client.MkdirAll(folder) }

func (h *host) Create(name string, content io.Reader, mode fs.FileMode, sync bool) error {
	if mode != Usual {
		createModes.Store(name, mode.Perm())
	}
	file, err := h.client.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	createModes.Delete(name)
	if err != nil {
		return notCreatedError{DiagnoseWriteError(h.client, name, err)}
	}
	if mode != Usual {
		_ = file.Chmod(mode.Perm()) // against the umask. Some servers have no modes; a broken link shows in the other calls
	}
	return h.fill(file, content, sync)
}

func (h *host) Continue(name string, offset int64, content io.Reader, sync bool) error {
	file, err := h.client.OpenFile(name, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, _ = file.Seek(offset, io.SeekStart) // it asks nothing of the server
	return h.fill(file, content, sync)
}

// overwrite empties a file and fills it again.
func (h *host) overwrite(name string, content io.Reader) error {
	file, err := h.client.OpenFile(name, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	return h.fill(file, content, true)
}

func (h *host) fill(file *sftp.File, content io.Reader, sync bool) error {
	_, err := upload(file, content)
	if err == nil && sync {
		err = h.sync(file)
	}
	return DiagnoseWriteError(h.client, file.Name(), cmp.Or(err, file.Close()))
}

// upload keeps many requests in flight, unless the content says that one is enough.
func upload(file *sftp.File, content io.Reader) (int64, error) {
	if sized, ok := content.(interface{ Size() int64 }); ok && sized.Size() <= maxRequestSize {
		return file.ReadFrom(content)
	}
	return file.ReadFromWithConcurrency(content, 0)
}

func (h *host) sync(file *sftp.File) error {
	if !h.offers("fsync@openssh.com") {
		return nil
	}
	if err := file.Sync(); !errors.Is(err, fs.ErrPermission) { // an old server may offer fsync and then refuse it
		return err
	}
	return nil
}

// DiagnoseWriteError looks for the cause of a failed write, since SFTP has one code for most of them.
func DiagnoseWriteError(client *sftp.Client, name string, err error) error {
	const nearlyFull = 1 << 20
	if status, ok := errors.AsType[*sftp.StatusError](err); !ok || status.FxCode() != sftp.ErrSSHFxFailure {
		return err
	}
	disk, statErr := client.StatVFS(folderOf(name) + ".")
	if statErr == nil && disk.Blocks > 0 && (disk.Bavail*disk.Frsize < nearlyFull || disk.Files > 0 && disk.Favail == 0) {
		return syscall.ENOSPC
	}
	return err
}

func (h *host) CopyAttributes(old File, draft string) bool {
	if !h.offers("posix-rename@openssh.com") || !h.shell.succeeds(`$gnu && `+copyAttributes, old.Path, draft) {
		return false
	}
	// cp silently skips an owner that it cannot set.
	now, err := h.Resolve(draft)
	return err == nil && now.UID == old.UID && now.GID == old.GID && now.Mode == old.Mode
}

func (h *host) CopyContent(from, to string) error {
	if h.shell.succeeds(copyContent, from, to) {
		return nil
	}
	source, err := h.client.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := h.client.OpenFile(to, os.O_WRONLY)
	if err != nil {
		return err
	}
	// One read of this size goes out as concurrent requests, and so does one write.
	buffer := make([]byte, 1<<20)
	size, err := io.CopyBuffer(struct{ io.Writer }{target}, struct{ io.Reader }{source}, buffer)
	if err == nil {
		err = cmp.Or(target.Truncate(size), h.sync(target))
	}
	err = cmp.Or(err, target.Close())
	if errors.Is(err, fs.ErrPermission) { // the server does not cut a file to length
		_, _ = source.Seek(0, io.SeekStart)
		return h.overwrite(to, source)
	}
	return DiagnoseWriteError(h.client, to, err)
}

func (h *host) Chmod(name string, mode fs.FileMode) error { return h.client.Chmod(name, mode) }

func (h *host) SetModified(name string, modified time.Time) error {
	return h.client.Chtimes(name, time.Now(), modified)
}

func (h *host) RenameNew(from, to string) error {
	// Checked first, since some servers overwrite the target although the protocol forbids it.
	if _, err := h.client.Lstat(to); err == nil {
		return fs.ErrExist
	}
	err := h.client.Rename(from, to)
	if err != nil {
		if _, statErr := h.client.Lstat(to); statErr == nil {
			return fs.ErrExist
		}
	}
	return err
}

func (h *host) RenameOver(from, to string) error {
	if !h.offers("posix-rename@openssh.com") {
		return errors.ErrUnsupported
	}
	return h.client.PosixRename(from, to)
}

func (h *host) Remove(name string) error { return h.client.Remove(name) }
