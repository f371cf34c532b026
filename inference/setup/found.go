package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hearth/internal/system"
)

const (
	maxDepth   = 6
	maxVisited = 50_000
)

// place is a folder where another program keeps models.
type place struct{ owner, dir string }

const ollama = "Ollama"

func places() []place {
	home := system.Home()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	var studio struct {
		Folder string `json:"downloadsFolder"`
	}
	readJSON(filepath.Join(home, ".lmstudio", "settings.json"), &studio)
	return []place{
		{ollama, cmp.Or(os.Getenv("OLLAMA_MODELS"), filepath.Join(home, ".ollama", "models"))},
		{ollama, cmp.Or(os.Getenv("OLLAMA_MODELS"), "/usr/share/ollama/.ollama/models")}, // its service's, on Linux
		{"LM Studio", cmp.Or(studio.Folder, filepath.Join(home, ".lmstudio", "models"))},
		{"LM Studio", filepath.Join(home, ".cache", "lm-studio", "models")},
		{"Hugging Face",
			cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cache, "huggingface")), "hub"))},
		{"llama.cpp", cmp.Or(os.Getenv("LLAMA_CACHE"), filepath.Join(cache, "llama.cpp"))},
	}
}

// readJSON leaves into alone if another program's file is not as expected.
func readJSON[T any](path string, into *T) {
	if stat, err := os.Stat(path); err == nil && stat.Mode().IsRegular() && stat.Size() < 1<<20 {
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(data, into)
	}
}

// Found returns the intact GGUF models that other programs keep on this computer, and that Hearth does not know yet.
func (in Installer) Found(ctx context.Context, computer Computer) (found []Candidate) {
	seen := map[string]bool{}
	fresh := func(path string) bool {
		target, err := filepath.EvalSymlinks(path)
		known := seen[target]
		seen[target] = true
		return err == nil && !known
	}
	known, _ := in.Profiles.Models()
	for _, m := range known {
		fresh(m.Path)
	}
	for _, p := range places() {
		p.walk(ctx, func(path, title string) {
			c, err := OnDisk(path)
			if err != nil || !fresh(c.Path) {
				return
			}
			c.Title, c.Name, c.Where = title, safeName(cmp.Or(title, c.Name)), p.owner
			c.judge(computer, in.settings().ContextSize)
			found = append(found, c)
		})
	}
	return found
}

func (p place) walk(ctx context.Context, visit func(path, title string)) {
	root, visited := p.dir, 0
	if p.owner == ollama {
		root = filepath.Join(root, "manifests")
	}
	// A folder that is missing or unreadable has no models to offer.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, e fs.DirEntry, err error) error {
		visited++
		switch {
		case ctx.Err() != nil || visited > maxVisited:
			return fs.SkipAll
		case err != nil, e.IsDir() && (strings.Count(name, "/") >= maxDepth || strings.HasPrefix(name, "datasets--")):
			return fs.SkipDir
		case e.IsDir():
		case p.owner == ollama:
			p.manifest(filepath.Join(root, name), visit)
		case strings.EqualFold(filepath.Ext(name), ".gguf"):
			visit(filepath.Join(root, name), "")
		}
		return nil
	})
}

// manifest reads Ollama's manifests/HOST/OWNER/MODEL/TAG, which names the blobs.
func (p place) manifest(path string, visit func(path, title string)) {
	var manifest struct {
		Layers []struct {
			Type   string `json:"mediaType"`
			Digest string `json:"digest"`
		} `json:"layers"`
	}
	readJSON(path, &manifest)
	for _, layer := range manifest.Layers {
		if layer.Type == "application/vnd.ollama.image.model" {
			blob := filepath.Base(strings.Replace(layer.Digest, ":", "-", 1))
			title := strings.TrimSuffix(filepath.Base(filepath.Dir(path))+":"+filepath.Base(path), ":latest")
			visit(filepath.Join(p.dir, "blobs", blob), title)
		}
	}
}
