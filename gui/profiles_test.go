//go:build patched

package gui

import (
	"image"
	"strings"
	"testing"

	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/xvfb"
)

// The colours of what the scan found or a test that passed, and of a problem.
const (
	profileWorks   = 0x7fc98f
	profileProblem = 0xf07878
)

// awaitProfile waits until the default profile has all of values, each a flag's name and its value.
func (d *desk) awaitProfile(values ...string) {
	d.t.Helper()
	d.await("what the profile lacks", "", func() (lacks string) {
		shown, _ := d.command("profile", "show").Output()
		for _, value := range values {
			if !strings.Contains(strings.Join(strings.Fields(string(shown)), " ")+" ", value+" ") {
				lacks += value + "; "
			}
		}
		return lacks
	})
}

// findInManager opens what the AI Manager's search finds first, once it has read the profiles.
func (d *desk) findInManager(words string, ready uint32) image.Rectangle {
	d.t.Helper()
	d.Key("ctrl+shift+m")
	d.awaitSidebar()
	xvfb.Wait(d.t, "the page of profiles", func() bool { return d.find(ready).Max.X > 220 })
	d.Type(words + "\n")
	return d.awaitEditor(image.Rectangle{})
}

func TestProfileWizard(t *testing.T) {
	d := newDesk(t)
	server := scripted.Start(scripted.Fail(500, "not yet"), scripted.Raw(scripted.OllamaLines("", "OK")...))
	defer server.Close()
	server.AsOllama(`{"name":"embedder","capabilities":["embedding"]},{"name":"first"},{"name":"second"}`)
	d.hearth("config", "set", "models.scan_hosts", server.Root)
	d.open()
	const accent = 0xf0a35e
	ring := d.findInManager("profile wizard", accent)
	d.see(profileWorks)
	for _, key := range []string{"Tab", "Tab", "Return", "Tab"} { // Create profile, then Choose
		d.Key(key)
		ring = d.awaitEditor(ring)
	}
	d.Key("Return")
	xvfb.Wait(t, "the list of models", func() bool { return d.find(focusRing).Min.Y < 150 && d.find(accent).Max.X < 500 })
	d.Type("sec\n")
	ring = d.awaitEditor(image.Rectangle{})
	d.Key("shift+Tab")
	ring = d.awaitEditor(ring)
	d.Key("Return")
	d.awaitEditor(ring)
	d.Type("laptop\n")

	d.see(profileProblem)
	d.Key("shift+Tab", "Return") // Test again
	d.see(profileWorks)
	finish := d.find(accent)
	d.window.Click(image.Pt(finish.Max.X-20, 74), 1, 1)
	d.awaitProfile("name laptop", "service ollama", "url "+server.Root, "model second", "secrets masked")
	if sent := server.Requests(); len(sent) != 2 || sent[1].Model != "second" {
		t.Errorf("the tests sent %+v", sent)
	}
}

func TestProfileEditor(t *testing.T) {
	d := newDesk(t)
	d.hearth("profile", "add", "mine", "--url", "http://127.0.0.1:9/v1", "--model",
		"m", "--trusted", "--effort", "low", "--output-price", "2.5")
	d.open()
	d.findInManager("token quota", profileWorks)
	d.Type("lots\n")
	d.see(profileProblem)
	d.Key("ctrl+a")
	d.Type("50,000\n")
	d.awaitProfile("quota 50000", "effort low", "output-price 2.5", "secrets not masked")
}
