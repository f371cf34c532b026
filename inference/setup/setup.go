package setup

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/internal/download"
	"hearth/inference/internal/gguf"
	"hearth/inference/internal/transport"
	"hearth/inference/profile"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/policy"
	"hearth/store/vault"
)

// Installer adds and removes local models. It is safe for concurrent use.
type Installer struct {
	Profiles *profile.Registry
	// Gateway is needed to test a model. Without one, the default settings hold.
	Gateway *gateway.Gateway
	// Vault, if set, may hold a token for the hub.
	Vault *vault.Vault
	// DataDir is Hearth's data folder; downloads go into its models folder.
	DataDir string
}

func (in Installer) folder() string { return filepath.Join(in.DataDir, "models") }

func (in Installer) settings() config.Models {
	if in.Gateway == nil {
		return config.Default().Models
	}
	return in.Gateway.Models()
}

func (in Installer) network(why string) http.RoundTripper {
	if in.Gateway == nil {
		return transport.Network()
	}
	return in.Gateway.Transport(why)
}

// Import adds the GGUF, or the MLX folder, at path without copying it, and returns its profile, which is the default if
// there is no other. An empty name takes the file's.
func (in Installer) Import(path, name string) (profile.Profile, error) {
	c, err := OnDisk(path)
	if err != nil {
		return profile.Profile{}, err
	}
	c.Name = cmp.Or(name, c.Name)
	if _, stored, _ := in.profileFor(c.Model); !stored { // AddModel reports a store that fails
		if err := policy.InForce().Check(policy.NewProfiles); err != nil {
			return profile.Profile{}, err
		}
	}
	if err := in.Profiles.AddModel(c.Model); err != nil {
		return profile.Profile{}, err
	}
	return in.ensureProfile(c.Model)
}

// OnDisk checks the model at path, and describes it.
func OnDisk(path string) (c Candidate, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return c, err
	}
	parts := gguf.Parts(path)
	c.Path, c.Name = parts[0], strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gguf")
	if len(parts) > 1 {
		c.Name = c.Name[:len(c.Name)-len("-00001-of-00002")]
	}
	c.Name = strings.Join(strings.Fields(c.Name), "-")
	info, err := c.Read()
	if err == nil && info.Architecture == "clip" {
		err = errors.New(path + " is a vision adapter, not a model; choose the larger file beside it")
	}
	return c, err
}

// profileFor returns the first profile that runs m, or else one that is not stored yet.
func (in Installer) profileFor(m profile.Model) (p profile.Profile, stored bool, err error) {
	p = profile.Profile{Name: m.Name, Provider: profile.Local, Model: m.Name, Embeds: m.Embeds}
	all, err := in.Profiles.List()
	if i := slices.IndexFunc(all, func(q profile.Profile) bool { return q.Provider == p.Provider && q.Model == p.Model }); i >= 0 {
		return all[i], true, nil
	}
	for slices.ContainsFunc(all, func(q profile.Profile) bool { return q.Name == p.Name }) {
		p.Name += "-local"
	}
	return p, false, err
}

func (in Installer) ensureProfile(m profile.Model) (profile.Profile, error) {
	p, stored, err := in.profileFor(m)
	if err == nil && !stored {
		err = in.Profiles.Add(p)
	}
	return p, err
}

// Result is a model that has passed its test.
type Result struct {
	Model   profile.Model
	Profile profile.Profile
	Trial   gateway.Trial
	// Uses are the roles that it was given.
	Uses []inference.Use
}

// Test sends the named model a real request. One that passes gets a profile if
// it has none, and an embedding model gets that role if it is vacant.
func (in Installer) Test(ctx context.Context, name string) (r Result, err error) {
	if r.Model, err = in.Profiles.Model(name); err != nil {
		return r, err
	}
	if r.Profile, _, err = in.profileFor(r.Model); err != nil {
		return r, err
	}
	if r.Trial, err = in.Gateway.Test(ctx, r.Profile, ""); err != nil {
		return r, err
	}
	r.Model.TokensPerSecond = r.Trial.TokensPerSecond
	if err := in.Profiles.AddModel(r.Model); err != nil {
		return r, err
	}
	if r.Profile, err = in.ensureProfile(r.Model); err != nil {
		return r, err
	}
	roles, err := in.Profiles.Roles()
	if err == nil && r.Model.Embeds && roles.Embedding == "" {
		r.Uses, err = []inference.Use{inference.ForEmbedding}, in.Profiles.SetRole(inference.ForEmbedding, r.Profile.Name)
	}
	return r, err
}

// Removal says what was removed together with a model.
type Removal struct {
	Model    profile.Model
	Profiles []string
	Deleted  bool
}

// Remove stops a model, and forgets it and its profiles. It deletes the files
// only if Hearth downloaded them and no other model names them.
func (in Installer) Remove(name string) (Removal, error) {
	var r Removal
	var err error
	r.Model, err = in.Profiles.Model(name)
	if err != nil && !store.IsDamaged(err) {
		return r, err
	}
	if in.Gateway != nil && err == nil {
		if err := in.Gateway.StopModel(context.Background(), name); err != nil {
			return r, err
		}
	}
	if r.Profiles, err = in.Profiles.RemoveModel(name); err != nil {
		return r, err
	}
	dir := r.Model.Path
	if !r.Model.MLX {
		dir = filepath.Dir(dir)
	}
	if r.Model.Source == "" || filepath.Dir(dir) != in.folder() {
		return r, nil
	}
	if used, err := in.inUse(r.Model.Path); used || err != nil {
		return r, err
	}
	if r.Model.MLX {
		err = os.RemoveAll(dir)
	} else {
		var files []download.File
		for _, part := range gguf.Parts(r.Model.Path) {
			files = append(files, download.File{Path: filepath.Base(part)})
		}
		err = erase(dir, files)
	}
	r.Deleted = err == nil
	return r, err
}

func (in Installer) inUse(path string) (bool, error) {
	models, err := in.Profiles.Models()
	return slices.ContainsFunc(models, func(m profile.Model) bool { return m.Path == path }), err
}

func erase(dir string, files []download.File) error {
	for _, f := range files {
		for _, name := range []string{f.In(dir), f.In(dir) + ".part"} {
			if err := os.Remove(name); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	_ = os.Remove(dir) // stays if the user put something there
	return nil
}
