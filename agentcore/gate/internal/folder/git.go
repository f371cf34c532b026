package folder

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/sessions/runner"
)

// A setting is one line of `git config --list`.
type setting struct {
	key, value string
	// own says that it comes from the user's or the system's files, and not from the repository's.
	own bool
	// variable is the environment variable that set it or chose its file, if any.
	variable string
}

// programKeys matches the settings that make one of the gate's read-only git commands start a program.
//
// Pagers and editors are missing because every runner overrides them in the environment. Settings of transports and
// credentials are missing because only a partial clone fetches while it reads, and that is a risk by itself.
var programKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(` + strings.Join([]string{
		`core\.(fsmonitor|alternaterefscommand|virtualfilesystem)`,
		`diff\.(external|.*\.(command|textconv))`,
		`filter\..*\.(clean|smudge|process)`,
		`gpg\.(.*\.)?(program|defaultkeycommand)`,
		`hook\..*\.command`,
		`trailer\..*\.(cmd|command)`,
		`(man|browser)\..*|(help|web)\.browser`,                         // git COMMAND --help
		`lfs\.((extension|customtransfer)\..*|standalonetransferagent)`, // through the user's own filter
		`alias\.(whatchanged|annotate|submodule|stash|worktree)`,        // an alias counts where git lacks the command
	}, "|") + `)$`)
})

// standardValues start nothing, or only what `git lfs install` sets up.
var standardValues = []string{
	"", "false", "no", "off", "0", "cat",
	"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs smudge --skip -- %f", "git-lfs filter-process", "git-lfs filter-process --skip",
}

// variableFor returns the variable that the settings of a scope come from, or "".
func variableFor(scope string, env runner.Env) string {
	names := map[string][]string{
		"system": {"GIT_CONFIG_SYSTEM"}, "global": {"GIT_CONFIG_GLOBAL"}, "command": {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"},
	}
	for _, name := range names[scope] {
		if env.Get(name) != "" {
			return name
		}
	}
	return ""
}

func gitRisk(records []record, env runner.Env) string {
	var settings []setting
	for _, r := range records {
		switch r.kind {
		case "unknown":
			return "the repository cannot be checked for programs that git would run: " + r.value
		case "hook":
			return "git would run the repository's hook " + r.value
		case "system", "global", "command", "local", "worktree":
			key, value, _ := strings.Cut(r.value, "\n")
			variable := variableFor(r.kind, env)
			own := r.kind != "local" && r.kind != "worktree" && variable == ""
			settings = append(settings, setting{key: key, value: value, own: own, variable: variable})
		}
	}
	remerges := slices.ContainsFunc(settings, func(s setting) bool {
		return s.key == "log.diffmerges" && strings.HasPrefix(s.value, "r")
	})
	for _, s := range settings {
		if risk := s.risk(remerges); risk != "" {
			return risk
		}
	}
	return ""
}

// risk says how a setting lets the repository choose a program. remerges says that git log runs merge drivers.
func (s setting) risk(remerges bool) string {
	section, _, _ := strings.Cut(s.key, ".")
	name := s.key[strings.LastIndexByte(s.key, '.')+1:]
	namesProgram := programKeys().MatchString(s.key) || remerges && section == "merge" && name == "driver"
	switch {
	case namesProgram && s.own && startsInFolder(s.value):
		return fmt.Sprintf("git would run %s from the repository, as your setting %s says", s.value, s.key)
	case s.own:
		return ""
	case s.key == "core.fsmonitor" && s.value == "true":
		return "" // git's own daemon
	case s.variable != "" && (namesProgram && !slices.Contains(standardValues, s.value) || section == "trace2"):
		return fmt.Sprintf("the variable %s sets %s, which can make git write or run something", s.variable, s.key)
	case s.variable != "" && (section == "include" || section == "includeif"):
		return "" // git lists what is included under the same scope
	case namesProgram && !slices.Contains(standardValues, s.value):
		return fmt.Sprintf("the repository's setting %s makes git run %s", s.key, s.value)
	case section == "include" || section == "includeif":
		return fmt.Sprintf("the repository's settings include %s, which can name programs for git to run", s.value)
	case s.key == "extensions.partialclone" || section == "remote" && (name == "promisor" || name == "partialclonefilter"):
		return "the repository is a partial clone, so git may fetch with a program that the repository names"
	case s.key == "diff.submodule" && s.value != "short", s.key == "status.submodulesummary" && s.value != "false":
		return fmt.Sprintf("the repository's setting %s makes git enter other repositories, which can name programs to run", s.key)
	}
	return ""
}

var relativePath = regexp.MustCompile(`^["']?[\w.][^\s]*/|\s["']?(\.(\.|git)?/|\w[\w./-]*\.(py|sh|js|rb|pl)\b)|` +
	`^(npx|npm|yarn|pnpm|bundle|make|uv run|go run|cargo run) `)

// startsInFolder reports whether a command line runs a file of the working folder, such as .git/hooks/query-watchman,
// or a tool that takes its programs from there.
func startsInFolder(command string) bool { return relativePath.MatchString(command) }
