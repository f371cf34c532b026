// Package shell walks a parsed command line and hands each program call to the rules.
//
// The text may be run by bash or by a POSIX sh, so syntax that the two (or the
// parser) could read differently asks.
package shell

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate/internal/rules"
)

const (
	// MaxBytes leaves room for a here-document that holds a whole script.
	MaxBytes = 64 << 10
	maxDepth = 32
	// maxWork bounds the bytes looked at, as a loop's body is judged once for each item.
	maxWork = 32 * MaxBytes
)

// Check records in report what running the command would need.
func Check(report *rules.Report, command string) {
	switch {
	case len(command) > MaxBytes:
		report.Refuse("the command is longer than %d KiB; split it up", MaxBytes>>10)
	case strings.Contains(command, "***"):
		report.Refuse("*** stands for a hidden secret and would run as three stars; read the value from its file or variable instead")
	case strings.Contains(command, "\x00") || !utf8.ValidString(command):
		report.Refuse("the command is not valid text")
	default:
		w := walker{Report: report, work: new(int)}
		w.Script(command, false)
	}
}

// walker judges one script. Copies share their maps and the work count.
type walker struct {
	*rules.Report
	source            string
	bound             map[string]rules.Arg // variables whose value is followed
	assigned          map[string]bool
	work              *int
	depth             int
	fed, piped, timed bool // as in rules.Call
	redirected        bool // as in rules.Call
	substituted       bool // inside $(…) or <(…)
}

var tightContinuation = regexp.MustCompile(`(^|[^ \t])\\\n|#.*\\\n`)

// Script implements rules.Shell.
func (w walker) Script(text string, timed bool) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	if err != nil {
		w.Refuse("the command does not parse: %s", rules.Show(err.Error()))
		return
	}
	if len(file.Stmts) == 0 {
		w.Refuse("there is no command")
		return
	}
	w.source = text
	w.timed = timed
	w.substituted = false
	w.bound, w.assigned = map[string]rules.Arg{}, map[string]bool{}
	for _, stmt := range file.Stmts {
		name, value, ok := w.constant(stmt)
		if ok {
			w.Assign(name)
			w.bound[name] = value
		} else {
			w.stmt(stmt)
		}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		w.Ask("the command holds a control character, which shells read in different ways")
	}
	if tightContinuation.MatchString(text) || strings.Contains(text, "\\\n") && strings.Contains(text, "<<") {
		w.Ask("a line is continued where shells read that in different ways")
	}
}

func (w walker) text(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(w.source))
	return w.source[min(int(n.Pos().Offset()), end):end]
}

// nested judges statements one level further in.
func (w walker) nested(lists ...[]*syntax.Stmt) {
	w.depth++
	if w.depth > maxDepth {
		w.Refuse("the command is nested more than %d deep; write it more simply", maxDepth)
	}
	for _, list := range lists {
		for _, stmt := range list {
			w.stmt(stmt)
		}
	}
}

// spend counts work, and reports whether the analysis should continue.
func (w walker) spend(bytes int) bool {
	*w.work += bytes + 1
	if *w.work > maxWork {
		w.Refuse("the command has too many parts to check; split it up")
	}
	return w.Refusal == ""
}

func (w walker) stmt(s *syntax.Stmt) {
	if s == nil || !w.spend(0) {
		return
	}
	for _, r := range s.Redirs {
		w.fed = w.fed || r.Op == syntax.RdrIn || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc
		w.redirected = w.redirected || r.Op == syntax.RdrIn
	}
	w.command(s.Cmd)
	for _, r := range s.Redirs {
		w.redirect(s, r)
	}
	if s.Background || s.Coprocess || s.Disown {
		w.Ask("& leaves a job running in the background")
	}
}

func (w walker) command(cmd syntax.Command) {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.call(c)
	case *syntax.BinaryCmd:
		left, right := w, w
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			left.piped, right.fed = true, true
		}
		left.stmt(c.X)
		right.stmt(c.Y)
	case *syntax.Subshell:
		w.Trail.Subshell(func() { w.nested(c.Stmts) })
	case *syntax.Block:
		w.nested(c.Stmts)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			w.nested(c.Cond, c.Then)
		}
	case *syntax.WhileClause:
		w.while(c)
	case *syntax.ForClause:
		w.forEach(c)
	case *syntax.CaseClause:
		w.word(c.Word)
		for _, item := range c.Items {
			for _, pattern := range item.Patterns {
				w.word(pattern)
			}
			w.nested(item.Stmts)
		}
	case *syntax.TimeClause:
		w.nested([]*syntax.Stmt{c.Stmt})
	case *syntax.TestClause:
		if strings.ContainsAny(w.text(c), "<>|\n") {
			w.Ask("[[ … ]] with <, > or | writes or runs something in shells other than bash; use [ … ]")
		}
		w.test(c.X)
	case *syntax.DeclClause:
		w.declare(c)
	case *syntax.FuncDecl:
		w.Ask("a function can replace any program")
		w.nested([]*syntax.Stmt{c.Body})
	default:
		w.Ask("%s is shell syntax that is not known to be read-only", rules.Show(w.text(cmd)))
	}
}

func (w walker) call(c *syntax.CallExpr) {
	args := make([]rules.Arg, len(c.Args))
	for i, word := range c.Args {
		args[i] = w.word(word)
	}
	for _, a := range c.Assigns {
		value := w.assignedValue(a)
		switch {
		case len(args) == 0:
			w.Assign(a.Name.Value)
		case a.Name.Value != "IFS" || c.Args[0].Lit() != "read":
			w.Export(a.Name.Value, value)
		}
	}
	if len(args) > 0 && strings.ContainsAny(w.text(c.Args[0]), "$`") {
		args[0] = rules.Arg{Text: w.text(c.Args[0])}
	}
	rules.Call{Report: w.Report, Shell: w, Fed: w.fed, Piped: w.piped, Timed: w.timed, Redirected: w.redirected}.Run(args)
}

var (
	alwaysTrue = regexp.MustCompile(`^(true|:|\[ (1|true) \]|sleep [0-9.]+);?$`)
	leavesLoop = regexp.MustCompile(`\b(break|exit)\b`)
)

func (w walker) while(c *syntax.WhileClause) {
	if len(c.Cond) == 1 && !w.timed && !leavesLoop.MatchString(w.text(c)) {
		if cond := w.text(c.Cond[0]); !c.Until && alwaysTrue.MatchString(cond) || c.Until && strings.TrimSuffix(cond, ";") == "false" {
			w.Refuse("the loop never ends; run its body once, or a fixed number of times with for")
		}
	}
	w.Trail.Repeat(func() { w.nested(c.Cond, c.Do) })
}

var (
	delimiter = regexp.MustCompile(`^(\w+|'\w+'|"\w+")$`)
	discard   = regexp.MustCompile(`^/dev/(null|stdout|stderr)$`)
)

// redirect keeps descriptors 1 and 2 away from files opened for reading, since
// writing to /dev/stdout would open such a file again, for writing.
func (w walker) redirect(s *syntax.Stmt, r *syntax.Redirect) {
	target := w.word(r.Word)
	fd := ""
	if r.N != nil {
		fd = r.N.Value
	}
	understood := fd == "" || fd == "1" || fd == "2"
	switch r.Op {
	case syntax.RdrIn:
		understood = fd == "" || fd == "0"
		if target.MayStartWith("/dev/tcp/") || target.MayStartWith("/dev/udp/") {
			w.Ask("reading from %s could open a network connection", rules.Show(target.Text))
		}
	case syntax.WordHdoc:
		understood = fd == ""
	case syntax.Hdoc, syntax.DashHdoc:
		understood = fd == "" && !w.substituted && delimiter.MatchString(w.text(r.Word))
		if r.Hdoc != nil {
			w.hereDocument(r.Hdoc)
		}
	case syntax.DplOut:
		understood = understood && target.Known && (target.Text == "1" || target.Text == "2" || target.Text == "-" && fd == "2")
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		if !target.Known || !discard.MatchString(target.Text) {
			w.Ask("%s writes to %s", r.Op, rules.Show(target.Text))
		}
		// In sh, `a &>/dev/null b` starts a in the background and then runs b.
		if (r.Op == syntax.RdrAll || r.Op == syntax.AppAll) && s.Cmd != nil && s.Cmd.End().After(r.Pos()) {
			understood = false
		}
	default:
		understood = false
	}
	if !understood {
		w.Ask("the redirection %s is not known to be read-only", rules.Show(fd+r.Op.String()+target.Text))
	}
}

// hereDocument accepts only substitutions that end on their line: the shell finds
// the end of the document before it looks at them.
func (w walker) hereDocument(body *syntax.Word) {
	for _, part := range body.Parts {
		if _, literal := part.(*syntax.Lit); !literal && part.Pos().Line() != part.End().Line() {
			w.Ask("a substitution spans lines of a here-document, which shells read in different ways")
		}
	}
	(&expansion{walker: w}).parts(body.Parts, true)
}
