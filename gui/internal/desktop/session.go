package desktop

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"hearth/internal/system"
)

// EnterSession fixes the environment after a start from macOS's Finder, which begins in /, without LANG, and with only the system's PATH.
func EnterSession() {
	if dir, _ := os.Getwd(); dir == "/" {
		_ = os.Chdir(system.Home()) // else panes start in /
	}
	if os.Getenv("LANG") == "" {
		region, _ := exec.Command("/usr/bin/defaults", "read", "-g", "AppleLocale").Output()
		os.Setenv("LANG", localeFor(string(region), "/usr/share/locale"))
	}
	// The window does not wait for the shell profile. The panes' shells read it themselves.
	go func() {
		os.Setenv("PATH", cmp.Or(loginPath(cmp.Or(os.Getenv("SHELL"), "/bin/zsh")), os.Getenv("PATH")))
	}()
}

// localeFor turns a macOS locale such as de_AT@currency=EUR or zh-Hans_CN into a value for LANG.
// It falls back to English, because many locales that users can choose are not installed.
func localeFor(name, installed string) string {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "@")
	language, region, _ := strings.Cut(name, "_")
	language, _, _ = strings.Cut(language, "-")
	locale := language + "_" + region + ".UTF-8"
	if _, err := os.Stat(filepath.Join(installed, locale)); err != nil {
		return "en_US.UTF-8"
	}
	return locale
}

// loginPath returns the PATH of a login shell, ignoring what its startup files print. It returns "" on failure.
func loginPath(shell string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	const mark = "hearth-path"
	cmd := exec.CommandContext(ctx, shell, "-l", "-i", "-c", "echo "+mark+"; /usr/bin/printenv PATH")
	cmd.WaitDelay = time.Second
	output, _ := cmd.Output()
	_, path, _ := strings.Cut(string(output), mark+"\n")
	path, _, _ = strings.Cut(path, "\n")
	return path
}
