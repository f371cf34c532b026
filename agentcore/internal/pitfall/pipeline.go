package pitfall

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is an argument, with its place in the line.
type word struct {
	// value is its text without quotes. Patterns and variables are left as they are.
	value      string
	quoted     bool
	start, end int
}

// call is a program with its arguments. One that find or xargs starts is a call of its own.
type call struct {
	word
	arguments []word
	// fed says that find or xargs adds file names to it.
	fed bool
	// piped says that it reads the output of the call before it.
	piped bool
	// output is the file that > sends its output to.
	output string
}

// pipeline is a sequence of calls, each of which works on the output of the previous one.
type pipeline []call

// maxLine is the longest line that is looked at.
const maxLine = 4096

// parse returns the pipelines of a line, or none if it is not valid.
func parse(line string) (all []pipeline) {
	if len(line) > maxLine {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	seen := map[*syntax.Stmt]bool{}
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok || seen[statement] {
			continue
		}
		var calls pipeline
		for i, stage := range stagesOf(statement, seen) {
			if simple, ok := stage.Cmd.(*syntax.CallExpr); ok && len(simple.Args) > 0 {
				calls = append(calls, callsOf(wordsOf(line, simple.Args), i > 0)...)
			} else {
				calls = append(calls, call{})
			}
			for _, redirect := range stage.Redirs {
				if redirect.Op == syntax.RdrOut {
					calls[len(calls)-1].output = wordsOf(line, []*syntax.Word{redirect.Word})[0].value
				}
			}
		}
		all = append(all, calls)
	}
	return all
}

func stagesOf(statement *syntax.Stmt, seen map[*syntax.Stmt]bool) []*syntax.Stmt {
	seen[statement] = true
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		return append(stagesOf(pipe.X, seen), stagesOf(pipe.Y, seen)...)
	}
	return []*syntax.Stmt{statement}
}

func wordsOf(line string, arguments []*syntax.Word) []word {
	words := make([]word, len(arguments))
	for i, argument := range arguments {
		w := word{start: int(argument.Pos().Offset()), end: int(argument.End().Offset())}
		w.value = line[w.start:w.end]
		switch argument.Parts[0].(type) {
		case *syntax.SglQuoted, *syntax.DblQuoted:
			w.quoted = len(argument.Parts) == 1 && w.value[0] != '$'
			if w.quoted {
				w.value = w.value[1 : len(w.value)-1]
			}
		}
		words[i] = w
	}
	return words
}

func callsOf(words []word, piped bool) []call {
	first := call{word: words[0], arguments: words[1:], piped: piped}
	first.value = path.Base(first.value)
	var inner []word
	switch first.value {
	case "find":
		if at := first.index("-exec"); at >= 0 {
			inner = first.arguments[at+1:]
		}
		if end := slices.IndexFunc(inner, endsExec); end >= 0 {
			inner = inner[:end]
		}
	case "xargs":
		isReader := func(w word) bool { return slices.Contains([]string{"grep", "wc", "cat"}, w.value) }
		if at := slices.IndexFunc(first.arguments, isReader); at >= 0 {
			inner = first.arguments[at:]
		}
	}
	if len(inner) == 0 {
		return []call{first}
	}
	return []call{first, {word: inner[0], arguments: inner[1:], fed: true}}
}

func endsExec(w word) bool { return w.value == "+" || w.value == ";" || w.value == `\;` }

func (c call) is(names ...string) bool { return slices.Contains(names, c.value) }

func (c call) index(argument string) int {
	return slices.IndexFunc(c.arguments, func(w word) bool { return w.value == argument })
}

// has reports whether the call has one of these short options.
func (c call) has(letters string) bool {
	return slices.ContainsFunc(c.arguments, func(w word) bool {
		return !w.quoted && strings.HasPrefix(w.value, "-") && !strings.HasPrefix(w.value, "--") && strings.ContainsAny(w.value, letters)
	})
}

// mentions reports whether one of its arguments holds a text.
func (c call) mentions(text string) bool {
	return slices.ContainsFunc(c.arguments, func(w word) bool { return strings.Contains(w.value, text) })
}

// operands returns the arguments that are not options.
func (c call) operands() []word {
	return slices.DeleteFunc(slices.Clone(c.arguments), func(w word) bool { return strings.HasPrefix(w.value, "-") })
}

// files returns the operands of grep, wc or the like that name files.
func (c call) files() []word {
	operands := c.operands()
	if c.is("grep", "egrep", "awk", "sed") && len(operands) > 0 {
		return operands[1:]
	}
	return operands
}

// readsMany reports whether it may read more than one file.
func (c call) readsMany() bool {
	files := c.files()
	return c.fed || c.is("grep", "egrep") && c.has("rR") || len(files) > 1 || len(files) == 1 && strings.ContainsAny(files[0].value, "*?")
}

func (c call) last() word {
	if len(c.arguments) == 0 {
		return c.word
	}
	return c.arguments[len(c.arguments)-1]
}

// Prefixes returns the leading parts of a line that is a single pipeline, cut before each later stage, the shortest first.
func Prefixes(line string) (prefixes []string) {
	all := parse(line)
	if len(all) != 1 {
		return nil
	}
	for i, c := range all[0] {
		switch at := c.index("-exec"); {
		case c.value == "":
			return prefixes
		case c.fed:
			continue
		case c.is("find") && at >= 0:
			prefixes = append(prefixes, strings.TrimSpace(line[:c.arguments[at].start]))
		}
		if slices.ContainsFunc(all[0][i+1:], func(later call) bool { return !later.fed }) {
			prefixes = append(prefixes, line[:c.last().end])
		}
	}
	return prefixes
}

// Programs returns the names of the programs that a line starts.
func Programs(line string) (names []string) {
	for _, calls := range parse(line) {
		for _, c := range calls {
			names = append(names, c.value)
		}
	}
	return names
}
