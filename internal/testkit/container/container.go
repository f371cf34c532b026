// Package container stands in for a container engine. Its docker, podman and kubectl take the usual
// arguments of exec, and enter real namespaces: a host name, processes and a /mnt of their own.
package container

import (
	_ "embed" // the program
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

//go:embed engine.py
var engine string

// Container is a running one. It ends with the test.
type Container struct {
	// Bin holds the three programs.
	Bin string
	// Mnt is the folder that the container sees as /mnt.
	Mnt string
}

// Start starts a container. Its name is also its host name.
func Start(t testing.TB, name string) Container {
	t.Helper()
	c := Container{Bin: t.TempDir(), Mnt: t.TempDir()}
	const inside = `echo "$1" >/proc/sys/kernel/hostname || hostname "$1"; mount --bind "$2" /mnt && touch "$3" && exec sleep 600`
	ready := filepath.Join(c.Bin, "ready")
	cmd := exec.Command("unshare", "--map-root-user", "--mount", "--uts", "--pid", "--mount-proc", "--kill-child",
		"sh", "-c", inside, "sh", name, c.Mnt, ready)
	cmd.Stderr = t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have failed
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(ready); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the container did not start; it needs user namespaces")
		}
	}
	child, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", cmd.Process.Pid))
	if err != nil {
		t.Fatal(err)
	}
	script := strings.NewReplacer("@NAME@", name, "@PID@", strings.TrimSpace(string(child))).Replace(engine)
	for _, program := range []string{"docker", "podman", "kubectl"} {
		if err := os.WriteFile(filepath.Join(c.Bin, program), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return c
}
