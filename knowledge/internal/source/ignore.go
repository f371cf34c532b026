package source

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"hearth/internal/bom"
)

// rule is one line of a .gitignore in the folder dir.
type rule struct {
	dir                      string
	glob                     *regexp.Regexp
	keeps, folders, anchored bool
}

// rules are ordered from lowest to highest precedence.
type rules []rule

// inherited returns the rules that a repository above dir has for it.
func inherited(dir string) rules {
	var above []string
	for at := dir; ; at = filepath.Dir(at) {
		if at != dir {
			above = append(above, at)
		}
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			all := rules{}.with(at, filepath.Join(at, ".git", "info", "exclude"))
			for _, folder := range slices.Backward(above) {
				all = all.with(folder, filepath.Join(folder, ".gitignore"))
			}
			return all
		}
		if at == filepath.Dir(at) {
			return nil
		}
	}
}

// with adds the rules of a file, if there is one.
func (r rules) with(dir, file string) rules {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > MaxSize {
		return r
	}
	data, _ := os.ReadFile(file) // git, too, goes on without a file that it cannot read
	data, _ = bom.Decode(data)
	r = slices.Clip(r)
	for _, line := range strings.FieldsFunc(string(data), func(c rune) bool { return c == '\n' || c == '\r' }) {
		line = strings.TrimRight(line, " \t")
		if strings.HasSuffix(line, `\`) {
			line += " "
		}
		if line == "" || line[0] == '#' {
			continue
		}
		next := rule{dir: strings.TrimSuffix(dir, string(filepath.Separator))}
		line, next.keeps = strings.CutPrefix(line, "!")
		line, next.folders = strings.CutSuffix(line, "/")
		next.anchored = strings.Contains(line, "/")
		expr, err := pattern.Regexp(strings.TrimPrefix(line, "/"), pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
		if err == nil {
			next.glob, err = regexp.Compile(expr)
		}
		if err == nil { // a malformed pattern matches nothing
			r = append(r, next)
		}
	}
	return r
}

func (r rules) match(path string, folder bool) bool {
	for _, one := range slices.Backward(r) {
		name := filepath.Base(path)
		if one.anchored {
			name = filepath.ToSlash(path[len(one.dir)+1:])
		}
		if (folder || !one.folders) && one.glob.MatchString(name) {
			return !one.keeps
		}
	}
	return false
}
