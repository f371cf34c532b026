// Package source finds the files of a knowledge store, and says why others are left out.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// Manual is the path that means this computer's man pages.
const Manual = "man:"

const (
	// MaxSize is the size of the largest file.
	MaxSize = 50 << 20
	// MaxFiles is the number of files that one walk meets at most.
	MaxFiles = 200_000
)

// File is a file to read or, with Skipped, a file or folder that is left out.
type File struct {
	Path     string
	Size     int64
	Modified int64 // in nanoseconds
	Skipped  string
}

// Listing is the result of a walk.
type Listing struct {
	// Files are in the order of their paths.
	Files []File
	// Folders are those that were entered.
	Folders []string
}

type walker struct {
	own     string
	files   map[string]File
	folders []string
}

// Walk lists what is under roots, which are absolute. own is Hearth's data folder. A root is included even if it is
// hidden, ignored or a link, but never if it is secret.
func Walk(ctx context.Context, roots []string, own string) (Listing, error) {
	w := walker{own: own, files: map[string]File{}}
	for _, root := range expand(roots) {
		info, err := os.Stat(root)
		target, _ := filepath.EvalSymlinks(root) // Stat reports the same error
		switch {
		case err != nil:
			w.add(File{Path: root, Skipped: Reason(err)})
		case secret(root) || secret(target):
			w.add(File{Path: root, Skipped: reasonSecret})
		case info.IsDir():
			delete(w.files, root)
			if err := w.enter(ctx, root, inherited(root)); err != nil {
				return Listing{}, err
			}
		default:
			w.add(describe(root, info))
		}
	}
	found := Listing{Folders: w.folders}
	for _, f := range w.files {
		if f.Skipped == "" || !slices.Contains(roots, f.Path) || !slices.Contains(w.folders, f.Path) {
			found.Files = append(found.Files, f)
		}
	}
	slices.SortFunc(found.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return found, nil
}

// add records a file. If one root includes it and another skips it, it stays included.
func (w *walker) add(f File) {
	if !utf8.ValidString(f.Path) { // a record could not hold it
		f = File{Path: string([]rune(f.Path)), Skipped: "its name is not UTF-8"}
	}
	if old, met := w.files[f.Path]; !met || old.Skipped != "" {
		w.files[f.Path] = f
	}
}

func (w *walker) enter(ctx context.Context, dir string, ignores rules) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.add(File{Path: dir, Skipped: Reason(err)})
		return ctx.Err()
	}
	if len(w.files)+len(entries) > MaxFiles {
		return fmt.Errorf("with %s there are more than %d files; add smaller folders", dir, MaxFiles)
	}
	w.folders = append(w.folders, dir)
	ignores = ignores.with(dir, filepath.Join(dir, ".gitignore"))
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if why := w.leftOut(path, entry, ignores); why != "" {
			w.add(File{Path: path, Skipped: why})
		} else if entry.IsDir() {
			if err := w.enter(ctx, path, ignores); err != nil {
				return err
			}
		} else if info, err := entry.Info(); err == nil { // otherwise it was just deleted
			w.add(describe(path, info))
		}
	}
	return ctx.Err()
}

var buildFolders = []string{"node_modules", "vendor", "target", "build", "dist", "__pycache__", "venv", "site-packages"}

func (w *walker) leftOut(path string, entry fs.DirEntry, ignores rules) string {
	switch name := strings.ToLower(entry.Name()); {
	case secret(path):
		return reasonSecret
	case entry.Type()&fs.ModeSymlink != 0:
		return "a link"
	case strings.HasPrefix(name, "."):
		return "hidden"
	case path == w.own:
		return "Hearth's own data"
	case ignores.match(path, entry.IsDir()):
		return "named by .gitignore"
	case entry.IsDir() && slices.Contains(buildFolders, name):
		return "a build folder"
	case !entry.IsDir() && matchesAny(name, generatedNames):
		return "a generated file or a backup"
	}
	return ""
}

func describe(path string, info fs.FileInfo) File {
	f := File{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	switch {
	case !info.Mode().IsRegular():
		return File{Path: path, Skipped: "not a regular file"}
	case f.Size > MaxSize:
		f.Skipped = "larger than 50 MiB"
	}
	return f
}

// Reason formats an error for the list of skipped files, which has the path already.
func Reason(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "not found"
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err.Error()
	}
	return err.Error()
}

func expand(roots []string) (paths []string) {
	for _, root := range roots {
		if root == Manual {
			paths = append(paths, ManualFolders()...)
		} else {
			paths = append(paths, root)
		}
	}
	return paths
}

// ManualFolders lists the sections on commands, file formats, overviews and administration.
func ManualFolders() (folders []string) {
	roots := filepath.SplitList(os.Getenv("MANPATH"))
	if len(roots) == 0 || slices.Contains(roots, "") { // as for man, an empty entry means the usual places
		roots = append(roots, "/usr/share/man", "/usr/local/share/man")
	}
	for _, root := range roots {
		for _, section := range []string{"man1", "man5", "man7", "man8"} {
			folder := filepath.Join(root, section)
			if info, err := os.Stat(folder); err == nil && info.IsDir() && filepath.IsAbs(root) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
