package realmodel

import (
	"net"
	"net/http"
	"os/exec"
	"testing"
	"time"
)

// Serve starts a real llama-server with the test model on a free port, as a user would, and returns its base URL.
func Serve(t testing.TB, flags ...string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	host, port, _ := net.SplitHostPort(address)
	usual := []string{
		"--model", File(t), "--host", host, "--port", port, "--ctx-size", "4096", "--parallel", "1", "--threads", "1", "--offline",
	}
	server := exec.Command(Server(t), append(usual, flags...)...)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if health, err := http.Get("http://" + address + "/health"); err == nil {
			health.Body.Close()
			if health.StatusCode == http.StatusOK {
				return "http://" + address + "/v1"
			}
		}
	}
	t.Fatal("llama-server did not start")
	return ""
}
