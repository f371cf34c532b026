package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The shells that read no POSIX syntax.
const (
	PowerShell = "powershell"
	Cmd        = "cmd"
)

// Dialect is PowerShell or Cmd for a command line of those shells, and else "".
func Dialect(argv []string) string {
	if len(argv) == 0 {
		return ""
	}
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(argv[0])), ".exe") {
	case "pwsh", "powershell":
		return PowerShell
	case "cmd":
		return Cmd
	}
	return ""
}

// showsPrompt is Interactive for a Dialect.
func showsPrompt(argv []string) bool {
	harmless := map[string]string{
		PowerShell: "-nologo -nol -noprofile -nop -noexit -login -l -interactive -i",
		Cmd:        "/d /q /a /u",
	}[Dialect(argv)]
	for _, arg := range argv[1:] {
		arg = strings.ToLower(arg)
		if Dialect(argv) == Cmd && arg == "/k" {
			return true
		} else if !slices.Contains(strings.Fields(harmless), arg) {
			return false
		}
	}
	return true
}

// powerShellLaunch passes the script as text, since the usual execution policy forbids script files.
func powerShellLaunch(argv []string, dir string, env ...string) Launch {
	argv = slices.DeleteFunc(slices.Clone(argv), func(arg string) bool { return strings.EqualFold(arg, "-NoExit") })
	return Launch{
		append(argv, "-NoExit", "-Command", "Invoke-Expression ([IO.File]::ReadAllText($env:HEARTH_STARTUP))"),
		append(env, "HEARTH_STARTUP="+filepath.Join(dir, "hearth.ps1")),
	}
}

// CmdPrompt is the variable that makes cmd mark its prompts, which is all the integration that cmd supports.
func CmdPrompt() string {
	return `PROMPT=$e]133;A$e\` + cmp.Or(os.Getenv("PROMPT"), "$P$G") + `$e]133;B$e\`
}
