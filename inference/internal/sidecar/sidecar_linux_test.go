package sidecar_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"hearth/inference/internal/sidecar"
	"hearth/inference/internal/transport"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/realmodel"
	"hearth/internal/testkit/standin"
)

// With a spec in this variable, the test binary is a second Hearth process.
const userVariable = "SIDECAR_TEST_USER"

func TestMain(m *testing.M) {
	var spec sidecar.Spec
	if json.Unmarshal([]byte(os.Getenv(userVariable)), &spec) != nil {
		os.Exit(m.Run())
	}
	lease, err := sidecar.Acquire(context.Background(), spec, func() {})
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	lease.Release()
}

func realSpec(t *testing.T) sidecar.Spec {
	t.Helper()
	return sidecar.Spec{Program: realmodel.Server(t), Model: realmodel.File(t), ContextSize: 512, Dir: t.TempDir()}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func acquire(t *testing.T, spec sidecar.Spec) *sidecar.Lease {
	t.Helper()
	lease := must(sidecar.Acquire(t.Context(), spec, func() {}))
	t.Cleanup(lease.Release)
	return lease
}

func startUser(t *testing.T, spec sidecar.Spec) (kill func()) {
	t.Helper()
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = append(os.Environ(), userVariable+"="+string(must(json.Marshal(spec))))
	must(cmd.StdinPipe())
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the other user says %q", line)
	}
	return kill
}

// serverPID asks the system who listens at the lease's socket.
func serverPID(lease *sidecar.Lease) int {
	conn := must(net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: lease.Socket}))
	defer conn.Close()
	file := must(conn.File())
	defer file.Close()
	return int(must(syscall.GetsockoptUcred(int(file.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED)).Pid)
}

func proc(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

func parent(pid int) (ppid int) {
	_, resetIdleTimer, _ := strings.Cut(proc(pid, "status"), "PPid:")
	must(fmt.Sscan(resetIdleTimer, &ppid))
	return ppid
}

func awaitGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		for deadline := time.Now().Add(30 * time.Second); proc(pid, "cmdline") != ""; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%q still runs", proc(pid, "cmdline"))
			}
		}
	}
}

func status(lease *sidecar.Lease, key string) int {
	req := must(http.NewRequest(http.MethodPost, "http://localhost/tokenize", strings.NewReader(`{"content":"hi"}`)))
	req.Header.Set("Authorization", "Bearer "+key)
	resp, err := transport.Unix(lease.Socket).RoundTrip(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestPrivateAndLoadedOnceUnderALongPath(t *testing.T) {
	t.Setenv("LLAMA_ARG_TOOLS", "all")
	t.Setenv("MY_CLOUD_KEY", "x")
	spec := realSpec(t)
	spec.Dir = filepath.Join(spec.Dir, strings.Repeat("long", 40))
	var leases [4]*sidecar.Lease
	var all sync.WaitGroup
	for i := range leases {
		all.Go(func() { leases[i] = acquire(t, spec) })
	}
	all.Wait()
	first := leases[0]
	pid := serverPID(first)
	if env := proc(pid, "environ"); strings.Contains(env, "LLAMA_ARG_TOOLS") ||
		strings.Contains(env, "MY_CLOUD_KEY") || strings.Contains(proc(pid, "cmdline"), first.Key) {
		t.Errorf("the server runs as %q with %q", proc(pid, "cmdline"), env)
	}
	if got := status(first, "wrong"); got != http.StatusUnauthorized {
		t.Errorf("a wrong key gets %d", got)
	}
	for _, lease := range leases {
		if got := status(lease, first.Key); got != http.StatusOK || lease.Key != first.Key {
			t.Errorf("status %d, or another server", got)
		}
		lease.Release()
	}
	awaitGone(t, pid)
	if _, err := os.Stat(filepath.Dir(first.Socket)); err == nil {
		t.Error("the socket's folder is left behind")
	}
}

func TestOutlivesItsFirstUserButNotItsLast(t *testing.T) {
	spec := realSpec(t)
	killFirst := startUser(t, spec)
	lease := must(sidecar.Acquire(t.Context(), spec, func() { t.Error("the model loads a second time") }))
	pid := serverPID(lease)
	supervisor := parent(pid)
	killFirst()
	killLast := startUser(t, spec)
	lease.Release()
	if status(lease, lease.Key) != http.StatusOK || serverPID(lease) != pid {
		t.Fatal("the server did not stay")
	}
	killLast()
	awaitGone(t, pid, supervisor)
}

func TestStartsAgainAfterAKill(t *testing.T) {
	spec := realSpec(t)
	for want, victim := range map[string]func(int) int{
		"llama-server stopped (signal: killed)": func(pid int) int { return pid },
		"supervisor ended":                      parent,
	} {
		lease := acquire(t, spec)
		pid := serverPID(lease)
		if err := syscall.Kill(victim(pid), syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		awaitGone(t, pid)
		for lease.Alive() {
			time.Sleep(10 * time.Millisecond)
		}
		if got := lease.Explain(io.EOF).Error(); !strings.Contains(got, want) || !strings.Contains(got, "end of its log") {
			t.Errorf("got %s", got)
		}
	}
	if lease := acquire(t, spec); status(lease, lease.Key) != http.StatusOK {
		t.Error("no server after the kills")
	}
}

func TestLoadFailureCarriesTheLog(t *testing.T) {
	spec := realSpec(t)
	spec.Model = filepath.Join(spec.Dir, "m.gguf")
	if err := os.WriteFile(spec.Model, mockhub.GGUF(), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := sidecar.Acquire(t.Context(), spec, func() {})
	if got := fmt.Sprint(err); !strings.Contains(got, "could not load") || !strings.Contains(got, "error loading model") {
		t.Errorf("got %s", got)
	}
}

func TestCancelWhileLoading(t *testing.T) {
	spec := sidecar.Spec{Dir: t.TempDir()}
	spec.Program = filepath.Join(spec.Dir, "slow")
	if err := os.WriteFile(spec.Program, []byte("#!/bin/sh\nsleep 600 &\necho $! >pid.new\nmv pid.new pid\nwait\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var child int
	_, err := sidecar.Acquire(ctx, spec, func() {
		for ; child == 0; time.Sleep(10 * time.Millisecond) {
			text, _ := os.ReadFile(filepath.Join(spec.Dir, "pid"))
			_, _ = fmt.Sscan(string(text), &child)
		}
		cancel()
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	awaitGone(t, child)
}

func TestSleepsWhenIdleAndWakes(t *testing.T) {
	spec := sidecar.Spec{Program: standin.Path(t), Dir: t.TempDir(), Idle: 50 * time.Millisecond}
	lease := acquire(t, spec)
	state := func() sidecar.State { return sidecar.List(t.Context(), spec.Dir)[0].State }
	for range 2 {
		use := must(lease.Use(t.Context(), func() {}))
		pid := serverPID(use)
		if sidecar.Sleep(t.Context(), spec) || state() != sidecar.Busy {
			t.Errorf("with a request in flight it is %s", state())
		}
		use.Release()
		awaitGone(t, pid)
		if state() != sidecar.Sleeping || !lease.Alive() {
			t.Errorf("after the idle time it is %s", state())
		}
	}
}
