package agentpanel

import (
	"os"
	"path/filepath"
	"testing"

	"gioui.org/io/key"

	"hearth/agentcore/event"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/standin"
)

func TestDownloadIsRetriedAndEveryWaitingGoalRuns(t *testing.T) {
	p := newPane(t)
	hub := p.hub
	hub.Set(mockhub.Faults{Corrupt: true})
	p.start("one")
	p.start("two")
	p.until("two offers", func() bool { return p.count((*run).needsYou) == 2 })
	p.read()
	p.expect(p.shows(setup.Recommend().Title) && p.shows("no-llama-server") && len(hub.Hits()) == 0,
		"the missing program named before any download")
	p.useStandIn()
	p.answer(event.AllowOnce)
	p.see("digest and was deleted")

	hub.Set(mockhub.Faults{})
	p.read()
	p.click("Try again")
	p.reach(Done)
	for _, r := range p.runs {
		p.expect(r.transcript.Started.Goal == r.goal && r.transcript.Started.Local, "a run on the new model")
	}
}

func TestFileFieldTakesAndReturnsTheKeyboard(t *testing.T) {
	p := newPane(t)
	p.useStandIn()
	p.expect(os.WriteFile(filepath.Join(p.dir, "a b.gguf"), mockhub.GGUF(), 0o600) == nil, "a file")
	enter := func(path string) {
		p.answer(event.AllowRun)
		p.send(key.EditEvent{Range: p.router.EditorState().Selection.Range, Text: path})
		p.send(key.Event{Name: key.NameReturn})
	}
	p.start("hello")
	p.read()
	p.expect(p.shellHasKeyboard(), "the offer to leave the keyboard alone")
	enter("absent.gguf")
	p.see("That file cannot be used")
	p.expect(!p.shellHasKeyboard() && p.shows(filepath.Join(p.dir, "absent.gguf")), "a chance to correct the path")
	p.send(key.Event{Name: key.NameEscape})
	p.expect(p.shellHasKeyboard() && p.Asking(), "Esc to leave only the field")
	enter(` "a b.gguf" `)
	p.reach(Done)
	p.expect(p.shown.transcript.Started.Model == "a-b" && p.shellHasKeyboard(), "the file as the model, and the keyboard back")
}

func TestDeclinedOfferEndsTheRun(t *testing.T) {
	p := newPane(t)
	p.start("hello")
	p.read()
	p.answer(event.Decline)
	p.reach(Idle)
	p.expect(p.shows("No model was set up") && p.shows("Run again"), "a way back")
}

func TestOfferLeadsToTheAssistant(t *testing.T) {
	p := newPane(t)
	p.useStandIn()
	p.services.OpenSetup = func() {
		_, err := p.services.Installer.Download(t.Context(), setup.Recommend(), func(setup.Progress) {})
		p.expect(err == nil, "a model from elsewhere")
	}
	p.start("hello")
	p.read()
	p.click("Other models…")
	p.reach(Done)
}

func TestOfferLeadsToTheWizardWithARunningServer(t *testing.T) {
	p, ollama := newPane(t), scripted.Start(scripted.Raw(scripted.OllamaLines("", `{"action":"done","summary":"Done.","answer":"Hi"}`)...))
	defer ollama.Close()
	ollama.AsOllama(`{"name":"first"}`)
	p.services.Settings.Models.ScanHosts = ollama.Root
	p.services.Apply(p.services.Settings)
	p.services.OpenWizard = func(found gateway.Found) {
		own := found.Service.Apply(profile.Profile{Name: "own"}, profile.Memory{URL: found.Where, Model: found.ChatModels()[0].ID})
		p.expect(p.services.Profiles.Add(own) == nil, "a profile from the wizard")
	}
	p.start("hello")
	p.until("the search", func() bool { return p.shows("Ollama…") && p.shows("An API key…") })
	p.read()
	p.click("Ollama…")
	p.reach(Done)
}

func (p *pane) useStandIn() {
	p.services.Settings.Models.LlamaServer = standin.Path(p.t)
	p.services.Apply(p.services.Settings)
}
