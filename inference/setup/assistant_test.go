package setup

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/hardware"
	"hearth/inference/profile"
	"hearth/internal/testkit/mockhub"
)

func TestRecommendations(t *testing.T) {
	card := func(size int64) Computer {
		c := Computer{Memory: 32e9}
		c.GPUs = append(c.GPUs, hardware.GPU{Memory: size})
		return c
	}
	for want, computer := range map[string]Computer{
		"qwen3.5-2b  nomic-embed-text-v1.5":               {Memory: 4e9},
		"qwen3.5-4b  nomic-embed-text-v1.5":               {Memory: 64e9},
		"qwen3.5-9b  qwen3-embedding-0.6b":                card(8.5e9),
		"qwen3.5-9b gpt-oss-20b qwen3-embedding-0.6b":     card(17e9),
		"qwen3.5-9b qwen3-coder-30b qwen3-embedding-0.6b": card(25e9),
	} {
		got := best(computer, inference.ForText).Name + " " + best(computer, inference.ForCoding).Name +
			" " + best(computer, inference.ForEmbedding).Name
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReferences(t *testing.T) {
	for typed, want := range map[string]string{
		"a/b": "a/b ", "a/b:q4_k_m": "a/b q4_k_m", "hf.co/a/b:Q8_0": "a/b Q8_0", "https://huggingface.co/a/b/tree/main": "a/b ",
		"https://huggingface.co/a/b/resolve/main/x.gguf?download=true": "a/b x.gguf",
	} {
		if repository, quantisation := SplitReference(" " + typed + " "); repository+" "+quantisation != want {
			t.Errorf("%q is %q and %q", typed, repository, quantisation)
		}
	}
}

func TestPace(t *testing.T) {
	var pace Pace
	pace.Describe(Progress{Done: 8e8, Total: 3e9}, time.Unix(1, 0))
	got, want := pace.Describe(Progress{Done: 1e9, Total: 3e9}, time.Unix(11, 0)), "1.0 GB of 3.0 GB · 20 MB/s · 2 min left"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCacheCountsTowardsTheFit(t *testing.T) {
	in, hub := start(t)
	hub.Put("a/greedy", mockhub.Repository{Files: map[string][]byte{"g-Q4_0.gguf": mockhub.Model("llama", map[string]uint32{
		"block_count": 1000, "attention.head_count": 1024, "attention.key_length": 512, "attention.value_length": 512,
	})}})
	l, err := in.Browse(t.Context(), "a/greedy")
	if err != nil {
		t.Fatal(err)
	}
	if tooBig, ok := errors.AsType[*TooBigError](l.Check(l.Variants[0])); !ok || tooBig.Instead.Fit != Fits || l.Variants[0].Size > 1e6 {
		t.Errorf("got %+v", l.Variants)
	}
}

func TestSplitDownloadPausesAndIsCancelled(t *testing.T) {
	in, hub := start(t)
	second := append(mockhub.GGUF(), make([]byte, 100_000)...)
	hub.Put("a/b", mockhub.Repository{
		Files: map[string][]byte{"Q8_0/b 1%-00001-of-00002.gguf": mockhub.GGUF(), "Q8_0/b 1%-00002-of-00002.gguf": second},
	})
	l, err := in.Browse(t.Context(), "a/b")
	if err != nil {
		t.Fatal(err)
	}
	pull := func(c Candidate) (profile.Profile, error) { return in.Pull(t.Context(), c, func(Progress) {}) }
	for _, cancel := range []bool{true, false} {
		// The second part's source breaks.
		broken := l.Variants[0]
		broken.Files = append(broken.Files[:1:1], broken.Files[1])
		broken.Files[1].Path = "elsewhere/" + filepath.Base(broken.Files[1].Path)
		_, err := pull(broken)
		left := in.Unfinished()
		if models, _ := in.Profiles.Models(); err == nil || len(models) > 0 || len(left) != 1 || left[0].Done != broken.Files[0].Size {
			t.Fatalf("got %v, with %v and %+v", err, models, left)
		}
		if cancel {
			if err := in.Discard(left[0].Candidate); err != nil || len(in.Unfinished()) > 0 {
				t.Errorf("got %v", err)
			}
			mustBeEmpty(t, in)
		}
	}
	p, err := pull(l.Variants[0])
	m, _ := in.Profiles.Model(p.Model)
	if err != nil || m.Name != "b-q8_0" || m.Size != l.Variants[0].Size || len(in.Unfinished()) > 0 {
		t.Fatalf("got %+v, %v", m, err)
	}

	// Pulling again fixes a file that was damaged on disk.
	damaged := mockhub.GGUF()
	damaged[len(damaged)-1]++
	if err := os.WriteFile(m.Path, damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = pull(l.Variants[0])
	if content, _ := os.ReadFile(m.Path); err != nil || string(content) != string(mockhub.GGUF()) {
		t.Errorf("it is still damaged: %v", err)
	}
	if _, err := in.Remove(m.Name); err != nil {
		t.Error(err)
	}
	mustBeEmpty(t, in)
}

func TestMLXRepositoryBringsNoCode(t *testing.T) {
	in, hub := start(t)
	hub.Put("a/m-4bit", mockhub.Repository{MLX: true, Files: map[string][]byte{
		"model.safetensors": []byte(strings.Repeat("w", 99)),
		"config.json":       []byte(`{"quantization":{"bits":4}}`),
		"model.py":          []byte("pass"),
	}})
	hits, err := in.Search(t.Context(), "M-4", true, 5)
	if err != nil || len(hits) != 1 {
		t.Fatalf("got %v, %v", hits, err)
	}
	l, err := in.Browse(t.Context(), hits[0].Repository)
	if err == nil {
		_, err = in.Pull(t.Context(), l.Variants[0], func(Progress) {})
	}
	m, _ := in.Profiles.Model("m-4bit")
	if files, _ := os.ReadDir(m.Path); err != nil || !m.MLX || len(files) != 2 {
		t.Errorf("got %+v with %v, %v", m, files, err)
	}
}
