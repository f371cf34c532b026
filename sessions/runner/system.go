package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SystemDirs are the folders of programs that the system or its package manager installs.
var SystemDirs = []string{
	"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/usr/pkg/bin", "/usr/gnu/bin", "/usr/xpg4/bin",
	"/opt/homebrew/bin", "/opt/homebrew/sbin", "/opt/local/bin", "/opt/local/sbin", "/opt/bin", "/opt/sbin", "/snap/bin",
	"/run/wrappers/bin", "/run/current-system/sw/bin", "/nix/var/nix/profiles/default/bin",
	"/run/privileged/bin", "/run/setuid-programs", "/run/current-system/profile/bin",
}

// injecting names the variables that put code or options into the system's basic programs.
var injecting = []string{
	"LD_PRELOAD", "LD_AUDIT", "LD_LIBRARY_PATH", "LD_DEBUG", "LD_DEBUG_OUTPUT", "LD_PROFILE", "GCONV_PATH", "GREP_OPTIONS",
	"DYLD_INSERT_LIBRARIES", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH",
}

// FindSystemPath is a script that sets hearth_system to what [systemPath] returns for PATH.
var FindSystemPath = `hearth_rest=$PATH: hearth_system=
while [ -n "$hearth_rest" ]; do
	hearth_entry=${hearth_rest%%:*} hearth_rest=${hearth_rest#*:}
	case ${hearth_entry%/} in ` + strings.Join(SystemDirs, "|") + `) hearth_system=${hearth_system:+$hearth_system:}$hearth_entry ;; esac
done
hearth_system=${hearth_system:+$hearth_system:/usr/bin:/bin}
hearth_system=${hearth_system:-$PATH}
`

// UseSystemOnly is a script that does what [Command.SystemOnly] does. It must follow FindSystemPath.
var UseSystemOnly = "PATH=$hearth_system; unset " + strings.Join(injecting, " ") + "\n"

// systemPath returns the SystemDirs of a search path, and the two basic ones.
// A system that keeps its programs elsewhere gets all absolute entries.
func systemPath(list string) string {
	dirs := slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool {
		return !slices.Contains(SystemDirs, strings.TrimSuffix(dir, "/"))
	})
	if len(dirs) == 0 {
		return absoluteOnly(list)
	}
	return strings.Join(append(dirs, "/usr/bin", "/bin"), string(filepath.ListSeparator))
}

func systemOnly(env Env) Env {
	return env.Without(injecting...).With("PATH", systemPath(env.Get("PATH")))
}

// findBash returns the system's bash, or "". One that a project has put on the PATH would run every command.
func findBash() string {
	for _, dir := range filepath.SplitList(systemPath(os.Getenv("PATH"))) {
		name := filepath.Join(dir, "bash")
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return name
		}
	}
	return ""
}
