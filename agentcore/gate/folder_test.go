package gate

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/internal/testkit/sshd"
	"hearth/sessions/runner"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
)

// prelude makes a marker program, and defines repo, which makes a repository with one changed file.
const prelude = `set -e
printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" > marker; chmod +x marker; M=$PWD/marker
g() { git -c user.name=t -c user.email=t@example.org -c protocol.file.allow=always "$@"; }
repo() { git init -q "$1"; (cd "$1"; mkdir d; echo a > f; echo a > same; echo a > d/f
	git add .; g commit -qm one; echo b > f; touch -t 200101010000 same); }
sub() { repo origin; g -C "$1" submodule -q add "$PWD/origin" "$2"; g -C "$1" commit -qm sub; }
sign() { git -C "$1" cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----' |
	git -C "$1" hash-object -w -t commit --stdin | xargs git -C "$1" update-ref HEAD; }
hook() { mkdir -p "$1"; cp marker "$1/post-index-change"; }
repo r
`

// In each case the command, started in r, really runs the marker. The test proves that after it has seen the gate ask.
var plantedPrograms = []struct{ name, setup, command string }{
	{"fsmonitor", `git -C r config core.fsmonitor $M`, "git status"},
	{"fsmonitor under ls-files", `git -C r config CORE.FSMonitor $M`, "git ls-files"},
	{"external diff", `git -C r config diff.external $M`, "git --no-pager diff"},
	{"diff driver", `git -C r config diff.a.b.command $M; echo '* diff=a.b' > r/.gitattributes`, "git diff"},
	{"textconv", `git -C r config diff.x.textconv $M; echo '* diff=x' > r/.git/info/attributes`, "git log -p"},
	{"filter", `git -C r config filter.lfs.clean $M; echo '* filter=lfs' > r/.gitattributes`, "git status -s"},
	{"gpg", `sign r; git -C r config gpg.program $M; git -C r config log.showSignature true`, "git log"},
	{"hook", `hook r/.git/hooks`, "git diff"},
	{"hook from a subfolder", `hook r/h; git -C r config core.hooksPath h`, "cd d && git describe --always --dirty"},
	{"include", `printf '[core]\nfsmonitor=%s\n' $M > r/c; git -C r config include.path ../c`, "git status"},
	{"worktree config", `git -C r config extensions.worktreeConfig true; git -C r config --worktree core.fsmonitor $M`, "git status"},
	{"help viewer", `git -C r config man.viewer x; git -C r config man.x.cmd $M`, "git ls-files --help"},
	{"submodule", `sub r 's ü'; git -C 'r/s ü' config core.fsmonitor $M`, "cd d; git status"},
	{"submodule with a quote", `sub r 's"'; git -C 'r/s"' config core.fsmonitor $M`, "git status"},
	{"gitlink", `repo r/s; repo r/s/t; git -C r/s add t; git -C r add s; git -C r/s/t config core.fsmonitor $M`, "git status"},
	{
		"removed submodule",
		`sub r s; git -C r/s config diff.external $M; git -C r rm -q --cached s; git -C r config diff.submodule diff`,
		"git show",
	},
	{
		"embedded bare repository",
		`repo b; mv b/.git r/b; git config -f r/b/config core.worktree .; git config -f r/b/config core.fsmonitor $M`,
		"cd b && git status",
	},
	{
		"promisor",
		`cd r; git config remote.o.url .; git config remote.o.promisor true; git config remote.o.uploadpack $M
		rm -f .git/objects/$(git rev-parse HEAD:f | sed 's|..|&/|')`,
		"git show",
	},
	{"-C", planted, "git -C .. -C x status"},
	{"-C to a dash", `repo ./r/-; hook r/-/.git/hooks`, "cd .; git -C - diff"},
	{"--git-dir", planted, "git --git-dir=x/.git --work-tree x -C .. status"},
	{"cd", planted, "cd .. && cd x && git status"},
	{"cd that fails", planted, "cd none; cd ../x; git status"},
	{"cd that is skipped", planted, "true || cd d; cd ../x; git status"},
	{"pushd", planted, "pushd ../x; git status"},
	{"cd to a variable", planted, `d=../x; cd "$d"; echo "$(git status)"`},
	{"cd to a pattern", planted, "cd ../x*; git status"},
	{"cd through a wrapper", planted, "builtin cd ../x; timeout 5 git status"},
	{"loop over names", planted, `for d in d ../x; do (cd "$d" && git status); done`},
	{"loop over a pattern", planted, `for d in ../*/; do git -C "$d" status; done`},
	{"loop that moves", planted, "seq 2 | while read n; do git status; cd ../x; done"},
	{"sh -c", planted, "cd ..; sh -c 'cd x; git status'"},
	{"env -C", planted, "env -C ../x git status"},
	{"find -execdir", planted, `find ../x -name .git -execdir git status \;`},
	{"xargs", planted, "echo ../x | xargs -I{} git -C {} status"},
	{"redirected input", planted, "git -C /dev/stdin status < ../x"},
}

const planted = `repo x; git -C x config core.fsmonitor $M`

func shellIn(t *testing.T, dir, line string) (output string, status int) {
	t.Helper()
	var printed strings.Builder
	status, err := runner.Local{}.Run(t.Context(), runner.Command{Line: line, Dir: dir}, &printed)
	if err != nil {
		t.Fatal(err)
	}
	return printed.String(), status
}

// prepared returns the folder of the repository r, after setup has run beside it.
func prepared(t *testing.T, setup string) string {
	t.Helper()
	root := t.TempDir()
	if output, status := shellIn(t, root, prelude+setup); status != 0 {
		t.Fatal(output)
	}
	return filepath.Join(root, "r")
}

func folderRisk(ctx context.Context, machine runner.Commander, dir, command string) string {
	return Inspect(ctx, Place{Machine: machine, Dir: dir}, command).Risk
}

func markerRan(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "../ran"))
	return err == nil
}

// withoutBash runs commands as a host does that has only BusyBox's shell.
type withoutBash struct{}

func (withoutBash) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	c.Line = "exec busybox sh -c " + runner.Quote(c.Line)
	return runner.Local{}.Run(ctx, c, output)
}

// machines returns this computer, a host, and a machine without bash.
func machines(t *testing.T) map[string]runner.Commander {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	server := sshd.Start(t, sshd.Options{Shell: "dash"})
	config, err := sshconfig.Load(server.ConfigFile)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.Resolve(t.Context(), server.Alias, sshconfig.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := new(ssh.Pool).Connect(t.Context(), settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Release)
	return map[string]runner.Commander{"local": runner.Local{}, "host": conn.Runner(), "busybox": withoutBash{}}
}

func TestRepositoryCannotRunAProgramUnasked(t *testing.T) {
	all := machines(t)
	for _, c := range plantedPrograms {
		t.Run(c.name, func(t *testing.T) {
			dir := prepared(t, c.setup)
			if verdict := Check(c.command); verdict.Level != ReadOnly {
				t.Fatalf("the case does not reach Inspect: %v", verdict)
			}
			for name, machine := range all {
				if risk := folderRisk(t.Context(), machine, dir, c.command); risk == "" || strings.Contains(risk, "could not be checked") {
					t.Errorf("%s: the risk is %q", name, risk)
				}
			}
			if markerRan(dir) {
				t.Fatal("the inspection ran the program")
			}
			if output, _ := shellIn(t, dir, c.command); !markerRan(dir) {
				t.Errorf("the case runs no program: %s", output)
			}
		})
	}
}

func TestOrdinaryRepositoriesRunUnasked(t *testing.T) {
	all := machines(t)
	dir := prepared(t, planted+`; sub r s; cd r; git worktree add -q ../w; git init -q --bare ../bare
		mkdir .husky; cp $M .husky/pre-commit; git config core.hooksPath .husky
		git config remote.origin.url git@example.org:a/b; git config credential.helper store; git config core.sshCommand 'ssh -i key'
		git config core.pager $M; git config pager.log $M; git config core.editor $M; git config alias.status "!$M"
		git config merge.ours.driver true; git config core.fsmonitor false
		git config filter.lfs.clean 'git-lfs clean -- %f'; git config --global diff.pdf.textconv pdftotext`)
	for _, command := range []string{
		"git status", "git diff", "git log -p", "cd d && git status; cd ..; git diff --stat", "git -C s log", "git -C ../w status",
		"git -C ../bare log", "cd / && git status", "cd ~ && git log", "(cd ../x && ls); git status", "git -C ../x config --list",
		"git log --oneline | while read a b; do git show --stat | head -1; done", `cd "$(echo d)" && ls | jq -R .`, "wc -l < f; git status",
	} {
		for name, machine := range all {
			if risk := folderRisk(t.Context(), machine, dir, command); risk != "" || Check(command).Level != ReadOnly {
				t.Errorf("%s, %s: %q, %v", name, command, risk, Check(command))
			}
		}
		shellIn(t, dir, command)
		if markerRan(dir) {
			t.Fatalf("%s ran the program", command)
		}
	}
}

func TestOwnGitSettingsThatLeadIntoTheRepository(t *testing.T) {
	for setup, command := range map[string]string{
		`cp $M r/.git/hooks/watch; git config --global core.fsmonitor .git/hooks/watch`:                                   "git status",
		`hook r/.githooks; git config --global core.hooksPath .githooks`:                                                  "git diff",
		`sub r s; git -C r/s config diff.external $M; git -C r rm -q --cached s; git config --global diff.submodule diff`: "git show",
	} {
		t.Setenv("HOME", t.TempDir())
		dir := prepared(t, setup)
		risk := folderRisk(t.Context(), runner.Local{}, dir, command)
		shellIn(t, dir, command)
		if risk == "" || !markerRan(dir) {
			t.Errorf("%s: the risk is %q, and the program ran: %t", setup, risk, markerRan(dir))
		}
	}
}

func TestGitWithoutShowScope(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	dir := prepared(t, planted+`; mkdir bin
		printf '#!/bin/sh\ncase "$*" in *--show-scope*) exit 129; esac\nexec %s "$@"\n' $(command -v git) > bin/git
		chmod +x bin/git`)
	t.Setenv("PATH", filepath.Join(dir, "../bin")+":"+os.Getenv("PATH"))
	if risk := folderRisk(t.Context(), runner.Local{}, dir, "git status"); risk != "" {
		t.Errorf("in an ordinary repository: %q", risk)
	}
	if risk := folderRisk(t.Context(), runner.Local{}, dir, "git -C ../x status"); !strings.Contains(risk, "core.fsmonitor") {
		t.Errorf("the risk is %q", risk)
	}
}

func TestOtherToolsThatReadTheirFolder(t *testing.T) {
	shims := filepath.Join(t.TempDir(), "shims")
	shellIn(t, "/", "mkdir "+shims+" && cd "+shims+" && touch python3 jq node && chmod +x *")
	t.Setenv("PATH", shims+":"+os.Getenv("PATH"))
	for _, c := range []struct{ command, file, harmless, risky string }{
		{"cargo --version", "rust-toolchain.toml", "# a/b\n[toolchain]\nchannel = \"1.80\"", "[toolchain]\npath = \"/x\""},
		{"rustc -V", "rust-toolchain", "stable", "/x"},
		{"go version", "go.mod", "module m\n\ngo 1.21\ntoolchain go1.22.1", "module m\n\ngo 1.999.0"},
		{"go env GOROOT", "go.work", "go 1.21", "go 1.21\r\ntoolchain go1.21.0-mine\r\n"},
		{"npm ls", ".npmrc", "save-exact=true\nregistry=https://example.org/", "onload-script=./x"},
		{"python3 --version", ".python-version", "3.12.1", "../../x"},
		{"jq . f", ".tool-versions", "jq 1.7", "jq path:x"},
		{"node -v", "mise.toml", "[tools]\nnode = \"22\"", "[env]\n_.source = \"x.sh\""},
		{"dotnet --version", "global.json", `{"sdk":{"version":"8.0.1"}}`, `{"sdk":{"paths":[".x"]}}`},
		{"ansible --version", "ansible.cfg", "[defaults]\nforks=5", "[defaults]\ncallback_plugins=."},
		{"supervisorctl status", "supervisord.conf", "[supervisord]", "[ctlplugin:x]"},
		{"docker compose ps", "compose.yaml", "services: {a: {image: b}}", "include: [git@example.org:a/b]"},
		{"docker compose -f ../x.yml config", "x.yml", "services: {a: {extends: b}}", "services: {a: {extends: {file: c}}}"},
		{"docker-compose ps", ".env", "DOCKER_IMAGE=a", "DOCKER_HOST=ssh://example.org"},
	} {
		root := t.TempDir()
		shellIn(t, root, "mkdir sub")
		for contents, asks := range map[string]bool{c.harmless: false, c.risky: true} {
			if err := os.WriteFile(filepath.Join(root, c.file), []byte(contents), 0o600); err != nil {
				t.Fatal(err)
			}
			risk := folderRisk(t.Context(), runner.Local{}, root, "cd sub && "+c.command)
			if Check(c.command).Level != ReadOnly || strings.Contains(risk, c.file) != asks || !asks && risk != "" {
				t.Errorf("%s with %q in %s: %q", c.command, contents, c.file, risk)
			}
		}
	}
}

func TestToolsThatRunTheirProjectAlwaysAsk(t *testing.T) {
	for _, command := range []string{
		"go list ./...", "go vet", "cargo tree", "cargo metadata", "yarn --version", "pnpm --version", "npx --version",
		"make -n", "mvn --version", "gradle --version", "terraform validate", "hg status", "hg --version",
		"python3 -m json.tool", "bundle --version", "asdf current", "git log --submodule=diff", "env -i bash -c eza",
	} {
		if verdict := Check(command); verdict.Level != Ask {
			t.Errorf("%s: %v", command, verdict)
		}
	}
}

func TestNeeds(t *testing.T) {
	for command, want := range map[string]runner.Access{
		"git status | head; timeout 5 cat f": 0,
		"kill -0 1":                          runner.Signals,
		"systemctl status nginx | grep a":    runner.Sockets,
		"sh -c 'kubectl get pods'":           runner.Network | runner.Sockets,
	} {
		if got := Needs(command); got != want {
			t.Errorf("%s: %b", command, got)
		}
	}
}
