// Package sidecar runs llama-server for as long as any Hearth process uses it.
//
// A server's parent is a supervisor: this executable, started again under
// another name. Each user holds a lease, which is an open connection to the
// supervisor. The system closes those however a process ends, so the supervisor
// always sees the last one go, and then ends the server and itself.
package sidecar

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Spec describes a server. Processes whose specs match share one.
type Spec struct {
	Program     string
	Model       string
	ContextSize int
	// Dir is a private folder for the lock, the sockets and the log.
	Dir string
}

// notice is what a supervisor tells its users, as one line of JSON.
type notice struct {
	State  state
	Socket string
	Key    string
	Error  string
}

type state string

const (
	stateTaken   state = "taken" // another supervisor has this spec
	stateLoading state = "loading"
	stateReady   state = "ready"
	stateFailed  state = "failed"
)

// file names one of the files that belong to the spec.
func (s Spec) file(suffix string) string {
	id := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", s.Model, s.ContextSize))
	return filepath.Join(s.Dir, fmt.Sprintf("llama-%x%s", id[:5], suffix))
}

func (s Spec) args(socket string) []string {
	return []string{
		"--model", s.Model, "--host", socket, "--ctx-size", strconv.Itoa(s.ContextSize),
		// One slot gives each request the whole context; others wait their turn.
		"--parallel", "1", "--cache-ram", "1024", "--sleep-idle-seconds", "600",
		"--jinja", "--offline", "--no-slots",
	}
}

// environment keeps only what loads libraries and picks devices. Inherited
// LLAMA_ARG_* variables could switch on tools, and the user's keys are not the
// server's business.
func environment() []string {
	var kept []string
	for _, variable := range os.Environ() {
		for prefix := range strings.FieldsSeq("PATH= HOME= TMPDIR= XDG_RUNTIME_DIR= SYSTEMROOT= LD_LIBRARY_PATH= DYLD_ GGML_ CUDA_ HIP_ ROCR_ HSA_ VK_ OMP_") {
			if strings.HasPrefix(strings.ToUpper(variable), prefix) {
				kept = append(kept, variable)
			}
		}
	}
	return kept
}

const program = "llama-server"

// Find returns the llama-server to run: the configured one, else the one on
// PATH, else the one beside this executable.
func Find(configured string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("the setting models.llama_server names no program (%w); correct it, or clear it to search PATH", err)
		}
		return filepath.Abs(path)
	}
	if path, err := exec.LookPath(program); err == nil {
		return path, nil
	}
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			return path, nil
		}
	}
	return "", errors.New("llama-server, which runs local models, is not on PATH or beside hearth; install llama.cpp " +
		"(`brew install llama.cpp`, conda-forge's llama.cpp, or a release from github.com/ggml-org/llama.cpp), " +
		"or name yours with `hearth config set models.llama_server PATH`")
}
