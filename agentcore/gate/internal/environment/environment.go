// Package environment finds out whether a shell's variables, or the programs on its PATH, could make a command do
// something other than what the gate read in its text.
//
// A variable of that kind is left out where the command's answer does not depend on it. Otherwise it is a reason to ask.
package environment

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hearth/sessions/runner"
)

// Program is a program that a command starts.
type Program struct {
	Name string
	// OnPath says that it is looked up on the PATH: it has no folder, and is not a builtin.
	OnPath bool
	// Listed says that the gate's tables judge its arguments. It is false where it only prints its version or its help.
	Listed bool
}

// Command is a command line, and where it is to run.
type Command struct {
	Line     string
	Programs []Program
	Machine  runner.Commander
	Dir      string
	Env      runner.Env
	// Remembered says that a remembered approval lets it change things. Its variables must then stay unchanged.
	Remembered bool
}

// Result is how a command may run.
type Result struct {
	// Risk is the reason to ask, or "".
	Risk string
	Env  runner.Env
	// Changed names the variables that Env lacks, in whole or in part.
	Changed []string
}

// check is the state of one Check.
type check struct {
	Command
	Result Result
	disk   disk
}

// Check judges a command's environment. It runs a script on the machine only if a variable names a folder that is not the system's.
func Check(ctx context.Context, command Command) Result {
	c := check{Command: command, Result: Result{Env: command.Env}}
	if c.Env == nil {
		return c.Result
	}
	findings := c.findVariables()
	var err error
	if c.disk, err = c.inspect(ctx, findings); err != nil {
		c.ask("the programs on PATH could not be checked (%v)", err)
		return c.Result
	}
	c.checkPath()
	for _, f := range findings {
		c.checkVariable(f)
	}
	return c.Result
}

func (c *check) ask(format string, a ...any) {
	if c.Result.Risk == "" {
		c.Result.Risk = fmt.Sprintf(format, a...)
	}
}

// change gives a variable another value, or for "" leaves it out. It reports false if the command would notice.
func (c *check) change(name, value string) bool {
	if c.Remembered || c.shows(name) {
		return false
	}
	c.set(name, value)
	return true
}

func (c *check) set(name, value string) {
	if value == "" {
		c.Result.Env = c.Result.Env.Without(name)
	} else {
		c.Result.Env = c.Result.Env.With(name, value)
	}
	if !slices.Contains(c.Result.Changed, name) {
		c.Result.Changed = append(c.Result.Changed, name)
	}
}

var (
	listsVariables = regexp.MustCompile(`\b(environ|ENVIRON|envsubst|compgen)\b|\$ENV\b|` +
		`(^|[\s;&|(/'"])(env|printenv|set|export|declare)( +-[-\w]+)* *($|[\n;&|)'"]|\d?>)`)
	findsPrograms = regexp.MustCompile(`(^|[\s;&|(/'"])(which|type|whereis|command +-p?[vV])\s`)
)

// shows reports whether the command may print a variable, or for PATH where a program is.
func (c *check) shows(name string) bool {
	isSeparator := func(r rune) bool { return r != '_' && !strings.ContainsRune(alphanumerics, r) }
	return slices.Contains(strings.FieldsFunc(c.Line, isSeparator), name) ||
		listsVariables.MatchString(c.Line) || name == "PATH" && findsPrograms.MatchString(c.Line)
}

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// among reports whether a list that is separated by blanks has the name.
func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }
