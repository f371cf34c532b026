package folder

import (
	"errors"
	"fmt"
	"go/version"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"hearth/sessions/runner"
)

// A reader is a way in which programs take configuration from the working folder and its parents.
type reader struct {
	kind     string
	programs string // separated by blanks
	files    string // separated by blanks
	// pattern matches the contents that can name a program. Without one, fileRisk has a case for the kind.
	pattern string
	// onlyManaged limits the reader to programs that are a version manager's shim.
	onlyManaged bool
}

// managedPrograms are the gate's programs that asdf, mise, pyenv, rbenv, Volta and their like commonly install.
const managedPrograms = "python python2 python3 pip pip3 pipx conda pyenv node npm deno bun tsc ruby gem perl php lua java javac " +
	"go rustc cargo dotnet gcc clang make cmake ninja " +
	"terraform ansible aws gcloud kubectl oc helm docker docker-compose podman nerdctl crictl " +
	"jq yq rg fd bat eza exa lsd duf shellcheck tmux vim nvim psql postgres mysql sqlite3 redis-cli redis-server mongod " +
	"git supervisorctl certbot"

var readers = []reader{
	{kind: "git"},
	{kind: "go", programs: "go", files: "go.mod go.work"},
	{kind: "compose", files: "compose.yaml compose.yml compose.override.yaml compose.override.yml " +
		"docker-compose.yaml docker-compose.yml docker-compose.override.yaml docker-compose.override.yml " +
		"podman-compose.yaml podman-compose.yml container-compose.yaml container-compose.yml"},
	{kind: "compose-env", files: ".env", pattern: composeVariables},
	{kind: "rustup", programs: "cargo rustc rustup", files: "rust-toolchain rust-toolchain.toml", pattern: `path|[/\\]`},
	{
		kind: "npm", programs: "npm", files: ".npmrc",
		pattern: `onload|node.options|logs.dir|(user|global)config|^\W*(cache|prefix)\W*=|^[^=\n]*[\\$]`,
	},
	{kind: "corepack", programs: "npm", files: ".corepack.env", pattern: `\S`},
	{kind: "dotnet", programs: "dotnet", files: "global.json", pattern: `paths|\\u`},
	{kind: "ansible", programs: "ansible", files: "ansible.cfg", pattern: `plugin|library|collections|log_path|^home`},
	{kind: "terraform", programs: "terraform", files: ".terraform/plugins terraform.d", pattern: `^`},
	{
		kind: "supervisor", programs: "supervisorctl", files: "supervisord.conf etc/supervisord.conf",
		pattern: `ctlplugin|\[include|serverurl\W+http`,
	},
	{
		kind: "versions", programs: managedPrograms, onlyManaged: true, pattern: `[/\\]|\.\.|path:|ref:|\{[{%]`,
		files: ".tool-versions .python-version .ruby-version .node-version .nvmrc .go-version .java-version .php-version " +
			".perl-version .lua-version .terraform-version",
	},
	{
		kind: "mise", programs: managedPrograms, onlyManaged: true,
		pattern: `path\W*[:=]|\{[{%]|\b_\W*[.=\]]|hooks|plugins|\w:\S*/|\\[uUx]`,
		files: "mise.toml .mise.toml mise.local.toml .mise.local.toml .config/mise.toml .config/mise/config.toml mise/config.toml " +
			".mise/config.toml .rtx.toml",
	},
	{kind: "volta", programs: "node npm tsc", onlyManaged: true, files: ".volta/hooks.json", pattern: `^`},
	{kind: "local-tsc", programs: "tsc", onlyManaged: true, files: "node_modules/.bin/tsc", pattern: `^`},
}

// composeVariables choose other files, another server or another program.
const composeVariables = `^\W*(export\s+)?(DOCKER_(HOST|CONFIG|CONTEXT)|PODMAN_|COMPOSE_(FILE|ENV_FILES|PROVIDER))`

func readsFolder(call Call) bool { return len(readersOf(call)) > 0 }

func readersOf(call Call) []reader {
	var found []reader
	for _, r := range readers {
		if r.appliesTo(call) {
			found = append(found, r)
		}
	}
	return found
}

func (r reader) appliesTo(call Call) bool {
	switch r.kind {
	case "git": // git config and git remote only print settings, and show the user why the rest asks
		return call.Program == "git" && !slices.Contains([]string{"", "config", "remote"}, call.Subcommand)
	case "compose", "compose-env":
		return call.Subcommand == "compose"
	}
	return strings.Contains(" "+r.programs+" ", " "+call.Program+" ")
}

// inspection returns the shell command that prints the configuration that a call would read.
func (r reader) inspection(call Call) string {
	if r.kind == "git" {
		return "repository 0 " + strings.Join(call.Options, " ")
	}
	command := "above " + r.kind + " " + r.files
	switch r.kind {
	case "go":
		command = "go_version; " + command
	case "compose", "compose-env":
		for _, file := range call.Files {
			command += fmt.Sprintf(`; show %s %s; (cd -- "$(dirname -- %[2]s)" && above %[1]s %[3]s)`, r.kind, runner.Quote(file), r.files)
		}
	}
	return command
}

var commentLine = regexp.MustCompile(`(?m)^[ \t]*#[^\r\n]*`)

func fileRisk(records []record) string {
	var path, installedGo string
	for _, found := range records {
		var risky bool
		switch found.kind {
		case "elsewhere":
			return found.value + " runs programs that its folder names, and that folder is only known at run time"
		case "path":
			path = found.value
		case "go-version":
			installedGo = found.value
		case "go":
			risky = switchesToolchain(found.value, installedGo)
		case "compose":
			risky = loadsOtherFiles(found.value)
		default:
			i := slices.IndexFunc(readers, func(r reader) bool { return r.kind == found.kind && r.pattern != "" })
			if i < 0 {
				continue
			}
			contents := strings.ReplaceAll(commentLine.ReplaceAllString(found.value, ""), "\r", "\n")
			risky = regexp.MustCompile("(?im)" + readers[i].pattern).MatchString(contents)
		}
		if risky || len(found.value) >= maxFile {
			return path + " can make the command fetch or run another program"
		}
	}
	return ""
}

// switchesToolchain reports whether a go.mod or go.work makes go fetch and run another release of itself.
func switchesToolchain(contents, installed string) bool {
	installed, _, _ = strings.Cut(installed, " ")
	for line := range strings.Lines(contents) {
		line, _, _ = strings.Cut(line, "//")
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] != "go" && fields[0] != "toolchain" || fields[1] == "default" {
			continue
		}
		wanted := "go" + strings.TrimPrefix(fields[1], "go")
		if !version.IsValid(wanted) || strings.Contains(wanted, "-") || version.Compare(wanted, installed) > 0 {
			return true
		}
	}
	return false
}

// loadsOtherFiles reports whether a Compose file includes others. Compose fetches those with git if they are remote.
func loadsOtherFiles(contents string) bool {
	type service struct{ Extends yaml.Node }
	type project struct {
		Include  yaml.Node
		Services map[string]service
	}
	decoder := yaml.NewDecoder(strings.NewReader(contents))
	for {
		var document project
		if err := decoder.Decode(&document); err != nil {
			// Compose may understand a file that this parser does not.
			return !errors.Is(err, io.EOF) && (strings.Contains(contents, "include") || strings.Contains(contents, "extends"))
		}
		if !document.Include.IsZero() {
			return true
		}
		for _, s := range document.Services {
			var extends struct{ File string }
			if s.Extends.Decode(&extends) == nil && extends.File != "" {
				return true
			}
		}
	}
}
