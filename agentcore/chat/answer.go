package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore"
	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/inference/profile"
	"hearth/internal/inert"
	"hearth/store/policy"
)

// Asking says how an answer is wanted.
type Asking struct {
	// Why is what the ledger calls the request.
	Why string
	// Rendered says that Markdown will be drawn. Otherwise the answer is for a
	// terminal, and a local model skips its reasoning.
	Rendered bool
	// Retracts is as for an inference.Request.
	Retracts bool
	// Dir, if set, is the folder of this computer whose reference files go along.
	Dir string
	Web agentcore.Web
	// For is the role that answers if neither the chat nor its host has a profile. Empty is the text role.
	For inference.Use
	// On gets the answer as it comes, with text that is safe to display.
	On func(inference.Event)
}

// ErrEmpty says that the model replied with nothing.
var ErrEmpty = errors.New("the model gave no answer; ask again, or choose another profile")

// Answer has the model answer the last question, in place of any answer that
// it has. The error is also in the Answer, which holds whatever had come.
func (c *Chat) Answer(ctx context.Context, how Asking) (Answer, error) {
	start := time.Now()
	_ = c.setAnswer(Answer{State: Answering}) // settle reports a store that fails
	reply, sent, err := c.request(ledger.ForChat(gateway.AskOnce(ctx), c.Info().ID), how)
	a := Answer{
		State: Complete, Text: inert.Strip(reply.Text), Reasoning: inert.Strip(reply.Reasoning), Profile: reply.Profile, Masked: reply.Masked,
		Seconds: time.Since(start).Seconds(), Notes: notes(reply, sent, err), Sources: sent.sources, Web: sent.web,
	}
	if err == nil && reply.Text == "" {
		err = ErrEmpty
	}
	switch {
	case err != nil && ctx.Err() != nil:
		a.State = Stopped
	case err != nil:
		a.State, a.Error = Failed, text.Clean(err.Error())
	default:
		c.ensureChart(&a)
	}
	return c.settle(a), err
}

// Target says where the chat's next question would go.
func (c *Chat) Target() (gateway.Target, error) { return c.target(inference.ForText) }

func (c *Chat) target(role inference.Use) (gateway.Target, error) {
	core, info := c.book.Core, c.Info()
	route := inference.Request{Profile: info.Profile, For: role}
	if info.Profile == "" && info.Host != "" {
		var err error
		if route.Connection, err = core.Hosts.ProfileOf(info.Host); err != nil {
			return gateway.Target{}, err
		}
	}
	return core.Gateway.Choose(route)
}

func (c *Chat) request(ctx context.Context, how Asking) (reply inference.Reply, sent fitted, err error) {
	if err := c.book.Core.Policy().Check(policy.Chat); err != nil {
		return reply, sent, err
	}
	info, all, door := c.Info(), c.Exchanges(), c.book.Core.Gateway
	target, err := c.target(cmp.Or(how.For, inference.ForText))
	if err != nil {
		return reply, sent, err
	}
	door.ReadSecrets(ctx)
	secretfile.ReadFolder(c.Secrets(), how.Dir)
	along, err := c.gather(ctx, all, target, how.Dir, false)
	if errors.Is(err, errNotInManual) {
		c.follow(how.On)(inference.Event{Kind: inference.EventText, Text: notInManual})
		return inference.Reply{Text: notInManual, Finish: inference.FinishStop}, sent, nil
	} else if err != nil {
		return reply, sent, err
	}
	if sent.web, err = c.research(ctx, all, target, how, func(why string) { along.notes = append(along.notes, why) }); err != nil {
		return reply, sent, err
	} else if len(sent.web) > 0 {
		along.hint += " " + agentcore.WebHint
	}
	all = withFindings(withSources(all, along.Sources), sent.web)
	p, masker, system := target.Profile, c.masker(), instructions+along.hint
	req := inference.Request{Profile: p.Name, Why: how.Why, Secrets: c.Secrets(), SkipThinking: !how.Rendered, Retracts: how.Retracts}
	if how.Rendered {
		system += windowHints
	}
	if info.Language != "" {
		system += " Answer in " + info.Language + "."
	}
	system += along.Instructions()
	if p.Provider == profile.Local {
		req.MaxTokens = replyTokens(target.ContextSize) // a small model can repeat itself for ever
	}
	room, tries := roomIn(target.ContextSize), 2
	var beforeCut *mask.Masker
	if p.Masked() || p.Fallback != "" {
		beforeCut = masker
	}
	if p.Fallback != "" {
		room, tries = math.MaxInt32, 3 // the fallback may have room for all of it
	}
	on := c.follow(how.On)
	for ; tries > 0; tries-- {
		next := fit(system, all, room, beforeCut)
		if sent.messages != nil && next.size() >= sent.size() {
			break // the question alone is too long
		}
		next.web = sent.web
		sent = next
		sent.sources, sent.notes = along.Sources, along.notes
		req.Messages, req.Masked = sent.messages, sent.masked+along.masked()
		reply, err = door.Chat(ctx, req, on)
		overflow, ok := errors.AsType[*inference.OverflowError](err)
		if !ok {
			break
		}
		room = shrunk(overflow, sent.size())
	}
	return reply, sent, err
}

// follow passes events on, and now and then stores the answer so far. The
// pauses grow with the answer, which keeps the writing linear in its length.
func (c *Chat) follow(on func(inference.Event)) func(inference.Event) {
	var sofar strings.Builder
	due := time.Now()
	return func(e inference.Event) {
		e.Text = inert.Strip(e.Text)
		if on != nil {
			on(e)
		}
		switch e.Kind {
		case inference.EventRetract:
			sofar.Reset()
		case inference.EventText:
			if sofar.WriteString(e.Text); time.Now().After(due) {
				_ = c.setAnswer(Answer{State: Answering, Text: sofar.String()}) // as in Answer
				due = time.Now().Add(time.Second + time.Duration(sofar.Len())*20*time.Microsecond)
			}
		}
	}
}

func notes(reply inference.Reply, sent fitted, err error) (notes []string) {
	if reply.FellBackFrom != "" && reply.Text != "" {
		notes = append(notes, fmt.Sprintf("this answer is from %s, in place of %s", reply.Profile, reply.FellBackFrom))
	}
	if err != nil {
		return notes
	}
	notes = append(notes, sent.notes...)
	if sent.dropped > 0 {
		notes = append(notes, fmt.Sprintf("the chat is too long for the model, which did not see the first %s", english.Plural(sent.dropped, "exchange", "")))
	}
	if sent.shown < sent.whole {
		notes = append(notes, fmt.Sprintf("the input was cut to fit the model: it saw the start and end, %s of %s",
			humanize.Bytes(uint64(sent.shown)), humanize.Bytes(uint64(sent.whole))))
	}
	if reply.Finish != inference.FinishStop && reply.Text != "" {
		notes = append(notes, fmt.Sprintf("the answer may be incomplete: the model stopped because of %q", text.Line(string(reply.Finish))))
	}
	if reply.Warning != "" {
		notes = append(notes, reply.Warning)
	}
	return notes
}
