package sessions

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"

	"hearth/sessions/internal/shell"
	"hearth/sessions/runner"
)

// DefaultShell is the user's shell.
func DefaultShell() string {
	if runtime.GOOS == "windows" { // there SHELL is set by Git Bash, and is not a Windows path
		program, _ := exec.LookPath(runner.FindPowerShell())
		return cmp.Or(program, os.Getenv("ComSpec"), "cmd.exe")
	}
	if program := os.Getenv("SHELL"); program != "" {
		return program
	}
	bash, _ := exec.LookPath("bash")
	return cmp.Or(bash, "/bin/sh")
}

// DefaultProgram is DefaultShell as this system's terminals start it.
func DefaultProgram() []string { return withUsualFlags(runtime.GOOS, DefaultShell()) }

func withUsualFlags(system, program string) []string {
	switch {
	case system == "darwin": // a login shell, because nothing else has read the profile files
		return []string{program, "-l"}
	case shell.Dialect([]string{program}) == shell.PowerShell:
		return []string{program, "-NoLogo"}
	}
	return []string{program}
}
