package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate/internal/rules"
)

// Assign implements rules.Shell.
func (w walker) Assign(name string) {
	if _, followed := w.bound[name]; followed {
		w.Ask("%s is set twice, so its value is only known at run time", name)
	}
	if !rules.OwnVariable(name) {
		w.Ask("setting %s can change what programs do", rules.Show(name))
	}
	w.assigned[name] = true
}

// constant recognises a top-level `name=value` that is certain to have run
// before what follows. With several lines it is not: an error skips the rest of one.
func (w walker) constant(s *syntax.Stmt) (string, rules.Arg, bool) {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) > 0 || len(call.Assigns) != 1 || len(s.Redirs) > 0 || s.Background || strings.Contains(w.source, "\n") {
		return "", rules.Arg{}, false
	}
	a := call.Assigns[0]
	if w.assigned[a.Name.Value] || strings.ContainsAny(w.text(a), "`({[*?") {
		return "", rules.Arg{}, false
	}
	return a.Name.Value, w.assignedValue(a), true
}

func (w walker) assignedValue(a *syntax.Assign) rules.Arg {
	if a.Index != nil || a.Array != nil {
		w.Ask("an array subscript can run code")
	}
	if a.Value == nil {
		return rules.Arg{Known: !a.Append}
	}
	value := w.word(a.Value)
	if a.Append || value.Many {
		return rules.Arg{Text: value.Text}
	}
	return value
}

func (w walker) declare(c *syntax.DeclClause) {
	for _, a := range c.Args {
		switch {
		case a.Name == nil && len(c.Args) == 1 && w.text(a) == "-p":
		case a.Name == nil || a.Naked || c.Variant.Value != "export":
			w.Ask("%s can change what later commands do", c.Variant.Value)
		default:
			w.Export(a.Name.Value, w.assignedValue(a))
		}
	}
}

// forEach judges the body once for each item, with the variable standing for it.
func (w walker) forEach(c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if c.Select {
		w.Refuse("select waits for typed input; use for")
	}
	if !ok {
		w.Ask("arithmetic on variables can run code; use for with a list")
		w.nested(c.Do)
		return
	}
	var items []rules.Arg
	for _, word := range loop.Items {
		item := w.word(word)
		item.Many = false
		items = append(items, item)
	}
	const mostFollowed = 32
	if len(items) == 0 || len(items) > mostFollowed {
		items = []rules.Arg{{}}
	}
	name := loop.Name.Value
	w.Assign(name)
	for _, item := range items {
		w.bound[name] = item
		if item.Known {
			w.nested(c.Do)
		} else {
			w.Trail.Repeat(func() { w.nested(c.Do) })
		}
	}
	delete(w.bound, name)
}

var number = regexp.MustCompile(`^(-?[0-9]+|0[xX][0-9a-fA-F]+)$`)

// arithmetic accepts only numbers: bash evaluates any other value as an expression, and runs $(…) in its subscripts.
func (w walker) arithmetic(x syntax.ArithmExpr) {
	switch x := x.(type) {
	case nil:
	case *syntax.BinaryArithm:
		w.arithmetic(x.X)
		w.arithmetic(x.Y)
	case *syntax.UnaryArithm:
		w.arithmetic(x.X)
	case *syntax.ParenArithm:
		w.arithmetic(x.X)
	case *syntax.Word:
		w.numeric(x)
	default:
		w.Ask("%s is shell syntax that is not known to be read-only", rules.Show(w.text(x)))
	}
}

var numericExpansion = regexp.MustCompile(`^"?\$([?#$]|\{#\w+\}|\((date \+%s|nproc|id -u)\))"?$`)

func (w walker) numeric(word *syntax.Word) {
	value := w.word(word)
	if (!value.Known || !number.MatchString(value.Text)) && !numericExpansion.MatchString(w.text(word)) {
		w.Ask("arithmetic on %s can run code hidden in its value; use expr or awk", rules.Show(w.text(word)))
	}
}

func (w walker) test(x syntax.TestExpr) {
	switch x := x.(type) {
	case *syntax.Word:
		w.word(x)
	case *syntax.ParenTest:
		w.test(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsVarSet || x.Op == syntax.TsRefVar {
			w.Ask("[[ %s … ]] can run code hidden in a subscript", x.Op)
		}
		w.test(x.X)
	case *syntax.BinaryTest:
		for _, side := range []syntax.TestExpr{x.X, x.Y} {
			word, isWord := side.(*syntax.Word)
			switch x.Op {
			case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
				if isWord {
					w.numeric(word)
				} else {
					w.Ask("arithmetic on %s can run code", rules.Show(w.text(side)))
				}
			default:
				w.test(side)
			}
		}
	default:
		w.Ask("%s is shell syntax that is not known to be read-only", rules.Show(w.text(x)))
	}
}
