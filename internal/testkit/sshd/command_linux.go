package sshd

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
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

var terminalsHaveTheirGroup = sync.OnceValue(func() bool {
	mounts, _ := os.ReadFile("/proc/self/mounts") // without it, nothing is known to be wrong
	lines := regexp.MustCompile(` /dev/pts devpts .*`).FindAllString(string(mounts), -1)
	return len(lines) == 0 || strings.Contains(lines[len(lines)-1], "gid=")
})

// grouplessNamespace returns the ID of a process that sees an empty /etc/group. sshd would fail to hand a terminal
// to the group tty, unless it finds no such group. All connections share the namespace, so that they can read each other's /proc.
var grouplessNamespace = sync.OnceValue(func() string {
	cmd := exec.Command("bwrap", "--dev-bind", "/", "/", "--dev-bind", "/dev/null", "/etc/group", "sh", "-c", "echo $$; exec cat")
	// Any failure here leaves the ID empty, which nsenter refuses.
	_, _ = cmd.StdinPipe() // it stays open until this process ends, and cat with it
	output, _ := cmd.StdoutPipe()
	var pid string
	if cmd.Start() == nil {
		_, _ = fmt.Fscanln(output, &pid)
		go func() { _ = cmd.Wait() }() // this keeps the pipes from being collected
	}
	return pid
})

func command(argv ...string) *exec.Cmd {
	if isolated() {
		return private(argv...)
	}
	if os.Getuid() != 0 && !terminalsHaveTheirGroup() {
		argv = append([]string{"nsenter", "--target", grouplessNamespace(), "--user", "--mount", "--preserve-credentials"}, argv...)
	}
	return exec.Command(argv[0], argv[1:]...)
}
