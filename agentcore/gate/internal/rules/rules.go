// Package rules judges one program call, given its arguments, by the tables in tables/.
package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hearth/agentcore/gate/internal/environment"
	"hearth/agentcore/gate/internal/folder"
	"hearth/sessions/runner"
)

// Report collects what an analysis finds. It is not safe for concurrent use.
type Report struct {
	Refusal  string // the first reason never to run the command
	Question string // the first reason to ask
	// Trail is the folders in which programs start, and Access is what their rules need in the sandbox.
	Trail  folder.Trail
	Access runner.Access
	// Started is all the programs, known or not, that the command starts.
	Started []environment.Program

	programs []string
}

// Ask records a reason to ask.
func (r *Report) Ask(format string, a ...any) {
	if r.Question == "" {
		r.Question = fmt.Sprintf(format, a...)
	}
}

// Refuse records a reason never to run the command.
func (r *Report) Refuse(format string, a ...any) {
	if r.Refusal == "" {
		r.Refusal = fmt.Sprintf(format, a...)
	}
}

// Readers is the reason for a read-only verdict.
func (r *Report) Readers() string {
	if len(r.programs) == 0 {
		return "runs no program"
	}
	return "only reads: " + strings.Join(r.programs, ", ")
}

func (r *Report) saw(program string) {
	if len(r.programs) < 8 && !slices.Contains(r.programs, program) {
		r.programs = append(r.programs, program)
	}
}

func (r *Report) started(program environment.Program) {
	if !slices.Contains(r.Started, program) {
		r.Started = append(r.Started, program)
	}
}

// Show makes a piece of the command fit into a one-line reason.
func Show(text string) string {
	const longest = 80
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}

// Arg describes an argument, as far as it is known before the command runs.
type Arg struct {
	Text  string // the value if Known, else the source text, for use in reasons
	Known bool
	Lead  string // the prefix of every word that it expands to; the whole value if Known
	Many  bool   // it may expand to zero words or several
	Files bool   // only its glob expansion is unknown
}

// Literal is an argument whose value is known.
func Literal(text string) Arg { return Arg{Text: text, Known: true, Lead: text} }

func (a Arg) is(text string) bool { return a.Known && a.Text == text }

// plain reports whether the argument can never be read as an option or as one of find's operators.
func (a Arg) plain() bool {
	return a.Lead != "" && !strings.ContainsAny(a.Lead[:1], "-+;(){!,@")
}

// path reports whether the argument can only name a file on this machine.
func (a Arg) path() bool {
	return a.plain() && (a.Files || strings.ContainsAny(a.Lead[:1], "./~"))
}

// MayStartWith reports whether some value of the argument starts with prefix.
func (a Arg) MayStartWith(prefix string) bool {
	if strings.HasPrefix(a.Lead, prefix) {
		return true
	}
	return !a.Known && !a.Files && strings.HasPrefix(prefix, a.Lead)
}

// Shell gives the rules access to the shell around a call.
type Shell interface {
	// Script judges the text that a call hands to a new shell.
	Script(text string, timed bool)
	// Assign judges a call setting a shell variable.
	Assign(name string)
}

// Call is the context in which a program starts.
type Call struct {
	*Report
	Shell Shell
	Fed   bool // standard input is a pipe, a file or a here-document
	Piped bool // standard output is a pipe, whose reader can end it
	Timed bool // timeout(1) ends it
	// Redirected says that standard input was opened with <.
	Redirected bool

	cleared bool // env has removed variables
	depth   int
}

const maxWrappers = 16

var systemDirs = []string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/usr/local/sbin/"}

// shellBuiltins are not looked up on the PATH, unless another program starts them.
var shellBuiltins = strings.Fields(`echo true false : pwd cd pushd popd dirs type exit break continue times help printf test [ set read
	wait umask alias shopt jobs history ulimit compgen kill command builtin`)

// Run judges a program and its arguments.
func (c Call) Run(args []Arg) {
	if len(args) == 0 {
		return
	}
	c.depth++
	if c.depth > maxWrappers {
		c.Refuse("more than %d programs start one another; write it more simply", maxWrappers)
		return
	}
	if !args[0].Known {
		c.Ask("the program %s is only known at run time", Show(args[0].Text))
		return
	}
	name := args[0].Text
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		if !slices.Contains(systemDirs, name[:i+1]) {
			c.Ask("%s is not a system program, so it could do anything", Show(name))
			c.started(environment.Program{Name: name[i+1:]})
			return
		}
		name = name[i+1:]
	}
	t := tables()
	r := t.programs.subs[name]
	describesItself := len(args) == 2 && (args[1].is("--version") || args[1].is("--help")) && t.describesItself(name)
	isBuiltin := c.depth == 1 && slices.Contains(shellBuiltins, name)
	c.started(environment.Program{Name: name, OnPath: name == args[0].Text && !isBuiltin, Listed: r != nil && !describesItself})
	if describesItself {
		c.saw(name)
		c.visit(name, parsed{})
		return
	}
	if r == nil {
		c.Ask("%s is not known to be read-only", Show(name))
		return
	}
	c.apply(name, r, args[1:])
}

// apply judges the arguments of the program or sub-command called name.
func (c Call) apply(name string, r *rule, args []Arg) {
	if r.refuse != "" {
		c.Refuse("%s %s", name, r.refuse)
		return
	}
	if r.prompt && len(args) == 0 && !c.Fed {
		c.Refuse("%s alone waits for typed input; give it the work as arguments", name)
		return
	}
	if r.ask != "" {
		c.Ask("%s %s", name, r.ask)
	}
	c.Access |= r.access
	if r.syntax != nil {
		c.saw(name)
		c.visit(name, parsed{})
		r.syntax(c, name, args)
		return
	}
	p := c.parse(name, r, args)
	c.visit(name, p)
	c.localFiles(name, p.values(r.local...))
	if len(r.subs) > 0 && len(p.operands) > 0 {
		first := p.operands[0]
		if sub := r.subs[first.Text]; sub != nil && first.Known {
			c.apply(name+" "+first.Text, sub, p.operands[1:])
			return
		}
		if r.max < 0 && r.only == nil {
			c.Ask("%s %s is not known to be read-only", name, Show(first.Text))
			return
		}
	} else if len(r.subs) > 0 && !r.bare {
		c.Ask("%s without a sub-command is not known to be read-only", name)
	}
	c.saw(name)
	if len(r.until) > 0 && !p.has(r.until...) {
		c.endless("%s does not end by itself; %s", name, cmp.Or(r.hint, "add "+r.until[0]))
	}
	if len(r.needs) > 0 && !p.hasEarly(r.needs...) {
		c.Ask("%s may change something unless it starts with %s", name, strings.Join(r.needs[:min(3, len(r.needs))], " or "))
	}
	c.limitOperands(name, r, p)
	if r.check != nil {
		r.check(c, name, p)
	}
}

func (c Call) limitOperands(name string, r *rule, p parsed) {
	if p.hasEarly(r.lifts...) {
		return
	}
	for i, a := range p.operands {
		switch {
		case r.max >= 0 && (i >= r.max || a.Many),
			r.only != nil && (!a.Known || !r.only.MatchString(a.Text)),
			r.never != nil && (r.never.MatchString(a.Lead) || !a.Known && !a.path()):
			c.Ask("%s may write or change something when given %s", name, Show(a.Text))
		}
	}
}

func (c Call) endless(format string, a ...any) {
	if !c.Timed {
		c.Refuse(format, a...)
	}
}

func (c Call) runTime(name string, a Arg) {
	hint := ""
	if a.Files {
		hint = " (a pattern that starts with ./ cannot)"
	}
	c.Ask("%s is only known at run time and could make %s write or run something%s", Show(a.Text), name, hint)
}
