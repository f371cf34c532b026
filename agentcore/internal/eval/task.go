//go:build linux

package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"hearth/internal/replace"
	"hearth/sessions/runner"
)

// A task is a txtar archive. Its comment is the goal, and what is under files/
// is put in the folder. Three shell scripts run there: setup, if there is one;
// check, whose status is the verdict; and solution, which does the task or
// prints its answer, and so proves the check.
//
//go:embed tasks/*.txtar
var archives embed.FS

// checkPrelude is what a check may use. `says` matches the answer, and
// `unchanged` holds if no file differs.
const checkPrelude = `ANSWER=$(cat)
says() { printf '%%s\n' "$ANSWER" | grep -Eiq -e "$1"; }
unchanged() { %t; }
`

// half selects the tasks that the prompt is tuned on, or the held-out ones that are only reported.
type half string

const (
	tuning   half = "tuning"
	reported half = "reported"
)

type task struct {
	name, goal             string
	half                   half
	setup, check, solution string
	files                  []txtar.File
}

// loadTasks assigns tasks to the two halves alternately, since neighbouring tasks are similar. An empty folder stands for
// the built-in tasks.
func loadTasks(folder string) ([]task, error) {
	source, err := fs.Sub(archives, "tasks")
	if err != nil {
		return nil, err
	}
	if folder != "" {
		source = os.DirFS(folder)
	}
	names, _ := fs.Glob(source, "*.txtar") // the pattern is valid
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no .txtar file; docs/evaluation.md describes them", folder)
	}
	tasks := make([]task, len(names))
	for i, fileName := range names {
		data, err := fs.ReadFile(source, fileName)
		if err != nil {
			return nil, err
		}
		archive := txtar.Parse(data)
		t := task{
			name: strings.TrimSuffix(fileName, ".txtar"),
			goal: strings.TrimSpace(string(archive.Comment)),
			half: []half{tuning, reported}[i%2],
		}
		scripts := map[string]*string{"setup": &t.setup, "check": &t.check, "solution": &t.solution}
		for _, file := range archive.Files {
			if name, ok := strings.CutPrefix(file.Name, "files/"); ok {
				t.files = append(t.files, txtar.File{Name: name, Data: file.Data})
			} else if script := scripts[file.Name]; script != nil {
				*script = string(file.Data)
			} else {
				return nil, fmt.Errorf("%s: %s is neither a script nor under files/", fileName, file.Name)
			}
		}
		tasks[i] = t
	}
	return tasks, nil
}

// stage returns a sandbox with the task's files, and their state.
func (t task) stage(ctx context.Context) (_ *sandbox, state string, err error) {
	box, err := newSandbox()
	if err != nil {
		return nil, "", err
	}
	defer func() {
		if err != nil {
			box.remove()
		}
	}()
	for _, file := range t.files {
		if err := box.WriteFile(ctx, path.Join(workDir, file.Name), file.Data, replace.Precondition{}); err != nil {
			return nil, "", err
		}
	}
	if _, err := box.output(ctx, runner.Command{Line: "set -e\n" + t.setup}); err != nil {
		return nil, "", fmt.Errorf("setting up %s: %w", t.name, err)
	}
	state, err = box.state(ctx)
	return box, state, err
}

// passed runs the check.
func (t task) passed(ctx context.Context, box *sandbox, before, answer string) bool {
	after, err := box.state(ctx)
	_, err = box.output(ctx, runner.Command{Line: fmt.Sprintf(checkPrelude, err == nil && after == before) + t.check, Input: answer})
	return err == nil
}
