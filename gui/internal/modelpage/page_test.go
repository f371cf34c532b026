package modelpage

import (
	"net/http"
	"testing"

	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/mockrelease"
	"hearth/internal/testkit/standin"
)

func (d *desk) find(repository string) {
	d.t.Helper()
	d.Click("Search Hugging Face")
	d.Enter(repository)
	d.Click("Show sizes")
	d.See("Licence: Apache-2.0")
}

func TestAssistantPausesResumesAndGivesRoles(t *testing.T) {
	d := newDesk(t)
	hold := make(chan struct{})
	d.hub.Set(mockhub.Faults{Hold: hold})
	d.Click("Setup assistant")
	d.See("Same as text")
	if len(d.hub.Hits())+d.feed.Asked() > 0 {
		t.Error("the network was used before Continue")
	}
	d.Click("Continue")
	d.See("llama-server b1", "Licence: Apache-2.0 · 262 kB (262,", "to download")
	d.Click("Install")
	d.Until("half a model", func() bool { u := d.in.Unfinished(); return len(u) == 1 && u[0].Done > 0 })
	d.Click("Pause")
	d.See("What has arrived is kept")
	if roles, _ := d.in.Profiles.Roles(); roles.Default != "" {
		t.Errorf("half a model has roles: %+v", roles)
	}
	close(hold)
	d.Click("Resume")
	d.See("Your models are ready", "3 dimensions")
	d.Click("Done")
	d.See("checksum verified", "\nCoding\n", "\nEmbedding\n", "\nready\n", "Installed by Hearth")
	d.Click("Stop")
	d.See("\nstopped\n")
}

func TestAssistantWithoutANetwork(t *testing.T) {
	d := newDesk(t)
	d.hub.Set(mockhub.Faults{Status: http.StatusBadGateway})
	d.write("llama.tar.gz", mockrelease.Archive("b1", mockrelease.Runs(d.server)))
	d.write("weights", mockhub.GGUF())
	d.Click("Setup assistant")
	d.See("Same as text")
	d.Click("Continue")
	d.Click("Set up without a network")
	d.Click("Continue")
	d.See("release archive first")
	for _, path := range []string{"llama.tar.gz", "~/weights"} {
		d.assistant.path.SetText(path)
		d.Click("Continue")
		d.Until(path, func() bool { return d.assistant.path.Text() == "" })
	}
	d.Click("Continue")
	d.See("Nothing needs to be downloaded")
	d.Click("Install")
	d.See("Your models are ready")
	if roles, _ := d.in.Profiles.Roles(); roles.Default != "weights" || d.feed.Asked() > 0 {
		t.Errorf("got %+v", roles)
	}
}

func TestTooBigThenCancelled(t *testing.T) {
	d := newDesk(t)
	d.hub.Set(mockhub.Faults{Hold: make(chan struct{})})
	d.hub.Put("acme/Big", mockhub.Repository{
		Files: map[string][]byte{"b-Q2_K.gguf": mockhub.GGUF(), "b-F16.gguf": mockhub.GGUF()},
		Sizes: map[string]int64{"b-F16.gguf": 1 << 50},
	})
	d.find("big")
	d.See("too big", "recommended")
	d.Click("Get")
	d.See("Big F16 does not fit")
	d.Click("Get Q2_K")
	d.Until("half a model", func() bool { u := d.in.Unfinished(); return len(u) == 1 && u[0].Done > 0 })
	d.Click("Pause")
	d.See("Paused at 131 kB of 262 kB")
	d.Click("Cancel")
	d.Until("an empty disk", func() bool { return len(d.in.Unfinished()) == 0 })
	d.See("No model yet")
}

func TestGatedModelTakesATokenIntoTheVault(t *testing.T) {
	d := newDesk(t, "hf_mine", "a master password")
	d.hub.Put("acme/Gated", mockhub.Repository{Token: "hf_mine", Files: map[string][]byte{"g-Q4_0.gguf": mockhub.GGUF()}})
	d.find("gated")
	d.Click("Get")
	d.See("This model is gated")
	d.Click("Give a token")
	d.See("checksum verified", "Forget")
	for _, hit := range d.hub.Hits() {
		if hit.CDN && hit.Authorization != "" {
			t.Errorf("the token followed a redirect: %+v", hit)
		}
	}
}

func TestImportStartAndRemove(t *testing.T) {
	d := newDesk(t)
	d.Click("Import a file")
	d.Enter("'~/my model'")
	d.See("no such file")
	d.write("my model", mockhub.GGUF())
	d.Click("Import")
	d.See("your file")
	d.Click("Start")
	d.See("`hearth model runtime install`")
	d.Click("Install")
	d.See("Installed by Hearth")
	d.Click("Start")
	d.See("\nready\n", "used by models")
	d.Click("Remove my-model")
	d.See("The file stays where it is")
	d.Click("Remove")
	d.See("No model yet")
}

func TestSlowRuntimeIsReplaced(t *testing.T) {
	d := newDesk(t)
	t.Setenv("PATH", standin.SlowOnPath(t))
	d.Reload()
	d.See("ten times slower")
	d.Click("Install a faster build")
	d.See("Installed by Hearth")
}
