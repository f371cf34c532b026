package sessions

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hearth/sessions/hosts"
	"hearth/sessions/internal/shell"
	"hearth/sessions/internal/tty"
	"hearth/sessions/typedssh"
	"hearth/vt"
)

// Spec says what a pane runs.
type Spec struct {
	Program []string
	// Remote, if set, is a host whose shell runs in place of Program.
	Remote *Remote
	// Dir is the starting directory. If it no longer exists, the home folder is used; if it is empty, Hearth's own directory.
	Dir string
	// Beside, if set, is a pane on the same machine whose current directory replaces Dir.
	Beside     *Pane
	Cols, Rows int
	Options    vt.Options
	// Env, unless it is nil, replaces Hearth's own environment for a local program.
	Env []string
	// Earlier, if set, returns output that is shown before the program's. It may wait for the disk.
	Earlier func() []byte
	// ScriptDir is a folder for the shell integration; if it is empty, integration is off.
	ScriptDir string
	Agent     AgentCommand
	// Hosts, if set, logs in to a host that the user has reached by typing ssh.
	Hosts *hosts.Store
	// OnCommand, if set, gets each command that has ended. It is called with the pane's lock held, and must not wait.
	OnCommand func(Command)
	// Self, if set, is the program that runs a typed ssh as package typedssh describes.
	Self string
}

func (s Spec) name() string {
	if s.Remote != nil {
		return hosts.Label(s.Remote.Host)
	}
	return filepath.Base(s.Program[0])
}

func (p *Pane) runLocal(ctx context.Context, spec Spec) (status int, err error) {
	launch, integrated := shell.Launch{}, false
	if spec.ScriptDir != "" {
		launch, integrated = shell.Integrate(spec.Program, spec.ScriptDir, p.shell.channel, p.agent)
	}
	if !integrated {
		launch.Argv = spec.Program
	} else if spec.Self != "" && typedssh.Install(spec.ScriptDir, spec.Self) == nil {
		launch.Env = append(launch.Env, "HEARTH_SSH="+typedssh.Link(spec.ScriptDir))
	}
	if spec.ScriptDir != "" && shell.Dialect(spec.Program) == shell.Cmd {
		launch.Env = []string{shell.CmdPrompt()}
	}
	cmd := exec.Command(launch.Argv[0], launch.Argv[1:]...)
	if spec.Beside != nil {
		spec.Dir = spec.Beside.Directory()
	}
	cmd.Dir = spec.Dir
	if spec.Dir != "" {
		if info, err := os.Stat(spec.Dir); err != nil || !info.IsDir() {
			cmd.Dir, _ = os.UserHomeDir()
		}
	}
	if spec.Env != nil {
		cmd.Env = append(slices.Clone(spec.Env), "PWD="+cmd.Dir)
	}
	cmd.Env = append(environment(cmd.Environ()), launch.Env...)

	p.mu.Lock()
	size := p.size
	p.mu.Unlock()
	process, err := tty.Start(cmd, size)
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", spec.Program[0], err)
	}
	p.updateAndNotify(func() {
		p.shell.dialect, p.shell.pid = shell.Dialect(spec.Program), process.PID()
		p.process, p.shell.directory = process, cmd.Dir
		if integrated {
			p.shell.hooked = true
			p.shell.argv = launch.Argv
			p.shell.entered = true
		}
	})
	p.attach(ctx, process)
	return process.Wait(), nil
}

// foreignPrefixes start the variables that describe the terminal from which
// Hearth was started.
var foreignPrefixes = []string{
	"COLUMNS=", "LINES=", "WINDOWID=", "TERM_PROGRAM_VERSION=", "TMUX=", "TMUX_PANE=", "STY=", "VTE_VERSION=",
	"DESKTOP_STARTUP_ID=", "XDG_ACTIVATION_TOKEN=", "KITTY_", "ALACRITTY_", "WEZTERM_", "GHOSTTY_", "KONSOLE_",
}

// searchPath is the PATH of an environment, or else Hearth's own. Windows spells that name in several ways.
func searchPath(env []string) string {
	for _, variable := range slices.Backward(env) {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			return path
		}
	}
	return os.Getenv("PATH")
}

func environment(env []string) []string {
	env = slices.DeleteFunc(env, func(variable string) bool {
		return slices.ContainsFunc(foreignPrefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	// `hearth ask` works in a pane even when Hearth is not installed.
	if _, err := exec.LookPath("hearth"); err != nil {
		if self, err := os.Executable(); err == nil {
			env = append(env, "PATH="+searchPath(env)+string(os.PathListSeparator)+filepath.Dir(self))
		}
	}
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=Hearth")
}
