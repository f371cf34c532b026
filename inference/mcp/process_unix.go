//go:build unix

package mcp

import (
	"errors"
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// processTree is a process group, and a shell that kills the group when a pipe from Hearth closes.
// So no server outlives a Hearth that crashes, not even one behind a launcher such as npx.
type processTree struct {
	group    int
	watchdog *exec.Cmd
	pipe     io.Closer
}

// startTree also takes the terminal away from the server, so that it neither asks there nor gets Ctrl+C.
func startTree(cmd *exec.Cmd) (tree processTree, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return tree, err
	}
	tree.group = cmd.Process.Pid
	tree.watchdog = exec.Command("/bin/sh", "-c", `read line; kill -s KILL -- "-$1"`, "hearth-mcp-watchdog", strconv.Itoa(tree.group))
	tree.watchdog.Env, tree.watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	if tree.pipe, err = tree.watchdog.StdinPipe(); err == nil {
		err = tree.watchdog.Start()
	}
	if err != nil {
		return tree, errors.Join(err, syscall.Kill(-tree.group, syscall.SIGKILL), cmd.Wait())
	}
	return tree, nil
}

func (t processTree) terminate() {
	_ = syscall.Kill(-t.group, syscall.SIGTERM) // it fails only if all are gone
}

func (t processTree) kill() {
	t.pipe.Close()
	_ = t.watchdog.Wait() // as above
}
