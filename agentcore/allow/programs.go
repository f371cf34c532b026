package allow

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/internal/shellword"
)

var (
	buildCommands = strings.Split("go test,go build,go vet,cargo test,cargo build,cargo check,cargo clippy,npm test,pnpm test,yarn test,"+
		"dotnet test,dotnet build,pytest,rspec,ctest,git add", ",")

	// These run whatever they are given, so approving one would approve everything. A version after the name does not count.
	runners = strings.Fields(`sh bash zsh dash ash ksh mksh fish csh tcsh nu pwsh powershell busybox toybox
		python pypy ipython perl ruby irb node nodejs deno bun php lua luajit tclsh wish rscript julia java groovy osascript expect
		awk gawk mawk nawk sed gsed ed ex vi vim nvim emacs gdb lldb sqlite psql mysql mariadb
		env sudo doas su runuser pkexec sg nohup nice ionice chrt taskset timeout time watch xargs parallel find stdbuf setsid flock
		chroot nsenter unshare bwrap firejail systemd-run strace ltrace valgrind perf script tmux screen at batch crontab
		ssh sshpass mosh npx pnpx bunx uvx pipx direnv`)
	runningSubcommands = strings.Fields("run exec dlx shell sh eval generate debug attach submodule bisect rebase config filter-branch")
	// For these programs, "run" names one of the project's scripts, like a make target.
	scriptRunners = []string{"npm", "pnpm", "yarn"}

	// Shell builtins that can change its folder, its variables or what a name means.
	builtins = strings.Fields(`cd pushd popd export declare typeset local readonly set unset shopt alias unalias hash enable read
		readarray mapfile printf getopts let umask ulimit trap source . eval exec command builtin wait test [`)

	// These flags name a program or a file of commands, in the tools that people allow.
	programFlags = strings.Fields(`exec execdir toolexec vettool ldflags gcflags overlay modfile config c e f file makefile eval
		rsh upload-pack receive-pack exec-path git-dir work-tree script-shell prefix manifest-path directory entrypoint command
		require loader to-command use-compress-program`)
)

// checkWords says why no rule can cover a command, or nil.
func checkWords(words []string) error {
	if len(words) == 0 {
		return errors.New("the command is empty")
	}
	program := strings.ToLower(path.Base(words[0]))
	runsAnything := slices.Contains(runners, strings.TrimRight(program, "0123456789.")) || slices.Contains(builtins, program)
	// A subcommand may come after flags, or after another subcommand, as in "docker compose exec".
	for i, word := range words[1:min(len(words), 5)] {
		ownScript := i == 0 && word == "run" && slices.Contains(scriptRunners, program) && len(words) > 2
		runsAnything = runsAnything || word == "x" && slices.Contains(scriptRunners, program)
		runsAnything = runsAnything || slices.Contains(runningSubcommands, word) && !ownScript
	}
	if runsAnything {
		return fmt.Errorf("`%s` can run any other command, so it is asked about each time; allow the command that it would run",
			quoted(words))
	}
	return nil
}

// namesProgram reports whether an argument could make a command run something else: a flag for that, or a variable as make takes it.
func namesProgram(argument string) bool {
	name, _, assigns := strings.Cut(argument, "=")
	if !strings.HasPrefix(name, "-") {
		return assigns
	}
	return slices.Contains(programFlags, strings.ToLower(strings.TrimLeft(name, "-")))
}

func changesShell(program *syntax.Word) bool {
	name, ok := shellword.Literal(program)
	return !ok || slices.Contains(builtins, name)
}
