// Typecheck checks our code and Gio's for another system, without compiling any of it. That needs no C compiler for
// that system, so it reaches the files that use cgo on macOS, except for their calls into C.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
}

type checker struct {
	files    *token.FileSet
	done     map[string]*types.Package
	current  listed
	problems []error
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run takes the system, and then arguments for `go list`.
func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: typecheck SYSTEM [FLAG…] PACKAGE…")
	}
	list := exec.Command("go", append([]string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap"}, args[1:]...)...)
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+args[0], "CGO_ENABLED=1"), os.Stderr
	output, err := list.Output()
	if err != nil {
		return err
	}
	c := checker{files: token.NewFileSet(), done: map[string]*types.Package{"unsafe": types.Unsafe}}
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); { // each after those that it imports
		c.current = listed{}
		if err := packages.Decode(&c.current); err != nil {
			return err
		}
		c.check(c.current)
	}
	return errors.Join(c.problems...)
}

func (c *checker) check(p listed) {
	if p.ImportPath == "unsafe" {
		return
	}
	var files []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(c.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			c.problems = append(c.problems, err)
			continue
		}
		files = append(files, file)
	}
	ours := strings.HasPrefix(p.ImportPath, "hearth/") || strings.HasPrefix(p.ImportPath, "gioui.org/")
	config := types.Config{Importer: c, FakeImportC: true, IgnoreFuncBodies: !ours, Error: func(err error) {
		if ours && !strings.Contains(err.Error(), "invalid type") { // as all of C's are
			c.problems = append(c.problems, err)
		}
	}}
	c.done[p.ImportPath], _ = config.Check(p.ImportPath, c.files, files, nil) // the Error callback has received every error
}

// Import implements types.Importer.
func (c *checker) Import(path string) (*types.Package, error) {
	if p := c.done[cmp.Or(c.current.ImportMap[path], path)]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("go list did not name %s", path)
}
