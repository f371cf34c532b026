package target

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"hearth/sessions/runner"
)

// call is one start of a program, with the folder and the variables that it gets.
type call struct {
	program string
	args    []string
	// path is how the line spells the program. dir is empty if it is only known at run time.
	path, dir string
	env       runner.Env
	// otherUser says that sudo starts it, so the user's settings do not apply to it.
	otherUser bool

	finder *Finder
	read   func(name string) string
}

// shellState follows the folder and the variables through a line, as if every command in it ran.
type shellState struct {
	dir       string
	env       runner.Env
	locals    runner.Env
	otherUser bool
	depth     int
	calls     *[]call
}

func readCalls(line, dir string, env runner.Env) []call {
	var calls []call
	state := shellState{dir: dir, env: env, calls: &calls}
	state.script(line)
	return calls
}

func (s *shellState) script(line string) {
	const deepest = 4
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	s.depth++
	if err == nil && s.depth <= deepest {
		s.walk(file)
	}
}

func (s *shellState) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			if node != root {
				inner := *s
				inner.walk(node)
				return false
			}
		case *syntax.WordIter:
			s.assign(node.Name.Value, "$"+node.Name.Value, false)
		case *syntax.DeclClause:
			for _, a := range node.Args {
				if a.Name != nil && a.Naked {
					s.assign(a.Name.Value, slices.Concat(s.env, s.locals).Get(a.Name.Value), true)
				} else if a.Name != nil {
					s.assign(a.Name.Value, s.expand(a.Value), true)
				}
			}
		case *syntax.CallExpr:
			s.command(node)
		}
		return true
	})
}

func (s *shellState) assign(name, value string, export bool) {
	s.locals = s.locals.With(name, value)
	if export || s.env.Get(name) != "" {
		s.env = s.env.With(name, value)
	}
}

// expand returns a word's value, or its text if the value is only known at run time.
func (s *shellState) expand(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var source strings.Builder
	_ = syntax.NewPrinter().Print(&source, word) // a Builder does not fail
	for node := range syntax.Preorder(word) {
		if _, ok := node.(*syntax.ProcSubst); ok {
			return source.String()
		}
	}
	value, err := expand.Literal(&expand.Config{Env: expand.ListEnviron(slices.Concat(s.env, s.locals)...), NoUnset: true}, word)
	if err != nil {
		return source.String()
	}
	return value
}

func (s *shellState) command(node *syntax.CallExpr) {
	var words []string
	for _, word := range node.Args {
		words = append(words, s.expand(word))
	}
	inner := *s
	for _, a := range node.Assigns {
		if len(words) == 0 {
			s.assign(a.Name.Value, s.expand(a.Value), false)
		} else {
			inner.env = inner.env.With(a.Name.Value, s.expand(a.Value))
		}
	}
	switch {
	case len(words) == 0:
	case words[0] == "unset":
		s.env = s.env.Without(words[1:]...)
	case len(words) == 2 && (words[0] == "cd" || words[0] == "pushd"):
		s.dir = s.resolve(words[1])
	case len(words) == 2 && (words[0] == "." || words[0] == "source") && strings.HasSuffix(words[1], "bin/activate"):
		s.env = s.env.With("VIRTUAL_ENV", s.resolve(path.Dir(path.Dir(words[1]))))
	default:
		inner.start(words)
	}
}

func (s *shellState) resolve(name string) string {
	switch {
	case path.IsAbs(name):
		return name
	case name == "-" || strings.ContainsAny(name, "$*"):
		return ""
	}
	return below(s.dir, name)
}

// wrappers holds, for each program that starts another, its flags that take a value.
var wrappers = map[string]string{
	"sudo": "-u -g -C -D -h -p -T --user --group", "doas": "-u", "env": "-u -C --unset", "nice": "-n", "timeout": "-s -k",
	"xargs": "-I -n -P -L -d -a -s -E", "time": "-f -o", "command": "", "exec": "", "nohup": "", "stdbuf": "", "watch": "-n",
}

// start records the program that the words start, through any wrappers.
func (s *shellState) start(words []string) {
	for len(words) > 0 {
		program := strings.TrimSuffix(path.Base(words[0]), ".exe")
		if _, wraps := wrappers[program]; wraps {
			words = s.unwrap(program, words[1:])
			continue
		}
		if (program == "sh" || program == "bash") && len(words) > 2 && strings.HasSuffix(words[1], "c") {
			s.script(words[2])
			return
		}
		*s.calls = append(*s.calls, call{program: program, path: words[0], args: words[1:], dir: s.dir, env: s.env, otherUser: s.otherUser})
		return
	}
}

// unwrap applies a wrapper's own arguments, and returns the rest.
func (s *shellState) unwrap(wrapper string, args []string) []string {
	before := s.env
	if wrapper == "sudo" || wrapper == "doas" {
		s.env, s.otherUser = nil, true
	}
	for ; len(args) > 0; args = args[1:] {
		name, value, assigns := strings.Cut(args[0], "=")
		switch {
		case wrapper == "command" && strings.EqualFold(name, "-v"):
			return nil
		case wrapper == "sudo" && (name == "-E" || args[0] == "--preserve-env"):
			s.env = before.Without("HOME")
		case wrapper == "env" && name == "-i":
			s.env = runner.Env{"HOME=" + before.Get("HOME")}
		case slices.Contains(strings.Fields(wrappers[wrapper]), args[0]) && len(args) > 1:
			args = args[1:]
			if wrapper == "env" && name != "-C" {
				s.env = s.env.Without(args[0])
			}
		case strings.HasPrefix(name, "-"), wrapper == "timeout" && strings.Trim(name, "0123456789.smhd") == "":
		case assigns:
			s.env = s.env.With(name, value)
		default:
			return args
		}
	}
	return nil
}

// own returns the arguments before "--", after which they are another program's.
func (c *call) own() []string {
	if end := slices.Index(c.args, "--"); end >= 0 {
		return c.args[:end]
	}
	return c.args
}

// flag returns the value of the last of the flags, which may be attached or follow.
func (c *call) flag(names ...string) (value string) {
	args := c.own()
	for i, arg := range args {
		for _, name := range names {
			rest, ok := strings.CutPrefix(arg, name)
			switch {
			case !ok:
			case rest == "" && i+1 < len(args):
				value = args[i+1]
			case strings.HasPrefix(rest, "="), len(name) == len("-n"):
				value = strings.TrimPrefix(rest, "=")
			}
		}
	}
	return value
}

func (c *call) has(names ...string) bool {
	return slices.ContainsFunc(c.own(), func(arg string) bool { return slices.Contains(names, arg) })
}

// after returns the first operand that follows the given words, or "". The program's name counts as a word.
func (c *call) after(words ...string) string {
	all := append([]string{c.program}, c.own()...)
	for i := range len(all) - len(words) {
		if slices.Equal(all[i:i+len(words)], words) {
			rest := all[i+len(words):]
			if at := slices.IndexFunc(rest, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); at >= 0 {
				return rest[at]
			}
		}
	}
	return ""
}

// global returns the call with only the flags before its sub-command. valued are those that take a value.
func (c *call) global(valued ...string) *call {
	end := 0
	for ; end < len(c.args) && strings.HasPrefix(c.args[end], "-"); end++ {
		if slices.Contains(valued, c.args[end]) {
			end++
		}
	}
	short := *c
	short.args = c.args[:min(end, len(c.args))]
	return &short
}
