package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/protocol"
	"hearth/agentcore/protocol/decision"
	"hearth/inference"
	"hearth/internal/ask"
	"hearth/internal/text"
)

// If either limit is passed, the run proceeds with the goal as given.
const (
	estimateLimit = 2 * time.Minute
	pickLimit     = 10 * time.Minute
)

// planningRequest starts the side conversation in which the model plans. The main one gets only the result.
func (r *run) planningRequest() request {
	talk := r.conversation.Fork()
	talk.Add(conversation.Part{Note: "Goal: " + text.Clean(r.task.Goal), Keep: "goal"})
	return request{conversation: talk, system: r.promptForShell(planPrompt), protocol: protocol.Plain{}}
}

// askPlanner gets a reply in the form of a schema, retrying once if it is invalid.
func askPlanner[T any](ctx context.Context, r *run, q request, what string, schema []byte, parse func(string) (T, error)) (T, error) {
	q.schema = schema
	value, err := askUntilValid(ctx, r, q, what, func(reply inference.Reply) (T, error) { return parse(reply.Text) })
	q.conversation.AddReply(conversation.Reply{Text: r.model.reply.Text})
	return value, err
}

// plan works out a plan with the user, and carries it out if the user accepts it.
func (r *run) plan(ctx context.Context) (event.Ended, error) {
	q := r.planningRequest()
	answers, err := r.clarify(ctx, q)
	if err != nil {
		return event.Ended{}, err
	}
	r.Emit(event.Stage{Name: event.StageOptions})
	q.conversation.Say("Give the options.")
	options, err := askPlanner(ctx, r, q, "list of options", decision.OptionsSchema, decision.ParseOptions)
	if err != nil {
		return event.Ended{}, err
	}
	approach, err := r.pick(ctx, ctx, shownOptions(options))
	if err != nil {
		return event.Ended{}, err
	}
	q.conversation.Say(strings.TrimSpace(approach + "\nGive the plan."))
	plan, verdict, err := r.agreeOnPlan(ctx, q)
	if plan.Summary == "" && err != nil {
		return event.Ended{}, err
	}
	if err == nil && verdict.Implement {
		if err = r.preflight(ctx, plan); err == nil {
			r.task.MaxTurns = max(r.maxTurns(), len(plan.Steps)+2)
			approach := answers + "\nThe user accepted this plan. Carry it out:\n" + plan.Markdown() + "\n" + verdict.Feedback
			return r.act(ctx, strings.TrimSpace(approach))
		}
	}
	if err == nil && !verdict.Keep {
		err = event.Stop(event.Declined, "the plan was declined, and nothing was done")
	}
	r.sayGoal("Make a plan for this: ")
	r.conversation.AddReply(conversation.Reply{Text: plan.Markdown()})
	return event.Ended{Outcome: event.Done, Answer: plan.Markdown()}, err
}

// agreeOnPlan has the plan rewritten for as long as the user wants changes.
func (r *run) agreeOnPlan(ctx context.Context, q request) (plan event.Plan, verdict event.Acceptance, _ error) {
	for {
		r.Emit(event.Stage{Name: event.StagePlan})
		written, err := askPlanner(ctx, r, q, "plan", decision.PlanSchema, decision.ParsePlan)
		if err != nil {
			return event.Plan{}, verdict, err
		}
		plan = event.Plan{
			Summary: text.Line(written.Summary),
			Steps:   lines(written.Steps),
			Success: lines(written.Success),
			Risks:   lines(written.Risks),
		}
		plan.Sudo = written.Sudo || slices.ContainsFunc(plan.Steps, survey.UsesSudo)
		r.Emit(plan)
		r.await(func() { verdict, err = r.task.Approver.Accept(ctx, plan) })
		if errors.Is(err, ask.ErrNobody) {
			err = event.Stop(event.Declined, "the plan needs approval, and there is nobody to ask")
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return plan, verdict, err
		}
		verdict.Feedback = typed(verdict.Feedback)
		r.Emit(verdict)
		if verdict.Implement || verdict.Feedback == "" {
			return plan, verdict, nil
		}
		q.conversation.Say("The user wants this changed: " + verdict.Feedback + "\nGive the plan again.")
	}
}

// preflight asks for the sudo password at once, so that the work is not interrupted for it.
func (r *run) preflight(ctx context.Context, plan event.Plan) error {
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	if r.place.Runner == nil { // the agent was disabled when planning began
		return errors.New("the plan was made without a look at the host; plan again")
	}
	if plan.Sudo && r.task.Mode != ReadOnly {
		return r.authenticate(ctx, "the plan")
	}
	return nil
}

// clarify asks the model's questions, and returns the answers in the form that the model got them.
func (r *run) clarify(ctx context.Context, q request) (string, error) {
	if !r.task.Approver.Attended() {
		return "", nil
	}
	r.Emit(event.Stage{Name: event.StageQuestions})
	q.conversation.Say("Give your questions.")
	written, err := askPlanner(ctx, r, q, "list of questions", decision.QuestionsSchema, decision.ParseQuestions)
	if err != nil || len(written) == 0 {
		return "", err
	}
	var questions event.Questions
	for _, w := range written {
		questions.Questions = append(questions.Questions, event.Question{Text: text.Line(w.Question), Choices: lines(w.Choices)})
	}
	answers, err := r.askQuestions(ctx, questions)
	var told strings.Builder
	for i, answer := range answers {
		if answer != "" {
			fmt.Fprintf(&told, "Asked %q, the user said: %s\n", questions.Questions[i].Text, answer)
		}
	}
	q.conversation.Say(told.String() + "Decide whatever is still open yourself.")
	return told.String(), err
}

// offerOptions returns the approach that the user picked, if any. If the offer fails, the run proceeds without one.
func (r *run) offerOptions(ctx context.Context) (string, error) {
	if r.task.Offer != OfferAlways && r.task.Offer != OfferIfComplex {
		return "", nil
	}
	q := r.planningRequest()
	q.schema = decision.OptionsSchema
	if r.task.Offer == OfferAlways {
		q.conversation.Say("Give two or three options.")
	} else {
		q.schema = decision.EstimateSchema
		q.conversation.Say(`Most goals are simple: a question, a look around, a small fix. For those, reply {"options":[]}. ` +
			"Only if this one is risky or large, and can be reached in really different ways, give two or three options.")
	}
	if err := r.checkpoint(ctx); err != nil {
		return "", err
	}
	r.Emit(event.Stage{Name: event.StageOptions})
	estimating, stop := context.WithTimeout(ctx, estimateLimit)
	defer stop()
	reply, err := r.ask(estimating, q)
	var options decision.Options
	if err == nil {
		options, err = decision.ParseOptions(reply.Text)
	}
	if err != nil {
		if r.task.Offer == OfferAlways && ctx.Err() == nil {
			r.Emit(event.Notice{Text: text.Line(fmt.Sprintf("There are no options to offer (%v). Going ahead as asked.", err))})
		}
		return "", ctx.Err()
	}
	picking, stop := context.WithTimeout(ctx, pickLimit)
	defer stop()
	return r.pick(ctx, picking, shownOptions(options))
}

// pick waits for the user's choice until the patience context ends, and returns what to tell the model about it.
func (r *run) pick(ctx, patience context.Context, o event.Options) (string, error) {
	r.Emit(o)
	var picked event.Pick
	r.await(func() { picked = r.task.Approver.Choose(patience, o) })
	if ctx.Err() != nil {
		return "", ctx.Err()
	} else if patience.Err() != nil {
		picked = event.Pick{}
	}
	picked.Idea = typed(picked.Idea)
	if picked.Option < 0 || picked.Option > len(o.Options) {
		picked.Option = 0
	}
	r.Emit(picked)
	if picked.Cancel {
		return "", event.Stop(event.Cancelled, "no option was chosen, and nothing was done")
	}
	var told []string
	if picked.Option > 0 {
		chosen := o.Options[picked.Option-1]
		told = append(told, fmt.Sprintf("The user chose this approach: %s. %s Steps: %s",
			chosen.Title, chosen.Summary, strings.Join(chosen.Steps, "; ")))
	}
	if picked.Idea != "" {
		told = append(told, "The user's own idea: "+picked.Idea)
	}
	return strings.Join(told, "\n"), nil
}

func shownOptions(written decision.Options) event.Options {
	o := event.Options{Reasons: lines(written.Reasons)}
	for _, w := range written.Options {
		o.Options = append(o.Options, event.Option{
			Title: text.Line(w.Title), Summary: text.Line(w.Summary), Feasibility: text.Line(w.Feasibility),
			Steps: lines(w.Steps), Risks: lines(w.Risks), Prerequisites: lines(w.Prerequisites), Alternatives: lines(w.Alternatives),
		})
	}
	return o
}

// lines makes a model's list safe to show.
func lines(items []string) []string { return text.Lines(items, 30) }
