package cli

import (
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/embedder"
)

func TestKnowledgeCommands(t *testing.T) {
	server := embedder.Start(t)
	runScripts(t, "knowledge", scriptCommands{
		"embedder": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("EMBEDDER", server.URL) },
	})
}

// knowledgeHome has a mock for the embedding role, and a folder of files of ten chunks each.
func knowledgeHome(t testing.TB, files int) (server *embedder.Server, dir string, hearth func(args ...string) string) {
	server, dir = embedder.Start(t), t.TempDir()
	t.Setenv("HEARTH_HOME", t.TempDir())
	words := rand.NewZipf(rand.New(rand.NewSource(1)), 1.1, 8, 50_000)
	for i := range files {
		var text strings.Builder
		for section := range 10 {
			fmt.Fprintf(&text, "\n# Part %d\n", section)
			for range 100 {
				fmt.Fprintf(&text, "word%x ", words.Uint64())
			}
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".md")), []byte(text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	hearth = func(args ...string) string {
		out, err := exec.Command("hearth", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	hearth("profile", "add", "mock", "--url", server.URL, "--model", "m", "--embeds", "--trusted")
	hearth("profile", "role", "embedding", "mock")
	return server, dir, hearth
}

func TestKnowledgeSyncSurvivesAKill(t *testing.T) {
	server, dir, hearth := knowledgeHome(t, 60)
	var requests atomic.Int32
	reached, killed := make(chan struct{}), make(chan struct{})
	server.Before(func([]string) bool {
		if requests.Add(1) != 5 { // the probes, three batches, and this one
			return true
		}
		close(reached)
		<-killed
		return false
	})
	add := exec.Command("hearth", "knowledge", "add", "docs", dir)
	if err := add.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- add.Wait() }()
	select {
	case err := <-ended:
		t.Fatal("it ended first: ", err)
	case <-reached:
	}
	_ = add.Process.Kill() // the wait below shows it
	if <-ended == nil {
		t.Fatal("it was not killed")
	}
	close(killed)

	if out := hearth("knowledge", "search", "docs", "part") + hearth("knowledge", "list"); !strings.Contains(out, ".md:") ||
		!strings.Contains(out, "unfinished") {
		t.Errorf("after the kill:\n%s", out)
	}
	server.Take()
	out := hearth("knowledge", "sync")
	if !strings.Contains(out, "0 added, 0 changed, 0 removed; 60 files in 600 chunks; keywords and m\n") {
		t.Error(out)
	}
	if sent := strings.Count(strings.Join(server.Take(), ""), "# Part"); sent != 600-3*32 {
		t.Errorf("%d chunks were embedded after the kill", sent)
	}
}

// BenchmarkColdKnowledgeSearch times a whole process, on 20,000 chunks with vectors.
func BenchmarkColdKnowledgeSearch(b *testing.B) {
	_, dir, hearth := knowledgeHome(b, 2000)
	hearth("knowledge", "add", "docs", dir)
	for b.Loop() {
		if out := hearth("knowledge", "search", "docs", "word1 word2a word3bc"); !strings.Contains(out, ".md:") ||
			strings.Contains(out, "keywords only") {
			b.Fatal(out)
		}
	}
}
