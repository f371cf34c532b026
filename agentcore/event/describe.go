package event

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

var choiceTitles = map[Choice]string{
	AllowOnce: "Allowed once", AllowNext: "Allowed the next step only", AllowRun: "Allowed for this run", Revise: "Commands edited",
	AllowHere: "Allowed from now on in this folder", AllowOnHost: "Allowed from now on on this host",
	AllowTool: "Allowed the tool from now on",
}

// describe returns the step that an event begins. It has no Title if the event begins none.
func (t *Transcript) describe(e Event) Step {
	switch e := e.(type) {
	case Unsandboxed:
		return Step{Title: "No sandbox", Text: e.Reason}
	case Replied:
		step := Step{Title: "The model replied", Seconds: e.Seconds, Tokens: e.Prompt + e.Completion, Text: e.Warning, Detail: e.Reasoning}
		if e.FellBackFrom != "" {
			step.Title = fmt.Sprintf("%s replied, in place of %s", e.Profile, e.FellBackFrom)
		}
		return step
	case PromptContext:
		return Step{Title: "Sent along", Text: e.Sources.Summary(), Detail: e.Sources.Listing()}
	case Notice:
		return Step{Title: "Note", Text: e.Text}
	case Intent:
		return Step{Title: "Step", Text: e.Summary}
	case UserSaid:
		return Step{Title: "You said", Text: e.Text}
	case Summarised:
		count := english.Plural(e.Messages, "earlier message", "")
		return Step{Title: "Summarised", Text: count + ", as the context was full", Detail: e.Text}
	case Approval:
		return Step{Title: "Approval needed", Detail: e.Listing()}
	case Answered:
		return Step{Title: cmp.Or(choiceTitles[e.Choice], "Declined"), Text: e.Reason}
	case InstructionsFound:
		return Step{Title: "Found instructions", Text: e.Name}
	case InstructionsAnswered:
		return Step{Title: fileTitles[e.Choice], Text: e.Name}
	case Extended:
		return Step{Title: "More turns granted", Text: fmt.Sprint("up to ", e.MaxTurns)}
	case PasswordNeeded:
		return Step{Title: "Asked for the sudo password"}
	case Paused:
		return Step{Title: "Paused"}
	case Resumed:
		return Step{Title: "Resumed"}
	case CommandChanged:
		var listing strings.Builder
		for _, file := range e.Files {
			listing.WriteString(file.Path + "\n" + file.Listing())
		}
		return Step{Title: "It changed " + english.Plural(len(e.Files), "file", ""), Detail: listing.String()}
	case JobStarted:
		return Step{Title: fmt.Sprintf("Job %d goes on", e.Number), Text: e.Line}
	case JobEnded:
		return Step{Title: fmt.Sprintf("Job %d %s", e.Number, e.Result), Text: e.Line}
	}
	if step := describeAction(e); step.Title != "" {
		return step
	}
	return t.describePlanning(e)
}

func describeAction(e Event) Step {
	switch e := e.(type) {
	case CommandStarted:
		return Step{State: Working, Title: "Command: " + cmp.Or(e.Purpose, string(e.Category)), Command: e.Line, Targets: e.Targets}
	case CommandSkipped:
		return Step{State: Skipped, Title: "Not run", Command: e.Line, Targets: e.Targets, Text: e.Reason}
	case ToolStarted:
		return Step{State: Working, Title: "Tool: " + e.Tool, Command: e.Line()}
	case ToolSkipped:
		return Step{State: Skipped, Title: "Not run", Command: e.Line(), Text: e.Reason}
	case Edited:
		if e.Error != "" {
			return Step{State: Unsuccessful, Title: "Not edited: " + e.Path, Text: e.Error}
		}
		return Step{State: Succeeded, Title: "Edited " + e.Path, Detail: e.Listing()}
	case Evidence:
		return Step{Title: e.Title(), Text: e.Summary(), Detail: e.Listing()}
	case Researched:
		step := Step{State: Succeeded, Title: "Web research", Text: e.Summary(), Detail: e.Listing()}
		if e.Failures() > 0 {
			step.State = Unsuccessful
		}
		return step
	}
	return Step{}
}

func (t *Transcript) describePlanning(e Event) Step {
	var lines []string
	switch e := e.(type) {
	case Questions:
		for _, q := range e.Questions {
			lines = append(lines, q.Text)
		}
		return Step{Title: "Questions", Text: numbered(lines)}
	case Clarified:
		for i, answer := range e.Answers[:min(len(e.Answers), len(t.questions))] {
			lines = append(lines, t.questions[i].Text+" "+cmp.Or(answer, "(left to the agent)"))
		}
		return Step{Title: "Answers", Text: numbered(e.Answers), Detail: strings.Join(lines, "\n")}
	case Options:
		for _, o := range e.Options {
			lines = append(lines, strings.Join(append([]string{o.Title + ": " + o.Summary}, o.Details()...), "\n   "))
		}
		return Step{Title: "Options", Text: numbered(lines)}
	case Pick:
		if e.Option < 1 || e.Option > len(t.options) || e.Cancel {
			return Step{Title: "Chose no option", Text: e.Idea}
		}
		return Step{Title: fmt.Sprint("Chose option ", e.Option), Text: e.Idea, Detail: t.options[e.Option-1].Title}
	case Plan:
		return Step{Title: "Plan", Text: e.Markdown()}
	case Acceptance:
		if e.Implement {
			return Step{Title: "Plan accepted", Text: e.Feedback}
		}
		return Step{Title: "Plan not carried out", Text: e.Feedback}
	}
	return Step{}
}

func numbered(items []string) string {
	var b strings.Builder
	for i, item := range items {
		fmt.Fprintf(&b, "%d. %s\n", i+1, item)
	}
	return strings.TrimSpace(b.String())
}

// Line is the call on one line.
func (c Call) Line() string {
	lines := strings.Split(c.Shown(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.TrimSpace(c.Tool + " " + strings.Join(lines, " "))
}

// Listing is the edit's diff, with a sign before each row.
func (e Edit) Listing() string {
	signs := map[DiffKind]string{DiffAdded: "+", DiffRemoved: "-", DiffSame: " ", DiffNote: `\ `}
	var b strings.Builder
	for _, row := range e.Diff {
		b.WriteString(signs[row.Kind] + row.Text + "\n")
	}
	return b.String()
}

// Listing is all that the step would do, in order.
func (a Approval) Listing() string {
	var b strings.Builder
	for _, edit := range a.Edits {
		b.WriteString("edit " + edit.Path + "\n" + edit.Listing())
	}
	for _, c := range a.Commands {
		b.WriteString("$ " + c.Line + "\n")
	}
	for _, c := range a.Calls {
		b.WriteString(c.Line() + "\n")
	}
	return b.String()
}

// Size counts the step's edits, commands and calls.
func (a Approval) Size() int { return len(a.Edits) + len(a.Commands) + len(a.Calls) }

// Rememberable names the approvals that AllowHere would remember.
func (a Approval) Rememberable() (rules []string) {
	for _, c := range a.Commands {
		if c.Rememberable != "" && !slices.Contains(rules, c.Rememberable) {
			rules = append(rules, c.Rememberable)
		}
	}
	return rules
}

// RememberableTools names the tools that AllowTool would allow.
func (a Approval) RememberableTools() (tools []string) {
	for _, c := range a.Calls {
		if c.Rememberable && !slices.Contains(tools, c.Tool) {
			tools = append(tools, c.Tool)
		}
	}
	return tools
}

// Who is like [Probed.Who].
func (a Approval) Who() string { return Probed{User: a.User, Host: a.Host, Place: a.Place}.Who() }
