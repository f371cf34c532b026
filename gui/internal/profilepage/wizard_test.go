package profilepage

import (
	"testing"

	"hearth/gui/internal/pagetest"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestTheWizardLeavesTheLocalModelItsWork(t *testing.T) {
	server := scripted.Start(scripted.Say("OK"))
	defer server.Close()
	settings := config.Default()
	settings.Models.ScanHosts = hostOf(server.URL)
	w := pagetest.New(t.Context(), t, settings)
	profiles := w.Env.Core.Profiles
	if err := profiles.Add(profile.Profile{Name: "own", Provider: profile.OpenAI, URL: server.URL, Model: "m", Trusted: true}); err != nil {
		t.Fatal(err)
	}
	p := New(w.Env)
	w.Content = p.Layout
	w.Env.Changed = p.Reload
	w.Size.Y = 2400
	p.Reload()
	w.See("own")
	w.Click("Setup wizard")
	w.Until("the scan", func() bool { return len(p.wizard.scan.found) > 0 })
	p.wizard.take(p.wizard.scan.found[0]) // a server that is not marked as trusted counts as a cloud
	p.wizard.form.model.SetText("m")
	w.Click("Next")
	w.See("no longer to own on this computer")
	w.Click("Next")
	w.See("Used when you choose it", "Test again")
	w.Click("Finish")
	w.Until("saving", func() bool { return p.wizard == nil })
	all, err := profiles.List()
	if err != nil || len(all) != 2 || all[0].Name != "own" || !all[1].Masked() {
		t.Errorf("%+v, %v", all, err)
	}
}

func TestTheEditorKeepsAProfilesHostAndMachine(t *testing.T) {
	w := pagetest.New(t.Context(), t, config.Default())
	stored := profile.Profile{
		Name: "gpu", Provider: profile.OpenAI, URL: "http://localhost:8000/v1", Model: "m", Via: "box", ViaMachine: "old:22", Trusted: true,
	}
	profiles := w.Env.Core.Profiles
	if err := profiles.Add(stored); err != nil {
		t.Fatal(err)
	}
	p := New(w.Env)
	w.Content = p.Layout
	w.Env.Changed = p.Reload
	w.Size.Y = 2400
	p.Reload()
	w.See("on box")
	w.Click("Edit")
	w.See("Through SSH host", "The host is yours")
	w.Click("Save")
	w.Until("saving", func() bool { return p.editor == nil })
	// Saving other values must not pass the trust on to wherever the name leads now.
	if got, err := profiles.Find("gpu"); err != nil || got.Via != "box" || got.ViaMachine != "old:22" || got.Masked() {
		t.Errorf("%+v, %v", got, err)
	}
}
