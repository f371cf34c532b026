package mcp

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/winjob"
)

// processTree is a job, which the system ends together with Hearth.
type processTree struct{ job *winjob.Job }

func startTree(cmd *exec.Cmd) (processTree, error) {
	// cmd.exe reads a batch file's arguments as its own syntax, however they are quoted.
	batch := slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(cmd.Path)))
	if batch && strings.ContainsAny(strings.Join(cmd.Args[1:], ""), "&|<>^%!\r\n") {
		return processTree{}, fmt.Errorf("%s is a batch file, to which these arguments cannot be passed safely", cmd.Path)
	}
	job, err := winjob.Start(cmd)
	return processTree{job}, err
}

func (t processTree) terminate() { t.job.Kill() }

func (t processTree) kill() { t.job.Release() }
