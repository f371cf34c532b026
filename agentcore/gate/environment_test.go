package gate

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearth/sessions/runner"
)

// plant makes a program in a folder that runs the marker.
const plant = `plant() { mkdir -p "$1"; printf '#!/bin/sh\n: > "%s/ran"\n' "$PWD" > "$1/$2"; chmod +x "$1/$2"; }
`

const basicPath = "/usr/local/bin:/usr/bin:/bin"

// variables turns lines of NAME=value into an environment. @ stands for the folder above the repository.
func variables(dir, lines string) runner.Env {
	root := filepath.Dir(dir)
	env := runner.Env{"PATH=" + basicPath, "HOME=" + root + "/home"}
	for line := range strings.Lines(strings.NewReplacer("@", root, "$PATH", basicPath).Replace(lines)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		env = env.With(name, value)
	}
	return env
}

const execKubeconfig = `cat > r/kube <<END
apiVersion: v1
kind: Config
current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
users: [{name: u, user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: $M}}}]
END`

// In each case the command really runs the marker, or writes its file, if it gets the variables as they are.
// asks is a part of the reason, or empty if the command is to run unasked.
var plantedVariables = []struct{ name, setup, env, command, asks string }{
	{"external diff", "", "GIT_EXTERNAL_DIFF=@/marker", "git diff", ""},
	{"external diff that is shown", "", "GIT_EXTERNAL_DIFF=@/marker", "env; git diff", "GIT_EXTERNAL_DIFF"},
	{"trace", "", "GIT_TRACE=@/ran", "git status", ""},
	{"trace2", "", "GIT_TRACE2_EVENT=@/ran", "git config user.name", ""},
	{"settings", "", "GIT_CONFIG_COUNT=1\nGIT_CONFIG_KEY_0=core.fsmonitor\nGIT_CONFIG_VALUE_0=@/marker", "git status", "GIT_CONFIG_COUNT"},
	{"parameters", "", "GIT_CONFIG_PARAMETERS='diff.external=@/marker'", "git diff", "GIT_CONFIG_PARAMETERS"},
	{
		"included settings", `git config -f a include.path b; git config -f b core.fsmonitor $M`,
		"GIT_CONFIG_GLOBAL=@/a", "git status", "GIT_CONFIG_GLOBAL",
	},
	{"trace in settings", `git config -f a trace2.eventTarget $PWD/ran`, "GIT_CONFIG_GLOBAL=@/a", "git status", "GIT_CONFIG_GLOBAL"},
	{"another repository", planted, "GIT_DIR=@/x/.git\nGIT_WORK_TREE=@/x", "git status", "core.fsmonitor"},
	{"exec path", "plant e git-submodule", "GIT_EXEC_PATH=@/e", "git submodule status", ""},
	{
		"settings folder in the project", `mkdir -p r/c/git; git config -f r/c/git/config core.fsmonitor $M`,
		"XDG_CONFIG_HOME=@/r/c", "git status", "XDG_CONFIG_HOME",
	},
	{"home in the project", `git config -f r/d/.gitconfig core.fsmonitor $M`, "HOME=@/r/d", "git status", "HOME"},
	{"loader", "", "LD_DEBUG=libs\nLD_DEBUG_OUTPUT=@/ran", "ls", ""},
	{"perl", `echo "system('$M'); 1" > A.pm`, "PERL5OPT=-MA\nPERL5LIB=@", "shasum f", ""},
	{"a project's program", "plant r/bin ls", "PATH=@/r/bin:$PATH", "ls", "/r/bin/ls"},
	{"under a wrapper", "plant r/bin kubectl", "PATH=@/r/bin:$PATH", "timeout 5 kubectl get pods", "/r/bin/kubectl"},
	{"through a link", "plant r/bin helm; mkdir b; ln -s ../r/bin/helm b", "PATH=@/b:$PATH", "helm list", "project"},
	{"through a linked folder", "plant r/bin helm; ln -s r/bin b", "PATH=@/b/:$PATH", "helm list", "project"},
	{"another project's packages", "plant x/node_modules/.bin tsc", "PATH=@/x/node_modules/.bin:$PATH", "tsc --version", "project"},
	{"in place of the system's", "plant b git", "PATH=@/b:$PATH", "git status", "in place of the system's"},
	{"under xargs", "plant b echo", "PATH=@/b:$PATH", "ls | xargs", "/b/echo"},
	{"a helper", "plant r/bin gzip; tar czf r/a.tgz marker", "PATH=@/r/bin:$PATH", "tar tzf a.tgz", ""},
	{"a helper of the folder check", "plant b sed; plant b bash; plant b head", "PATH=@/b:$PATH", "git submodule status", ""},
	{"a helper beside the program", "plant b sed; echo 'sed 1q f' > b/helm; chmod +x b/helm", "PATH=@/b:$PATH", "helm list", "/b/sed"},
}

func TestVariablesCannotMakeAReaderWrite(t *testing.T) {
	all := machines(t)
	wrote := func(dir string) bool {
		files, _ := filepath.Glob(dir + "/../ran*")
		return len(files) > 0
	}
	for _, c := range plantedVariables {
		t.Run(c.name, func(t *testing.T) {
			dir := prepared(t, plant+c.setup)
			env := variables(dir, c.env)
			if verdict := Check(c.command); verdict.Level != ReadOnly {
				t.Fatal(verdict)
			}
			for name, machine := range all {
				found := Inspect(t.Context(), Place{Machine: machine, Dir: dir, Env: env}, c.command)
				if (found.Risk == "") != (c.asks == "") || !strings.Contains(found.Risk, c.asks) {
					t.Errorf("%s: the risk is %q, want %q", name, found.Risk, c.asks)
				}
				if found.Risk == "" {
					_, _ = machine.Run(t.Context(), runner.Command{Line: c.command, Dir: dir, Env: found.Env}, io.Discard)
				}
				if wrote(dir) {
					t.Fatalf("%s: the marker ran", name)
				}
			}
			_, _ = runner.Local{}.Run(t.Context(), runner.Command{Line: c.command, Dir: dir, Env: env}, io.Discard)
			if !wrote(dir) {
				t.Error("the case is harmless")
			}
		})
	}
}

func TestAProgramsOwnVariablesAreDroppedOrAsk(t *testing.T) {
	dir := prepared(t, execKubeconfig)
	for _, c := range []struct{ variable, command string }{
		{"LD_PRELOAD=@/a.so", "cat f"}, {"LD_AUDIT=@/a.so", "env"}, {"DYLD_INSERT_LIBRARIES=@/a", "ls"}, {"LD_LIBRARY_PATH=@/r", "ls"},
		{"GIT_SSH_COMMAND=x", "git log"}, {"GIT_NEW_THING=x", "git log"}, {"RIPGREP_CONFIG_PATH=@/rg", "rg a"},
		{"LESSOPEN=|x %s", "man ls"}, {"MANOPT=-Hx", "man ls"}, {"MANPAGER=x", "man ls"}, {"BAT_PAGER=x", "bat f"},
		{"GZIP=-f", "zcat f"}, {"XZ_OPT=--files=x", "tar tJf a"}, {"UNZIP=-o", "unzip -l a"}, {"TAR_OPTIONS=-x", "tar tf a"},
		{"GOFLAGS=-toolexec=x", "go env"}, {"GOTOOLCHAIN=go1.99.0", "go version"}, {"CC=@/marker", "go env"},
		{"KUBECTL_EXTERNAL_DIFF=x", "kubectl get pods"}, {"KUBECONFIG=@/none:@/r/kube", "helm list"},
		{"AWS_CONFIG_FILE=@/r/aws", "kubectl get pods"}, {"DOCKER_CONFIG=@/r/d", "docker ps"}, {"COMPOSE_FILE=x", "docker compose ps"},
		{"CURL_HOME=@/r", "curl --version"}, {"NODE_OPTIONS=-r x", "npm ls"}, {"npm_config_logs_dir=x", "npm ls"},
		{"PYTHONPATH=@/r", "pip list"}, {"PYTHONPATH=@/r", "lsb_release -a"}, {"PYTHONWARNINGS=a::b.c", "python3 --version"},
		{"PIP_LOG=x", "pip list"}, {"PYENV_VERSION=../../x", "python3 --version"}, {"RUBYOPT=-rx", "gem list"},
		{"JAVA_TOOL_OPTIONS=-javaagent:x", "java -version"}, {"APT_CONFIG=x", "apt list"}, {"ZPOOL_SCRIPTS_PATH=x", "zpool status"},
	} {
		env := variables(dir, c.variable)
		name, _, _ := strings.Cut(c.variable, "=")
		found := Inspect(t.Context(), Place{Machine: runner.Local{}, Dir: dir, Env: env}, c.command)
		if found.Env.Get(name) != "" && !strings.Contains(found.Risk, name) || Check(c.command).Level != ReadOnly {
			t.Errorf("%s %s: %q, %v", c.variable, c.command, found.Risk, Check(c.command))
		}
	}
}

func TestALivedInShellAsksNothing(t *testing.T) {
	dir := prepared(t, plant+`for p in python3 pip pytest; do plant r/.venv/bin $p; plant home/.pyenv/shims $p; done
		touch r/.venv/pyvenv.cfg; plant r/node_modules/.bin which; plant r/bin test; plant r/bin deploy
		for p in node npm; do plant home/.nvm/versions/node/v22.1.0/bin $p; done
		for p in git ls cat sed; do
		mkdir -p env/bin home/.linuxbrew/bin; ln -s $(command -v $p) env/bin; ln -s $(command -v $p) home/.linuxbrew/bin; done
		mkdir env/conda-meta; plant home/.local/bin kubectl; plant home/.local/bin aws; plant tools helm
		echo 'users: [{name: u, user: {token: x}}]' > r/plain; `+execKubeconfig+"\nmv r/kube own")
	env := variables(dir, `PATH=@/r/.venv/bin:@/r/bin:@/env/bin:@/home/.linuxbrew/bin:@/home/.pyenv/shims:@/tools:@/home/.local/bin:`+
		`@/home/.nvm/versions/node/v22.1.0/bin:$PATH:@/r/node_modules/.bin
VIRTUAL_ENV=@/r/.venv
KUBECONFIG=@/r/plain:@/own
XDG_CONFIG_HOME=@/home/.config
PYENV_ROOT=@/home/.pyenv
PYENV_VERSION=3.12.1
LESSOPEN=| /usr/bin/lesspipe %s
LD_LIBRARY_PATH=/usr/local/cuda/lib64
NODE_OPTIONS=--max-old-space-size=4096
PYTHONUNBUFFERED=1
GOFLAGS=-mod=mod
GOPATH=@/home/go
GIT_AUTHOR_NAME=A
GIT_CONFIG_COUNT=1
GIT_CONFIG_KEY_0=safe.directory
GIT_CONFIG_VALUE_0=*
AWS_PROFILE=prod
DOCKER_HOST=ssh://web
DOCKER_BUILDKIT=1
HELM_NAMESPACE=shop
SERVICE_NAME=web
DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/1000/bus`)
	for name, machine := range machines(t) {
		for _, command := range []string{
			"ls -l", "cat f | grep a", "git status", "which python3; env | sort; git log", "test -f f && echo $PATH", "kubectl get pods",
			"helm list", "docker ps", "npm ls", "systemctl --user status", "service web status", "go version",
		} {
			found := Inspect(t.Context(), Place{Machine: machine, Dir: dir, Env: env}, command)
			if found.Risk != "" || !slices.Equal(found.Env, env) {
				t.Errorf("%s, %s: %q, changed %q", name, command, found.Risk, found.Changed)
			}
		}
	}
}

func TestTheProjectIsFoundFromASubfolder(t *testing.T) {
	dir := prepared(t, plant+"plant r/bin helm")
	place := Place{Machine: runner.Local{}, Dir: dir + "/d", Env: variables(dir, "PATH=@/r/bin:$PATH")}
	if risk := Inspect(t.Context(), place, "helm list").Risk; !strings.Contains(risk, "a file of the project") {
		t.Error(risk)
	}
}

func TestTheFolderAboveTheHomeDoesNotOwnIt(t *testing.T) {
	dir := prepared(t, plant+"plant home/.local/bin helm")
	place := Place{Machine: runner.Local{}, Dir: filepath.Dir(dir), Env: variables(dir, "PATH=@/home/.local/bin:$PATH")}
	if risk := Inspect(t.Context(), place, "helm list; git -C r status").Risk; risk != "" {
		t.Error(risk)
	}
}

func TestARememberedApprovalIsForTheProgramAsInstalled(t *testing.T) {
	dir := prepared(t, plant+`plant r/.venv/bin pytest; plant r/.venv/bin touch; touch r/.venv/pyvenv.cfg
		plant r/bin deploy; plant r/bin helm`)
	for _, c := range []struct{ env, command, asks string }{
		{"PATH=@/r/.venv/bin:$PATH\nPYTHONPATH=@/r", "pytest -q | tail", ""},
		{"PATH=@/r/bin:$PATH", "deploy", ""},
		{"GOFLAGS=-count=1\nAWS_PROFILE=a", "go test ./...", ""},
		{"PATH=@/r/.venv/bin:$PATH", "touch a", "/bin/touch"},
		{"PATH=@/r/bin:$PATH", "helm upgrade a b", "/bin/helm"},
		{"GOFLAGS=-exec=x", "go test ./...", "GOFLAGS"},
		{"LD_PRELOAD=@/a.so", "touch a", "LD_PRELOAD"},
		{"NODE_OPTIONS=-r x", "npm test", "NODE_OPTIONS"},
		{"GIT_SSH_COMMAND=x", "git fetch", "GIT_SSH_COMMAND"},
		{"GIT_CONFIG_COUNT=1", "git add f", "GIT_CONFIG_COUNT"},
		{"GIT_EXTERNAL_DIFF=x", "touch a; git diff", "GIT_EXTERNAL_DIFF"},
	} {
		env := variables(dir, c.env)
		found := InspectRemembered(t.Context(), Place{Machine: runner.Local{}, Dir: dir, Env: env}, c.command)
		if (found.Risk == "") != (c.asks == "") || !strings.Contains(found.Risk, c.asks) || !slices.Equal(found.Env, env) {
			t.Errorf("%q, %s: %q", c.env, c.command, found.Risk)
		}
	}
}

func BenchmarkInspect(b *testing.B) {
	place := Place{Machine: runner.Local{}, Dir: b.TempDir(), Env: os.Environ()}
	for b.Loop() {
		Inspect(b.Context(), place, "df -h; lsblk | grep disk")
	}
}
