package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate/internal/rules"
)

// expansion works out what a word becomes, judging the commands inside it on the way.
type expansion struct {
	walker
	lead    strings.Builder // the value up to the first unknown piece
	unknown bool
	many    bool
	split   bool // it may be split into words with any prefix
	opaque  bool // something other than file-name matching is unknown

	braces, brackets bool // the word has a brace list; a ] that could close a pattern
}

var (
	braceList  = regexp.MustCompile(`(?s)\{.*(,|\.\.).*\}`)
	braceRange = regexp.MustCompile(`\{[^{},]*\.\.[^{},]*\}`)
	// A range from Z to a yields a backquote, and a huge one fills the memory.
	tameRange = regexp.MustCompile(`^\{(-?[0-9]{1,5}\.\.-?[0-9]{1,5}|[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])(\.\.[0-9]+)?\}$`)
)

func (w walker) word(word *syntax.Word) rules.Arg {
	source := w.text(word)
	if !w.spend(len(source)) {
		return rules.Arg{Text: source, Many: true}
	}
	e := expansion{walker: w, brackets: strings.ContainsAny(source, "]$")}
	var unquoted strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			unquoted.WriteString(lit.Value)
		} else {
			unquoted.WriteByte('_')
		}
	}
	e.braces = braceList.MatchString(unquoted.String())
	if e.braces {
		e.braceSafety(unquoted.String(), source)
	}
	if strings.HasPrefix(source, "~") {
		if source == "~" || strings.HasPrefix(source, "~/") {
			e.insert(home, true)
		} else {
			e.insert(somePath, true)
		}
	}
	e.parts(word.Parts, false)
	switch {
	case !e.unknown:
		return rules.Literal(e.lead.String())
	case e.split:
		return rules.Arg{Text: source, Many: true}
	}
	return rules.Arg{Text: source, Lead: e.lead.String(), Many: e.many, Files: !e.opaque}
}

// braceSafety guards against brace expansion, which happens first and can assemble new expansions.
func (e *expansion) braceSafety(unquoted, source string) {
	ranges := braceRange.FindAllString(unquoted, -1)
	tame := !strings.Contains(unquoted, "$") && strings.Count(unquoted, "{") <= 8 && len(ranges) <= 2
	for _, r := range ranges {
		tame = tame && tameRange.MatchString(r)
	}
	if !tame {
		e.Ask("the braces in %s could expand to anything", rules.Show(source))
	}
	if strings.Contains(source, "$") {
		e.anything(false)
	}
}

func (e *expansion) literal(text string) {
	if !e.unknown {
		e.lead.WriteString(text)
	}
}

func (e *expansion) anything(quoted bool) {
	e.unknown, e.opaque = true, true
	e.split = e.split || !quoted
}

// Placeholders for values of which only the prefix matters.
var (
	home     = rules.Arg{Lead: "~/"}
	somePath = rules.Arg{Lead: "/"}
	someName = rules.Arg{Lead: "_"}
)

// insert adds a value that is at least partly known. whole says that it is not split into words.
func (e *expansion) insert(value rules.Arg, whole bool) {
	switch {
	case value.Known && (whole || value.Text != "" && !strings.ContainsAny(value.Text, " \t\n*?[\\")):
		e.literal(value.Text)
	case whole:
		if e.lead.Len() == 0 {
			e.literal(value.Lead)
		}
		e.unknown, e.opaque = true, e.opaque || !value.Files || e.lead.Len() != len(value.Lead)
	default:
		e.anything(false)
	}
}

var (
	oneName = regexp.MustCompile(`^\$(USER|LOGNAME|UID|EUID|PPID|HOSTNAME|[$?#]|\{USER\}|` +
		`\((whoami|hostname|nproc|uname -[rmsn]|id -(u|g|un|gn)|date \+(%[FYmdHMSs]-?)+)\))$`)
	workingDir = regexp.MustCompile(`^\$(PWD|\{PWD\}|\(pwd\))$`)
)

func (e *expansion) parts(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			e.unescape(p.Value, quoted)
		case *syntax.SglQuoted:
			e.singleQuoted(p)
		case *syntax.DblQuoted:
			if p.Dollar {
				e.anything(true)
			}
			e.parts(p.Parts, true)
		case *syntax.ParamExp:
			e.parameter(p, quoted)
		case *syntax.CmdSubst:
			source := e.text(p)
			if p.TempFile || p.ReplyVar || p.Backquotes && (strings.ContainsAny(source, "\\#\n") || strings.Count(source, "`") != 2) {
				e.Ask("shells read %s in different ways; use $(…)", rules.Show(source))
			}
			e.substitution(p.Stmts)
			e.result(source, quoted)
		case *syntax.ProcSubst:
			e.fed = true
			e.substitution(p.Stmts)
			e.insert(rules.Arg{Lead: "/dev/fd/"}, true)
		case *syntax.ArithmExp:
			if p.Bracket {
				e.Ask("shells read $[…] in different ways; use $((…))")
			}
			e.arithmetic(p.X)
			e.anything(true)
		default:
			e.Ask("%s is shell syntax that is not known to be read-only", rules.Show(e.text(part)))
			e.anything(false)
		}
	}
}

func (e *expansion) substitution(stmts []*syntax.Stmt) {
	w := e.walker
	w.substituted = true
	w.Trail.Subshell(func() { w.nested(stmts) })
}

// result adds the value of an expansion whose source is all that is known about it.
func (e *expansion) result(source string, quoted bool) {
	switch {
	case source == "$HOME" || source == "${HOME}":
		e.insert(home, true)
	case oneName.MatchString(source):
		e.insert(someName, true)
	case workingDir.MatchString(source):
		e.insert(somePath, quoted)
	default:
		e.anything(quoted)
	}
}

func (e *expansion) unescape(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0):
			i++
		case quoted:
		case c == '*' || c == '?' || c == '[' && e.brackets:
			e.unknown, e.many = true, true
		case c == '{' && e.braces:
			e.unknown = true
			e.many = true
			e.opaque = true
		}
		e.literal(text[i : i+1])
	}
}

// singleQuoted decodes only the two $'…' that people use as separators; sh knows none.
func (e *expansion) singleQuoted(p *syntax.SglQuoted) {
	switch {
	case !p.Dollar:
		e.literal(p.Value)
	case p.Value == `\t`:
		e.literal("\t")
	case p.Value == `\n`:
		e.literal("\n")
	case strings.Contains(p.Value, "'"):
		e.Ask(`shells disagree about where $'…\'…' ends`)
		fallthrough
	default:
		e.anything(true)
	}
}

func (e *expansion) parameter(p *syntax.ParamExp, quoted bool) {
	source := e.text(p)
	if p.Param == nil || p.Excl || p.Names != 0 || p.Flags != nil || p.NestedParam != nil || len(p.Modifiers) > 0 {
		e.Ask("%s can run code hidden in a variable", rules.Show(source))
		e.anything(false)
		return
	}
	name := p.Param.Value
	if value, ok := e.bound[name]; ok && (source == "$"+name || source == "${"+name+"}") {
		e.insert(value, quoted)
		return
	}
	// Quotes inside ${…} mean different things in different places and shells.
	if strings.ContainsAny(source, "'`(\n") || !p.Short && strings.Count(source, "{") != strings.Count(source, "}") {
		e.Ask("shells read %s in different ways", rules.Show(source))
	}
	if p.Index != nil && e.text(p.Index) != "@" && e.text(p.Index) != "*" {
		e.arithmetic(p.Index)
	}
	if p.Slice != nil {
		e.arithmetic(p.Slice.Offset)
		e.arithmetic(p.Slice.Length)
	}
	var inner []*syntax.Word
	if p.Repl != nil {
		inner = append(inner, p.Repl.Orig, p.Repl.With)
	}
	if p.Exp != nil {
		inner = append(inner, p.Exp.Word)
		if op := p.Exp.Op; op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull || op == syntax.OtherParamOps {
			e.Ask("%s sets or evaluates a variable", rules.Show(source))
		}
	}
	for _, word := range inner {
		if word != nil {
			e.word(word)
		}
	}
	e.result(source, quoted && !strings.Contains(source, "@"))
}
