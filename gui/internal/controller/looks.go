package controller

import (
	"hearth/gui/internal/settings"
	"hearth/gui/internal/window"
	"hearth/store/config"
)

// looksController chooses the theme, the colour scheme and the font.
type looksController struct {
	base
	previewing bool // this window has started the preview, which all windows show
}

func (c *looksController) register() {
	c.w.Register(window.Hooks{Release: c.endPreview})
	c.add("choose_scheme", "Colour scheme…", "", nil, func() { c.pickers().ChooseScheme() })
	c.add("choose_font", "Font…", "", nil, func() { c.pickers().ChooseFont() })
	c.add("import_looks", "Import looks from Alacritty, kitty or Ghostty…", "", nil, func() { c.pickers().Import() })
	c.add("toggle_theme", "Switch between dark and light", "", nil, c.toggleTheme)
	c.add("follow_desktop", "Be dark or light as the desktop is", "", c.needsFixedTheme, func() { c.save("appearance.theme", "system") })
}

func (c *looksController) pickers() settings.Pickers {
	s := c.w.App.Settings
	return settings.Pickers{Env: c.w.Env(), DesktopIsLight: s.DesktopIsLight, Preview: c.preview, SaveAll: s.SaveAll}
}

func (c *looksController) preview(changes ...config.Change) {
	c.previewing = len(changes) > 0
	c.w.App.Settings.Preview(changes...)
}

func (c *looksController) endPreview() {
	if c.previewing {
		c.preview()
	}
}

func (c *looksController) needsFixedTheme() string {
	if c.config().Appearance.Theme == "system" {
		return "It follows the desktop already"
	}
	return ""
}

func (c *looksController) toggleTheme() {
	light := c.config().Appearance.WantsLight(c.w.App.Settings.DesktopIsLight())
	if light {
		c.save("appearance.theme", "dark")
	} else {
		c.save("appearance.theme", "light")
	}
	if now := c.config().Variant(!light); now == c.config().Variant(light) {
		c.w.UI().ToastAction(now.Title+" has no other variant.", "Choose a scheme", func() { c.pickers().ChooseScheme() })
	}
}
