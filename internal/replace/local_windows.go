package replace

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"
)

func ownerOf(fs.FileInfo) (uid, gid int) { return 0, 0 }

// CopyAttributes implements System. Only a write in place keeps the owner and the alternate data streams.
func (Local) CopyAttributes(File, string) bool { return false }

// running reports whether a process of this computer can still write.
func running(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing was written
	event, _ := windows.WaitForSingleObject(process, 0)
	return event != windows.WAIT_OBJECT_0
}
