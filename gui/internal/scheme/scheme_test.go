package scheme

import (
	"testing"

	"hearth/store/config"
)

func TestEverySchemeOfTheSettingExists(t *testing.T) {
	c := config.Default()
	for _, setting := range c.Settings() {
		if setting.Key != "appearance.scheme" {
			continue
		}
		options := setting.Value.(config.Choice).Options
		for _, name := range options {
			if schemes[name][1].ansi[1] == 0 || len(options) != len(schemes) {
				t.Errorf("%s, or another scheme, is missing", name)
			}
		}
	}
}

func TestColoursOverrideTheScheme(t *testing.T) {
	c := config.Default()
	c.Appearance.Theme, c.Appearance.Scheme = "light", "gruvbox"
	c.Colors.Palette, c.Colors.Cursor = "#010101, #020202", "#030303"
	got := Of(c).Terminal
	if got.Indexed[1] != 0x020202 || got.Indexed[2] != 0x98971a || got.Cursor != 0x030303 || got.Background != 0xfbf1c7 {
		t.Errorf("%x", got)
	}
}
