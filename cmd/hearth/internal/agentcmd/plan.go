package agentcmd

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/cmd/hearth/internal/console"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [--profile NAME] [--host HOST] [-F FILE] [--yes | --read-only] [--json] GOAL",
		Short: "Work out a plan with a model, and then let the agent carry it out",
		Long: "The model asks what it needs to know, offers options, and writes a plan. Nothing is done before you accept that.\n" +
			"--yes takes the recommended option and carries the plan out; --read-only only prints it.\n\n" +
			"Exit status: as for agent.",
		Example: "  hearth plan move this site from Apache to nginx\n  hearth plan --read-only upgrade PostgreSQL > plan.md",
	}
	a.runFlags(cmd, event.Planning)
	return a.SSHConfigFlag(cmd)
}

// decidePlans answers the questions about a plan that the flags have already decided.
func decidePlans(approver agent.Approver, mode agent.Mode) agent.Approver {
	switch {
	case mode == agent.ReadOnly:
		return decidedPlans{approver, event.Acceptance{Keep: true}}
	case mode == agent.ApproveAll && !approver.Attended():
		return decidedPlans{approver, event.Acceptance{Implement: true}}
	}
	return approver
}

type decidedPlans struct {
	agent.Approver
	verdict event.Acceptance
}

func (d decidedPlans) Accept(context.Context, event.Plan) (event.Acceptance, error) {
	return d.verdict, nil
}

func (p *Progress) planning(shown event.Event) {
	switch e := shown.(type) {
	case event.Options:
		for _, reason := range e.Reasons {
			p.Line(console.StyleDim, "%s", reason)
		}
		for i, o := range e.Options {
			note := ""
			if i == 0 {
				note = " (recommended)"
			}
			p.Line(console.StyleBold, "%d. %s%s", i+1, o.Title, note)
			p.Line(console.StylePlain, "   %s", o.Summary)
			for _, detail := range o.Details() {
				p.Line(console.StyleDim, "   %s", detail)
			}
		}
	case event.Plan:
		p.answer = e.Markdown()
		p.Line(console.StyleYellow, "The plan:")
		for line := range strings.SplitSeq(p.answer, "\n") {
			p.Line(console.StylePlain, "%s", strings.TrimRight("  "+line, " "))
		}
		if e.Sudo {
			p.Line(console.StyleDim, "  It needs sudo.")
		}
	}
}

// Clarify implements agent.Approver.
func (d Dialogue) Clarify(ctx context.Context, q event.Questions) (answers []string) {
	for _, question := range q.Questions {
		d.Progress.Line(console.StyleYellow, "%s", question.Text)
		for i, choice := range question.Choices {
			d.Progress.Line(console.StylePlain, "  %d. %s", i+1, choice)
		}
		answer, ok := d.Read(ctx, "Your answer, or Enter to leave it to the model: ")
		if !ok {
			break
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(question.Choices) {
			answer = question.Choices[n-1]
		}
		answers = append(answers, answer)
	}
	return answers
}

// Choose implements agent.Approver.
func (d Dialogue) Choose(ctx context.Context, o event.Options) event.Pick {
	d.repeat(o)
	for {
		answer, ok := d.Read(ctx, "Which? A number [1], your own idea, [0] as asked, [q] quit: ")
		n, err := strconv.Atoi(answer)
		switch {
		case !ok || strings.EqualFold(answer, "q"):
			return event.Pick{Cancel: true}
		case answer == "":
			return event.Pick{Option: 1}
		case err != nil:
			return event.Pick{Idea: answer}
		case n >= 0 && n <= len(o.Options):
			return event.Pick{Option: n}
		}
	}
}

// Accept implements agent.Approver.
func (d Dialogue) Accept(ctx context.Context, plan event.Plan) (event.Acceptance, error) {
	d.repeat(plan)
	for {
		answer, _ := d.Read(ctx, "Implement? [y] yes, [c] change it, [k] only keep the plan, [N] no: ")
		switch strings.ToLower(answer) {
		case "y", "yes":
			return event.Acceptance{Implement: true}, nil
		case "k", "keep":
			return event.Acceptance{Keep: true}, nil
		case "c", "change":
			if feedback, _ := d.Read(ctx, "What should change? "); feedback != "" {
				return event.Acceptance{Feedback: feedback}, nil
			}
		case "", "n", "no":
			return event.Acceptance{}, nil
		}
	}
}
