package app

import (
	"context"
	"fmt"
	"math"

	"hearth/gui/internal/future"
	"hearth/gui/internal/scheme"
	"hearth/store/config"
	"hearth/vt"
)

// fallbackPrivacy is used while the settings cannot be read.
// The defaults might send what the user forbade, or delete what they wanted to keep.
var fallbackPrivacy = config.Privacy{Offline: true, LedgerDays: math.MaxInt16, LedgerTextHours: math.MaxInt16}

// Settings is the configuration in force. After each change, every window gets [SettingsChanged].
type Settings struct {
	Source config.Source
	Config config.Config
	// Shown is Config with the changes that are being previewed. Colors and fonts follow it.
	Shown  config.Config
	Colors scheme.Colors
	// Broken says why config.toml is not in force. Config is then the last good one.
	Broken error
	// Warnings name the keys of the file that this version does not know.
	Warnings []string

	app       *App
	lastWrite *future.Future[struct{}]

	preview        []config.Change
	desktopIsLight bool
	stopFollowing  context.CancelFunc // set while the desktop is watched
}

func newSettings(a *App, source config.Source, loaded config.Loaded) *Settings {
	s := &Settings{app: a, Source: source, Config: loaded.Config, Broken: loaded.Err, Warnings: loaded.Warnings}
	if loaded.Err != nil {
		s.Config.Privacy = fallbackPrivacy
	}
	s.resolveLooks()
	s.followDesktop(firstAppearanceWait)
	return s
}

// NeverRead reports whether config.toml has been broken since the start. Hearth is then offline.
func (s *Settings) NeverRead() bool { return s.Config.Privacy == fallbackPrivacy }

// watch follows the file until ctx ends. It runs without the lock.
func (s *Settings) watch(ctx context.Context) {
	if err := s.Source.Watch(ctx, s.applySoon); err != nil {
		s.app.reportSoon(err)
	}
}

// applySoon is safe from any goroutine.
func (s *Settings) applySoon(loaded config.Loaded) {
	s.app.post(func() { s.apply(loaded) })
}

// apply puts a configuration in force. A broken one changes nothing.
func (s *Settings) apply(loaded config.Loaded) {
	s.Broken, s.Warnings = loaded.Err, loaded.Warnings
	if loaded.Err == nil {
		s.Config = loaded.Config
	}
	s.app.Core.Apply(s.Config)
	s.show()
}

// Save puts one setting in force at once, and writes it to the file in the background.
func (s *Settings) Save(key, value string) { s.SaveAll(config.Change{Key: key, Value: value}) }

// SaveAll is Save for settings that belong together.
func (s *Settings) SaveAll(changes ...config.Change) {
	if s.Broken != nil {
		s.app.Report(fmt.Errorf("fix the file first: %w", s.Broken))
		return
	}
	changed, err := s.Config.With(changes...)
	if err != nil {
		s.app.Report(err)
		return
	}
	s.apply(config.Loaded{Config: changed})
	for _, change := range changes {
		if s.Source.Overridden(change.Key) {
			s.app.TellFront(Notice{change.Key + " is saved, but -o overrides it until Hearth starts again."})
		}
	}
	previous := s.lastWrite
	write := func(context.Context) error {
		if previous != nil {
			<-previous.Finished()
		}
		err := s.Source.SaveAll(changes...)
		if err != nil {
			s.applySoon(s.Source.Load())
		}
		return err
	}
	s.lastWrite = future.Do(s.app.Context, s.app.Queue, write, s.app.Report)
}

func (s *Settings) awaitWrites() {
	if s.lastWrite != nil {
		<-s.lastWrite.Finished()
	}
}

var cursorShapes = map[string]vt.CursorShape{"block": vt.BlockCursor, "bar": vt.BarCursor, "underline": vt.UnderlineCursor}

// TerminalOptions returns the settings that concern a terminal.
func (s *Settings) TerminalOptions() vt.Options {
	return vt.Options{
		Scrollback:    s.Config.Terminal.Scrollback,
		ScreenReports: s.Config.Terminal.ScreenReports,
		PictureMemory: s.Config.Terminal.PictureMemory << 20,
		Palette:       s.Colors.Terminal,
		Cursor:        vt.CursorStyle{Shape: cursorShapes[s.Config.Appearance.Cursor], Blink: s.Config.Appearance.CursorBlink},
	}
}
