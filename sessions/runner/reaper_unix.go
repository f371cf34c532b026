//go:build unix

package runner

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// reaperScript reads a session's id, and ends that session if its input ends before a second line.
const reaperScript = `read -r leader && [ -n "$leader" ] || exit
read -r released && exit
for signal in TERM KILL; do
	kill -$signal -$leader
	for file in /proc/[0-9]*/stat; do
		read -r stat <"$file" || continue
		set -- "${stat%% *}" ${stat##*) }
		[ "$5" = "$leader" ] && kill -$signal "$1"
	done
	sleep 0.2
done`

// reaper is a small process that ends a command when Hearth is killed, and so cannot do that itself.
type reaper struct {
	cmd  *exec.Cmd
	line io.WriteCloser
}

func newReaper() (reaper, error) {
	cmd := exec.Command("/bin/sh", "-c", reaperScript, "hearth-reaper")
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a signal to Hearth's group must not reach it
	line, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	return reaper{cmd, line}, err
}

func (r reaper) hold(leader int) { fmt.Fprintln(r.line, leader) }

func (r reaper) release() {
	fmt.Fprintln(r.line)
	r.line.Close()
	_ = r.cmd.Wait() // its status means nothing
}
