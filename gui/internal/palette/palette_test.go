package palette

import (
	"testing"

	"gioui.org/layout"

	"hearth/gui/internal/pagetest"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

func TestBestMatchComesFirst(t *testing.T) {
	items := []widget.MenuItem{
		{Label: "Close pane", Disabled: "no"},
		{Label: "New tab on the same host"},
		{Label: "Quit", Keywords: "exit close"},
		{Label: "New host…"},
		{Label: "Enclose"},
		{Label: "Close tab"},
	}
	for query, want := range map[string]string{
		"new HOST": "New host…",
		"close":    "Close tab",
		"host tab": "New tab on the same host",
		"exi":      "Quit",
		"":         "New tab on the same host",
	} {
		if got := Matching(items, query)[0].Label; got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func TestAQueryWithoutAMatchGoesToTheManual(t *testing.T) {
	w := pagetest.New(t.Context(), t, config.Default())
	var p Palette
	var searched string
	items := []widget.MenuItem{{Label: "Quit", Do: func(layout.Context) { t.Error("it quit") }}}
	p.OpenCommands(w.Env.UI, items, func(query string) { searched = query })
	w.Click("Type a command")
	w.Enter("jump host ")
	w.Until("search", func() bool { return searched == "jump host" })
}
