// Package typedssh runs an ssh command that the user typed in a local pane.
//
// The shell integration sends the command to a link named ssh, which leads to Hearth's own program, and that calls
// [Run]. OpenSSH still logs in and owns the terminal. For a plain login it does so as a control master, so that the
// pane can share the connection without a second login, and so that a dropped link can be told from an exit and tried
// again. Any other command line goes to OpenSSH as it is.
package typedssh

import (
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Invoked reports whether a command line started Hearth's program through the link of [Install].
func Invoked(argv []string) bool {
	return len(argv) > 0 && filepath.IsAbs(argv[0]) && filepath.Base(argv[0]) == "ssh"
}

// Link is the path that the shell integration in dir runs in place of ssh.
func Link(dir string) string { return filepath.Join(dir, "ssh") }

// Login is a connection that a running command has made. The zero value stands for none.
type Login struct {
	// Socket is the control master's.
	Socket string
	// Since distinguishes one login of a command from the next.
	Since time.Time
}

// Current returns the login of the command with a process id, whose link is in dir.
func Current(dir string, pid int) Login {
	path := announcement(dir, pid)
	info, err := os.Lstat(path)
	if err != nil {
		return Login{}
	}
	socket, err := os.Readlink(path)
	if err != nil {
		return Login{}
	}
	return Login{Socket: socket, Since: info.ModTime()}
}

// NoteFolder tells the command with a process id where its shell is, so that the shell of its next login starts there.
func NoteFolder(dir string, pid int, folder string) error {
	return os.WriteFile(announcement(dir, pid)+folderSuffix, []byte(folder), 0o600)
}

const folderSuffix = ".folder"

// announcement is the symbolic link by which a command names its socket while it is logged in.
func announcement(dir string, pid int) string {
	return filepath.Join(dir, "login-"+strconv.Itoa(pid))
}
