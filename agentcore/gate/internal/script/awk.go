package script

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	errNetwork = errors.New("chooses its own input, which can be a network address")

	awkRisk   = regexp.MustCompile(`[|>@]|system|getline|ARGV|SYMTAB|extension`)
	awkString = regexp.MustCompile(`^"([^"\\\n]|\\.)*"`)
	// Awks disagree about a slash, or an escaped ], inside [ ], so neither is accepted.
	awkRegexp = regexp.MustCompile(`^/([^/\\\n\[]|\\.|\[\^?\]?(\[:[a-z]+:\]|\\[^\]\[\n]|[^\]\[/\\\n])*\])*/`)
	awkWord   = regexp.MustCompile(`^[\w.]+`)
	awkNumber = regexp.MustCompile(`^[0-9.]+([eE][0-9]*)?$`)
	awkStderr = regexp.MustCompile(`^>>? *"/dev/(stderr|stdout|null)" *([;}\n]|$)`)

	beforeRegexp = []string{"print", "printf", "return", "else", "do", "exit"}
	beforeEither = []string{"length", "getline", "case", "in", "next", "nextfile", "break", "continue", "delete", "default"}
	conditions   = []string{"if", "while", "for", "switch"}
)

// slash is the meaning of a / at some point. A lexer that guessed wrongly would
// take code for a pattern, so where awks differ the program is not accepted.
type slash int

const (
	opensRegexp slash = iota
	divides
	ambiguous
)

// Awk returns nil if the program cannot redirect output, start a command or load code.
func Awk(program string) error {
	if strings.Contains(program, "\\\n") {
		return errUnclear
	}
	if !awkRisk.MatchString(program) {
		return nil // safe however it is parsed
	}
	a := awkReader{rest: program, printDepth: -1}
	for a.rest != "" {
		if err := a.token(); err != nil {
			return err
		}
	}
	return nil
}

type awkReader struct {
	rest       string
	last       string
	slash      slash
	parens     []bool // for each open ( or [: whether it holds a condition
	printDepth int    // len(parens) at the print statement being read, or -1
	getline    bool   // the statement has a getline
}

func (a *awkReader) token() error {
	text, after := a.rest[:1], opensRegexp
	switch c := a.rest[0]; {
	case c == ' ' || c == '\t':
		a.rest = a.rest[1:]
		return nil
	case c == '#':
		comment, _, _ := strings.Cut(a.rest, "\n")
		a.rest = a.rest[len(comment):]
		return nil
	case c == '"':
		text, after = awkString.FindString(a.rest), divides
	case c == '/' && a.slash == opensRegexp:
		text, after = awkRegexp.FindString(a.rest), ambiguous
	case c == '/':
		if a.slash == ambiguous || strings.HasPrefix(a.rest, "/=") && strings.Contains(a.rest[1:], "/") {
			return errUnclear
		}
	case awkWord.MatchString(text):
		return a.word(awkWord.FindString(a.rest))
	case strings.HasPrefix(a.rest, "||"):
		text = "||"
	case strings.HasPrefix(a.rest, "++"), strings.HasPrefix(a.rest, "--"):
		text, after = a.rest[:2], ambiguous
	case c == '|':
		return errRuns
	case c == '>' && a.printDepth >= len(a.parens):
		if !awkStderr.MatchString(a.rest) {
			return errWrites
		}
	case c == '<' && a.getline:
		return errNetwork
	case c == '(' || c == '[':
		a.parens = append(a.parens, slices.Contains(conditions, a.last))
	case c == ')' || c == ']':
		if len(a.parens) == 0 {
			return errUnclear
		}
		after = divides
		if a.parens[len(a.parens)-1] {
			after = ambiguous
		}
		a.parens = a.parens[:len(a.parens)-1]
	case c == ';' || c == '}' || c == '\n' && a.slash == divides && len(a.parens) == 0: // other lines may go on
		a.printDepth, a.getline = -1, false
	case !strings.ContainsRune("\n{$+-*%^=!<>~?:,&", rune(c)):
		return errUnclear
	}
	if text == "" {
		return errUnclear
	}
	a.rest = a.rest[len(text):]
	a.last = text
	a.slash = after
	return nil
}

func (a *awkReader) word(text string) error {
	a.rest = a.rest[len(text):]
	a.last = text
	a.slash = divides
	switch {
	case awkNumber.MatchString(text):
	case text[0] <= '9' || strings.Contains(text, "."): // 1system(…) is a number and a call
		return errUnclear
	case text == "system" || text == "extension":
		return errRuns
	case text == "ARGV" || text == "SYMTAB":
		return errNetwork
	case slices.Contains(beforeRegexp, text):
		a.slash = opensRegexp
		if strings.HasPrefix(text, "print") {
			a.printDepth = len(a.parens)
		}
	case slices.Contains(beforeEither, text):
		a.slash = ambiguous
		a.getline = a.getline || text == "getline"
	}
	return nil
}
