package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// pipeGrace is how long output is still read after the shell has exited.
// A job that it left in the background may hold the pipe for ever.
const pipeGrace = 500 * time.Millisecond

// Local is this computer. It is safe for concurrent use.
type Local struct {
	// HiddenEnv names variables that commands must not see, such as API keys.
	HiddenEnv []string
	// PowerShell, if set, is the PowerShell program that runs commands. On Windows one always does.
	PowerShell string
}

// Run implements Runner, with PowerShell, or with bash if there is one and else with sh.
func (l Local) Run(ctx context.Context, c Command, output io.Writer) (int, error) {
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return 0, fmt.Errorf("the folder %s is gone or cannot be entered; change to another one", c.Dir)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(c.Limit, DefaultLimit), ErrTimeLimit)
	defer cancel()

	argv := []string{"/bin/sh", "-c", "--", c.Line}
	var carried []string
	if l.UsesPowerShell() {
		argv, carried = powerShellCommand(cmp.Or(l.PowerShell, FindPowerShell()), c.Line)
	} else if bash := findBash(); bash != "" {
		argv = []string{bash, "--noprofile", "--norc", "-c", "--", c.Line}
	}
	asJob := c.Job != nil && !onWindows
	kill := ctx
	if asJob {
		kill = context.WithoutCancel(ctx) // followJob ends it, unless it is detached
	}
	cmd := exec.CommandContext(kill, argv[0], argv[1:]...)
	cmd.Args[0] = filepath.Base(argv[0]) // the name in the shell's messages
	cmd.Dir = c.Dir
	if c.Env != nil {
		cmd.Env = append(slices.Clone(c.Env), "PWD="+c.Dir)
	}
	cmd.Env = append(l.environment(cmd.Environ()), carried...)
	if c.SystemOnly && !l.UsesPowerShell() {
		cmd.Env = systemOnly(cmd.Env)
	}
	if c.Sandboxed {
		cmd.Env = forReading(cmd.Env)
	}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = pipeGrace
	if c.Input != "" {
		cmd.Stdin = strings.NewReader(c.Input)
	}

	if asJob {
		return followJob(ctx, cmd, c.Job, output)
	}
	err := supervise(cmd, c)
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err == nil, errors.As(err, &exit), errors.Is(err, exec.ErrWaitDelay):
		return exitStatus(cmd.ProcessState), nil
	}
	return 0, fmt.Errorf("running %s: %w", argv[0], err)
}

// Sandbox implements Sandboxer.
func (Local) Sandbox() (string, error) { return Sandbox() }

// ShellSettings are unset by every Runner: they would make the shell or common tools read a command differently from the gate.
var ShellSettings = []string{
	"BASH_ENV", "ENV", "SHELLOPTS", "BASHOPTS", "BASH_COMPAT", "PS4", "IFS", "CDPATH", "GLOBIGNORE", "POSIXLY_CORRECT", "TAR_OPTIONS",
}

// Unattended is set by every Runner. It keeps programs from paging, prompting, colouring, looking for updates,
// and rewriting git's index while reading. No entry needs quoting in a shell.
var Unattended = []string{
	"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat",
	"EDITOR=false", "VISUAL=false", "GIT_EDITOR=false", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "DEBIAN_FRONTEND=noninteractive",
	"PIP_DISABLE_PIP_VERSION_CHECK=1", "npm_config_update_notifier=false", "CHECKPOINT_DISABLE=1",
}

func (l Local) environment(inherited []string) []string {
	var env []string
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		is := func(other string) bool { return name == other || onWindows && strings.EqualFold(name, other) }
		switch {
		case slices.ContainsFunc(l.HiddenEnv, is), slices.Contains(ShellSettings, name), strings.HasPrefix(name, "BASH_FUNC_"):
		case is("PATH"):
			// With "." on the path, `ls` could be any file in the folder.
			if dirs := absoluteOnly(value); dirs != "" {
				env = append(env, "PATH="+dirs)
			}
		default:
			env = append(env, entry)
		}
	}
	if !onWindows && Env(env).Get("PATH") == "" { // bash's own default may end in "."
		env = append(env, "PATH=/usr/local/bin:/usr/bin:/bin")
	}
	return append(env, Unattended...)
}

// SearchPaths list folders that programs load code or settings from. An empty or relative entry, as
// `export PYTHONPATH=$PYTHONPATH:/x` leaves one, means the working folder. Every Runner drops those for a Sandboxed command.
var SearchPaths = []string{
	"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "PYTHONPATH", "PERL5LIB", "PERLLIB", "RUBYLIB", "GEM_PATH",
	"NODE_PATH", "KUBECONFIG",
}

// ReadingOnly is set by every Runner for a Sandboxed command. It keeps version managers from installing what a project
// names, `python -m`, as in a git filter, from importing the working folder's modules, and git from writing traces.
var ReadingOnly = []string{
	"RUSTUP_AUTO_INSTALL=0", "COREPACK_ENABLE_NETWORK=0", "TFENV_AUTO_INSTALL=false",
	"MISE_AUTO_INSTALL=0", "MISE_NOT_FOUND_AUTO_INSTALL=0",
	"PYTHONSAFEPATH=1", "GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0",
}

func forReading(env []string) []string {
	var kept []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if !slices.Contains(SearchPaths, name) {
			kept = append(kept, entry)
		} else if dirs := absoluteOnly(value); dirs != "" {
			kept = append(kept, name+"="+dirs)
		}
	}
	return append(kept, ReadingOnly...)
}

// absoluteOnly returns a search path without its relative and empty entries.
func absoluteOnly(list string) string {
	dirs := slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool { return !filepath.IsAbs(dir) })
	return strings.Join(dirs, string(filepath.ListSeparator))
}
