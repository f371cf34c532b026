//go:build unix && !linux

package sidecar

import "syscall"

func tethered() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
