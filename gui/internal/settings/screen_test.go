package settings

import (
	"image"
	"strings"
	"testing"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/gui/internal/pagetest"
	"hearth/store/config"
)

type host struct{ saved string }

func (*host) Config() config.Config    { return config.Default() }
func (*host) Bindings() []Binding      { return nil }
func (h *host) Save(key, value string) { h.saved = key + "=" + value }
func (*host) Path() string             { return "config.toml" }
func (*host) OpenFile()                {}

func TestAClickOnTheLastVisibleRowCounts(t *testing.T) {
	w, h := pagetest.New(t.Context(), t, config.Default()), &host{}
	screen := New(h, Pickers{})
	w.Content = func(gtx layout.Context) layout.Dimensions { return screen.Layout(gtx, w.Env.UI) }
	screen.query.SetText("models.")
	w.See("Stay awake")
	var at image.Point
	for _, n := range w.Router.AppendSemantics(nil) {
		if n.Desc.Label == "Stay awake" { // the switch comes last
			at = n.Desc.Bounds.Min.Add(n.Desc.Bounds.Max).Div(2)
		}
	}
	// Scrolled by a row, the switch would leave the pointer.
	w.Size.Y = at.Y + 20
	for _, e := range []pointer.Event{
		{Kind: pointer.Move},
		{Kind: pointer.Press, Buttons: pointer.ButtonPrimary},
		{Kind: pointer.Release},
	} {
		e.Source, e.Position = pointer.Mouse, layout.FPt(at)
		w.Frame()
		w.Frame()
		w.Send(e)
	}
	if h.saved != "models.prevent_sleep=false" {
		t.Errorf("saved %q", h.saved)
	}
}

func TestOneSectionShowsAndTheSearchSpansAll(t *testing.T) {
	w := pagetest.New(t.Context(), t, config.Default())
	screen := New(&host{}, Pickers{})
	w.Content = func(gtx layout.Context) layout.Dimensions { return screen.Layout(gtx, w.Env.UI) }
	w.See("appearance.theme")
	w.Click("Agent panel")
	w.See("agent_panel.place")
	if strings.Contains(w.Text(), "appearance.theme") {
		t.Error("the first section still shows")
	}
	w.Click("Search settings and shortcuts")
	w.Type("font size")
	w.See("font.size", "chat.font_size")
}
