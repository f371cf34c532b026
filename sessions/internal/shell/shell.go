package shell

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"hearth/assets"
	"hearth/internal/system"
)

// Launch is a command line and what it adds to the environment.
type Launch struct {
	Argv, Env []string
}

// Name is the kind of shell that a program is, or "" if it is none.
func Name(program string) string {
	switch name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(program), "-"), ".exe"); name {
	case "bash", "zsh", "fish", "sh", "dash", "ash", "ksh", "mksh":
		return name
	}
	return ""
}

// Interactive reports whether a command line is a shell that shows a prompt,
// as opposed to one that runs a script or a command.
func Interactive(argv []string) bool {
	_, ok := readFlags(argv)
	return ok
}

// ShowsPrompt is Interactive for any options, also those that Hearth could not pass on.
func ShowsPrompt(argv []string) bool {
	if len(argv) == 0 || Name(argv[0]) == "" {
		return Interactive(argv)
	}
	valued := []string{"--rcfile", "--init-file", "-o", "-O", "+o", "+O", "-C", "--init-command"}
	for i := 1; i < len(argv); i++ {
		switch word := argv[i]; {
		case slices.Contains(valued, word):
			i++
		case !strings.HasPrefix(word, "-"), word == "--command", !strings.HasPrefix(word, "--") && strings.Contains(word, "c"):
			return false
		}
	}
	return true
}

type flags struct {
	login, noProfile, noRC bool
	rcFile                 string
}

func readFlags(argv []string) (f flags, interactive bool) {
	if Dialect(argv) != "" {
		return f, showsPrompt(argv)
	}
	if len(argv) == 0 || Name(argv[0]) == "" {
		return f, false
	}
	for i := 1; i < len(argv); i++ {
		switch argv[i] {
		case "-i", "--interactive":
		case "-l", "--login", "-il", "-li":
			f.login = true
		case "--noprofile":
			f.noProfile = true
		case "--norc", "-f", "--no-rcs", "-N", "--no-config":
			f.noRC = true
		case "--rcfile", "--init-file":
			i++
			if i == len(argv) {
				return f, false
			}
			f.rcFile = argv[i]
		default:
			return f, false
		}
	}
	return f, true
}

// Integrate rewrites an interactive shell's command line so that it loads
// the scripts, which it keeps in dir. It reports false for any other program,
// and when the scripts cannot be written.
func Integrate(argv []string, dir string, channel *Channel, agent Command) (Launch, bool) {
	f, ok := readFlags(argv)
	if !ok || install(dir) != nil {
		return Launch{}, false
	}
	token, called := "HEARTH_TOKEN="+channel.token, "HEARTH_AGENT="+agent.encoded()
	switch name := Name(argv[0]); {
	case Dialect(argv) == PowerShell:
		return powerShellLaunch(argv, dir, token, called), true
	case name == "bash":
		bash := []string{argv[0], "--rcfile", filepath.Join(dir, "hearth.bash"), "-i"}
		return Launch{bash, []string{token, called, "HEARTH_STARTUP=" + f.bashStartup()}}, true
	case name == "zsh" && !f.noRC:
		return Launch{argv, []string{token, called, "HEARTH_STARTUP=" + os.Getenv("ZDOTDIR"), "ZDOTDIR=" + dir}}, true
	case name == "fish":
		source := slices.Concat(argv, []string{"--init-command", "source $HEARTH_STARTUP; set -e HEARTH_STARTUP"})
		return Launch{source, []string{token, called, "HEARTH_STARTUP=" + filepath.Join(dir, "hearth.fish")}}, true
	}
	return Launch{}, false
}

// bashStartup is the file that bash would have read, or "login" for the
// profile files.
func (f flags) bashStartup() string {
	switch {
	case f.login && !f.noProfile:
		return "login"
	case f.login || f.noRC:
		return ""
	case f.rcFile != "":
		return f.rcFile
	}
	return filepath.Join(system.Home(), ".bashrc")
}

func install(dir string) error {
	scripts, err := fs.ReadDir(assets.Shell, "shell")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, script := range scripts {
		want, err := assets.Shell.ReadFile("shell/" + script.Name())
		if err != nil {
			return err
		}
		path := filepath.Join(dir, script.Name())
		if have, _ := os.ReadFile(path); !bytes.Equal(have, want) {
			if err := maybe.WriteFile(path, want, 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
