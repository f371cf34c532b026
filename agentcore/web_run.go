package agentcore

import (
	"context"
	"errors"

	"hearth/agentcore/internal/decision"
	"hearth/agentcore/internal/prompt"
	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/internal/ask"
)

const webOffer = `You may also use the web, for what this machine cannot tell you, in up to 3 turns:
{"summary":"…","action":"web_search","queries":["a few words, and nothing private"]}
{"summary":"…","action":"web_extract","url":"an address from the goal or from a result"}
` + WebHint

func (r *run) openWeb() {
	if r.open.web == nil {
		return
	}
	p, set := r.model.target.Profile, r.Gateway.Web()
	if r.Web.Allows(p, set) && (r.Web == WebOn || set.EveryRun || wantsWeb(r.Goal)) {
		r.web = newResearch(r.open.web, r.Goal, r.Goal, r.Secrets, func(status string) { r.emit(Waiting{status}) })
		r.web.allow = r.allowPage
		r.web.bars = func(reply inference.Reply) bool { return r.refuseWeb(r.Web.refusal(r.Gateway, reply)) }
	} else if r.Web == WebOn {
		r.refuseWeb(WebRefusal(p))
	}
}

// refuseWeb shows the reason, if there is one.
func (r *run) refuseWeb(why string) bool {
	if why != "" {
		r.emit(Notice{text.Line(sentence(why))})
	}
	return why != ""
}

func (r *run) allowPage(ctx context.Context, address string) (err error) {
	if r.Mode == ApproveAll {
		return nil
	}
	r.await(func() { err = askToRead(ctx, address) })
	if errors.Is(err, ask.ErrNobody) && r.Mode != ReadOnly {
		return stopError{Declined, "reading the page needs approval, and there is nobody to ask"}
	}
	return err
}

// browse is a turn that asks for the web.
func (r *run) browse(ctx context.Context, d decision.Decision) error {
	const unavailable = "Web search and web pages are unavailable. Go on with commands, or answer."
	switch {
	case r.web == nil:
		r.emit(Notice{"The model asked for the web, which is off for this run."})
		r.prompt.Say(unavailable)
		return nil
	case r.web.spent():
		r.emit(Notice{"The model asked for the web again, but its rounds are used up."})
		r.prompt.Say("The web lookups are used up. Go on with commands, or answer, and say what you could not look up.")
		return nil
	}
	if err := r.checkpoint(ctx); err != nil {
		return err
	}
	if r.web.bars(r.model.reply) {
		r.web = nil // or it would be offered again, and cost more turns
		r.prompt.Say(unavailable)
		return nil
	}
	found, err := r.web.round(ctx, d, r.prompt.Share(1))
	r.emit(found)
	found.tell(r.prompt)
	return err
}

// inquire is research for a question, where there is no loop to do it in.
func (r *run) inquire(ctx context.Context) (all Researched, err error) {
	if r.web != nil {
		r.converse(prompt.Researcher)
		err = r.web.inquire(ctx, r.prompt, r.Goal, func() (inference.Reply, error) { return r.ask(ctx, decision.ResearchSchema) }, func(round Researched) {
			r.emit(round)
			all.Lookups = append(all.Lookups, round.Lookups...)
		})
	}
	return all, err
}
