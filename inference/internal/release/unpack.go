package release

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	program     = "llama-server"
	maxUnpacked = 8 << 30
	maxEntries  = 10_000
)

// unpacker writes through a root, so that no name or link leads out of it.
type unpacker struct {
	root    *os.Root
	room    int64
	entries int
	server  string
}

// unpack extracts a .tar.gz or .zip, and returns the place of llama-server in dir.
func unpack(archive, dir string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	u := &unpacker{root: root, room: maxUnpacked}
	if strings.EqualFold(filepath.Ext(archive), ".zip") {
		err = u.zip(archive)
	} else {
		err = u.tar(archive)
	}
	if err == nil && u.server == "" {
		err = errors.New("it holds no " + program)
	}
	if err != nil {
		return "", fmt.Errorf("cannot unpack %s (%w); take a llama-…-bin-… .tar.gz or .zip from llama.cpp's releases",
			filepath.Base(archive), err)
	}
	return u.server, nil
}

func (u *unpacker) tar(archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	for in := tar.NewReader(plain); err == nil; {
		var h *tar.Header
		h, err = in.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, io.LimitReader(plain, 1<<20)) // the checksum comes last
			return err
		} else if err == nil {
			err = u.entry(h.Name, h.FileInfo().Mode(), h.Linkname, in)
		}
	}
	return err
}

func (u *unpacker) zip(archive string) error {
	in, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer in.Close()
	for _, f := range in.File {
		content, err := f.Open()
		if err == nil {
			err = errors.Join(u.entry(f.Name, f.Mode(), "", content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) entry(name string, mode fs.FileMode, link string, content io.Reader) error {
	u.entries++
	if u.entries > maxEntries {
		return errors.New("it has too many files")
	}
	if mode.IsDir() {
		return nil
	}
	name = filepath.Clean(name)
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 { // libraries go by several names
		if link == "" {
			target, _ := io.ReadAll(io.LimitReader(content, 4096))
			link = string(target)
		}
		if !filepath.IsLocal(link) {
			return fmt.Errorf("the link %q leads out of its folder", name)
		}
		return u.root.Symlink(link, name)
	}
	if link != "" {
		return u.root.Link(link, name)
	}
	file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	n, err := io.Copy(file, io.LimitReader(content, u.room))
	u.room -= n
	if u.room == 0 {
		err = errors.New("it is too large")
	}
	if strings.TrimSuffix(filepath.Base(name), ".exe") == program {
		u.server = name
	}
	return errors.Join(err, file.Close())
}
