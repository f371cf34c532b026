package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gioui.org/io/key"

	"hearth/gui/internal/pagetest"
	"hearth/store/config"
)

// looksWindow keeps what is saved in Settings, and what is previewed in shown.
type looksWindow struct {
	*pagetest.Window
	pickers Pickers
	preview []config.Change
}

func newLooksWindow(t *testing.T, desktopIsLight bool, changes ...config.Change) *looksWindow {
	w := &looksWindow{Window: pagetest.New(t.Context(), t, config.Default())}
	w.pickers = Pickers{
		Env: w.Env, DesktopIsLight: func() bool { return desktopIsLight },
		Preview: func(changes ...config.Change) { w.preview = changes },
		SaveAll: func(changes ...config.Change) {
			var err error
			if w.Settings, err = w.Settings.With(changes...); err != nil {
				t.Error(err)
			}
		},
	}
	w.pickers.SaveAll(changes...)
	return w
}

// shown is the title of the variant that the window would show.
func (w *looksWindow) shown() string {
	c, _ := w.Settings.With(w.preview...)
	return c.Variant(c.Appearance.WantsLight(w.pickers.DesktopIsLight())).Title
}

func TestEveryRowOfTheSchemePickerGivesItsVariant(t *testing.T) {
	for _, theme := range []string{"dark", "light", "system"} {
		for _, lightScheme := range []string{"", "dayfox"} {
			c := config.Default()
			c.Appearance.Theme, c.Appearance.LightScheme = theme, lightScheme
			for _, choice := range schemeChoices(c, schemeKey) {
				after, err := c.With(choice.save...)
				if got := after.Variant(after.Appearance.WantsLight(false)); err != nil || got != choice.variant {
					t.Errorf("with %s and %q, %s gives %s, %v", theme, lightScheme, choice.title, got.Title, err)
				}
			}
		}
	}
}

func TestASchemeIsPreviewedUntilEscapeAndSavedOnEnter(t *testing.T) {
	w := newLooksWindow(t, false)
	for _, last := range []key.Name{key.NameEscape, key.NameReturn} {
		w.pickers.ChooseScheme()
		w.See("Ayu Dark")
		w.Type("gruv")
		w.Send(key.Event{Name: key.NameDownArrow})
		if w.shown() != "Gruvbox Light" || w.Settings.Appearance != config.Default().Appearance {
			t.Fatalf("%s shows, and %+v is saved", w.shown(), w.Settings.Appearance)
		}
		w.Send(key.Event{Name: last})
		if w.preview != nil {
			t.Fatalf("the preview outlasts %s", last)
		}
	}
	if a := w.Settings.Appearance; a.Scheme != "gruvbox" || a.Theme != "light" {
		t.Errorf("saved %+v", a)
	}
}

func TestAChoiceOnALightDesktopKeepsTheDarkScheme(t *testing.T) {
	w := newLooksWindow(t, true, config.Change{Key: themeKey, Value: "system"}, config.Change{Key: schemeKey, Value: "nord"})
	w.pickers.ChooseScheme()
	w.Click("Ayu Light")
	if w.shown() != "Ayu Light" || w.Settings.Appearance.LightScheme != "" {
		t.Fatalf("after one click, %s shows and %+v is saved", w.shown(), w.Settings.Appearance)
	}
	w.Click("Use it")
	if a := w.Settings.Appearance; a.Theme != "system" || a.Scheme != "nord" || a.LightScheme != "ayu-light" {
		t.Errorf("saved %+v", a)
	}
}

func TestAnImportIsPreviewedAndCanBeUndone(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	const alacritty = "font.size = 15\ncolors.primary.background = '#102030'\n"
	if err := os.WriteFile(filepath.Join(home, "alacritty.toml"), []byte(alacritty), 0o600); err != nil {
		t.Fatal(err)
	}
	w := newLooksWindow(t, false, config.Change{Key: "colors.cursor", Value: "#ff0000"})
	before := w.Settings
	w.pickers.Import()
	w.See("15 points", "will be cleared")
	if w.shown() != "Custom Dark" {
		t.Errorf("%s shows", w.shown())
	}
	w.Click("Import")
	if c := w.Settings; c.Font.Size != 15 || c.Variant(false).Background != 0x102030 || c.Colors.Cursor != "" || w.preview != nil {
		t.Errorf("saved %+v", c)
	}
	w.Click("Undo")
	if !reflect.DeepEqual(w.Settings, before) {
		t.Errorf("undone to %+v", w.Settings)
	}
}
