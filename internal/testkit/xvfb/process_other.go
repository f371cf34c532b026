//go:build !linux

package xvfb

import "os/exec"

func dieWithParent(*exec.Cmd) {}
