package backup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/internal/replace"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/sealed"
)

// A restore unpacks into the stage. Once that is whole, it writes the file store.RestoreMarker, which names the folder for
// what is replaced and the step that is under way. Each step can be repeated, so any later start can finish the work.
const (
	stageName   = "restoring"
	asidePrefix = "replaced-"

	stepSettings = "settings"
	stepMoveOut  = "out"
	stepMoveIn   = "in"
)

// swappedNames has the knowledge indexes and the key for undo too, since they belong to the records that are replaced.
var swappedNames = append([]string{"knowledge", "store", sealed.KeyFile}, dataNames...)

// swap puts the stage in place of the home. The caller has locked the store with store.LockExclusive.
type swap struct {
	dirs  config.Dirs
	aside string
	step  string
}

func stageOf(dirs config.Dirs) string  { return filepath.Join(dirs.Data, stageName) }
func markerOf(dirs config.Dirs) string { return filepath.Join(dirs.Data, store.RestoreMarker) }

// Recover finishes a restore that was killed after it had begun to replace things, and clears one that was killed before.
// It reports whether it finished one. It must be called before the settings are read, and costs little if there is nothing to do.
func Recover(dirs config.Dirs) (finished bool, _ error) {
	if !exists(stageOf(dirs)) && !exists(markerOf(dirs)) {
		return false, nil
	}
	release, err := store.LockExclusive(dirs.Data)
	if err != nil {
		return false, nil // the restore is still running, or another start is recovering it
	}
	defer release()
	return recoverLocked(dirs)
}

func recoverLocked(dirs config.Dirs) (finished bool, _ error) {
	s, err := interruptedSwap(dirs)
	if err != nil {
		return false, err
	}
	if s == nil {
		return false, os.RemoveAll(stageOf(dirs))
	}
	return true, s.finish()
}

// interruptedSwap returns nil if nothing has been replaced yet.
func interruptedSwap(dirs config.Dirs) (*swap, error) {
	marker, err := os.ReadFile(markerOf(dirs))
	if errors.Is(err, fs.ErrNotExist) {
		return unmarkedSwap(dirs), nil
	}
	if err != nil {
		return nil, err
	}
	step, aside, _ := strings.Cut(strings.TrimSpace(string(marker)), " ")
	if !slices.Contains([]string{stepSettings, stepMoveOut, stepMoveIn}, step) || !filepath.IsLocal(aside) {
		return nil, fmt.Errorf("%s is damaged; delete it, and restore again", markerOf(dirs))
	}
	return &swap{dirs: dirs, aside: filepath.Join(dirs.Data, aside), step: step}, nil
}

// unmarkedSwap recognises the home that format 1's restore left if it was killed between the two renames of the store.
func unmarkedSwap(dirs config.Dirs) *swap {
	if exists(filepath.Join(dirs.Data, "store")) {
		return nil
	}
	staged, err := os.Stat(filepath.Join(stageOf(dirs), "store"))
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dirs.Data) // without them, nothing is found
	for _, entry := range entries {
		aside := filepath.Join(dirs.Data, entry.Name())
		info, err := entry.Info()
		isRecent := err == nil && !info.ModTime().Before(staged.ModTime())
		if strings.HasPrefix(entry.Name(), asidePrefix) && isRecent && exists(filepath.Join(aside, "store")) {
			return &swap{dirs: dirs, aside: aside, step: stepSettings}
		}
	}
	return nil
}

// startSwap returns the folder with what was replaced, or "" if there was nothing.
func startSwap(dirs config.Dirs) (aside string, err error) {
	s := &swap{dirs: dirs}
	if s.aside, err = os.MkdirTemp(dirs.Data, asidePrefix+time.Now().Format("2006-01-02-")); err != nil {
		return "", err
	}
	if err := s.begin(stepSettings); err != nil {
		return "", s.abandon(err)
	}
	if err := s.finish(); err != nil || !exists(s.aside) {
		return "", err
	}
	return s.aside, nil
}

func (s *swap) begin(step string) error {
	s.step = step
	// A rename, which no system can leave half done.
	draft := filepath.Join(stageOf(s.dirs), store.RestoreMarker)
	if err := writeFile(draft, strings.NewReader(step+" "+filepath.Base(s.aside)+"\n")); err != nil {
		return err
	}
	return os.Rename(draft, markerOf(s.dirs))
}

func (s *swap) finish() error {
	// The settings come first, because they are the likeliest to be refused.
	if s.step == stepSettings {
		if err := s.swapSettings(); err != nil {
			return s.abandon(err)
		}
	}
	if err := s.moveFolders(); err != nil {
		return fmt.Errorf("the restore stopped halfway (%w); fix that, and the next start of Hearth finishes it", err)
	}
	_ = os.Remove(s.aside) // only if it is empty
	return errors.Join(os.Remove(markerOf(s.dirs)), os.RemoveAll(stageOf(s.dirs)))
}

// abandon cancels a swap that has not replaced anything.
func (s *swap) abandon(cause error) error {
	// What cannot be removed is harmless, and the cause matters more.
	_ = os.Remove(markerOf(s.dirs))
	_ = os.RemoveAll(stageOf(s.dirs))
	_ = os.Remove(filepath.Join(s.aside, configName))
	_ = os.Remove(s.aside)
	return fmt.Errorf("nothing was restored (%w); fix that, and restore again", cause)
}

func (s *swap) moveFolders() error {
	if s.step != stepMoveIn {
		if err := s.begin(stepMoveOut); err != nil {
			return err
		}
		for _, name := range swappedNames {
			if err := s.moveAside(name); err != nil {
				return err
			}
		}
		if err := s.begin(stepMoveIn); err != nil {
			return err
		}
	}
	for _, name := range swappedNames {
		staged := filepath.Join(stageOf(s.dirs), name)
		if !exists(staged) {
			continue
		}
		// An open window may have made it again since the kill.
		if err := s.moveAside(name); err != nil {
			return err
		}
		if err := os.Rename(staged, filepath.Join(s.dirs.Data, name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *swap) moveAside(name string) error {
	from, to := filepath.Join(s.dirs.Data, name), filepath.Join(s.aside, name)
	if !exists(from) {
		return nil
	}
	for exists(to) {
		to += ".later"
	}
	if err := os.MkdirAll(s.aside, 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// swapSettings copies, since the settings may be on another disk, or behind a link. A backup without them has the defaults.
func (s *swap) swapSettings() error {
	old, err := os.ReadFile(s.dirs.File())
	if kept := filepath.Join(s.aside, configName); err == nil && !exists(kept) {
		err = replace.WriteFile(kept, old, replace.Options{})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	settings, err := os.ReadFile(filepath.Join(stageOf(s.dirs), configName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Equal(settings, old) { // a file that a dotfiles manager keeps may be read-only
		return nil
	}
	if err := os.MkdirAll(s.dirs.Config, 0o700); err != nil {
		return err
	}
	return replace.Update(s.dirs.File(), func() ([]byte, error) { return settings, nil })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
