package sshd

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// As root, sshd needs /run/sshd and records logins under /run and /var/log.
// Empty folders in a mount namespace of its own leave the system's as they are.
const privateFolders = `mount -n -t tmpfs -o mode=755 tmpfs /run && mkdir -m 755 /run/sshd && mount -n -t tmpfs tmpfs /var/log && exec "$@"`

func private(argv ...string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", append([]string{"-c", privateFolders, "sh"}, argv...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	return cmd
}

var isolated = sync.OnceValue(func() bool { return os.Getuid() == 0 && private("true").Run() == nil })

func command(argv ...string) *exec.Cmd {
	if isolated() {
		return private(argv...)
	}
	return exec.Command(argv[0], argv[1:]...)
}
