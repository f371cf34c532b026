package agentcmd

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/cmd/hearth/internal/console"
	"hearth/knowledge/gather"
)

// Progress prints only this much of a command's output; the model and --json get more.
const (
	previewLines = 8
	previewWidth = 160
)

// Progress prints a run's events for a person. It is not safe for concurrent use.
type Progress struct {
	out     io.Writer
	Status  *console.StatusLine
	colour  bool
	shown   bool   // the step's diffs were shown in a question
	lines   int    // lines of the running command so far
	partial string // its unfinished line
	answer  string // the latest plan or answer that was shown
	said    map[string]bool
	run     event.Transcript
	current *event.Step // the action whose output is being printed
}

// NewProgress returns a printer that writes to out.
func NewProgress(out io.Writer) *Progress {
	return &Progress{
		out:    out,
		Status: console.NewStatusLine(out),
		said:   map[string]bool{},
		colour: console.IsTerminal(out) && os.Getenv("NO_COLOR") == "",
	}
}

// Line prints text in a style. It indents continuation lines, so that a command's text cannot pose as Hearth's own.
func (p *Progress) Line(style, format string, a ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, a...), "\n", "\n    > ")
	if p.colour && style != console.StylePlain {
		text = "\x1b[" + style + "m" + text + "\x1b[m"
	}
	p.Status.Clear()
	fmt.Fprintln(p.out, text)
}

func (p *Progress) show(next event.Event) {
	step := p.run.Add(next, time.Now())
	switch e := next.(type) {
	case event.Started:
		p.started(e)
	case event.Probed:
		p.Line(console.StyleDim, "%s", e.Summary())
	case event.Turn:
		p.shown = false
		if e.Closing {
			p.Line(console.StyleDim, "No turns are left. Asking for a closing answer.")
		}
		p.Status.Show(p.run.Activity + "…")
	case event.Waiting, event.Stage:
		p.Status.Show(p.run.Activity + "…")
	case event.Output:
		p.output(e.Text)
	case event.CommandEnded, event.ToolEnded:
		p.actionEnded(step)
	case event.Ended:
		p.ended(e)
	default:
		if step != nil {
			p.step(step)
		}
	}
}

func (p *Progress) started(e event.Started) {
	if e.Continues {
		p.Line(console.StyleDim, "profile %s (%s), continuing conversation %s", e.Profile, e.Model, e.Conversation)
	} else {
		p.Line(console.StyleDim, "profile %s (%s)", e.Profile, e.Model)
	}
}

// step prints a step as it begins.
func (p *Progress) step(s *event.Step) {
	switch e := s.Event.(type) {
	case event.PromptContext:
		p.Line(console.StyleDim, "%s: %s", s.Title, s.Text)
		for _, source := range e.Sources {
			if source.Kind != gather.Rule {
				p.Line(console.StyleDim, "  %s · %d tokens", source.Heading(), source.Tokens)
			}
		}
	case event.Evidence:
		if e.Weak() {
			p.Line(console.StyleYellow, "%s: %s.", s.Title, s.Text)
		}
	case event.Researched:
		for line := range strings.SplitSeq(s.Detail, "\n") {
			p.Line(console.StyleDim, "%s", line)
		}
	case event.Notice:
		p.Line(console.StyleDim, "%s", s.Text)
	case event.Intent:
		p.Line(console.StylePlain, "› %s", s.Text)
	case event.Approval:
		p.Question(e)
	case event.Edited:
		p.edited(e)
	case event.CommandSkipped, event.ToolSkipped:
		p.Line(console.StyleBold, "%s", s.Heading())
		p.Line(console.StyleRed, "  %s", s.Result())
	case event.CommandStarted, event.ToolStarted:
		p.lines = 0
		p.partial = ""
		p.current = s
		p.Line(console.StyleBold, "%s", s.Heading())
		for _, target := range s.Targets {
			p.Line(console.StyleDim, "  %s", target)
		}
		if started, ok := e.(event.CommandStarted); ok && started.Remembered != "" {
			p.Line(console.StyleDim, "  you allowed %s", started.Remembered)
		}
	case event.CommandChanged:
		p.changed(e.Files)
	case event.JobStarted, event.JobEnded, event.Summarised:
		p.endLine()
		p.current = nil
		p.Line(console.StyleDim, "%s: %s", s.Title, s.Text)
	case event.Unsandboxed:
		p.Line(console.StyleYellow, "There is no sandbox, so only the gate keeps commands from writing: %s.", e.Reason)
	case event.Replied:
		if e.FellBackFrom != "" {
			p.once(fmt.Sprintf("%s answers in place of %s.", e.Profile, e.FellBackFrom))
		}
		p.once(e.Warning)
	case event.PasswordNeeded:
		p.Status.Clear()
	case event.Paused:
		p.Line(console.StyleYellow, "Paused. `kill -USR2 %d` resumes.", os.Getpid())
	case event.Resumed:
		p.Line(console.StyleDim, "Resumed.")
	default:
		p.planning(e)
	}
}

// once prints a warning only the first time, though every reply repeats it.
func (p *Progress) once(warning string) {
	if warning != "" && !p.said[warning] {
		p.said[warning] = true
		p.Line(console.StyleYellow, "%s", warning)
	}
}

func (p *Progress) ended(e event.Ended) {
	summary := fmt.Sprintf("%s · %.1f s", e.Outcome, e.Seconds-e.Waited)
	if e.Tokens > 0 { // not every server counts them
		summary += fmt.Sprintf(" · %d tokens", e.Tokens)
	}
	if e.Masked > 0 {
		summary += " · " + english.Plural(e.Masked, "secret", "") + " masked"
	}
	if e.FellBackFrom != "" {
		summary += fmt.Sprintf(" · answered by the fallback %s, not %s", e.Profile, e.FellBackFrom)
	}
	p.Line(console.StyleDim, "%s", summary)
	if e.Edits > 0 {
		p.Line(console.StyleDim, "`hearth undo %s` restores %s. What else commands did is not undone.",
			e.Run, english.Plural(e.Edits, "file", ""))
	}
}

func withSudo(e event.Edit) string {
	if e.Sudo {
		return ", with sudo"
	}
	return ""
}

// Question prints what an approval asks for.
func (p *Progress) Question(q event.Approval) {
	p.shown = true
	p.Line(console.StyleYellow, "This needs your approval, as %s:", q.Who())
	for _, e := range q.Edits {
		verb := "Edit"
		if e.Creates {
			verb = "Create"
		}
		p.Line(console.StyleBold, "  %s %s%s", verb, e.Path, withSudo(e))
		p.Diff(e.Diff)
	}
	for _, c := range q.Commands {
		p.Line(console.StyleBold, "  Run %s", c.Line)
		for _, target := range c.Targets {
			p.Line(console.StyleYellow, "      %s", target)
		}
		reason := c.Verdict.Reason
		if c.Verdict.Level == gate.ReadOnly {
			reason = string(gate.ReadOnly)
		}
		p.Line(console.StyleDim, "      %s", strings.TrimSpace(c.Purpose+" ("+reason+")"))
		if note := c.UndoNote(); note != "" {
			p.Line(console.StyleDim, "      It %s.", note)
		}
	}
	for _, c := range q.Calls {
		p.Line(console.StyleBold, "  Use %s %s", c.Tool, c.Arguments)
		p.Line(console.StyleDim, "      (%s)", cmp.Or(c.Verdict.Reason, string(c.Verdict.Level)))
	}
}

// Diff prints a diff in colour.
func (p *Progress) Diff(rows []event.DiffLine) {
	for _, row := range rows {
		switch row.Kind {
		case event.DiffAdded:
			p.Line(console.StyleGreen, "  %5d + %s", row.Number, row.Text)
		case event.DiffRemoved:
			p.Line(console.StyleRed, "  %5d - %s", row.Number, row.Text)
		case event.DiffSame:
			p.Line(console.StyleDim, "  %5d   %s", row.Number, row.Text)
		default:
			p.Line(console.StyleDim, "        (%s)", row.Text)
		}
	}
}

func (p *Progress) edited(e event.Edited) {
	if e.Error != "" {
		p.Line(console.StyleRed, "%s was not edited: %s", e.Path, e.Error)
		return
	}
	p.Line(console.StyleBold, "Edited %s%s", e.Path, withSudo(e.Edit))
	if !p.shown {
		p.Diff(e.Diff)
	}
}

// changed shows the start of what a command did to its files.
func (p *Progress) changed(files []event.Edit) {
	const mostFiles, mostRows = 5, 12
	for _, file := range files[:min(len(files), mostFiles)] {
		p.Line(console.StyleDim, "  changed %s", file.Path)
		p.Diff(file.Diff[:min(len(file.Diff), mostRows)])
	}
	if len(files) > mostFiles {
		p.Line(console.StyleDim, "  and %d more", len(files)-mostFiles)
	}
}

func (p *Progress) output(text string) {
	for piece := range strings.Lines(text) {
		if p.lines > previewLines {
			return
		}
		if len(p.partial) <= previewWidth {
			p.partial += strings.TrimSuffix(piece, "\n")
		}
		if !strings.HasSuffix(piece, "\n") {
			return
		}
		p.lines++
		if p.lines > previewLines {
			p.partial = "…"
		} else if len(p.partial) > previewWidth {
			p.partial = strings.ToValidUTF8(p.partial[:previewWidth], "") + "…"
		}
		p.Line(console.StyleDim, "  │ %s", p.partial)
		p.partial = ""
	}
}

func (p *Progress) endLine() {
	if p.partial != "" {
		p.output("\n")
	}
}

func (p *Progress) actionEnded(s *event.Step) {
	if s == nil || s != p.current { // it was a job, whose end has a line of its own
		return
	}
	if _, isCall := s.Event.(event.ToolStarted); isCall {
		p.output(s.Detail)
	}
	p.endLine()
	style := console.StyleDim
	if s.State != event.Succeeded {
		style = console.StyleRed
	}
	p.Line(style, "  %s · %.1f s", s.Result(), s.Seconds)
}
