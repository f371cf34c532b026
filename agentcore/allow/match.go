package allow

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/shellword"
	"hearth/internal/text"
)

// Words returns the words of one simple command.
func Words(command string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err == nil && len(file.Stmts) == 1 && len(file.Stmts[0].Redirs) == 0 && !file.Stmts[0].Background {
		if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok {
			if words, ok := plainWords(call); ok {
				return words, nil
			}
		}
	}
	return nil, errors.New("give the first words of one command, such as 'go test', without variables, patterns, pipes or redirections")
}

func plainWords(call *syntax.CallExpr) (words []string, _ bool) {
	for _, arg := range call.Args {
		word, ok := shellword.Literal(arg)
		if !ok {
			return nil, false
		}
		words = append(words, word)
	}
	return words, len(call.Assigns) == 0 && len(words) > 0
}

func quoted(words []string) string {
	parts := make([]string, len(words))
	for i, word := range words {
		parts[i] = shellword.Quote(word)
	}
	return text.Visible(strings.Join(parts, " "))
}

// covers reports whether the rule is for a command with these words.
func (r Rule) covers(words []string) bool {
	if len(words) < len(r.Words) || !slices.Equal(words[:len(r.Words)], r.Words) || checkWords(words) != nil {
		return false
	}
	rest := words[len(r.Words):]
	return len(rest) == 0 || !r.Exact && !slices.ContainsFunc(rest, namesProgram)
}

// Cover returns a line without the commands that rules cover, which the gate must then find to only read.
// It reports false if the rules cover none, or if something on the line could change what those do.
func Cover(rules []Rule, line string) (rest string, ok bool) {
	if len(rules) == 0 {
		return "", false
	}
	return cover(line, func(words []string) bool {
		return slices.ContainsFunc(rules, func(r Rule) bool { return r.covers(words) })
	})
}

func cover(line string, covered func(words []string) bool) (rest string, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return "", false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node.Background || node.Coprocess || readsInput(node) {
				return "", false
			}
		case *syntax.CallExpr:
			words, plain := plainWords(node)
			if plain && covered(words) {
				node.Args, ok = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "true"}}}}, true
			} else if len(node.Assigns) > 0 || len(node.Args) == 0 || changesShell(node.Args[0]) {
				return "", false
			}
		case *syntax.BinaryCmd:
			// Piped input could contain more commands, as it does for psql.
			if node.Op != syntax.AndStmt && node.Op != syntax.OrStmt && holds(node.Y, covered) {
				return "", false
			}
		case *syntax.File, *syntax.Redirect, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default: // a loop, a function, a substitution or a variable
			return "", false
		}
	}
	var printed strings.Builder
	if !ok || syntax.NewPrinter().Print(&printed, file) != nil {
		return "", false
	}
	return printed.String(), true
}

func readsInput(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return strings.HasPrefix(r.Op.String(), "<") })
}

func holds(statement *syntax.Stmt, covered func([]string) bool) bool {
	for node := range syntax.Preorder(statement) {
		if call, isCall := node.(*syntax.CallExpr); isCall {
			if words, plain := plainWords(call); plain && covered(words) {
				return true
			}
		}
	}
	return false
}

// Suggest returns the rule, without its place, that would let a line run unasked. It reports false if no one rule would.
func Suggest(line string) (rule Rule, _ bool) {
	rest, ok := cover(line, func(words []string) bool {
		if rule.Words == nil && checkWords(words) == nil && gate.Check(quoted(words)).Level == gate.Ask {
			rule = generalise(words)
		}
		return rule.Words != nil && rule.covers(words)
	})
	return rule, ok && gate.Check(rest).Level == gate.ReadOnly
}

// generalise returns a rule for all uses of a well-known build or test command, and else for exactly these words.
func generalise(words []string) Rule {
	for count := min(2, len(words)); count > 0; count-- {
		wide := Rule{Words: words[:count]}
		if slices.Contains(buildCommands, strings.Join(wide.Words, " ")) && wide.covers(words) {
			return wide
		}
	}
	return Rule{Words: words, Exact: true}
}
