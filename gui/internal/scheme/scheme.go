// Package scheme turns the appearance settings into colours.
package scheme

import (
	"image/color"

	"hearth/gui/internal/theme"
	"hearth/store/config"
	"hearth/vt"
)

type scheme struct {
	foreground, background, cursor vt.RGB
	ansi                           [16]vt.RGB
}

var (
	solarized = [16]vt.RGB{
		0x073642, 0xdc322f, 0x859900, 0xb58900, 0x268bd2, 0xd33682, 0x2aa198, 0xeee8d5,
		0x657b83, 0xcb4b16, 0x586e75, 0x657b83, 0x839496, 0x6c71c4, 0x93a1a1, 0xfdf6e3,
	}
	xterm = [16]vt.RGB{
		0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
		0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
	}
)

// schemes holds each one's dark and light variant. Hearth's own takes its
// first three colours from the theme.
var schemes = map[string][2]scheme{
	"hearth": {
		{ansi: [16]vt.RGB{
			0x242832, 0xf07878, 0x7fc98f, 0xe6c36a, 0x7ab4f5, 0xc99bf0, 0x6fcfd6, 0xc5cbd8,
			0x7a8294, 0xff9494, 0x9be0a9, 0xf5d88a, 0x9cc9ff, 0xdcb6ff, 0x92e3e9, 0xf4f6fa,
		}},
		{ansi: [16]vt.RGB{
			0x242832, 0xc23434, 0x23793a, 0x8a6400, 0x1f63b8, 0x8440c0, 0x0f747d, 0xb4bac7,
			0x666e80, 0xd94848, 0x2f9149, 0xa37800, 0x3479d1, 0x9a57d6, 0x178b96, 0xdde1ea,
		}},
	},
	"solarized": {{0x93a1a1, 0x002b36, 0x93a1a1, solarized}, {0x586e75, 0xfdf6e3, 0x586e75, solarized}},
	"gruvbox": {
		{0xebdbb2, 0x282828, 0xebdbb2, [16]vt.RGB{
			0x282828, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xa89984,
			0x928374, 0xfb4934, 0xb8bb26, 0xfabd2f, 0x83a598, 0xd3869b, 0x8ec07c, 0xebdbb2,
		}},
		{0x3c3836, 0xfbf1c7, 0x3c3836, [16]vt.RGB{
			0xfbf1c7, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0x7c6f64,
			0x928374, 0x9d0006, 0x79740e, 0xb57614, 0x076678, 0x8f3f71, 0x427b58, 0x3c3836,
		}},
	},
	"catppuccin": {
		{0xcdd6f4, 0x1e1e2e, 0xf5e0dc, [16]vt.RGB{
			0x45475a, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xbac2de,
			0x6c7086, 0xf38ba8, 0xa6e3a1, 0xf9e2af, 0x89b4fa, 0xf5c2e7, 0x94e2d5, 0xa6adc8,
		}},
		{0x4c4f69, 0xeff1f5, 0xdc8a78, [16]vt.RGB{
			0x5c5f77, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xacb0be,
			0x6c6f85, 0xd20f39, 0x40a02b, 0xdf8e1d, 0x1e66f5, 0xea76cb, 0x179299, 0xbcc0cc,
		}},
	},
	"xterm": {{0xe5e5e5, 0x000000, 0xe5e5e5, xterm}, {0x000000, 0xffffff, 0x000000, xterm}},
}

// Colors is every colour of a window.
type Colors struct {
	Window           theme.Palette
	Terminal         vt.Palette
	Selection, Match vt.RGB
}

func rgb(c color.NRGBA) vt.RGB { return vt.RGB(c.R)<<16 | vt.RGB(c.G)<<8 | vt.RGB(c.B) }

// Of returns the colours that a checked configuration asks for.
func Of(c config.Config) Colors {
	window, variant := theme.Dark(), 0
	if c.Appearance.Theme == "light" {
		window, variant = theme.Light(), 1
	}
	s := schemes[c.Appearance.Scheme][variant]
	if s.foreground == s.background {
		s.foreground, s.background, s.cursor = rgb(window.Text), rgb(window.Background), rgb(window.Accent)
	}
	override := func(text string, targets ...*vt.RGB) {
		colors, _ := config.ParseColors(text)
		for i, color := range colors {
			*targets[i] = rgb(color)
		}
	}
	var ansi []*vt.RGB
	for i := range s.ansi {
		ansi = append(ansi, &s.ansi[i])
	}
	override(c.Colors.Palette, ansi...)
	override(c.Colors.Foreground, &s.foreground)
	override(c.Colors.Background, &s.background)
	override(c.Colors.Cursor, &s.cursor)
	colors := Colors{
		Window: window, Terminal: vt.NewPalette(s.foreground, s.background, s.cursor, s.ansi),
		Selection: s.background.Mix(rgb(window.Link), 92), Match: s.background.Mix(rgb(window.NeedsYou), 70),
	}
	override(c.Colors.Selection, &colors.Selection)
	return colors
}
