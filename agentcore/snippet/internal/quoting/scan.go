package quoting

import (
	"strings"
	"unicode"
)

// dialect is a shell that has no parser here. Following its quotes and substitutions is enough.
type dialect struct {
	escape byte
	// escapesInSingle says that the escape character also works in single quotes.
	escapesInSingle bool
	// unreadable are the openers of what this scan cannot follow.
	unreadable     []string
	single, double func(string) string
	bare           func(startsWord bool) Quoter
	// endVariable keeps a value in double quotes from becoming part of the variable's name before it.
	endVariable string
}

var fish = dialect{escape: '\\', escapesInSingle: true, single: inSingleQuotes, double: inDoubleQuotes, bare: bare, endVariable: `""`}

var powerShell = dialect{
	escape: '`', unreadable: []string{"@'\n", "@\"\n", "<#", "‘", "’", "“", "”"},
	single: inPowerShellSingle, double: inPowerShellDouble, bare: barePowerShell, endVariable: "$()",
}

// PowerShell treats typographic quotes as plain ones.
func inPowerShellSingle(text string) string {
	return strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text)
}

func inPowerShellDouble(text string) string {
	return strings.NewReplacer("`", "``", `"`, "`\"", "$", "`$", "“", "`“", "”", "`”", "„", "`„").Replace(text)
}

// barePowerShell quotes a plain word too, since an expression would run it as a command.
func barePowerShell(startsWord bool) Quoter {
	return always(func(value string) string {
		if isNumber(value) || !startsWord && isPlain(value) {
			return value
		}
		return "'" + inPowerShellSingle(value) + "'"
	})
}

func (d dialect) find(script string) map[string]Quoter {
	for _, opener := range d.unreadable {
		if strings.Contains(script, opener) {
			return unknown(script, "Hearth cannot read the quoting of a script with "+strings.TrimSpace(opener))
		}
	}
	found := map[string]Quoter{}
	open := []byte{'('} // the quotes and brackets, the innermost last
	for i := 0; i < len(script); i++ {
		c, within := script[i], open[len(open)-1]
		startsWord := i == 0 || strings.IndexByte(" \t\n;|&(,=", script[i-1]) >= 0
		switch {
		case strings.HasPrefix(script[i:], markerStart):
			found[markerPattern().FindString(script[i:])] = d.quoter(within, script[:i], startsWord)
		case c == d.escape && (within != '\'' || d.escapesInSingle):
			if strings.HasPrefix(script[i+1:], markerStart) {
				found[markerPattern().FindString(script[i:])] = only(func(string) bool { return false }, "it follows an escape character")
			}
			i++
		case within != '(' && c == within, within == '(' && c == ')' && len(open) > 1:
			open = open[:len(open)-1]
		case within == '(' && strings.IndexByte(`'"(`, c) >= 0, within == '"' && c == '(' && endsInDollar(script[:i], d.escape):
			open = append(open, c)
		case within == '(' && c == '#' && startsWord && (i == 0 || script[i-1] != '='):
			line, _, _ := strings.Cut(script[i:], "\n")
			i += len(line)
		}
	}
	return found
}

func endsInDollar(text string, escape byte) bool {
	rest, ok := strings.CutSuffix(text, "$")
	return ok && (len(rest)-len(strings.TrimRight(rest, string(escape))))%2 == 0
}

func (d dialect) quoter(within byte, before string, startsWord bool) Quoter {
	inName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	afterVariable := endsInDollar(strings.TrimRightFunc(before, inName), d.escape)
	switch {
	case within == '\'':
		return always(d.single)
	case within == '"' && afterVariable:
		return always(func(value string) string { return d.endVariable + d.double(value) })
	case within == '"':
		return always(d.double)
	case afterVariable:
		return always(func(value string) string { return "'" + d.single(value) + "'" })
	}
	return d.bare(startsWord)
}
