package replace

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
)

// A Precondition is the content that a file must still have for a change to go ahead. The zero value accepts any.
type Precondition struct {
	known, missing bool
	content        string
}

// Expect returns the Precondition that a file has this content, or is missing.
func Expect(content string, missing bool) Precondition {
	return Precondition{known: true, missing: missing, content: content}
}

// Edit gives a file new content, if it still is as expected. It makes the folders of a new file.
func Edit(ctx context.Context, system System, name string, content []byte, expected Precondition) error {
	w := NewWriter(system)
	old, err := system.Resolve(name)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return err
	case expected.known && expected.missing != missing:
		return ErrChanged
	case missing:
		return w.createWithFolders(ctx, name, content)
	}
	unlock, err := w.lock(ctx, folderOf(old.Path), old.Path)
	if err != nil {
		return err
	}
	defer unlock()
	return w.overwrite(ctx, old, bytes.NewReader(content), Options{expected: expected})
}

func (w *Writer) createWithFolders(ctx context.Context, name string, content []byte) error {
	if err := w.system().MkdirAll(folderOf(name) + "."); err != nil {
		return err
	}
	err := w.create(ctx, name, bytes.NewReader(content), Options{Mode: Usual})
	if errors.Is(err, fs.ErrExist) {
		return ErrChanged
	}
	return err
}

// Remove deletes a file, if it still is as expected.
func Remove(ctx context.Context, system System, name string, expected Precondition) error {
	w := NewWriter(system)
	unlock, err := w.lock(ctx, folderOf(name), name)
	if err != nil {
		return err
	}
	defer unlock()
	if expected.known {
		if err := w.compare(name, expected); err != nil {
			return err
		}
	}
	return system.Remove(name)
}

// compare fails with ErrChanged unless the file holds what is expected.
func (w *Writer) compare(name string, expected Precondition) error {
	file, err := w.system().Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	}
	if err != nil {
		return err
	}
	defer file.Close()
	same, err := sameContent(file, strings.NewReader(expected.content))
	if err == nil && !same {
		return ErrChanged
	}
	return err
}

func sameContent(a, b io.Reader) (bool, error) {
	// A large read goes to a host as concurrent requests.
	const chunk = 256 << 10
	left, right := make([]byte, chunk), make([]byte, chunk)
	for {
		n, leftErr := readChunk(a, left)
		m, rightErr := readChunk(b, right)
		if err := errors.Join(leftErr, rightErr); err != nil {
			return false, err
		}
		if !bytes.Equal(left[:n], right[:m]) {
			return false, nil
		}
		if n < chunk {
			return true, nil
		}
	}
}

func readChunk(r io.Reader, chunk []byte) (int, error) {
	n, err := io.ReadFull(r, chunk)
	if err == io.EOF || err == io.ErrUnexpectedEOF { // not errors.Is, since a broken link is a wrapped EOF
		return n, nil
	}
	return n, err
}
