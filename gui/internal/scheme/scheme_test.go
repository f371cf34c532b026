package scheme

import (
	"strings"
	"testing"

	"hearth/gui/internal/theme"
	"hearth/store/config"
	"hearth/vt"
)

func configured(t *testing.T, settings string) config.Config {
	t.Helper()
	c := config.Default()
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		if err := c.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestWhichVariantShows(t *testing.T) {
	for _, c := range []struct {
		settings        string
		onDark, onLight vt.RGB // the background, by what the desktop prefers
	}{
		{"", 0x14161b, 0x14161b},
		{"appearance.theme=light appearance.scheme=solarized", 0xfdf6e3, 0xfdf6e3},
		{"appearance.theme=system appearance.scheme=catppuccin", 0x1e1e2e, 0xeff1f5},
		{"appearance.theme=system appearance.scheme=dracula", 0x282a36, 0x282a36},
		{"appearance.theme=system appearance.scheme=dracula appearance.light_scheme=gruvbox", 0x282a36, 0xfbf1c7},
		{"appearance.scheme=Catppuccin_Latte", 0xeff1f5, 0xeff1f5},
		{"appearance.scheme=custom", 0x14161b, 0x14161b},
		{"appearance.theme=system appearance.scheme=custom custom_scheme.dark=" + strings.Repeat("#102030,", 19), 0x102030, 0x102030},
		{"colors.background=#f0e0d0", 0xf0e0d0, 0xf0e0d0},
	} {
		for light, want := range map[bool]vt.RGB{false: c.onDark, true: c.onLight} {
			got := Of(configured(t, c.settings), light)
			if got.Terminal.Background != want || rgb(got.Window.Background) != want {
				t.Errorf("%s, light %v: terminal %x, window %v, want %x",
					c.settings, light, got.Terminal.Background, got.Window.Background, want)
			}
		}
	}
}

func TestHearthsOwnSchemeKeepsItsWindow(t *testing.T) {
	if Of(configured(t, "colors.cursor=#010203"), false).Window != theme.Dark() {
		t.Error("the window's colours were derived")
	}
}

func TestColoursOverrideTheScheme(t *testing.T) {
	c := configured(t, "appearance.theme=light appearance.scheme=gruvbox colors.palette=#010101,#020202 colors.cursor=#030303")
	got := Of(c, false).Terminal
	if got.Indexed[1] != 0x020202 || got.Indexed[2] != 0x98971a || got.Cursor != 0x030303 || got.Background != 0xfbf1c7 {
		t.Errorf("%x", got)
	}
}
