package gguf_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/inference/internal/gguf"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/realmodel"
	_ "hearth/internal/testkit/seeded"
)

func read(t rapid.TB, dir string, content []byte) (gguf.Info, error) {
	path := filepath.Join(dir, "m.gguf")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return gguf.Read(path)
}

func TestRealModel(t *testing.T) {
	info, err := gguf.Read(realmodel.File(t))
	if err != nil || info.Architecture != "llama" || info.ContextSize != 8192 || info.Embedding {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestEveryCutIsNamed(t *testing.T) {
	dir, whole := t.TempDir(), mockhub.GGUF()
	if info, err := read(t, dir, whole); err != nil || info.ContextSize != 4096 {
		t.Fatalf("got %+v, %v", info, err)
	}
	for n := range 300 {
		for _, size := range []int{n, len(whole) - 1 - n} {
			want := "is truncated"
			if size < 4 {
				want = "is not a GGUF"
			}
			if _, err := read(t, dir, whole[:size]); err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("%d bytes: got %v", size, err)
			}
		}
	}
}

func TestDamageGetsANextStep(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		content := mockhub.GGUF()
		for at, value := range rapid.MapOfN(rapid.IntRange(0, 220), rapid.Byte(), 1, 4).Draw(t, "damage") {
			content[at] = value
		}
		if _, err := read(t, dir, content); err != nil && !strings.Contains(err.Error(), "; download") {
			t.Fatalf("got %v", err)
		}
	})
}
