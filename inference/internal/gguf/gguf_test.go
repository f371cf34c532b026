package gguf_test

import (
	"bytes"
	"maps"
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

func TestCacheOfRealModels(t *testing.T) {
	// 30 layers of 3 heads, each with a key and a value of 64 two-byte numbers.
	if info, err := gguf.Read(realmodel.File(t)); err != nil || info.CachePerToken != 30*3*2*64*2 || info.Quantisation != "Q8_0" {
		t.Errorf("got %+v, %v", info, err)
	}
	if info, err := gguf.Read(realmodel.Embedder(t)); err != nil || !info.Embedding || info.CachePerToken != 0 || info.ContextSize != 512 {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestCacheFromTheStartOfAFile(t *testing.T) {
	const layer = 2 * 8 * (128 + 128)
	for architecture, c := range map[string]struct {
		keys            map[string]uint32
		fixed, perToken int64
	}{
		"llama":  {nil, 0, 24 * layer},
		"qwen35": {map[string]uint32{"full_attention_interval": 4}, 0, 6 * layer},
		"qwen3next": {
			map[string]uint32{
				"full_attention_interval": 4, "ssm.inner_size": 4096, "ssm.state_size": 128, "ssm.conv_kernel": 4, "ssm.group_count": 16,
			},
			18 * 4 * (128*4096 + 3*8192), 6 * layer,
		},
		"gemma3":    {map[string]uint32{"attention.sliding_window": 1024}, 20 * layer * 1536, 4 * layer},
		"deepseek2": {map[string]uint32{"attention.kv_lora_rank": 512, "rope.dimension_count": 64}, 0, 24 * 2 * 576},
	} {
		keys := map[string]uint32{"block_count": 24, "embedding_length": 4096, "attention.head_count": 32, "attention.head_count_kv": 8}
		maps.Copy(keys, c.keys)
		info, err := gguf.Peek(bytes.NewReader(mockhub.Model(architecture, keys)[:800]))
		if err != nil || info.CacheFixed != c.fixed || info.CachePerToken != c.perToken {
			t.Errorf("%s: %+v, %v", architecture, info, err)
		}
	}
}
