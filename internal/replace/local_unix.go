//go:build unix

package replace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/pkg/xattr"
)

func ownerOf(info fs.FileInfo) (uid, gid int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

// CopyAttributes implements System.
func (Local) CopyAttributes(old File, draft string) bool {
	info, err := os.Stat(old.Path)
	if err != nil || info.Sys().(*syscall.Stat_t).Nlink > 1 || hasHiddenACL(old.Path) || hasHiddenACL(draft) {
		return false
	}
	// Through the open file, so that the folder's owner cannot swap the draft for a link.
	file, err := os.OpenFile(draft, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	// In this order, because a change of owner clears the setuid bits and the capabilities.
	return file.Chown(ownerOf(info)) == nil && copyExtendedAttributes(old.Path, file) == nil && file.Chmod(info.Mode()) == nil
}

// hasHiddenACL is for macOS. On Linux an ACL is one of the extended attributes.
func hasHiddenACL(name string) bool {
	if runtime.GOOS != "darwin" {
		return false
	}
	listing, err := exec.Command("/bin/ls", "-lde", "--", name).Output()
	return err != nil || bytes.Count(listing, []byte("\n")) > 1
}

func copyExtendedAttributes(from string, to *os.File) error {
	wanted, err := xattr.List(from)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	if err != nil {
		return err
	}
	values := map[string][]byte{}
	for _, name := range wanted {
		if values[name], err = xattr.Get(from, name); err != nil {
			return err
		}
	}
	// A new file inherits some, such as its folder's default ACL.
	inherited, err := xattr.FList(to)
	if err != nil {
		return err
	}
	for _, name := range inherited {
		if _, keep := values[name]; keep {
			continue
		}
		if err := xattr.FRemove(to, name); err != nil {
			return err
		}
	}
	for name, value := range values {
		if has, err := xattr.FGet(to, name); err == nil && bytes.Equal(has, value) {
			continue
		}
		if err := xattr.FSet(to, name, value); err != nil {
			return err
		}
	}
	return nil
}

// running reports whether a process of this computer can still write.
func running(pid int) bool {
	if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return false
	}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // only Linux has it
	const zombie = ") Z "
	return !bytes.Contains(stat, []byte(zombie))
}
