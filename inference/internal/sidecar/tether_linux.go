package sidecar

import "syscall"

// tethered makes the server die even with a supervisor that is killed.
func tethered() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
