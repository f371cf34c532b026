package agentcmd

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/tool"
	"hearth/cmd/hearth/internal/console"
	"hearth/store/policy"
)

// Dialogue puts a run's questions to the person at the terminal.
type Dialogue struct {
	Progress *Progress
	Lines    chan string
	wanted   chan struct{}
	// unseen is true when events are printed as JSON, so the user has not seen the question yet.
	unseen bool
}

// NewDialogue returns a dialogue that prints through progress and reads answers from in.
func NewDialogue(progress *Progress, terminal io.Reader, unseen bool) Dialogue {
	d := Dialogue{progress, make(chan string), make(chan struct{}, 1), unseen}
	if file, ok := terminal.(*os.File); ok {
		terminal = console.ByteReader{File: file} // a password may be the next line
	}
	// One reader serves all questions, so that one that timed out cannot swallow the next one's answer.
	go func() {
		defer close(d.Lines)
		for in := bufio.NewReader(terminal); ; {
			<-d.wanted
			line, err := in.ReadString('\n')
			if err != nil {
				return
			}
			select {
			case <-d.wanted:
			default:
			}
			d.Lines <- line
		}
	}()
	return d
}

// Attended implements agent.Approver.
func (Dialogue) Attended() bool { return true }

func (d Dialogue) repeat(question event.Event) {
	if d.unseen {
		d.Progress.show(question)
	}
}

// Read shows a prompt and reads one line. It returns "" and false if the input or ctx has ended.
func (d Dialogue) Read(ctx context.Context, prompt string) (string, bool) {
	d.Progress.Status.Clear()
	fmt.Fprint(d.Progress.out, prompt)
	select {
	case d.wanted <- struct{}{}:
	default:
	}
	select {
	case line, ok := <-d.Lines:
		if ok {
			return strings.TrimSpace(line), true
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(d.Progress.out)
	return "", false
}

// Review implements agent.Approver.
func (d Dialogue) Review(ctx context.Context, a event.Approval) (agent.Response, error) {
	return d.review(ctx, a), nil
}

func (d Dialogue) review(ctx context.Context, a event.Approval) agent.Response {
	d.repeat(a)
	prompt := "Allow? [y] once, "
	if a.Size() > 1 {
		prompt += "[s] next step only, "
	}
	if policy.InForce().Allows(policy.Unasked) && a.NotWholeRun == "" {
		prompt += "[a] all for this run, "
	}
	rules := a.Rememberable()
	if len(rules) > 0 {
		prompt += "[f] always `" + strings.Join(rules, "`, `") + "` in this folder, "
	}
	if len(rules) > 0 && a.Remote {
		prompt += "[h] or on this host, "
	}
	tools := a.RememberableTools()
	if len(tools) > 0 {
		prompt += "[t] always " + strings.Join(tools, ", ") + ", "
	}
	if len(a.Commands) > 0 {
		prompt += "[e] edit, "
	}
	for {
		answer, _ := d.Read(ctx, prompt+"[r] no, with a reason, [N] no: ")
		switch strings.ToLower(answer) {
		case "y", "yes":
			return agent.Response{Choice: event.AllowOnce}
		case "s", "step":
			return agent.Response{Choice: event.AllowNext}
		case "a", "all":
			if a.NotWholeRun == "" {
				return agent.Response{Choice: event.AllowRun}
			}
			d.Progress.Line(console.StyleDim, "Each step asks, since %s.", a.NotWholeRun)
		case "t", "tool":
			if len(tools) > 0 {
				return agent.Response{Choice: event.AllowTool}
			}
		case "f", "folder":
			if len(rules) > 0 {
				return agent.Response{Choice: event.AllowHere}
			}
		case "h", "host":
			if len(rules) > 0 && a.Remote {
				return agent.Response{Choice: event.AllowOnHost}
			}
		case "e", "edit":
			if lines := d.edit(ctx, a.Commands); len(lines) > 0 {
				return agent.Response{Choice: event.Revise, Commands: lines}
			}
		case "r", "reason":
			if reason, _ := d.Read(ctx, "Tell the model why, or what to do instead: "); reason != "" {
				return agent.Response{Choice: event.Decline, Reason: reason}
			}
		case "", "n", "no":
			return agent.Response{Choice: event.Decline}
		}
	}
}

func (d Dialogue) edit(ctx context.Context, commands []event.Command) map[int]string {
	lines := map[int]string{}
	for _, c := range commands {
		d.Progress.Line(console.StyleBold, "$ %s", c.Line)
		switch line, ok := d.Read(ctx, "New command (Enter keeps it, - takes it out): "); {
		case !ok:
			return nil
		case line == "-":
			lines[c.ID] = ""
		case line != "":
			lines[c.ID] = line
		}
	}
	return lines
}

// Extend implements agent.Approver.
func (d Dialogue) Extend(ctx context.Context, limit event.LimitReached) bool {
	answer, _ := d.Read(ctx, fmt.Sprintf("All %d turns are used. Allow %d more? [y] yes, [N] no, answer now: ", limit.Turns, limit.More))
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// Trust implements agent.Approver.
func (d Dialogue) Trust(ctx context.Context, found event.InstructionsFound) event.FileChoice {
	if found.Changed {
		d.Progress.Line(console.StyleYellow, "%s has changed since you last saw it:", found.Name)
	} else {
		d.Progress.Line(console.StyleYellow, "%s has instructions for agents:", found.Name)
	}
	for line := range strings.SplitSeq(found.Text, "\n") {
		d.Progress.Line(console.StylePlain, "│ %s", line)
	}
	for {
		answer, _ := d.Read(ctx, "Let the model take it as your instructions? [y] yes, [n] no, and do not ask again, [Enter] not now: ")
		switch strings.ToLower(answer) {
		case "y", "yes":
			return event.UseFile
		case "n", "no":
			return event.RefuseFile
		case "":
			return event.FileLater
		}
	}
}

// SettleJobs implements agent.Approver.
func (d Dialogue) SettleJobs(ctx context.Context, left event.JobsLeft) tool.JobChoice {
	if left.Answer != "" { // it often says what the jobs are for
		d.Progress.answer = left.Answer
		d.Progress.Status.Clear()
		fmt.Fprintln(d.Progress.out, left.Answer)
	}
	d.Progress.Line(console.StyleYellow, "Still running:")
	for _, job := range left.Jobs {
		d.Progress.Line(console.StyleBold, "  %s", job.Line)
	}
	for {
		answer, ok := d.Read(ctx, "[K] keep running, [s] stop, [w] wait: ")
		answer = strings.ToLower(answer)
		switch {
		case !ok:
			return tool.TidyJobs
		case answer == "" || answer == "k" || answer == "keep":
			return tool.KeepJobs
		case answer == "s" || answer == "stop":
			return tool.StopJobs
		case answer == "w" || answer == "wait":
			return tool.AwaitJobs
		}
	}
}
