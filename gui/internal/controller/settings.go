package controller

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/app"
	"hearth/gui/internal/desktop"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/store/config"
)

// maxWarnings is how many warnings about config.toml are shown at once.
const maxWarnings = 3

// settingsController owns the settings screen and the banner for a broken config.toml. It implements [settings.Host].
type settingsController struct {
	base
	warnings []string // the ones that were last shown
	edit     widget.Button
}

func (c *settingsController) register() {
	c.w.Register(window.Hooks{Event: c.handle})
	c.add("font_larger", "Larger font", "ctrl+plus ctrl+=", nil, func() { c.w.Fonts.Zoom(1) })
	c.add("font_smaller", "Smaller font", "ctrl+minus", nil, func() { c.w.Fonts.Zoom(-1) })
	c.add("font_reset", "Usual font size", "ctrl+0", nil, c.w.Fonts.ResetZoom)
	c.add("settings", "Settings", "ctrl+,", nil, c.open)
	c.add("edit_config", "Edit config.toml", "", nil, c.OpenFile)
}

func (c *settingsController) handle(e app.Event) {
	if _, changed := e.(app.SettingsChanged); !changed {
		return
	}
	optionAsMeta(c.config().Terminal.OptionAsMeta)
	warnings := slices.Clone(c.w.App.Settings.Warnings)
	for _, problem := range c.w.Actions().Bind(c.config().Keys) {
		warnings = append(warnings, c.Path()+": "+problem.Error())
	}
	if !slices.Equal(warnings, c.warnings) {
		for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
			c.w.ShowError(errors.New(warning))
		}
	}
	c.warnings = warnings
}

func (c *settingsController) open() {
	c.w.OpenScreen("Settings", func() window.Screen { return window.Screen{View: settings.New(c, c.looks.pickers())} })
}

func (c *settingsController) Config() config.Config  { return *c.config() }
func (c *settingsController) Path() string           { return c.w.App.Settings.Source.Path }
func (c *settingsController) Save(key, value string) { c.save(key, value) }

func (c *settingsController) Bindings() (bindings []settings.Binding) {
	actions := c.w.Actions()
	for _, a := range actions.All() {
		bindings = append(bindings, settings.Binding{Action: a.ID, Label: a.Label, Chords: actions.Chords(a.ID)})
	}
	return bindings
}

// OpenFile edits config.toml in a tab, or else with the desktop's program.
func (c *settingsController) OpenFile() {
	path := c.Path()
	if runtime.GOOS != "windows" && (os.Getenv("VISUAL") != "" || os.Getenv("EDITOR") != "") {
		editor := []string{"/bin/sh", "-c", `exec ${VISUAL:-$EDITOR} "$1"`, "sh", path}
		c.w.OpenTerminal(pane.Start{Program: editor}).Name = "config.toml"
		return
	}
	c.w.Env().Do(func(context.Context) error {
		file, err := os.OpenFile(path, os.O_CREATE, 0o600)
		if err == nil {
			file.Close()
			err = desktop.OpenFile(path)
		}
		if err != nil {
			return fmt.Errorf("no program opened %s; set EDITOR, or open it yourself", path)
		}
		return nil
	})
}

// layoutProblem names a broken configuration for as long as it is broken.
func (c *settingsController) layoutProblem(gtx layout.Context) layout.Dimensions {
	current, ui := c.w.App.Settings, c.w.UI()
	if current.Broken == nil {
		return layout.Dimensions{}
	}
	c.edit.Label, c.edit.NoFocus = "Edit the file", true
	if c.edit.Clicked(gtx) {
		c.OpenFile()
	}
	meanwhile := "The last good settings stay in force."
	if current.NeverRead() {
		meanwhile = "Until it is fixed, Hearth is offline and uses its defaults."
	}
	row := widget.Row(2*theme.Step,
		layout.Rigid(ui.Icon(theme.IconWarning, ui.Error)),
		layout.Flexed(1, ui.Label(current.Broken.Error()+". "+meanwhile).Lines(3).Layout),
		layout.Rigid(c.edit.Widget(ui)),
	)
	return widget.Pad(2*theme.Step, theme.Step).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Border: ui.Error, Inset: widget.Pad(3*theme.Step, 2*theme.Step)}.Layout(gtx, ui, row)
	})
}
