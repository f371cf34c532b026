package realmodel

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// Ollama starts a real server on a free port, and returns its URL. It has the
// test models as "small" and "embedder".
func Ollama(t testing.TB) string {
	t.Helper()
	program, err := exec.LookPath("ollama")
	if err != nil {
		program = filepath.Join(cache, "ollama", "bin", "ollama")
	}
	home := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("Ollama, which `make test` installs: %v", err)
		}
	}
	command := func(host string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "OLLAMA_NO_CLOUD=1", "OLLAMA_HOST=" + host}
		return cmd
	}
	log, err := os.Create(filepath.Join(home, "log"))
	check(err)
	defer log.Close()
	server := command("127.0.0.1:0", "serve")
	server.Stderr = log
	check(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // unlike a kill, this ends its runners too
		_ = server.Wait()
	})
	var address []byte
	for deadline := time.Now().Add(time.Minute); address == nil; time.Sleep(20 * time.Millisecond) {
		said, err := os.ReadFile(log.Name())
		check(err)
		if m := regexp.MustCompile(`Listening on (127\.0\.0\.1:\d+) `).FindSubmatch(said); m != nil {
			address = m[1]
		} else if time.Now().After(deadline) {
			t.Fatalf("Ollama did not start: %s", said)
		}
	}

	// The converted file names no pooling (0), without which Ollama does not load it; 1 is the mean.
	embedder, err := os.ReadFile(Embedder(t))
	check(err)
	const pooling = "pooling_type\x04\x00\x00\x00"
	check(os.WriteFile(filepath.Join(home, "embedder.gguf"),
		bytes.Replace(embedder, []byte(pooling+"\x00"), []byte(pooling+"\x01"), 1), 0o600))
	for name, file := range map[string]string{"small": File(t), "embedder": "./embedder.gguf"} {
		// On a busy machine, several threads spend their time waiting for each other.
		check(os.WriteFile(filepath.Join(home, "Modelfile"), []byte("FROM "+file+"\nPARAMETER num_thread 1\n"), 0o600))
		if said, err := command(string(address), "create", name).CombinedOutput(); err != nil {
			t.Fatalf("ollama create %s: %v\n%s", name, err, said)
		}
	}
	return "http://" + string(address)
}

// AddOllamaModel gives the server at address a copy of "small" with another template.
func AddOllamaModel(t testing.TB, address, name, template string) {
	t.Helper()
	body, _ := json.Marshal(map[string]string{"model": name, "from": "small", "template": template}) // strings always have a JSON form
	created, err := http.Post(address+"/api/create", "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer created.Body.Close()
	if said, _ := io.ReadAll(created.Body); !bytes.Contains(said, []byte(`"success"`)) {
		t.Fatalf("create %s: %s", name, said)
	}
}
