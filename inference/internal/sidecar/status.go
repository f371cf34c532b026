package sidecar

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hearth/internal/localsock"
)

const (
	// failedSuffix marks the file that records a failure after its supervisor has exited.
	failedSuffix = ".failed"
	answerWait   = 5 * time.Second
)

// Status describes a server, whichever process started it.
type Status struct {
	Spec  Spec
	State State
	Error string
}

func (s Status) record() {
	if data, err := json.Marshal(s); err == nil {
		_ = os.WriteFile(s.Spec.file(failedSuffix), data, 0o600) // its users are told in any case
	}
}

func readFailure(path string) (status Status, ok bool) {
	data, _ := os.ReadFile(path)
	err := json.Unmarshal(data, &status)
	return status, err == nil
}

// forgetFailures covers every context size, since a smaller one is a common fix.
func forgetFailures(spec Spec) {
	entries, _ := os.ReadDir(spec.Dir)
	for _, e := range entries {
		if path := filepath.Join(spec.Dir, e.Name()); filepath.Ext(path) == failedSuffix {
			if status, _ := readFailure(path); status.Spec.Model == spec.Model {
				_ = os.Remove(path) // if it stays, a live server still takes precedence
			}
		}
	}
}

// List returns the servers in dir that run, sleep or have failed. It wakes none.
func List(ctx context.Context, dir string) (all []Status) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		base, ok := strings.CutSuffix(filepath.Join(dir, e.Name()), ".lock")
		if !ok || !strings.HasPrefix(e.Name(), filePrefix) {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, answerWait)
		status, ok := order(ctx, base+".lease", verbStatus)
		cancel()
		if !ok {
			status, ok = readFailure(base + failedSuffix)
		}
		if ok {
			all = append(all, status)
		}
	}
	return all
}

func order(ctx context.Context, socket, verb string) (status Status, answered bool) {
	conn, err := localsock.Dial(socket)
	if err != nil {
		return status, false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	fmt.Fprintln(conn, verb)
	err = json.NewDecoder(conn).Decode(&status)
	return status, err == nil
}

// Stop ends a server for all its users, once no request is in flight, and forgets its failure.
func Stop(ctx context.Context, spec Spec) error {
	order(ctx, spec.file(".lease"), verbStop)
	forgetFailures(spec)
	return ctx.Err()
}

// Sleep frees a server's memory now, unless it is in use.
func Sleep(ctx context.Context, spec Spec) bool {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	status, _ := order(ctx, spec.file(".lease"), verbSleep)
	return !status.State.Loaded()
}
