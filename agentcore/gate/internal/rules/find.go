package rules

import (
	"regexp"
	"slices"
	"strings"
)

var (
	findOption = regexp.MustCompile(`^-([HLPEXsx]|O[0-3])$`)
	findAlone  = regexp.MustCompile(`^([()!,]|-(a|and|o|or|not|true|false|print|print0|ls|prune|quit|empty|readable|writable|` +
		`executable|nouser|nogroup|depth|xdev|mount|follow|daystart|noleaf|nowarn|warn|ignore_readdir_race))$`)
	findValue = regexp.MustCompile(`^-(i?(name|path|wholename|regex|lname)|regextype|x?type|size|perm|user|group|uid|gid|links|inum|` +
		`samefile|fstype|context|used|[acmB](time|min)|[ac]?newer|newer[aBcm][aBcmt]|(max|min)depth|printf)$`)
)

func find(c Call, name string, args []Arg) {
	for len(args) > 0 && args[0].Known && findOption.MatchString(args[0].Text) {
		args = args[1:]
	}
	// Every name that find passes on begins with one of its starting points.
	found := Arg{Lead: ".", Files: true}
	for first := true; len(args) > 0 && args[0].plain(); args, first = args[1:], false {
		if first || !strings.ContainsAny(args[0].Lead[:1], "./") {
			found.Lead = args[0].Lead
		}
	}
	for len(args) > 0 {
		a := args[0]
		args = args[1:]
		switch {
		case !a.Known:
			c.runTime(name, a)
		case findAlone.MatchString(a.Text):
		case findValue.MatchString(a.Text):
			if len(args) > 0 {
				if args[0].Many && !args[0].plain() {
					c.runTime(name, args[0])
				}
				args = args[1:]
			}
		case a.Text == "-exec":
			args = findExec(c, args, found)
		case a.Text == "-execdir":
			c.Trail.Subshell(func() {
				c.Trail.Lose()
				args = findExec(c, args, found)
			})
		case a.Text == "-ok" || a.Text == "-okdir":
			c.Ask("find %s runs a program for each file", a.Text)
		case a.Text == "-delete":
			c.Ask("find -delete deletes files")
		case strings.HasPrefix(a.Text, "-fprint") || a.Text == "-fls":
			c.Ask("find %s writes a file", Show(a.Text))
		default:
			c.Ask("find %s is not known to be read-only", Show(a.Text))
		}
	}
}

// findExec judges the command of one -exec and returns the arguments after it.
func findExec(c Call, args []Arg, found Arg) []Arg {
	end := slices.IndexFunc(args, func(a Arg) bool { return a.is(";") || a.is("+") })
	if end < 1 || args[end].is("+") && !args[end-1].is("{}") {
		c.Ask(`find -exec does not clearly end in \; or {} +`)
		return nil
	}
	found.Many = args[end].is("+")
	command := make([]Arg, end)
	for i, a := range args[:end] {
		if !a.Known && !a.plain() {
			c.runTime("find", a) // it could be the ; that ends the command
		}
		command[i] = substitute(a, "{}", found)
	}
	c.Run(command)
	return args[end+1:]
}
