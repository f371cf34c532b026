package gateway

import (
	"context"
	"math"
	"strings"
	"time"

	"hearth/inference"
	"hearth/inference/internal/think"
	"hearth/inference/profile"
)

// holdFor says how long the start of an answer is kept back, in case a
// </think> reveals it as reasoning.
func holdFor(p profile.Profile, req inference.Request) time.Duration {
	switch {
	case p.OpensThinking:
		return math.MaxInt64
	case p.Provider == profile.Local:
		return 0 // llama-server knows the template and separates them itself
	case req.Retracts:
		return 0
	}
	return 300 * time.Millisecond
}

// stream runs one request with reasoning kept apart. It reports whether the
// reply closed a tag that it had not opened.
func stream(
	ctx context.Context, via provider, req inference.Request, hold time.Duration, on func(inference.Event),
) (reply inference.Reply, unopened bool, err error) {
	events := make(chan inference.Event)
	go func() {
		defer close(events)
		reply, err = via.chat(ctx, req, func(e inference.Event) { events <- e })
	}()
	split := think.New(on)
	var release <-chan time.Time
	for {
		select {
		case <-release:
			split.Release()
		case e, open := <-events:
			if !open {
				reply.Text, reply.Reasoning = split.Close()
				return reply, split.Unopened(), err
			}
			if e.Kind == inference.EventText && release == nil {
				release = time.After(hold)
			}
			split.Write(e)
		}
	}
}

// streamWithEarlyEnd is like stream, but cancels the request once req.EndsEarly says so.
func streamWithEarlyEnd(
	ctx context.Context, via provider, req inference.Request, hold time.Duration, on func(inference.Event),
) (inference.Reply, bool, error) {
	if req.EndsEarly == nil {
		return stream(ctx, via, req, hold, on)
	}
	wanted, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var text strings.Builder
	var finish inference.Finish
	reply, unopened, err := stream(wanted, via, req, hold, func(e inference.Event) {
		on(e)
		if e.Kind == inference.EventRetract {
			text.Reset()
		} else if e.Kind == inference.EventText && finish == "" {
			text.WriteString(e.Text)
			finish = req.EndsEarly(text.String())
			if finish != "" {
				hangUp()
			}
		}
	})
	if finish != "" && ctx.Err() == nil {
		reply.Finish, err = finish, nil
	}
	return reply, unopened, err
}
