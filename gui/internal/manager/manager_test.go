package manager

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/pagetest"
	"hearth/inference/ledger"
	"hearth/store/config"
)

// openManager shows a manager whose first page is Privacy.
func openManager(t *testing.T) *pagetest.Window {
	w := pagetest.New(t.Context(), t, config.Default())
	w.Size.Y = 4000
	m := New(
		Entry{Name: "Privacy", Page: NewPrivacy(w.Env)},
		Entry{Name: "Policy", Page: &Policy{Env: w.Env}},
		Entry{Name: "General", Page: NewGeneral(w.Env, func(string) bool { return false })},
	)
	w.Content = func(gtx layout.Context) layout.Dimensions { return m.Layout(gtx, w.Env.UI) }
	w.Env.Changed = m.Reload
	m.Reload()
	w.See("What left this computer")
	return w
}

func TestTheArrowsTurnThePages(t *testing.T) {
	w := openManager(t)
	w.Click("Search")
	w.Send(key.Event{Name: key.NameDownArrow})
	w.See("Nothing is restricted")
	w.Send(key.Event{Name: key.NameUpArrow})
	w.See("What left this computer")
}

func TestASearchLeadsToTheControlOnItsPage(t *testing.T) {
	w := openManager(t)
	w.Click("Policy")
	w.See("Nothing is restricted")
	w.Click("Search")
	w.Enter("REDACT")
	w.See("What left this computer")
	w.Type("DB_PASSWORD=hunter2hunter2")
	w.See("DB_PASSWORD=***")

	w.Click("Search")
	w.Type("xylophone")
	w.See("Nothing matches.")
}

func TestTheOfflineSwitchSavesItsSetting(t *testing.T) {
	w := openManager(t)
	var saved string
	w.Env.Save = func(key, value string) { saved = key + "=" + value }
	for _, s := range w.Settings.Settings() {
		if s.Key == "privacy.offline" {
			w.Click(s.Label)
		}
	}
	if saved != "privacy.offline=true" {
		t.Errorf("saved %q", saved)
	}
}

func TestTheLedgerIsListedShownAndCleared(t *testing.T) {
	w := openManager(t)
	sent := w.Env.Core.Gateway.Ledger()
	for i := range ledgerPage + 1 {
		entry := ledger.Entry{Time: time.Now(), To: fmt.Sprintf("host%d.example", i), Why: "ask"}
		if _, err := sent.Add(entry, fmt.Sprint("request ", i)); err != nil {
			t.Fatal(err)
		}
	}
	w.Env.Changed()
	w.See("Show more")
	if strings.Contains(w.Text(), "host0.example") {
		t.Error("the oldest entry is on the first page")
	}
	w.Click("Show more")
	w.See("host0.example")
	w.Click("Show")
	w.See("Sent to host0.example", "request 0")
	w.Click("Close")

	w.Click("Clear…")
	w.Click("Clear")
	w.Until("empty list", func() bool { return !strings.Contains(w.Text(), ".example") })
	if left, err := sent.Since(time.Time{}, 1); err != nil || len(left) > 0 {
		t.Errorf("the ledger holds %v, %v", left, err)
	}
}

func TestTodaysSummary(t *testing.T) {
	for want, totals := range map[string]ledger.Totals{
		"Nothing sent to a cloud today":                                   {},
		"1 request to a cloud today":                                      {Prompts: 1},
		"2 requests to a cloud today, 1 secret masked, 3 web lookups":     {Prompts: 2, Masked: 1, Lookups: 3},
		"1 web lookup and 2 MCP calls today, and nothing else to a cloud": {Lookups: 1, ToolCalls: 2},
	} {
		if got := Today(totals); got != want {
			t.Errorf("%+v: %q, want %q", totals, got, want)
		}
	}
}
