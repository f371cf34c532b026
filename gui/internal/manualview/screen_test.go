package manualview

import (
	"testing"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/pagetest"
	"hearth/knowledge/manual"
	"hearth/store/config"
)

func TestSearchTurnsToTheSectionAndOffersToAsk(t *testing.T) {
	w, asked := pagetest.New(t.Context(), t, config.Default()), ""
	s := New(w.Env, func(question string) { asked = question }, nil)
	w.Content = func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, w.Env.UI) }
	w.Size.Y = 2400 // for the whole list of pages
	w.Click("Privacy")
	w.See("Hearth has no account and no telemetry")
	w.Router.Source().Execute(key.FocusCmd{Tag: s.Tag()})
	w.Frame()
	w.Type("quota cost")
	w.See("Quota and cost", "so your bill may differ")
	w.Click("Ask the manual")
	if asked != "quota cost" {
		t.Errorf("asked %q", asked)
	}
	s.Show("index#searching-and-asking-the-manual")
	w.See("F1 opens the manual")
}

func TestScreenshotsAreShownAndASearchCanFindNothing(t *testing.T) {
	w := pagetest.New(t.Context(), t, config.Default())
	s := New(w.Env, nil, nil)
	w.Content = func(gtx layout.Context) layout.Dimensions { return s.Layout(gtx, w.Env.UI) }
	pictures := 0
	for _, page := range manual.Pages() {
		s.Show(page.Name)
		for _, p := range s.parts {
			if p.picture != nil {
				pictures++
				w.Until("picture on "+page.Name, func() bool { return p.picture.Src.Size().X > 0 })
			}
		}
	}
	if pictures == 0 {
		t.Error("no page has a picture")
	}
	s.Search("zzqqx")
	w.See("No page matches")
}
