package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/ask"
)

// consents holds the user's answers to fallbacks, by the profile that failed.
type consents struct {
	mu      sync.Mutex
	answers map[string]error
}

type consentsKey struct{}

// AskOnce returns a context in which the user's answer to a fallback holds for
// all later requests, as it should for the turns of one run.
func AskOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, consentsKey{}, &consents{answers: map[string]error{}})
}

// attempt is a request that failed.
type attempt struct {
	profile profile.Profile
	reply   inference.Reply
	err     error
}

// fallBack sends req to the failed profile's fallback. If there is none or the user declines, it returns the first
// error, so that the caller can still shrink the request.
func (g *Gateway) fallBack(ctx context.Context, first attempt, req inference.Request, on func(inference.Event)) (inference.Reply, error) {
	p, err := g.profiles.Find(first.profile.Fallback)
	if err != nil || p.Leaves() && g.settings().Privacy.Offline {
		return first.reply, first.err
	}
	if err := g.checkInput(p, inference.Request{Messages: historyFor(p, req), Tools: req.Tools}); err != nil {
		if _, overflow := errors.AsType[*inference.OverflowError](first.err); overflow {
			return first.reply, err // the request may fit the fallback once it is shrunk to that size
		}
		return first.reply, first.err
	}
	switch err := consent(ctx, first, p); {
	case ctx.Err() != nil:
		return first.reply, ctx.Err()
	case errors.Is(err, ask.ErrNobody):
		return first.reply, fmt.Errorf("%w (the fallback %q was not used, as nobody could be asked)", first.err, p.Name)
	case err != nil:
		return first.reply, first.err
	}
	if first.reply.Text != "" {
		on(inference.Event{Kind: inference.EventRetract, Text: fmt.Sprintf("%s failed, so %s answers instead", first.profile.Name, p.Name)})
	}
	on(inference.Event{Kind: inference.EventStatus, Text: "asking " + p.Name})
	req.Why = fmt.Sprintf("%s, in place of %s", req.Why, first.profile.Name)
	reply, err := g.chat(ctx, p, "", req, on)
	reply.FellBackFrom = first.profile.Name
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s failed (%s), and so did its fallback: %w", first.profile.Name, first.err.Error(), err)
	}
	return reply, err
}

func consent(ctx context.Context, first attempt, to profile.Profile) error {
	if first.profile.FallbackUnasked {
		return nil
	}
	known, ok := ctx.Value(consentsKey{}).(*consents)
	if !ok {
		known = &consents{answers: map[string]error{}}
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	key := first.profile.Name + "\n" + to.Name
	if answer, ok := known.answers[key]; ok {
		return answer
	}
	where := "It stays on this computer."
	if to.Masked() {
		where = fmt.Sprintf("It goes to %s, with recognised secrets masked.", destination(to))
	} else if to.Via != "" {
		where = fmt.Sprintf("It goes to your trusted host %s, with nothing masked.", to.Via)
	}
	_, err := ask.From(ctx).Ask(ctx, ask.Question{
		Kind: ask.Confirm, Title: fmt.Sprintf("Send the request to %s instead?", to.Name), Accept: "Send",
		Problem: fmt.Sprintf("%s could not answer: %v", first.profile.Name, first.err), Text: where,
	})
	known.answers[key] = err
	return err
}
