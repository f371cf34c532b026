package app

import (
	"strings"
	"testing"

	"hearth/store/layoutfile"
)

// parseWindows reads windows such as "/a *host:/b+/c | /d": a word is a tab, + splits it, and * marks the current one.
func parseWindows(text string) (windows []layoutfile.Window) {
	for part := range strings.SplitSeq(text, "|") {
		w := layoutfile.Window{Width: 800, Height: 600}
		for i, word := range strings.Fields(part) {
			word, current := strings.CutPrefix(word, "*")
			if current {
				w.Current = i
			}
			var panes []*layoutfile.Node
			for pane := range strings.SplitSeq(word, "+") {
				slash := strings.Index(pane, "/")
				panes = append(panes, &layoutfile.Node{Host: pane[:slash], Dir: pane[slash:], Active: len(panes) == 0})
			}
			root := *panes[0]
			if len(panes) == 2 {
				root = layoutfile.Node{First: panes[0], Second: panes[1]}
			}
			w.Tabs = append(w.Tabs, layoutfile.Tab{Panes: root})
		}
		windows = append(windows, w)
	}
	return windows
}

// describeWindows puts * before the pane that has the keyboard in each window.
func describeWindows(windows []layoutfile.Window) string {
	var parts []string
	for _, w := range windows {
		var tabs []string
		for i, tab := range w.Tabs {
			var panes []string
			for _, pane := range tab.Panes.Panes() {
				name := pane.Host + pane.Dir
				if i == w.Current && (pane.Active || tab.Panes.First == nil) {
					name = "*" + name
				}
				panes = append(panes, name)
			}
			tabs = append(tabs, strings.Join(panes, "+"))
		}
		parts = append(parts, strings.Join(tabs, " "))
	}
	return strings.Join(parts, " | ")
}

func TestTheFirstWindows(t *testing.T) {
	for _, c := range []struct{ name, saved, here, want string }{
		{"nothing saved", "", "/home", "*/home"},
		{"from the desktop", "/a */b | /c", "/home", "/a */b | */c"},
		{"a window without terminals", " | /c | ", "/", "*/c"},
		{"a folder that no pane is in", "/a | /b /c", "/new", "*/a | /b /c */new"},
		{"a folder in a window behind", "/a /b+/c | /d", "/c", "*/d | /a /b+*/c"},
		{"the current pane comes first", "/a */a", "/a", "/a */a"},
		{"a host's folder is another", "web/a", "/a", "web/a */a"},
		{"one plain shell elsewhere", "/a", "/b", "*/b"},
	} {
		windows := firstWindows(parseWindows(c.saved), c.here, "/home")
		if got := describeWindows(windows); got != c.want || windows[0].Width != 800 {
			t.Errorf("%s: got %q, %d wide, want %q", c.name, got, windows[0].Width, c.want)
		}
	}
}
