package snapshot

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/shellword"
)

// Targets lists the paths that a command line would change, as far as the line says.
type Targets struct {
	// Unknown, if set, names a part of the line whose effects cannot be read from it.
	Unknown string
	// calls are lines for locate.sh. They repeat words of the command, none of which can run anything.
	calls []string
}

// None reports whether the line names no file that it changes.
func (t Targets) None() bool {
	return !slices.ContainsFunc(t.calls, func(call string) bool { return !strings.HasPrefix(call, "cd ") })
}

// Read finds the targets of a command line.
func Read(line string) (t Targets) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return Targets{Unknown: "the line"}
	}
	r := reader{line: line}
	for _, statement := range file.Stmts {
		r.statement(statement, false)
	}
	return r.Targets
}

type reader struct {
	Targets
	line string
	lost bool // the folder of what follows is not known
}

func (r *reader) source(node syntax.Node) string {
	return r.line[node.Pos().Offset():node.End().Offset()]
}

func (r *reader) unknown(node syntax.Node) {
	if r.Unknown == "" {
		first, _, _ := strings.Cut(r.source(node), "\n")
		r.Unknown = fmt.Sprintf("`%.40s`", first)
	}
}

// add calls a function of locate.sh with words of the command.
func (r *reader) add(function string, words ...*syntax.Word) {
	call := []string{function}
	for _, word := range words {
		absolute := strings.HasPrefix(strings.TrimLeft(r.source(word), `'"`), "/")
		if !shellword.Static(word) || r.lost && !absolute {
			r.unknown(word)
			return
		}
		call = append(call, r.source(word))
	}
	if len(words) > 0 {
		r.calls = append(r.calls, strings.Join(call, " "))
	}
}

func (r *reader) statement(s *syntax.Stmt, piped bool) {
	if s.Background {
		r.unknown(s)
	}
	for _, redirect := range s.Redirs {
		r.redirection(redirect)
	}
	switch command := s.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		piped = piped || command.Op == syntax.Pipe || command.Op == syntax.PipeAll
		r.statement(command.X, piped)
		r.statement(command.Y, piped)
	case *syntax.Block:
		for _, inner := range command.Stmts {
			r.statement(inner, piped)
		}
	case *syntax.CallExpr:
		r.call(command, piped)
	default:
		r.other(command)
		r.lost = r.lost || strings.Contains(r.source(command), "cd")
	}
}

func (r *reader) redirection(redirect *syntax.Redirect) {
	for node := range syntax.Preorder(redirect) {
		if substitution, ok := node.(*syntax.CmdSubst); ok {
			for _, inner := range substitution.Stmts {
				r.other(inner)
			}
		}
	}
	target := redirect.Word.Lit()
	switch {
	case !strings.Contains(redirect.Op.String(), ">"), slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, target):
	case redirect.Op == syntax.DplOut && target != "" && strings.Trim(target, "0123456789-") == "":
	default:
		r.add("content", redirect.Word)
	}
}

// other handles a node that is not a known writer, and so must be read-only.
func (r *reader) other(node syntax.Node) {
	if gate.Check(r.source(node)).Level != gate.ReadOnly {
		r.unknown(node)
	}
}

func (r *reader) call(call *syntax.CallExpr, piped bool) {
	args := call.Args
	if len(args) > 1 && path.Base(args[0].Lit()) == "sudo" {
		args = args[1:]
		if args[0].Lit() == "-n" {
			args = args[1:]
		}
	}
	if len(args) == 0 || len(call.Assigns) > 0 {
		r.other(call)
		return
	}
	name := args[0].Lit()
	if dir, base := path.Split(name); dir == "/bin/" || dir == "/usr/bin/" {
		name = base
	}
	if name == "cd" || name == "pushd" || name == "popd" {
		known := name == "cd" && !piped && len(args) == 2 && shellword.Static(args[1]) && args[1].Lit() != "-"
		r.lost = r.lost || !known
		if known {
			r.calls = append(r.calls, "cd "+r.source(args[1])+" || echo lost")
		}
		return
	}
	writer, ok := writers[name]
	if !ok {
		r.other(&syntax.CallExpr{Args: args})
		return
	}
	parsed, ok := writer.parse(args[1:])
	if !ok || !writer.targets(r, parsed) {
		r.other(call)
	}
}
