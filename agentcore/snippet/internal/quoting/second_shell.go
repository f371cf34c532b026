package quoting

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "ash", "ksh"}
	// wrappers run a command that is among their arguments.
	wrappers = strings.Fields("sudo doas env time timeout nohup nice exec command " +
		"xargs find docker podman kubectl lxc chroot nsenter sshpass")
)

// inSecondShell returns the quoter for the shell that reads the marker's word again,
// as after ssh HOST or sh -c. It returns nil if there is none.
func (p position) inSecondShell() Quoter {
	at := len(p.nodes) - 1
	for ; at > 0; at-- {
		if _, ok := p.nodes[at].(*syntax.Stmt); ok {
			break
		}
	}
	call, ok := p.nodes[at].(*syntax.Stmt).Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	words := wordsOf(call)
	script, readsInput := scriptIn(words)
	piped := script == "" && p.feedsShell(at)
	if piped && (words[0] == "echo" || words[0] == "printf") {
		return p.printedInto(words)
	}
	readsInput = readsInput || piped
	if redirect, ok := p.nodes[at+1].(*syntax.Redirect); ok && readsInput && redirect.Hdoc == p.nodes[at+2] {
		script = textOf(redirect.Hdoc, false)
	}
	// A value that is the whole script is meant as code.
	if !strings.Contains(script, p.marker) || strings.TrimSpace(script) == p.marker {
		return nil
	}
	return findPOSIX("bash", script)[p.marker]
}

func wordsOf(call *syntax.CallExpr) (words []string) {
	for _, word := range call.Args {
		words = append(words, textOf(word, true))
	}
	return words
}

// feedsShell reports whether the statement at that index writes into a pipeline in which a shell reads its input.
func (p position) feedsShell(at int) bool {
	for i := at; i > 0; i-- {
		pipe, ok := p.nodes[i-1].(*syntax.BinaryCmd)
		if !ok || pipe.Op != syntax.Pipe || pipe.X != p.nodes[i] {
			continue
		}
		if reader, ok := pipe.Y.Cmd.(*syntax.CallExpr); ok {
			if _, readsInput := scriptIn(wordsOf(reader)); readsInput {
				return true
			}
		}
	}
	return false
}

// printedInto quotes for the shell that reads what echo or printf writes. Those two read escapes of their own.
func (p position) printedInto(words []string) Quoter {
	script := strings.Join(operands(words[1:], ""), " ")
	if strings.TrimSpace(script) == p.marker {
		return nil
	}
	if words[0] == "printf" {
		isPlain := func(value string) bool { return holdsOnly(value, "_-./:@") }
		return only(isPlain, "printf passes it to a shell, so it may have no spaces or marks")
	}
	inner := findPOSIX("bash", script)[p.marker]
	if inner == nil {
		return nil
	}
	unescaped := func(quoted string) bool { return !strings.Contains(quoted, `\`) }
	return inner.then(only(unescaped, "echo passes it to a shell, so it may have no quote or backslash"))
}

// scriptIn returns what a command gives a shell to read, or reports that this shell reads its standard input.
func scriptIn(words []string) (script string, readsInput bool) {
	for i, word := range words {
		rest := words[i+1:]
		switch name := path.Base(word); {
		case name == "eval":
			return strings.Join(rest, " "), false
		case name == "trap":
			rest = operands(rest, "")
			return strings.Join(rest[:min(1, len(rest))], ""), false
		case i == 0 && (name == "at" || name == "batch"):
			return "", true
		case name == "watch" && !slices.Contains(rest, "-x") && !slices.Contains(rest, "--exec"):
			return strings.Join(operands(rest, "nq"), " "), false
		case name == "ssh":
			const withArgument = "BbcDEeFIiJLlmOoPpQRSWw"
			rest = operands(rest, withArgument)
			rest = operands(rest[min(1, len(rest)):], withArgument) // options may also follow the host
			_, readsInput = scriptIn(strings.Fields(strings.Join(rest, " ")))
			return strings.Join(rest, " "), readsInput || len(rest) == 0
		case name == "su" || name == "runuser" || name == "flock" && slices.Contains(rest, "-c") || slices.Contains(shells, name):
			if flag := slices.IndexFunc(rest, isCommandFlag); flag >= 0 && flag+1 < len(rest) {
				return rest[flag+1], false
			}
			return "", len(operands(rest, "o")) == 0 || slices.Contains(rest, "-s")
		case i == 0 && !slices.Contains(wrappers, name):
			return "", false
		}
	}
	return "", false
}

func isCommandFlag(word string) bool {
	return word == "--command" || strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
}

// operands returns the words after the options. withArgument has the letters of those that take one.
func operands(words []string, withArgument string) []string {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		option, used := words[0], 1
		if option == "--" {
			return words[1:]
		}
		if !strings.HasPrefix(option, "--") && strings.IndexAny(option, withArgument) == len(option)-1 {
			used = 2
		}
		words = words[min(used, len(words)):]
	}
	return words
}

// textOf returns a word as its command gets it, with x for what is known only when it runs. A here-document is not an
// argument, and keeps most of its backslashes.
func textOf(word *syntax.Word, argument bool) string {
	escaped := "$`\\"
	if argument {
		escaped = ""
	}
	return partsText(word.Parts, escaped)
}

func partsText(parts []syntax.WordPart, escaped string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, escaped))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(partsText(part.Parts, "$`\\\""))
		case *syntax.ParamExp:
			text.WriteString("x")
			if part.Param != nil { // a marker right after $name counts as part of the name
				text.WriteString(strings.Join(markerPattern().FindAllString(part.Param.Value, -1), ""))
			}
		default:
			text.WriteString("x")
		}
	}
	return text.String()
}

// unescape drops the backslash before the characters in escaped, or before any character if escaped is empty.
func unescape(text, escaped string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escaped == "" || strings.IndexByte(escaped, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
