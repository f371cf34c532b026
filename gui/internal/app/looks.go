package app

import (
	"context"
	"time"

	"hearth/gui/internal/desktop"
	"hearth/gui/internal/scheme"
	"hearth/store/config"
)

// firstAppearanceWait is how long startup waits for the desktop to report light or dark, so that the first frame has the right colours.
const firstAppearanceWait = 100 * time.Millisecond

// Preview shows all windows with some settings changed, without saving them. With none, it ends the preview.
func (s *Settings) Preview(changes ...config.Change) {
	s.preview = changes
	s.show()
}

// DesktopIsLight reports what the desktop prefers. It is known only while the theme is "system".
func (s *Settings) DesktopIsLight() bool { return s.desktopIsLight }

// show tells all windows that the appearance has changed.
func (s *Settings) show() {
	s.resolveLooks()
	s.followDesktop(0)
	s.app.Broadcast(SettingsChanged{})
}

func (s *Settings) resolveLooks() {
	var err error
	if s.Shown, err = s.Config.With(s.preview...); err != nil {
		s.Shown = s.Config
	}
	s.Colors = scheme.Of(s.Shown, s.desktopIsLight)
}

// followDesktop starts or stops watching the desktop, as the theme asks. It waits up to wait for the first answer.
func (s *Settings) followDesktop(wait time.Duration) {
	wanted := s.Shown.Appearance.Theme == "system" || s.Config.Appearance.Theme == "system"
	if !wanted && s.stopFollowing != nil {
		s.stopFollowing()
		s.stopFollowing = nil
	}
	if !wanted || s.stopFollowing != nil {
		return
	}
	ctx, stop := context.WithCancel(s.app.Context)
	s.stopFollowing = stop
	first := make(chan bool, 1)
	go func() {
		defer close(first)
		s.app.reportSoon(desktop.WatchAppearance(ctx, func(light bool) {
			if len(first) == 0 {
				first <- light
			}
			s.app.post(func() {
				s.desktopIsLight = light
				s.show()
			})
		}))
	}()
	if wait == 0 {
		return
	}
	select {
	case s.desktopIsLight = <-first:
		s.resolveLooks()
	case <-time.After(wait):
	}
}
