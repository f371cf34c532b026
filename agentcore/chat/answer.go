package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/agent"
	"hearth/agentcore/conversation"
	"hearth/agentcore/web"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/ledger"
	"hearth/internal/sanitize"
	"hearth/internal/text"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// AnswerOptions configures one answer.
type AnswerOptions struct {
	// Why is the request's purpose, as recorded in the ledger.
	Why string
	// Rendered says that Markdown will be drawn. Otherwise the answer is for a
	// terminal, and a local model skips its reasoning.
	Rendered bool
	// Retracts is as for an inference.Request.
	Retracts bool
	// Dir, if set, is the local folder whose reference files are sent with the question.
	Dir string
	Web web.Choice
	// For is the role that answers if neither the chat nor its host has a profile. Empty is the text role.
	For inference.Use
	// On receives the answer as it streams, with text that is safe to display.
	On func(inference.Event)
}

// ErrEmpty says that the model replied with nothing.
var ErrEmpty = errors.New("the model gave no answer; ask again, or choose another profile")

// Answer asks the model to answer the last question, replacing any earlier answer. On an error, the Answer holds the error
// and the text received so far. A complete answer is replaced only by another complete one.
func (c *Chat) Answer(ctx context.Context, how AnswerOptions) (Answer, error) {
	start := time.Now()
	// An unfinished answer records its profile too, since the next question's profile depends on it. request reports any error.
	target, _ := c.target(cmp.Or(how.For, inference.ForText))
	asked := cmp.Or(target.Profile.Name, c.LastProfile())
	if !c.lastIsComplete() {
		_ = c.setAnswer(Answer{State: Answering, Profile: asked}) // settle reports a store that fails
	}
	sent, err := c.request(ledger.ForChat(gateway.AskOnce(ctx), c.Info().ID), how)
	reply := sent.Reply
	reply.Profile = cmp.Or(reply.Profile, asked)
	a := Answer{
		State: Complete, Text: sanitize.Strip(reply.Text), Reasoning: sanitize.Strip(reply.Reasoning),
		Profile: reply.Profile, Masked: reply.Masked,
		Seconds: time.Since(start).Seconds(), Notes: notes(reply, sent, err), Sources: sent.sources, Web: sent.Lookups,
	}
	if reply.FellBackFrom == "" {
		a.Model, a.Usage = c.Info().Model, usageOf(reply.Usage, target, sent.generating)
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
	if a.State != Complete && c.lastIsComplete() {
		all := c.Exchanges()
		earlier := all[len(all)-1].Answer
		earlier.Notes = append(slices.Clone(earlier.Notes), "this is still the earlier answer: "+cmp.Or(a.Error, "the retry was stopped"))
		return earlier, err
	}
	return c.finishAnswer(a), err
}

func (c *Chat) lastIsComplete() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.exchanges[len(c.exchanges)-1].Answer.State == Complete
}

// Target says where the chat's next question would go.
func (c *Chat) Target() (gateway.Target, error) { return c.target(inference.ForText) }

func (c *Chat) target(role inference.Use) (gateway.Target, error) {
	core, info := c.chats.Core, c.Info()
	route := inference.Request{Profile: info.Profile, Model: info.Model, For: role}
	if info.Profile == "" && info.Host != "" {
		var err error
		if route.Connection, err = core.Hosts.ProfileOf(info.Host); err != nil {
			return gateway.Target{}, err
		}
	}
	usual, err := core.Gateway.Choose(route)
	last := c.LastProfile()
	if err != nil || info.Profile != "" || last == "" || !usual.Profile.Masked() {
		return usual, err
	}
	// A changed default or role must not send a cloud what was said to a local model, or to a deleted profile that may have been local.
	earlier, err := core.Gateway.Choose(inference.Request{Profile: last, For: role})
	if err == nil && earlier.Profile.Masked() {
		return usual, nil
	}
	return earlier, err
}

// LastProfile names the profile that was asked last, or is empty.
func (c *Chat) LastProfile() string {
	for _, e := range slices.Backward(c.Exchanges()) {
		if e.Answer.Profile != "" {
			return e.Answer.Profile
		}
	}
	return ""
}

// outcome is the result of a request, and the context that was sent with it.
type outcome struct {
	agent.Answered
	sources gather.Sources
	notes   []string // about context that could not be sent
	// generating is the time from the first to the last chunk of the last reply.
	generating time.Duration
}

func (c *Chat) request(ctx context.Context, how AnswerOptions) (out outcome, err error) {
	core := c.chats.Core
	if err := core.Policy().Check(policy.Chat); err != nil {
		return out, err
	}
	var stopwatch stopwatch
	info, all, on := c.Info(), c.Exchanges(), stopwatch.watch(c.follow(how.On))
	last := all[len(all)-1]
	target, err := c.target(cmp.Or(how.For, inference.ForText))
	if err == nil && !info.Manual { // the manual may answer without a model
		err = core.Gateway.Refusal(target.Profile)
	}
	if err != nil {
		return out, err
	}
	c.readSecrets(ctx, how.Dir)
	extra, err := c.gather(ctx, all, target, how.Dir, false)
	if errors.Is(err, errNotInManual) {
		on(inference.Event{Kind: inference.EventText, Text: notInManual})
		out.Reply = inference.Reply{Text: notInManual, Finish: inference.FinishStop}
		return out, nil
	} else if err != nil {
		return out, err
	}

	if err := core.Gateway.Refusal(target.Profile); info.Manual && err != nil {
		return out, err
	}

	talk, masked := earlier(all)
	addExcerpts(talk, extra.sources)
	talk.Add(conversation.Part{Note: last.Question})
	question := agent.Question{
		Conversation: talk, Text: last.Question, System: instructions + extra.hint, To: target,
		Web: how.Web, Typed: typedAddresses(all), On: on,
		Route: inference.Request{
			Profile: target.Profile.Name, Model: info.Model, Why: how.Why, Secrets: c.Secrets(), Masked: masked + extra.masked(),
			SkipThinking: !how.Rendered, Retracts: how.Retracts,
		},
	}
	if info.Manual || last.Chart != "" {
		question.Web = web.Off
	}
	if how.Rendered {
		question.System += windowHints
	}
	if info.Language != "" {
		question.System += " Answer in " + info.Language + "."
	}
	question.System += extra.sources.Instructions()
	out.Answered, err = core.Agent.Answer(ctx, question)
	out.generating = stopwatch.elapsed()
	out.sources, out.notes = extra.sources, slices.Concat(extra.notes, out.Refusals)
	return out, err
}

// follow forwards events, and periodically stores the partial answer. The interval grows with the answer, so the total
// written stays linear in its length.
func (c *Chat) follow(on func(inference.Event)) func(inference.Event) {
	var sofar strings.Builder
	due, retrying := time.Now(), c.lastIsComplete()
	return func(e inference.Event) {
		e.Text = sanitize.Strip(e.Text)
		if on != nil {
			on(e)
		}
		switch e.Kind {
		case inference.EventRetract:
			sofar.Reset()
		case inference.EventText:
			sofar.WriteString(e.Text)
			if time.Now().After(due) && !retrying {
				_ = c.setAnswer(Answer{State: Answering, Text: sofar.String(), Profile: c.LastProfile()}) // as in Answer
				due = time.Now().Add(time.Second + time.Duration(sofar.Len())*20*time.Microsecond)
			}
		}
	}
}

func notes(reply inference.Reply, sent outcome, err error) (notes []string) {
	if reply.FellBackFrom != "" && reply.Text != "" {
		notes = append(notes, fmt.Sprintf("this answer is from %s, in place of %s", reply.Profile, reply.FellBackFrom))
	}
	if err != nil {
		return notes
	}
	notes = append(notes, sent.notes...)
	if sent.Loss.Replies > 0 {
		dropped := english.Plural(sent.Loss.Replies, "exchange", "")
		notes = append(notes, fmt.Sprintf("the chat is too long for the model, which did not see the first %s", dropped))
	}
	if sent.Loss.Shown < sent.Loss.Input {
		notes = append(notes, fmt.Sprintf("the input was cut to fit the model: it saw the start and end, %s of %s",
			humanize.Bytes(uint64(sent.Loss.Shown)), humanize.Bytes(uint64(sent.Loss.Input))))
	}
	if reply.Finish != inference.FinishStop && reply.Text != "" {
		notes = append(notes, fmt.Sprintf("the answer may be incomplete: the model stopped because of %q", text.Line(string(reply.Finish))))
	}
	if reply.Warning != "" {
		notes = append(notes, reply.Warning)
	}
	return notes
}
