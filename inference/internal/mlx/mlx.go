// Package mlx reads the model folders of Apple's mlx-lm, and finds its server.
package mlx

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"hearth/inference/internal/gguf"
)

// Native says that this computer has Apple Silicon, which MLX needs.
const Native = runtime.GOOS == "darwin" && runtime.GOARCH == "arm64"

// Find returns the mlx_lm.server to run.
func Find(configured string) (string, error) {
	path, err := exec.LookPath(cmp.Or(configured, "mlx_lm.server"))
	switch {
	case err == nil:
		return filepath.Abs(path)
	case configured != "":
		return "", fmt.Errorf("the setting models.mlx_server names no program (%w); correct it, or clear it to search PATH", err)
	case Native:
		return "", errors.New("mlx_lm.server is not on PATH; install it with `uv tool install mlx-lm`, or name it in models.mlx_server")
	}
	return "", errors.New("an MLX model needs a Mac with Apple Silicon; take the model's GGUF version")
}

// IsModel reports whether path is a folder with a model's configuration.
func IsModel(path string) bool {
	_, err := os.Stat(filepath.Join(path, "config.json"))
	return err == nil
}

type shape struct {
	Type    string `json:"model_type"`
	Context int    `json:"max_position_embeddings"`
	Layers  int64  `json:"num_hidden_layers"`
	Width   int64  `json:"hidden_size"`
	Heads   int64  `json:"num_attention_heads"`
	KVHeads int64  `json:"num_key_value_heads"`
	HeadDim int64  `json:"head_dim"`
	// In a hybrid model, only one layer in every Interval keeps a cache.
	Interval int64 `json:"full_attention_interval"`
}

// Read returns the facts of the model in dir.
func Read(dir string) (gguf.Info, error) {
	var config struct {
		shape
		// Text is the language part of a vision model.
		Text         *shape `json:"text_config"`
		Quantization struct {
			Bits int `json:"bits"`
		} `json:"quantization"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		return gguf.Info{}, fmt.Errorf("the config.json in %s is unreadable (%w); download the model again", dir, err)
	}
	s := cmp.Or(config.Text, &config.shape)
	info := gguf.Info{Architecture: s.Type, ContextSize: s.Context, Quantisation: "MLX"}
	if bits := config.Quantization.Bits; bits > 0 {
		info.Quantisation = fmt.Sprintf("MLX %d-bit", bits)
	}
	// Keys and values, at two bytes a number.
	info.CachePerToken = max(0, 4*(s.Layers/max(s.Interval, 1))*cmp.Or(s.KVHeads, s.Heads)*cmp.Or(s.HeadDim, s.Width/max(s.Heads, 1)))
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if stat, err := os.Stat(filepath.Join(dir, e.Name())); err == nil && filepath.Ext(e.Name()) == ".safetensors" {
			info.Size += stat.Size()
		}
	}
	if err == nil && info.Size == 0 {
		err = fmt.Errorf("%s has no .safetensors file; name a .gguf file, or the folder of an MLX model", dir)
	}
	return info, err
}
