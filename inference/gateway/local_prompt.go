package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hearth/inference"
)

// keptPrompts is how many evaluated prompts stay on disk. One takes tens of megabytes.
const keptPrompts = 4

// restorePrompt loads the cached evaluation of req's fixed start into a server that has just started. The first time,
// it makes the server evaluate that prefix and save the result. If any of it fails, the request is only slower.
func (s session) restorePrompt(ctx context.Context, req inference.Request, status func(string)) {
	if !req.FixedStart || s.spec.MLX || !s.FirstPrompt() {
		return
	}
	tokens, err := s.client.FixedTokens(ctx, req)
	if err != nil || len(tokens) == 0 {
		return
	}
	// The result depends on the weights, the build and the device too.
	key := fmt.Sprint(version(s.spec.Model), version(s.spec.Program), s.spec.ContextSize, s.spec.GPULayers, tokens)
	name := fmt.Sprintf("%x.slot", sha256.Sum256([]byte(key)))
	dir := s.spec.PromptDir()
	path := filepath.Join(dir, name)
	if os.Chtimes(path, time.Time{}, time.Now()) == nil && s.client.RestoreSlot(ctx, name) == nil {
		return
	}
	status("reading its instructions, which later starts will skip")
	defer status("thinking")
	partial := rand.Text() + ".part"
	defer os.Remove(filepath.Join(dir, partial))
	if s.client.SaveSlot(ctx, tokens, partial) == nil && os.Rename(filepath.Join(dir, partial), path) == nil {
		prunePrompts(dir)
	}
}

// version changes when a file does.
func version(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
}

// prunePrompts removes the files that were used longest ago.
func prunePrompts(dir string) {
	entries, _ := os.ReadDir(dir) // what stays is tried again after the next save
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(keptPrompts, len(files)):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}
