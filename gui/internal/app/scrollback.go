package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/sessions"
	"hearth/store/layoutfile"
	"hearth/vt"
)

const (
	// maxSavedLines is how many lines of a pane are saved.
	maxSavedLines = 10_000
	// maskedLines are read and masked, so that a secret which starts just above the saved lines is still recognised.
	maskedLines = maxSavedLines + 500
	maskedBytes = layoutfile.MaxScrollback + 256<<10
	// secretsTTL is how long the secrets from the vault and the home folder are cached.
	secretsTTL = time.Minute
	// restoredMark starts the line between what was restored and what is new.
	restoredMark = "── Restored from "
)

// Terminals holds panes by the IDs that they have in a layout.
type Terminals map[string]*sessions.Pane

// scrollbackWriter masks and saves what panes show. It belongs to one goroutine, which does not hold the app's lock.
type scrollbackWriter struct {
	file    *layoutfile.File
	gateway *gateway.Gateway
	// known collects the secrets of all panes, so that a secret recognised in one pane is masked in all. It is safe for concurrent use.
	known       mask.Known
	secretsRead time.Time
	saved       map[string]savedScrollback
}

// savedScrollback records the versions that a pane's file was written from.
type savedScrollback struct {
	backlog sessions.BacklogVersion
	secrets int
}

// learnPasswords is safe from any goroutine. Call it before the panes close, since they then forget their logins.
func (s *scrollbackWriter) learnPasswords(terminals Terminals) {
	for _, session := range terminals {
		s.known.AddPasswords(session.Secrets()...)
	}
}

// keepOnly deletes the files of all other panes.
func (s *scrollbackWriter) keepOnly(terminals Terminals) error {
	keep := map[string]bool{}
	for id := range terminals {
		keep[id] = true
	}
	maps.DeleteFunc(s.saved, func(id string, _ savedScrollback) bool { return !keep[id] })
	return s.file.PruneScrollback(keep)
}

// save writes the file of each pane that has changed, or that could contain a newly found secret.
func (s *scrollbackWriter) save(terminals Terminals) error {
	changed := s.learnFromChanged(terminals)
	if !changed {
		return nil
	}
	masker, err := s.masker()
	if err != nil {
		return err
	}
	for id, session := range terminals {
		now := savedScrollback{session.BacklogVersion(), s.known.Len()}
		if now.backlog == (sessions.BacklogVersion{}) || now == s.saved[id] {
			continue
		}
		text := lastLines(masker.Text(backlogOf(session)), maxSavedLines, layoutfile.MaxScrollback)
		if saveErr := s.file.SaveScrollback(id, text); saveErr != nil {
			err = errors.Join(err, saveErr)
			continue
		}
		s.saved[id] = now
	}
	return err
}

// learnFromChanged reports whether any pane has changed, and notes the secrets of those that have.
func (s *scrollbackWriter) learnFromChanged(terminals Terminals) (changed bool) {
	if s.saved == nil {
		s.saved = map[string]savedScrollback{}
		s.known.LearnVariables(os.Environ())
	}
	s.learnPasswords(terminals)
	for id, session := range terminals {
		if session.BacklogVersion() != s.saved[id].backlog {
			changed = true
			s.known.Learn(backlogOf(session))
		}
	}
	return changed
}

// masker fails if the user's own pattern is broken. Nothing is saved then.
func (s *scrollbackWriter) masker() (*mask.Masker, error) {
	if time.Since(s.secretsRead) > secretsTTL {
		s.gateway.ReadSecrets(context.Background())
		s.secretsRead = time.Now()
	}
	masker, err := s.gateway.Masker()
	if err != nil {
		return nil, err
	}
	masker.Known = &s.known
	return masker, nil
}

// backlogOf returns a pane's scrollback. It drops a restoredMark on the last line, or the marks would pile up with each restart.
func backlogOf(session *sessions.Pane) (text string) {
	session.With(func(term *vt.Terminal) { text = term.Backlog(maskedLines, maskedBytes) })
	lastLine := strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n') + 1
	if strings.Contains(text[lastLine:], restoredMark) {
		return text[:lastLine]
	}
	return text
}

// lastLines returns as many whole lines from the end of text as fit both limits.
func lastLines(text string, maxLines, maxBytes int) string {
	for lines := strings.Count(text, "\n"); lines > maxLines || len(text) > maxBytes; lines-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// EarlierOutput returns a function for [sessions.Spec.Earlier] that gives the scrollback of a saved pane, or nil.
func (a *App) EarlierOutput(id string) func() []byte {
	file := a.layout.file
	if file == nil || !a.Settings.Config.Window.RestoreScrollback {
		return nil
	}
	return func() []byte {
		text, saved, err := file.Scrollback(id)
		if err != nil {
			a.reportSoon(fmt.Errorf("a pane's scrollback was not restored: %w", err))
		}
		if text == "" {
			return nil
		}
		return vt.BacklogOutput(text + "\x1b[0;2m" + restoredMark + saved.Format("Jan 2, 15:04") + " ──\n")
	}
}
