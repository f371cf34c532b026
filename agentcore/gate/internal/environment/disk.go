package environment

import (
	"context"
	_ "embed" // for inspect.sh
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/sessions/runner"
)

//go:embed inspect.sh
var functions string

// Past these limits, the environment counts as a risk.
const (
	timeLimit = 10 * time.Second
	maxFile   = 1 << 20
)

// disk is the parsed output of inspect.sh.
type disk struct {
	working, home string
	projects      []string            // the tops of the projects that the working folder is in
	real          map[string]string   // a path without its links
	found         map[string][]string // by program name, the folders that have it and precede the system folders
	inSystem      map[string]bool     // by program name, whether a system folder has it too
	condas, venvs map[string]bool     // folders of the PATH
	contents      map[string]string
}

// inspect looks at the folders and files that the variables name.
func (c *check) inspect(ctx context.Context, findings []finding) (disk, error) {
	script := c.script(findings)
	if script == "" {
		return disk{}, nil
	}
	var output strings.Builder
	command := runner.Command{Line: script, Dir: c.Dir, Limit: timeLimit, Sandboxed: true, SystemOnly: true}
	if _, err := c.Machine.Run(ctx, command, &output); err != nil {
		return disk{}, err
	}
	return readDisk(output.String(), c.Env.Get("HOME"))
}

// script returns "" if there is nothing to look at.
func (c *check) script(findings []finding) string {
	home, dirs := c.Env.Get("HOME"), c.searchPath()
	direct, indirect := c.lookups()
	var paths, lines []string
	if len(direct)+len(indirect) > 0 {
		paths = slices.DeleteFunc(slices.Clone(dirs), isSystemDir)
	}
	if len(paths) > 0 {
		names := slices.Concat(direct, indirect)
		slices.Sort(names)
		names = slices.Compact(names)
		lines = append(lines, fmt.Sprintf(`for program in %s; do look "$program" %s; done`, quoteAll(names), quoteAll(dirs)))
	}
	for _, f := range findings {
		for _, name := range f.paths() {
			if !path.IsAbs(name) || f.name == "HOME" && isUsualHome(name) { // otherwise every command would need a disk check
				continue
			}
			paths = append(paths, name)
			if f.treatment == kubeconfig {
				lines = append(lines, "show "+runner.Quote(name))
			}
		}
	}
	if len(paths) == 0 {
		return ""
	}
	if path.IsAbs(home) {
		paths = append(paths, home)
	}
	return strings.Join([]string{
		strings.ReplaceAll(functions, "@MAX_FILE@", strconv.Itoa(maxFile)),
		"system=" + runner.Quote(strings.Join(runner.SystemDirs, " ")) + " direct=" + runner.Quote(strings.Join(direct, " ")),
		"projects",
		fmt.Sprintf(`for file in %s; do real "$file"; done`, quoteAll(paths)),
		strings.Join(lines, "\n"),
		"record end '' ''",
	}, "\n")
}

func isUsualHome(dir string) bool {
	return dir == "/root" || path.Dir(dir) == "/home" || path.Dir(dir) == "/Users"
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = runner.Quote(word)
	}
	return strings.Join(quoted, " ")
}

// sharedFolders hold many unrelated things, so they never count as a project, even if the user works in them.
const sharedFolders = "/ /home /Users /root /tmp /var/tmp /private/tmp /usr /usr/local /opt /opt/homebrew /var /var/lib /srv /etc /mnt /nix"

func readDisk(output, home string) (disk, error) {
	d := disk{
		real: map[string]string{}, found: map[string][]string{}, contents: map[string]string{},
		inSystem: map[string]bool{}, condas: map[string]bool{}, venvs: map[string]bool{},
	}
	for fields := strings.Split(output, "\x00"); len(fields) > 3; fields = fields[3:] {
		switch kind, name, value := fields[0], fields[1], fields[2]; kind {
		case "working":
			d.working = name
		case "project":
			d.projects = append(d.projects, name)
		case "real":
			d.real[name] = value
		case "found":
			d.found[name] = append(d.found[name], value)
		case "system":
			d.inSystem[name] = true
		case "conda":
			d.condas[name] = true
		case "venv":
			d.venvs[name] = true
		case "file":
			d.contents[name] = value
		case "end":
			d.home = d.real[home]
			return d, nil
		}
	}
	return d, errors.New("the check did not finish")
}

// inProject reports whether a path is in the working project, by its name or through links.
func (d disk) inProject(name string) bool {
	isIn := func(dir string) bool { return isBelow(path.Clean(name), dir) || isBelow(d.real[name], dir) }
	holds := func(project string) bool { return !d.isOwnOrShared(project) && isIn(project) }
	// A working folder without project files still counts as a project, but the home folder is never part of it.
	inHomeBelow := d.home != "" && isBelow(d.home, d.working) && isIn(d.home)
	return slices.ContainsFunc(d.projects, holds) || d.working != "" && holds(d.working) && !inHomeBelow
}

// isOwnOrShared reports whether a folder holds the user's own settings and programs, or everybody's.
func (d disk) isOwnOrShared(dir string) bool {
	isHidden := path.Dir(dir) == d.home && strings.HasPrefix(path.Base(dir), ".")
	isUsual := slices.Contains([]string{"", "/bin", "/.local/bin", "/.local/share"}, strings.TrimPrefix(dir, d.home))
	return among(sharedFolders, dir) || isHidden || isUsual
}

func isBelow(name, dir string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// managedFolder matches the folders that a package manager or a version manager fills.
var managedFolder = regexp.MustCompile(`^/(usr|nix|gnu|snap|System|Library|Applications|etc/profiles|run/current-system|` +
	`var/lib/(flatpak|snapd)|opt/(homebrew|local|rh))/|/\.?(linuxbrew|nix-profile|guix-profile|pyenv|rbenv|nodenv|nvm|fnm|volta|` +
	`asdf|mise|sdkman|rvm|pixi|cargo|(mini|ana)conda\d?|miniforge\d?|(micro)?mamba)/`)

func (d disk) isManaged(dir string) bool {
	return d.condas[dir] || managedFolder.MatchString(path.Clean(dir)+"/")
}
