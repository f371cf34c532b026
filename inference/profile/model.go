package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"hearth/inference/internal/gguf"
	"hearth/inference/internal/hardware"
	"hearth/inference/internal/mlx"
	"hearth/store"
)

var models = store.Table[Model]{Name: "model", Version: 1}

// Model is a GGUF file, or a folder for MLX, that Hearth knows.
type Model struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// ContextSize is the longest context that the model was trained for.
	ContextSize int `json:"context_size"`
	// Source is repository@commit for a file that Hearth downloaded, and empty
	// for one of the user's own, which Hearth never deletes.
	Source string `json:"source,omitempty"`

	Title        string `json:"title,omitempty"`
	Quantisation string `json:"quantisation,omitempty"`
	Licence      string `json:"licence,omitempty"`
	Embeds       bool   `json:"embeds,omitempty"`
	MLX          bool   `json:"mlx,omitempty"`
	// The context cache takes CacheFixed bytes, and CachePerToken for each token.
	CacheFixed    int64 `json:"cache_fixed,omitempty"`
	CachePerToken int64 `json:"cache_per_token,omitempty"`
	// TokensPerSecond is the speed that the last test measured.
	TokensPerSecond float64 `json:"tokens_per_second,omitempty"`
}

// Read checks the model's files, and copies their metadata into m.
func (m *Model) Read() (gguf.Info, error) {
	read := gguf.Read
	m.MLX = mlx.IsModel(m.Path)
	if m.MLX {
		read = mlx.Read
	}
	info, err := read(m.Path)
	if err == nil {
		m.Size = info.Size
		m.Learn(info)
	}
	return info, err
}

// Learn copies the metadata of a header into m.
func (m *Model) Learn(info gguf.Info) {
	m.ContextSize = info.ContextSize
	m.Embeds = info.Embedding
	m.CacheFixed = info.CacheFixed
	m.CachePerToken = info.CachePerToken
	m.Quantisation, m.Licence = cmp.Or(m.Quantisation, info.Quantisation), cmp.Or(m.Licence, info.Licence)
}

// Load is the memory that the model needs.
func (m Model) Load() hardware.Load {
	return hardware.Load{Weights: m.Size, CacheFixed: m.CacheFixed, CachePerToken: m.CachePerToken}
}

// ContextWithin returns the longest context that the model should run with.
func (m Model) ContextWithin(limit int) int {
	const (
		usual   = 16384 // holds an agent's run within an ordinary laptop's memory
		passage = 2048  // an embedding's buffers grow with the square of it
	)
	limit = cmp.Or(limit, usual)
	if m.Embeds {
		limit = min(limit, passage)
	}
	return min(limit, cmp.Or(m.ContextSize, limit))
}

// AddModel stores m. It replaces a model of that name only if the file is the
// same, or is gone.
func (r *Registry) AddModel(m Model) error {
	if err := CheckName(m.Name); err != nil {
		return err
	}
	old, err := models.Get(r.store, m.Name)
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return err
	case old.Path == m.Path:
		m.Source, m.Title, m.Licence = cmp.Or(m.Source, old.Source), cmp.Or(m.Title, old.Title), cmp.Or(m.Licence, old.Licence)
		m.TokensPerSecond = cmp.Or(m.TokensPerSecond, old.TokensPerSecond)
	case !old.Missing():
		return fmt.Errorf("a model named %q already exists (%s); "+
			"choose another name with --name, or remove it first with `hearth model remove`", m.Name, old.Path)
	}
	return r.store.Batch(models.Put(m.Name, m))
}

// Missing reports whether the model's file has been moved or deleted.
func (m Model) Missing() bool {
	_, err := os.Stat(m.Path)
	return errors.Is(err, fs.ErrNotExist)
}

// Model returns the named model.
func (r *Registry) Model(name string) (Model, error) {
	m, err := models.Get(r.store, name)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no model named %q; `hearth model list` shows them, and `hearth model import FILE` adds one", name)
	}
	return m, err
}

// Models returns the models in the order of their names.
func (r *Registry) Models() ([]Model, error) { return models.All(r.store) }

// RemoveModel forgets a model and the profiles that run it, and returns their names.
func (r *Registry) RemoveModel(name string) ([]string, error) {
	names, ops, err := r.removal(func(p Profile) bool { return p.Provider == Local && p.Model == name })
	if err != nil {
		return nil, err
	}
	return names, r.store.Batch(append(ops, models.Delete(name))...)
}
