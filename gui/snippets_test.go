//go:build patched

package gui

import "testing"

func TestASnippetIsTypedSavedAndInsertedButNotRun(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.Key("ctrl+alt+shift+e")
	d.awaitTitle("Snippets")
	d.Key("ctrl+n")
	d.Type("touch kept wrong")
	d.Key("ctrl+z", "BackSpace", "ctrl+s")
	d.await("the snippet", "touch kept", func() string {
		text, _ := d.command("snippet", "show", "touch-kept").Output()
		return string(text)
	})
	d.Key("ctrl+Return")
	d.awaitTitle("~")
	d.Type("-and-typed\n")
	d.run("true")
	if d.exists("kept") || !d.exists("kept-and-typed") {
		t.Error("the snippet was submitted, or did not arrive")
	}
}
