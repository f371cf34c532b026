package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"hearth/internal/sanitize"
)

// Shown returns a name or a path as one line. Invisible characters, control characters and bidi overrides are escaped.
func Shown(name string) string { return sanitize.Name(name) }

// CheckName fails unless name, joined to a folder, stays directly in that folder.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case name == "." || strings.ContainsAny(name, "/\x00"+string(filepath.Separator)) || !filepath.IsLocal(name):
		return fmt.Errorf(`"%s" cannot be a name, since it leads out of its folder`, Shown(name))
	}
	return nil
}

// Expand turns "", "~" and "~/x" into paths from the home folder.
func Expand(fsys FS, name string) (string, error) {
	if _, here := fsys.(local); here {
		name = filepath.ToSlash(name)
	}
	if name != "" && name != "~" && !strings.HasPrefix(name, "~/") {
		return path.Clean(name), nil
	}
	home, err := fsys.Home()
	return path.Join(home, strings.TrimPrefix(name, "~")), err
}

// freeName returns the first of "a (2).txt", "a (3).txt"… that is not taken.
func freeName(fsys FS, name string, folder bool) (string, error) {
	const tries = 1000
	ext := path.Ext(name)
	if strings.HasSuffix(name, ".tar"+ext) {
		ext = ".tar" + ext
	}
	if folder || ext == path.Base(name) {
		ext = ""
	}
	for n := 2; n < tries; n++ {
		free := fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ext), n, ext)
		if _, err := fsys.Lstat(free); errors.Is(err, fs.ErrNotExist) {
			return free, nil
		} else if err != nil {
			return "", err
		}
	}
	return "", fail(fs.ErrExist, name, "too many copies exist; delete some")
}
