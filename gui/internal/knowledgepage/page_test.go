package knowledgepage

import (
	"os"
	"path/filepath"
	"testing"

	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/embedder"
	"hearth/store/config"
)

func open(t *testing.T, profiles ...profile.Profile) (*pagetest.Window, *Page) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for name, text := range map[string]string{"runbook.md": "# Billing\n\nRestart the worker.\n", "prod.env": "A=1"} {
		if os.MkdirAll(filepath.Join(home, "notes"), 0o700) != nil ||
			os.WriteFile(filepath.Join(home, "notes", name), []byte(text), 0o600) != nil {
			t.Fatal(name)
		}
	}
	w := pagetest.New(t.Context(), t, config.Default())
	for _, p := range profiles {
		if err := w.Env.Core.Profiles.Add(p); err != nil || p.Embeds && w.Env.Core.Profiles.SetRole("embedding", p.Name) != nil {
			t.Fatal(p.Name, err)
		}
	}
	p := New(w.Env)
	w.Env.Changed, w.Content = p.Reload, p.Layout
	p.Reload()
	w.See("No store yet")
	return w, p
}

func TestAStoreFromPreviewToRemoval(t *testing.T) {
	w, p := open(t, profile.Profile{Name: "cloud", Provider: profile.OpenAI, URL: embedder.Start(t).URL, Model: "m"})
	w.Click("New store")
	w.Enter("~/notes")
	w.See("1 file to read", "runbook.md", "may hold secrets")
	if all, _ := p.library.List(); len(all) > 0 {
		t.Error("the preview made a store")
	}
	w.Click("Add to notes")
	w.See("1 file in 1 chunk · keywords only · synced", "No chat or agent gets")

	w.Click("Search")
	w.Enter("restarting workers")
	w.See("~/notes/runbook.md:1")
	w.Click("Close")
	w.Click("Show 1 skipped")
	w.See("~/notes/prod.env")
	w.Click("Close")

	w.Click("Use notes for text")
	w.See("goes to the profile cloud")
	if s, _ := p.library.Find("notes"); len(s.Roles) > 0 {
		t.Error("assigned without a yes")
	}
	w.Click("Allow")
	w.Until("the role", func() bool { return len(p.stores[0].Roles) == 1 })
	w.Click("Use notes for text")
	w.See("No chat or agent gets")

	w.Click("Take out ~/notes")
	w.Click("Remove")
	w.See("0 files in 0 chunks")
	w.Click("Remove notes")
	w.Click("Remove")
	w.See("No store yet")
}

func TestAWrongPathIsKeptAndASyncCanBeStopped(t *testing.T) {
	server, hold := embedder.Start(t), make(chan struct{})
	server.Before(func([]string) bool { <-hold; return true })
	w, _ := open(t, profile.Profile{Name: "far", Provider: profile.OpenAI, URL: server.URL, Model: "m", Embeds: true})
	w.Click("New store")
	w.Enter("~/later")
	w.See("not found")
	if err := os.Rename(filepath.Join(os.Getenv("HOME"), "notes"), filepath.Join(os.Getenv("HOME"), "later")); err != nil {
		t.Fatal(err)
	}
	w.Click("Preview")
	w.See("It gets the whole text")
	w.Click("Add to later")
	w.See("Embedding chunks")
	w.Click("Stop")
	w.See("has not finished")
	close(hold)
	w.Click("Sync")
	w.See("keywords and m · synced")
}
