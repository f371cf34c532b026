package knowledge

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/embedder"
	"hearth/internal/testkit/realmodel"
	"hearth/store"
	"hearth/store/config"
)

// fixture is a library in a home of its own, and a folder for the store "docs".
type fixture struct {
	*Library
	t    testing.TB
	root string
	aged time.Time
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t testing.TB) *fixture {
	records := store.New(t.TempDir())
	profiles := profile.NewRegistry(records)
	g := gateway.New(profiles, gateway.Options{DataDir: records.Dir()})
	d := &fixture{Library: New(profiles, g), t: t, root: t.TempDir(), aged: time.Now().Add(-time.Hour)}
	t.Cleanup(func() {
		d.Close()
		g.Close()
		records.Close()
	})
	must(t, d.Add(t.Context(), "docs", []string{d.root}))
	return d
}

func (d *fixture) useEmbedder(p profile.Profile) {
	p.Embeds = true
	must(d.t, d.profiles.Add(p))
	must(d.t, d.profiles.SetRole(inference.ForEmbedding, p.Name))
}

func (d *fixture) mockModel(name string, trusted bool) *embedder.Server {
	server := embedder.Start(d.t)
	d.useEmbedder(profile.Profile{Name: name, Provider: profile.OpenAI, URL: server.URL, Model: name, Trusted: trusted})
	return server
}

func (d *fixture) realModel() {
	d.gateway.Configure(gateway.Options{DataDir: d.records.Dir(), Models: config.Models{LlamaServer: realmodel.Server(d.t)}})
	model := profile.Model{Name: "minilm", Path: realmodel.Embedder(d.t)}
	_, err := model.Read()
	must(d.t, err)
	must(d.t, d.profiles.AddModel(model))
	d.useEmbedder(profile.Profile{Name: "minilm", Provider: profile.Local, Model: "minilm"})
}

// write gives the file a time in the past, as files mostly have.
func (d *fixture) write(name, text string) {
	path := filepath.Join(d.root, name)
	must(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(d.t, os.WriteFile(path, []byte(text), 0o600))
	d.aged = d.aged.Add(time.Second)
	must(d.t, os.Chtimes(path, d.aged, d.aged))
}

func (d *fixture) sync() Result {
	d.t.Helper()
	result, err := d.Sync(d.t.Context(), "docs", nil)
	must(d.t, err)
	return result
}

// best returns the name of the best hit's file, or "", and the search's note.
func (d *fixture) best(query string) (name, note string) {
	d.t.Helper()
	found, err := d.Search(d.t.Context(), "docs", query, 3)
	must(d.t, err)
	if len(found.Excerpts) > 0 {
		name = filepath.Base(found.Excerpts[0].Path)
	}
	return name, found.Note
}

func (d *fixture) finds(query, want string) {
	d.t.Helper()
	if got, note := d.best(query); got != want {
		d.t.Errorf("%q finds %q, want %q (%s)", query, got, want, note)
	}
}
