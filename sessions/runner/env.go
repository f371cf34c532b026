package runner

import (
	"regexp"
	"slices"
	"strings"
)

// Env is a shell's exported variables, each as NAME=value. It holds secrets, so it is never stored or shown.
type Env []string

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// shellState names the variables that describe one shell or its terminal, and would be wrong in another.
var shellState = []string{
	"_", "SHLVL", "PWD", "OLDPWD", "COLUMNS", "LINES", "GPG_TTY", "PS1", "PS0", "PROMPT_COMMAND", "UID", "EUID", "PPID",
}

// ParseEnv reads what `env -0` prints. It leaves out what a shell could not export, and returns nil if nothing is left.
func ParseEnv(listing string) Env {
	var env Env
	for entry := range strings.SplitSeq(listing, "\x00") {
		name, _, ok := strings.Cut(entry, "=")
		if ok && variableName.MatchString(name) && !slices.Contains(shellState, name) && !strings.HasPrefix(name, "__hearth") {
			env = append(env, entry)
		}
	}
	return env
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// With returns a copy in which a variable has the given value.
func (e Env) With(name, value string) Env { return append(e.Without(name), name+"="+value) }
