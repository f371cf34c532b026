package agentcore

import (
	"context"
	"strings"

	"hearth/agentcore/internal/decision"
	"hearth/agentcore/internal/prompt"
	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
)

// Inquiry is a question that the web may help to answer.
type Inquiry struct {
	To       gateway.Target
	Why      string
	Question string
	// Background is the conversation so far, and Typed the part of it that the user wrote.
	Background, Typed string
	Secrets           *mask.Known
	// Web is the user's choice, which also a fallback goes by.
	Web Web
	// Status names each wait. Refused, which may be nil, is told why a profile's lookup is not made.
	Status, Refused func(string)
}

// Research lets the model look up what it needs for an answer. That is a conversation of its own, so that
// any profile can have it, and the answer can still stream as text.
func (c *Core) Research(ctx context.Context, q Inquiry) (all Researched, _ error) {
	p := prompt.For(prompt.Researcher, q.To.ContextSize)
	if q.Background != "" {
		p.Data("What the question is about:", text.Clip(c.Gateway.MaskerFor(q.Secrets).Text(q.Background), p.Share(2)))
	}
	r := newResearch(c.Gateway, q.Question, q.Typed, q.Secrets, q.Status)
	r.bars = func(reply inference.Reply) bool {
		why := q.Web.refusal(c.Gateway, reply)
		if why != "" && q.Refused != nil {
			q.Refused(text.Line(why))
		}
		return why != ""
	}
	err := r.inquire(ctx, p, q.Secrets.HidePasswords(q.Question), func() (inference.Reply, error) {
		q.Status("deciding what to look up")
		request := inference.Request{Profile: q.To.Profile.Name, Why: q.Why, Schema: decision.ResearchSchema, Secrets: q.Secrets, Temperature: new(0.2)}
		request.Messages, request.MaxTokens = p.Fit()
		reply, err := c.Gateway.Chat(ctx, request, nil)
		p.Reply(reply.Text, reply.Usage.Prompt)
		return reply, err
	}, func(round Researched) { all.Lookups = append(all.Lookups, round.Lookups...) })
	return all, err
}

// inquire goes on until the model has enough. decide sends p, and adds the reply to it.
func (r *research) inquire(ctx context.Context, p *prompt.Prompt, question string, decide func() (inference.Reply, error), found func(Researched)) error {
	p.Say("Question: " + text.Clip(text.Clean(question), p.Share(2)))
	for !r.spent() {
		reply, err := decide()
		if err != nil {
			return err
		}
		d, _ := decision.Parse(reply.Text) // a model that answers in prose instead has seen no need to look
		if !d.Browses() || r.bars(reply) {
			break
		}
		before := len(r.cache)
		round, err := r.round(ctx, d, p.Share(1))
		if len(r.cache) == before && round.Failures() == 0 {
			break // it only repeats itself
		}
		if found(round); err != nil {
			return err
		}
		round.tell(p)
	}
	return nil
}

func (r Researched) tell(p *prompt.Prompt) {
	for _, l := range r.Lookups {
		p.Data("From the web:", l.Findings())
	}
}

// wantsWeb reports whether a goal speaks of something that is not on the machine.
func wantsWeb(goal string) bool {
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(goal), func(c rune) bool { return c < 'a' || c > 'z' }), " ") + " "
	for signal := range strings.SplitSeq("http,https,www,web,website,online,internet,search,research,look up,google,latest,newest,current,news,"+
		"docs,documentation,changelog,release notes,cve,advisory,download,version,known bug,known issue", ",") {
		if strings.Contains(words, " "+signal+" ") {
			return true
		}
	}
	return false
}
