package settings

import (
	"gioui.org/layout"

	"hearth/gui/internal/widget"
	"hearth/store/config"
)

// Group is some of the settings, for a page that shows them among other things.
type Group struct {
	// Has picks the settings by their keys.
	Has  func(key string) bool
	rows map[string]*row
}

// Settings returns the group's settings, which belong to a copy of current.
func (g *Group) Settings(current config.Config) (picked []config.Setting) {
	for _, setting := range current.Settings() {
		if g.Has(setting.Key) {
			picked = append(picked, setting)
		}
	}
	return picked
}

// Rows saves what the user changed, and returns a row for each setting.
func (g *Group) Rows(gtx layout.Context, ui *widget.UI, current config.Config, save func(key, value string)) (rows []layout.Widget) {
	for _, setting := range g.Settings(current) {
		r := g.row(setting)
		r.update(gtx, save)
		rows = append(rows, r.widget(ui))
	}
	return rows
}

// Focus gives a setting's control the focus.
func (g *Group) Focus(setting config.Setting) { g.row(setting).entering = true }

func (g *Group) row(setting config.Setting) *row {
	if g.rows == nil {
		g.rows = map[string]*row{}
	}
	if g.rows[setting.Key] == nil {
		g.rows[setting.Key] = &row{}
	}
	r := g.rows[setting.Key]
	r.setting = setting
	return r
}
