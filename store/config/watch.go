package config

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets an editor finish its several writes and renames.
const settle = 60 * time.Millisecond

// Watch calls changed with a fresh Load each time that the file is saved,
// until ctx ends. It watches folders, since editors replace the file.
func (s Source) Watch(ctx context.Context, changed func(Loaded)) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch %s, so changes apply at the next start: %w", s.Path, err)
	}
	defer watcher.Close()
	var due <-chan time.Time
	for {
		target := s.target()
		for _, path := range []string{s.Path, target} {
			if err := watcher.Add(filepath.Dir(path)); err != nil {
				return fmt.Errorf("cannot watch %s, so changes apply at the next start: %w", path, err)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if event.Name == s.Path || event.Name == target {
				due = time.After(settle)
			}
		case _, lost := <-watcher.Errors:
			if !lost {
				return nil
			}
			due = time.After(settle)
		case <-due:
			changed(s.Load())
		}
	}
}

// target follows a symbolic link, since config.toml is often a link into a dotfiles folder.
func (s Source) target() string {
	if path, err := filepath.EvalSymlinks(s.Path); err == nil {
		return path
	}
	return s.Path
}
