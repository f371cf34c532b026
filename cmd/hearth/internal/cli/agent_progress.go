package cli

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
	"hearth/knowledge/gather"
)

// Text styles, as SGR parameters.
const (
	stylePlain  = ""
	styleBold   = "1"
	styleDim    = "2"
	styleRed    = "31"
	styleGreen  = "32"
	styleYellow = "1;33"
)

// A command's output is only glimpsed here; the model and --json get more.
const (
	glimpseLines = 8
	glimpseWidth = 160
)

// agentProgress prints a run's events for a person. It is not safe for concurrent use.
type agentProgress struct {
	out     io.Writer
	status  *statusLine
	colour  bool
	shown   bool   // the step's diffs were shown in a question
	lines   int    // lines of the running command so far
	partial string // its unfinished line
	answer  string // the latest plan or answer that was shown
	said    map[string]bool
	run     event.Transcript
	current *event.Step // the action whose output is being printed
}

func newAgentProgress(out io.Writer) *agentProgress {
	return &agentProgress{out: out, status: newStatusLine(out), said: map[string]bool{}, colour: isTerminalFile(out) && os.Getenv("NO_COLOR") == ""}
}

// line indents continuation lines, so that a command's text cannot pose as a line of ours.
func (p *agentProgress) line(style, format string, a ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, a...), "\n", "\n    > ")
	if p.colour && style != stylePlain {
		text = "\x1b[" + style + "m" + text + "\x1b[m"
	}
	p.status.clear()
	fmt.Fprintln(p.out, text)
}

func (p *agentProgress) show(next event.Event) {
	step := p.run.Add(next, time.Now())
	switch e := next.(type) {
	case event.Started:
		p.started(e)
	case event.Probed:
		p.line(styleDim, "%s", e.Summary())
	case event.Turn:
		p.shown = false
		if e.Closing {
			p.line(styleDim, "No turns are left. Asking for a closing answer.")
		}
		p.status.show(p.run.Activity + "…")
	case event.Waiting, event.Stage:
		p.status.show(p.run.Activity + "…")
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

func (p *agentProgress) started(e event.Started) {
	if e.Continues {
		p.line(styleDim, "profile %s (%s), continuing conversation %s", e.Profile, e.Model, e.Conversation)
	} else {
		p.line(styleDim, "profile %s (%s)", e.Profile, e.Model)
	}
}

// step prints a step as it begins.
func (p *agentProgress) step(s *event.Step) {
	switch e := s.Event.(type) {
	case event.PromptContext:
		p.line(styleDim, "%s: %s", s.Title, s.Text)
		for _, source := range e.Sources {
			if source.Kind != gather.Rule {
				p.line(styleDim, "  %s · %d tokens", source.Heading(), source.Tokens)
			}
		}
	case event.Evidence:
		if e.Weak() {
			p.line(styleYellow, "%s: %s.", s.Title, s.Text)
		}
	case event.Researched:
		for line := range strings.SplitSeq(s.Detail, "\n") {
			p.line(styleDim, "%s", line)
		}
	case event.Notice:
		p.line(styleDim, "%s", s.Text)
	case event.Intent:
		p.line(stylePlain, "› %s", s.Text)
	case event.Approval:
		p.question(e)
	case event.Edited:
		p.edited(e)
	case event.CommandSkipped, event.ToolSkipped:
		p.line(styleBold, "%s", s.Heading())
		p.line(styleRed, "  %s", s.Result())
	case event.CommandStarted, event.ToolStarted:
		p.lines = 0
		p.partial = ""
		p.current = s
		p.line(styleBold, "%s", s.Heading())
		for _, target := range s.Targets {
			p.line(styleDim, "  %s", target)
		}
		if started, ok := e.(event.CommandStarted); ok && started.Remembered != "" {
			p.line(styleDim, "  you allowed %s", started.Remembered)
		}
	case event.CommandChanged:
		p.changed(e.Files)
	case event.JobStarted, event.JobEnded, event.Summarised:
		p.endLine()
		p.current = nil
		p.line(styleDim, "%s: %s", s.Title, s.Text)
	case event.Unsandboxed:
		p.line(styleYellow, "There is no sandbox, so only the gate keeps commands from writing: %s.", e.Reason)
	case event.Replied:
		if e.FellBackFrom != "" {
			p.once(fmt.Sprintf("%s answers in place of %s.", e.Profile, e.FellBackFrom))
		}
		p.once(e.Warning)
	case event.PasswordNeeded:
		p.status.clear()
	case event.Paused:
		p.line(styleYellow, "Paused. `kill -USR2 %d` resumes.", os.Getpid())
	case event.Resumed:
		p.line(styleDim, "Resumed.")
	default:
		p.planning(e)
	}
}

// once gives a warning that comes with every reply only the first time.
func (p *agentProgress) once(warning string) {
	if warning != "" && !p.said[warning] {
		p.said[warning] = true
		p.line(styleYellow, "%s", warning)
	}
}

func (p *agentProgress) ended(e event.Ended) {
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
	p.line(styleDim, "%s", summary)
	if e.Edits > 0 {
		p.line(styleDim, "`hearth undo %s` restores %s. What else commands did is not undone.", e.Run, english.Plural(e.Edits, "file", ""))
	}
}

func withSudo(e event.Edit) string {
	if e.Sudo {
		return ", with sudo"
	}
	return ""
}

func (p *agentProgress) question(q event.Approval) {
	p.shown = true
	p.line(styleYellow, "This needs your approval, as %s:", q.Who())
	for _, e := range q.Edits {
		verb := "Edit"
		if e.Creates {
			verb = "Create"
		}
		p.line(styleBold, "  %s %s%s", verb, e.Path, withSudo(e))
		p.diff(e.Diff)
	}
	for _, c := range q.Commands {
		p.line(styleBold, "  Run %s", c.Line)
		for _, target := range c.Targets {
			p.line(styleYellow, "      %s", target)
		}
		reason := c.Verdict.Reason
		if c.Verdict.Level == gate.ReadOnly {
			reason = string(gate.ReadOnly)
		}
		p.line(styleDim, "      %s", strings.TrimSpace(c.Purpose+" ("+reason+")"))
		if note := c.UndoNote(); note != "" {
			p.line(styleDim, "      It %s.", note)
		}
	}
	for _, c := range q.Calls {
		p.line(styleBold, "  Use %s %s", c.Tool, c.Arguments)
		p.line(styleDim, "      (%s)", cmp.Or(c.Verdict.Reason, string(c.Verdict.Level)))
	}
}

func (p *agentProgress) diff(rows []event.DiffLine) {
	for _, row := range rows {
		switch row.Kind {
		case event.DiffAdded:
			p.line(styleGreen, "  %5d + %s", row.Number, row.Text)
		case event.DiffRemoved:
			p.line(styleRed, "  %5d - %s", row.Number, row.Text)
		case event.DiffSame:
			p.line(styleDim, "  %5d   %s", row.Number, row.Text)
		default:
			p.line(styleDim, "        (%s)", row.Text)
		}
	}
}

func (p *agentProgress) edited(e event.Edited) {
	if e.Error != "" {
		p.line(styleRed, "%s was not edited: %s", e.Path, e.Error)
		return
	}
	p.line(styleBold, "Edited %s%s", e.Path, withSudo(e.Edit))
	if !p.shown {
		p.diff(e.Diff)
	}
}

// changed shows the start of what a command did to its files.
func (p *agentProgress) changed(files []event.Edit) {
	const mostFiles, mostRows = 5, 12
	for _, file := range files[:min(len(files), mostFiles)] {
		p.line(styleDim, "  changed %s", file.Path)
		p.diff(file.Diff[:min(len(file.Diff), mostRows)])
	}
	if len(files) > mostFiles {
		p.line(styleDim, "  and %d more", len(files)-mostFiles)
	}
}

func (p *agentProgress) output(text string) {
	for piece := range strings.Lines(text) {
		if p.lines > glimpseLines {
			return
		}
		if len(p.partial) <= glimpseWidth {
			p.partial += strings.TrimSuffix(piece, "\n")
		}
		if !strings.HasSuffix(piece, "\n") {
			return
		}
		p.lines++
		if p.lines > glimpseLines {
			p.partial = "…"
		} else if len(p.partial) > glimpseWidth {
			p.partial = strings.ToValidUTF8(p.partial[:glimpseWidth], "") + "…"
		}
		p.line(styleDim, "  │ %s", p.partial)
		p.partial = ""
	}
}

func (p *agentProgress) endLine() {
	if p.partial != "" {
		p.output("\n")
	}
}

func (p *agentProgress) actionEnded(s *event.Step) {
	if s == nil || s != p.current { // it was a job, whose end has a line of its own
		return
	}
	if _, isCall := s.Event.(event.ToolStarted); isCall {
		p.output(s.Detail)
	}
	p.endLine()
	style := styleDim
	if s.State != event.Succeeded {
		style = styleRed
	}
	p.line(style, "  %s · %.1f s", s.Result(), s.Seconds)
}
