package rules

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// Variables that only change how output looks, with the values that they may take.
	displayVariable = regexp.MustCompile(`^(LANG|LANGUAGE|LC_[A-Z]+|TZ|COLUMNS|LINES|TERM|NO_COLOR|CLICOLOR|FORCE_COLOR|` +
		`SYSTEMD_COLORS|TIME_STYLE|BLOCK_SIZE|BLOCKSIZE|QUOTING_STYLE|MANWIDTH|S_TIME_FORMAT|DEBIAN_FRONTEND)$`)
	displayValue  = regexp.MustCompile(`^(\w[\w.@:+-]*(/\w[\w+-]*)*|\+[\w%: -]*|)$`)
	pagerVariable = regexp.MustCompile(`^(GIT_|SYSTEMD_|MAN)?PAGER$`)

	// By convention programs read no lower-case variables, apart from these.
	ownVariable = regexp.MustCompile(`^([a-z][a-zA-Z0-9_]*|_|[A-Z]|(LOG_?)?(FILE|DIR)S?|LOG|` +
		`COUNT|TOTAL|PIDS?|SIZE|NAME|LINE|OUT|RESULT|TARGET|SERVICE|PATTERN)$`)
	readVariable = regexp.MustCompile(`(?i)_proxy$|^npm_|^(histchars|auto_resume)$`)
)

// Export judges putting a variable into a program's environment.
func (r *Report) Export(name string, value Arg) {
	switch {
	case value.Known && displayVariable.MatchString(name) && displayValue.MatchString(value.Text):
	case pagerVariable.MatchString(name) && (value.is("cat") || value.is("")):
	default:
		r.Ask("setting %s can change what programs do", Show(name))
	}
}

// OwnVariable reports whether a name is one that neither the shell nor a program acts on.
func OwnVariable(name string) bool {
	return ownVariable.MatchString(name) && !readVariable.MatchString(name)
}

func read(c Call, name string, p parsed) {
	if p.has("-p", "-s", "-e") && !c.Fed {
		c.Refuse("%s waits for typed input; put the question in your answer instead", name)
	}
	for _, a := range p.operands {
		if !a.Known {
			c.runTime(name, a)
		}
		c.Shell.Assign(a.Text)
	}
}

// test guards against -v, which evaluates an array subscript and so runs $(…) inside it.
func test(c Call, name string, args []Arg) {
	if name == "[" && len(args) > 0 && args[len(args)-1].is("]") {
		args = args[:len(args)-1]
	}
	for i, a := range args {
		if a.Many && !a.plain() {
			c.runTime(name, a)
		}
		operator := a.is("-v") || a.is("-R") || !a.Known && !a.plain()
		if operator && i+1 < len(args) && (!args[i+1].Known || strings.Contains(args[i+1].Text, "[")) {
			c.Ask("%s could evaluate %s as code", name, Show(args[i+1].Text))
		}
	}
}

var storingFormat = regexp.MustCompile(`%[^a-zA-Z%]*[hjlLtz]*n`)

// printf guards against -v and %n, which set variables.
func printf(c Call, name string, args []Arg) {
	if len(args) > 1 && args[0].is("--") {
		args = args[1:]
	} else if len(args) > 0 && strings.HasPrefix(args[0].Lead, "-v") {
		c.Ask("printf -v sets a variable, which can change what later commands do")
	}
	if len(args) == 0 {
		return
	}
	switch format := args[0]; {
	case !format.Known && (format.Many || len(args) > 1):
		c.runTime(name, format)
	case format.Known && storingFormat.MatchString(strings.ReplaceAll(format.Text, "%%", "")):
		c.Ask("printf %%n sets a variable, which can change what later commands do")
	}
}

var (
	shellOptions = []string{"pipefail", "errexit", "nounset", "xtrace"}
	shellSwitch  = regexp.MustCompile(`^[-+][eux]*o?$`)
)

func set(c Call, name string, args []Arg) {
	for _, a := range args {
		if !a.Known || !shellSwitch.MatchString(a.Text) && !slices.Contains(shellOptions, a.Text) {
			c.Ask("%s %s changes how commands are read", name, Show(a.Text))
		}
	}
}
