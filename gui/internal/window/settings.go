package window

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/desktop"
	"hearth/gui/internal/keymap"
	"hearth/gui/internal/scheme"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
	"hearth/vt"
)

func (w *Window) watchSettings(ctx context.Context) {
	if err := w.options.Source.Watch(ctx, w.reloaded); err != nil {
		w.post(func(layout.Context) { w.showError(err) })
	}
}

// reloaded is safe from any goroutine.
func (w *Window) reloaded(loaded config.Loaded) {
	w.post(func(layout.Context) { w.applySettings(loaded) })
}

// applySettings puts a configuration in force; a broken one changes nothing.
func (w *Window) applySettings(loaded config.Loaded) {
	if w.broken = loaded.Err; loaded.Err == nil {
		w.config = loaded.Config
	}
	defaults := map[string]config.Shortcuts{}
	for _, a := range w.actions {
		defaults[a.id] = keymap.OnSystem(runtime.GOOS, a.id, a.shortcuts)
	}
	var problems []error
	w.keys, problems = keymap.New(defaults, w.config.Keys)
	warnings := loaded.Warnings
	for _, problem := range problems {
		warnings = append(warnings, w.options.Source.Path+": "+problem.Error())
	}
	if !slices.Equal(warnings, w.warnings) {
		for _, warning := range warnings[:min(len(warnings), 3)] {
			w.showError(errors.New(warning))
		}
	}
	w.warnings = warnings

	optionAsMeta(w.config.Terminal.OptionAsMeta)
	w.applyColors()
	w.look.CopyOnSelect = w.config.Terminal.CopyOnSelect
	if family := w.config.Font.Family; family != w.fonts.family {
		w.changeFamily(family)
	}
	for _, p := range w.panes() {
		p.session.SetOptions(w.terminalOptions())
		if recorder := p.journal.Load(); recorder != nil {
			recorder.Apply(w.config.Journal)
		}
	}
	w.core.Apply(w.config)
}

func (w *Window) applyColors() {
	w.colors = scheme.Of(w.config)
	w.ui.Palette = w.colors.Window
	w.look.Selection, w.look.Match = w.colors.Selection, w.colors.Match
}

func (w *Window) terminalOptions() vt.Options {
	shapes := map[string]vt.CursorShape{"block": vt.BlockCursor, "bar": vt.BarCursor, "underline": vt.UnderlineCursor}
	return vt.Options{
		Scrollback: w.config.Terminal.Scrollback, ScreenReports: w.config.Terminal.ScreenReports, Palette: w.colors.Terminal,
		PictureMemory: w.config.Terminal.PictureMemory << 20,
		Cursor:        vt.CursorStyle{Shape: shapes[w.config.Appearance.Cursor], Blink: w.config.Appearance.CursorBlink},
	}
}

// settingsHost is the window as the settings screen sees it.
type settingsHost struct{ *Window }

func (h settingsHost) Config() config.Config { return h.config }
func (h settingsHost) Path() string          { return h.options.Source.Path }
func (h settingsHost) OpenFile()             { h.openSettingsFile() }

func (h settingsHost) Save(key, value string) { h.saveSetting(key, value) }

func (h settingsHost) Bindings() []settings.Binding {
	bindings := make([]settings.Binding, len(h.actions))
	for i, a := range h.actions {
		bindings[i] = settings.Binding{Action: a.id, Label: a.label, Chords: h.keys.Chords(a.id)}
	}
	return bindings
}

// saveSetting shows the change at once, and writes it in the background.
func (w *Window) saveSetting(key, value string) {
	if w.broken != nil {
		w.showError(fmt.Errorf("mend the file first: %w", w.broken))
		return
	}
	changed := w.config
	if err := changed.Set(key, value); err != nil {
		w.showError(err)
		return
	}
	w.applySettings(config.Loaded{Config: changed})
	if w.options.Source.Overridden(key) {
		w.ui.Toast(key + " is saved, but -o overrides it until Hearth starts again.")
	}
	source, previous, done := w.options.Source, w.saving, make(chan struct{})
	w.saving = done
	w.background(func() error {
		defer close(done)
		if previous != nil {
			<-previous
		}
		err := source.Save(key, value)
		if err != nil {
			w.reloaded(source.Load())
		}
		return err
	})
}

func (w *Window) openSettings() {
	w.openScreen("Settings", func() screen { return settings.New(settingsHost{w}) })
}

// openSettingsFile edits config.toml in a tab, or else with the desktop's program.
func (w *Window) openSettingsFile() {
	path := w.options.Source.Path
	if runtime.GOOS != "windows" && (os.Getenv("VISUAL") != "" || os.Getenv("EDITOR") != "") {
		w.addTab(newTab(w.newPane(start{program: []string{"/bin/sh", "-c", `exec ${VISUAL:-$EDITOR} "$1"`, "sh", path}})))
		w.current.name = "config.toml"
		return
	}
	w.background(func() error {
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
func (w *Window) layoutProblem(gtx layout.Context) layout.Dimensions {
	if w.broken == nil {
		return layout.Dimensions{}
	}
	ui := w.ui
	if w.editSettings.Label, w.editSettings.NoFocus = "Edit the file", true; w.editSettings.Clicked(gtx) {
		w.openSettingsFile()
	}
	return widget.Pad(2*theme.Step, theme.Step).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Border: ui.Error, Inset: widget.Pad(3*theme.Step, 2*theme.Step)}.Layout(gtx, ui, widget.Row(2*theme.Step,
			layout.Rigid(ui.Icon(theme.IconWarning, ui.Error)),
			layout.Flexed(1, ui.Label(w.broken.Error()+". "+w.meanwhile()).Lines(3).Layout),
			layout.Rigid(w.editSettings.Widget(ui)),
		))
	})
}
