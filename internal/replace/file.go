package replace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile creates or replaces a file on this computer. Its error starts with the name.
func WriteFile(name string, content []byte, o Options) error {
	return WriteStream(name, bytes.NewReader(content), o)
}

// WriteStream is WriteFile for content that may not fit in memory.
func WriteStream(name string, content io.Reader, o Options) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; add a file's name", name)
	}
	if _, err := os.Stat(name); err == nil && !o.Overwrite {
		return Named(name, fs.ErrExist)
	}
	if _, err := os.Stat(filepath.Dir(name)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; choose another", filepath.Dir(name))
	}
	return Named(name, NewWriter(Local{}).Write(context.Background(), filepath.ToSlash(name), content, o))
}

// Update changes a small file on this computer under a lock, so that changes by several processes are all kept. change
// reads the file itself and returns the new content. It may be called again. A new file is private.
func Update(name string, change func() ([]byte, error)) error {
	const tries = 10
	var err error
	for range tries {
		// Only a program that ignores the lock, such as a text editor, makes a second try necessary.
		err = update(name, change)
		if !errors.Is(err, ErrChanged) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return err
}

func update(name string, change func() ([]byte, error)) error {
	ctx, w := context.Background(), NewWriter(Local{})
	target := filepath.ToSlash(name)
	if old, err := w.system().Resolve(name); err == nil {
		target = old.Path
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Named(name, err)
	}
	unlock, err := w.lock(ctx, folderOf(target), target)
	if err != nil {
		return Named(name, err)
	}
	defer unlock()

	before, err := readSmall(target)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	after, err := change()
	if err != nil {
		return err
	}
	o := Options{Overwrite: !missing, expected: Expect(string(before), missing)}
	return Named(name, w.Write(ctx, target, bytes.NewReader(after), o))
}

func readSmall(name string) ([]byte, error) {
	const limit = 16 << 20
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > limit) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB; move it away", name, limit>>20)
	}
	return os.ReadFile(name)
}

// Named makes an error name the user's file, and not a temporary one.
func Named(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.As(err, new(*TornError)) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && isAbout(pathErr.Path, name) {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func isAbout(failed, name string) bool {
	_, isTemporary := parseTemporary(filepath.Base(failed))
	return isTemporary || failed == name
}
