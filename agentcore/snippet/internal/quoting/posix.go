package quoting

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// position is where a marker is in a parsed script.
type position struct {
	marker string
	// nodes lead from the file down to the literal or the single quotes that hold it.
	nodes []syntax.Node
	// before and after are the script around it.
	before, after string
}

func findPOSIX(language, script string) map[string]Quoter {
	variant := syntax.LangBash
	if language == "zsh" {
		variant = syntax.LangZsh
	}
	file, err := syntax.NewParser(syntax.Variant(variant)).Parse(strings.NewReader(script), "")
	if err != nil {
		return unknown(script, "Hearth cannot read the script's quoting ("+markerPattern().ReplaceAllString(err.Error(), "…")+")")
	}
	places := map[string][]int{}
	for _, at := range markerPattern().FindAllStringIndex(script, -1) {
		places[script[at[0]:at[1]]] = at
	}
	found := map[string]Quoter{}
	var nodes []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			nodes = nodes[:len(nodes)-1]
			return true
		}
		nodes = append(nodes, node)
		for _, marker := range markerPattern().FindAllString(ownText(node), -1) {
			if at := places[marker]; at != nil {
				found[marker] = position{marker, slices.Clone(nodes), script[:at[0]], script[at[1]:]}.quoter()
			}
		}
		return true
	})
	return found
}

func ownText(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.Lit:
		return node.Value
	case *syntax.SglQuoted:
		return node.Value
	}
	return ""
}

func (p position) quoter() Quoter {
	quote := p.nearest()
	for i, node := range slices.Backward(p.nodes) {
		if substitution, ok := node.(*syntax.CmdSubst); ok && substitution.Backquotes {
			escapes := []string{`\`, `\\`, "`", "\\`", `$`, `\$`}
			if _, quoted := p.nodes[i-1].(*syntax.DblQuoted); quoted {
				escapes = append(escapes, `"`, `\"`)
			}
			quote = quote.then(always(strings.NewReplacer(escapes...).Replace))
		}
	}
	if inner := p.inSecondShell(); inner != nil {
		return inner.then(quote)
	}
	return quote
}

// nearest quotes for the command that the marker is in.
func (p position) nearest() Quoter {
	last := len(p.nodes) - 1
	afterVariable := false
	if variable, ok := p.nodes[last-1].(*syntax.ParamExp); ok && variable.Short { // as in $dir{{name}}
		afterVariable, last = true, last-1
	}
	quoted, inExpansion, document, arithmetic := p.surroundings(last)
	_, inWord := p.nodes[last-1].(*syntax.Word)
	single, inSingle := p.nodes[last].(*syntax.SglQuoted)
	_, inDouble := p.nodes[last-1].(*syntax.DblQuoted)
	switch {
	case arithmetic:
		return only(isNumber, "only a whole number fits into arithmetic")
	case !inWord && !inDouble:
		return only(func(value string) bool { return holdsOnly(value, "_") }, "only letters, digits and _ fit into a name")
	case afterVariable && (document != nil || quoted && inExpansion):
		return only(func(string) bool { return false }, "it would become part of the variable's name; write that as ${name}")
	case inExpansion && (quoted || document != nil): // shells disagree on quotes here
		return only(func(value string) bool { return value == "" || holdsOnly(value, "_.:@+-, =/") },
			"shells quote differently within \"${…}\"; set a variable to it first")
	case document != nil:
		return p.inDocument(document)
	case inSingle && single.Dollar:
		return always(strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace)
	case inSingle:
		return always(inSingleQuotes)
	case inDouble && afterVariable:
		return always(func(value string) string { return `""` + inDoubleQuotes(value) })
	case inDouble:
		return always(inDoubleQuotes)
	case afterVariable || inExpansion || strings.HasPrefix(p.after, ">") || strings.HasPrefix(p.after, "<"):
		return always(Word) // a bare number before > would name a file descriptor
	}
	word := p.nodes[last-1].(*syntax.Word)
	return bare(word.Parts[0] == p.nodes[last] && strings.HasPrefix(ownText(p.nodes[last]), p.marker))
}

// surroundings looks outwards from a node, as far as its command.
func (p position) surroundings(from int) (quoted, inExpansion bool, document *syntax.Redirect, arithmetic bool) {
	for i := from - 1; i >= 0; i-- {
		switch node := p.nodes[i].(type) {
		case *syntax.Stmt:
			return quoted, inExpansion, document, arithmetic
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop, *syntax.LetClause:
			arithmetic = true
		case *syntax.DblQuoted:
			quoted = quoted || inExpansion
		case *syntax.ParamExp:
			inner := p.nodes[i+1]
			inExpansion = true
			arithmetic = arithmetic || node.Slice != nil && (inner == node.Slice.Offset || inner == node.Slice.Length)
		case *syntax.Redirect:
			if node.Hdoc == p.nodes[i+1] {
				document = node
			}
		}
	}
	return quoted, inExpansion, document, arithmetic
}

func (p position) inDocument(document *syntax.Redirect) Quoter {
	end := document.Word.Lit()
	expands := end != "" && !strings.Contains(end, `\`)
	return func(value string) (string, error) {
		rest, _, _ := strings.Cut(p.after, "\n")
		line := p.before[strings.LastIndexByte(p.before, '\n')+1:] + value + rest
		if strings.TrimLeft(line, "\t") == textOf(document.Word, true) {
			return "", errors.New("it would end the here-document")
		}
		if expands {
			value = strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`").Replace(value)
		}
		return value, nil
	}
}
