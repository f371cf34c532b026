package palette

import (
	"testing"

	"hearth/gui/internal/widget"
)

func TestBestMatchComesFirst(t *testing.T) {
	items := []widget.MenuItem{{Label: "Close pane", Disabled: "no"}, {Label: "New tab on the same host"}, {Label: "New host…"}, {Label: "Enclose"}, {Label: "Close tab"}}
	for query, want := range map[string]string{"new HOST": "New host…", "close": "Close tab", "host tab": "New tab on the same host", "": "New tab on the same host"} {
		if got := matching(items, query)[0].Label; got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}
