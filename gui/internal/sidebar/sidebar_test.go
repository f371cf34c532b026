package sidebar

import (
	"fmt"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/sessions/hosts"
)

const (
	enter = key.NameReturn
	down  = key.NameDownArrow
	up    = key.NameUpArrow
)

func production(t *testing.T) *window {
	return newWindow(t, "Host web\nHost nas\n HostName 10.0.0.15\n User me\n",
		hosts.Host{Name: "db", Address: "db", Group: "Production", AgentDisabled: true},
		hosts.Host{Name: "web-1", Address: "web", Group: "production"})
}

func TestSearchAndKeys(t *testing.T) {
	w := production(t)
	w.states["nas"] = NeedsYou
	w.keys(down, enter)
	w.expect(w.shows("no agent") && w.shows("needs you") && strings.Count(w.text(), "PRODUCTION") == 1, "the notes, and one group")
	w.fill("WEB") // the host of that very name, although another comes first
	w.keys(enter)
	w.expectOpened("web-1", "web")
	w.fill("web")
	w.keys(up, up, up)
	w.send(key.Event{Name: enter, Modifiers: key.ModShift})
	w.expectOpened("web-1", "web", "web-1")
	w.send(key.EditEvent{Text: "prod d"}, key.Event{Name: enter})
	w.expectOpened("web-1", "web", "web-1", "db")

	w.fill("no such")
	w.keys(down, enter)
	w.expect(w.shows("No host matches"), "the empty state")
	w.keys(key.NameEscape)
	w.expect(w.router.Source().Focused(&w.pane) && w.shows("nas"), "the keyboard in the pane, and every host")
}

func TestQuickConnect(t *testing.T) {
	w := production(t)
	for _, text := range []string{"me@10.0.0.1", "me@10.0.0.15", "0.15", "[::1]:2222", "-oProxyCommand=x"} {
		w.fill(text)
		w.keys(enter)
	}
	w.expectOpened("me@10.0.0.1", "nas", "[::1]:2222")
	w.fill("me@new.example:2222")
	w.keys(down, enter, enter)
	w.awaitClosing()
	w.expect(w.selection().entry.Target == "me@new.example:2222", "the new host to be selected")
}

func TestPointer(t *testing.T) {
	w := production(t)
	w.click("db")
	w.click("db")
	w.clickWith(pointer.ButtonSecondary, "db")
	w.click("Connect in a new tab")
	w.expectOpened("db", "db")

	w.click("Production")
	w.expect(!w.shows("web-1"), "a folded group")
	w.focusSearch()
	w.fill("-1")
	w.expect(w.shows("web-1"), "a search to look into a folded group")

	w.clickWith(pointer.ButtonSecondary, "web-1")
	w.click("Duplicate")
	w.see("Saved the copy as web-1-2")
	w.choose("Delete the selected host…")
	w.keys(enter)
	w.expect(!w.ui.HasPopup() && w.entry("web-1-2") != nil, "Enter to delete nothing")
	w.choose("Delete the selected host…")
	w.click("Delete")
	w.see("Deleted web-1-2")
	w.expect(w.entry("web-1-2") == nil && w.entry("web-1") != nil, "only the copy to go")
}

func TestListFollowsTheDisk(t *testing.T) {
	w := newWindow(t, "")
	w.expect(w.shows("No hosts yet") && !w.HasHosts(), "the empty state")
	w.write("included/first", "Host alpha\n Port x\n")
	w.write(".ssh/config", "Include "+w.home+"/included/*\n")
	w.see("alpha")
	w.write("included/second", "Host beta\n")
	w.see("beta")
	_, err := w.core.Hosts.Save(hosts.Host{Address: "gamma"}, "")
	w.check(err)
	w.see("gamma")
	w.click("1 problem")
	w.expect(w.shows("included/first"), "the problem's place")

	w.relist()
	w.expect(!w.queue.Run(layout.Context{}), "no frame for a list that is the same")
}

func BenchmarkKeystroke5000(b *testing.B) {
	var config strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&config, "Host web-%d\n  HostName 10.0.%d.%d\n  User deploy\n", i, i/250, i%250)
	}
	w, texts := newWindow(b, config.String()), []string{"w", "we", "web", "web-", "web-4", "web-42", ""}
	for i := 0; b.Loop(); i++ {
		w.fill(texts[i%len(texts)])
	}
}
