package environment

import (
	"path"
	"slices"
	"strings"

	"hearth/sessions/runner"
)

// addOns are tools that people install for themselves, often beside an older one of the system's.
const addOns = `kubectl oc helm k9s docker docker-compose podman nerdctl crictl terraform ansible aws gcloud az kubelogin
	gke-gcloud-auth-plugin aws-iam-authenticator python python2 python3 pip pip3 pipx conda pyenv node npm deno bun tsc ruby gem perl
	php lua java javac go rustc cargo rustup dotnet cmake ninja brew jq yq rg fd bat eza exa lsd duf shellcheck tmux vim nvim
	psql mysql sqlite3 redis-cli supervisorctl certbot git-lfs pytest rspec pnpm yarn tox`

// scriptHelpers are what a program that is a shell script, or a version manager's shim, is likely to start. The folder
// check starts them too.
const scriptHelpers = `sh bash env cat sed awk grep tr cut sort uniq head tail wc ls find xargs expr basename dirname readlink
	realpath uname id getopt mktemp rm mkdir which`

// helpers are the programs that others look up on the PATH.
var helpers = []struct{ programs, start string }{
	{complexPrograms, scriptHelpers},
	{"git", "git git-lfs gpg gpg2 gpgsm ssh-keygen gettext"},
	{unpackers + " " + manuals + " rg file apt apt-cache", "gzip bzip2 xz zstd lz4 lzma brotli tar diff cmp"},
	{manuals, "groff nroff troff grotty tbl preconv col mandoc less"},
	{kubernetes, "aws gcloud az kubelogin kubectl-oidc_login gke-gcloud-auth-plugin aws-iam-authenticator doctl oci tsh"},
	{containers, "ssh docker-compose podman-compose crun runc conmon"},
	{pythonTools + " aws gcloud az yq supervisorctl certbot pyenv", "python python3"},
	{"npm tsc pnpm yarn", "node"},
	{"gem brew", "ruby git curl"},
	{"go", "gcc cc clang"},
	{"cargo rustup", "rustc"},
	{"service", "systemctl"},
}

// lookups returns the names that the command looks up on the PATH, and those that its programs may.
func (c *check) lookups() (direct, indirect []string) {
	for _, program := range c.Programs {
		if program.OnPath {
			direct = append(direct, program.Name)
		}
		for _, helper := range helpers {
			if (family{programs: helper.programs}).isFor(program.Name) {
				indirect = append(indirect, strings.Fields(helper.start)...)
			}
		}
	}
	slices.Sort(direct)
	slices.Sort(indirect)
	return slices.Compact(direct), slices.Compact(indirect)
}

// searchPath returns the entries of PATH that a runner keeps.
func (c *check) searchPath() []string {
	return slices.DeleteFunc(strings.Split(c.Env.Get("PATH"), ":"), func(dir string) bool { return !path.IsAbs(dir) })
}

func isSystemDir(dir string) bool { return slices.Contains(runner.SystemDirs, path.Clean(dir)) }

// checkPath asks if one of the command's programs is not the installed one. A folder that holds an untrusted helper
// program is removed from the PATH, if that changes nothing else.
func (c *check) checkPath() {
	direct, indirect := c.lookups()
	dirs := c.searchPath()
	if value := strings.Join(dirs, ":"); value != c.Env.Get("PATH") {
		if c.Remembered {
			c.Result.Changed = append(c.Result.Changed, "PATH") // a runner drops the relative entries, but the live shell has them
		} else {
			c.set("PATH", value)
		}
	}
	var used []string
	for _, name := range direct {
		if found := c.disk.found[name]; len(found) > 0 {
			used = append(used, found[0])
			if doubt := c.doubt(found[0], name); doubt != "" {
				c.ask("%s is %s on this PATH, %s", name, path.Join(found[0], name), doubt)
			}
		}
	}
	for _, name := range indirect {
		for _, dir := range c.disk.found[name] {
			doubt := c.doubt(dir, name)
			if doubt == "" {
				break
			}
			dirs = slices.DeleteFunc(dirs, func(other string) bool { return other == dir })
			if slices.Contains(used, dir) || !c.change("PATH", strings.Join(dirs, ":")) {
				c.ask("the command may start %s, which is %s on this PATH, %s", name, path.Join(dir, name), doubt)
			}
		}
	}
}

// doubt says why the program of that name in a folder of the PATH is not to be trusted, or is empty.
func (c *check) doubt(dir, name string) string {
	// A PATH without any of the system's folders is that of a system that keeps its programs elsewhere.
	isAddOn, shadows := among(addOns, name), c.disk.inSystem[name] && slices.ContainsFunc(c.searchPath(), isSystemDir)
	if !c.disk.inProject(dir) && !c.disk.inProject(path.Join(dir, name)) && !strings.Contains(dir+"/", "/node_modules/.bin/") {
		if shadows && !isAddOn && !c.disk.isManaged(dir) {
			return "in place of the system's"
		}
		return ""
	}
	// An approval of a project's own tool, such as the pytest of its venv, is meant for that very program.
	isListed := slices.ContainsFunc(c.Programs, func(p Program) bool { return p.Name == name && p.Listed })
	if c.Remembered && (c.disk.venvs[dir] && (isAddOn || !shadows) || !shadows && !isListed) {
		return ""
	}
	return "a file of the project that could do anything"
}
