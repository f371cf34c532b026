package rules

import (
	"regexp"
	"slices"
	"strings"
)

func wrapper(c Call, _ string, p parsed) { c.Run(p.operands) }

func command(c Call, _ string, p parsed) {
	if !p.has("-v", "-V") {
		c.Run(p.operands)
	}
}

func env(c Call, _ string, p parsed) {
	c.cleared = c.cleared || p.has("-i", "-u", "--ignore-environment", "--unset")
	c.Trail.Subshell(func() {
		if p.has("-C", "--chdir") {
			c.Trail.Lose()
		}
		c.Run(c.skipEnvironment(p.operands))
	})
}

func (c Call) skipEnvironment(args []Arg) []Arg {
	for len(args) > 0 && !args[0].Many && strings.Contains(args[0].Lead, "=") {
		name, lead, _ := strings.Cut(args[0].Lead, "=")
		c.Export(name, Arg{Text: lead, Lead: lead, Known: args[0].Known})
		args = args[1:]
	}
	return args
}

var positiveDuration = regexp.MustCompile(`^[0-9.]*[1-9][0-9.]*[smhd]?$`)

func timeout(c Call, name string, p parsed) {
	if len(p.operands) == 0 {
		return
	}
	limit := p.operands[0]
	if limit.Many {
		c.runTime(name, limit)
	}
	// A limit of 0 means none.
	c.Timed = c.Timed || limit.Known && positiveDuration.MatchString(limit.Text)
	c.Run(p.operands[1:])
}

func xargs(c Call, name string, p parsed) {
	args := slices.Clone(p.operands)
	if len(args) == 0 {
		c.Run([]Arg{Literal("echo")})
		return
	}
	marks := p.values("-I", "-i", "--replace")
	for _, mark := range marks {
		if !mark.Known {
			c.runTime(name, mark)
		}
		if mark.Text == "" {
			mark.Text = "{}"
		}
		for i, a := range args {
			args[i] = substitute(a, mark.Text, Arg{})
		}
	}
	// A later -n or -L cancels -I, and the input is appended after all.
	if len(marks) == 0 || p.has("-n", "-L", "-l", "--max-args", "--max-lines") {
		args = append(args, Arg{Text: "the input of xargs", Many: true})
	}
	c.Fed = false
	c.Run(args)
}

// substitute returns what is still known about a after replacing mark in it.
func substitute(a Arg, mark string, with Arg) Arg {
	before, _, found := strings.Cut(a.Lead, mark)
	switch {
	case a.is(mark):
		with.Text = mark
		return with
	case found && before == "":
		return Arg{Text: a.Text, Lead: with.Lead, Many: a.Many}
	case found:
		return Arg{Text: a.Text, Lead: before, Many: a.Many}
	case !a.Known:
		// The mark may begin in the known part and end in the unknown one.
		before, _, _ = strings.Cut(a.Lead, mark[:1])
		return Arg{Text: a.Text, Lead: before, Many: a.Many}
	}
	return a
}

func newShell(c Call, name string, p parsed) {
	for _, option := range p.values("-o") {
		if !option.Known || !slices.Contains(shellOptions, option.Text) {
			c.Ask("%s -o %s changes how commands are read", name, Show(option.Text))
		}
	}
	switch {
	case len(p.operands) > 0 && !p.operands[0].Known && (p.has("-c") || !p.operands[0].plain()):
		c.Ask("the script for %s is only known at run time", name)
	case len(p.operands) > 0 && strings.HasPrefix(p.operands[0].Text, "+"):
		c.Ask("%s %s is not known to be read-only", name, Show(p.operands[0].Text))
	case p.has("-n"): // checks the syntax and runs nothing
	case c.cleared:
		c.Ask("without its environment, %s may look for programs in the working folder", name)
	case p.has("-c") && len(p.operands) > 0:
		c.Trail.Subshell(func() { c.Shell.Script(p.operands[0].Text, c.Timed) })
	default:
		c.Ask("%s runs a script, which could do anything", name)
	}
}

// sudo always asks; what it starts may still be refused.
func sudo(c Call, name string, p parsed) {
	if len(p.operands) == 0 && p.has("-i", "-s", "--login", "--shell") {
		c.Refuse("%s would open an interactive shell; put %[1]s -n before each command instead", name)
	}
	c.Run(c.skipEnvironment(p.operands))
}

func ssh(c Call, name string, p parsed) {
	if len(p.operands) == 1 && !c.Fed && !p.has("-G", "-T", "-O", "-f") {
		c.Refuse("%s without a command opens an interactive session; add the command to run", name)
	}
}
