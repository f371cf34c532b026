package sidecar

import "syscall"

// processAttributes makes the server die even with a supervisor that is killed.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
