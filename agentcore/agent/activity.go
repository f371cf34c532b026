package agent

import (
	"fmt"
	"time"

	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/internal/text"
)

// activity tracks one request, and reports what the model is doing.
type activity struct {
	emit func(event.Event)
	// stream, if set, shows the reply itself.
	stream func(inference.Event)

	asked   time.Time     // when the model got the prompt
	reading time.Duration // time to the first token
	calling string
	pieces  int // chunks of the reply; a local server sends one per token
	shown   time.Time
}

func (a *activity) follow(e inference.Event) {
	if e.Kind == inference.EventStatus {
		a.emit(event.Waiting{Text: text.Line(e.Text)})
		if !e.Reading {
			a.asked = time.Now() // the wait before this was not spent on the prompt
		}
		return
	}
	if a.reading == 0 {
		a.reading, a.shown = time.Since(a.asked), time.Now()
	}
	a.pieces++
	doing := "writing"
	switch {
	case e.Kind == inference.EventToolCall:
		doing = text.Line("preparing a call of " + e.Text)
		if e.Text != a.calling {
			a.calling = e.Text
			a.emit(event.Waiting{Text: doing})
		}
	case a.stream != nil:
		a.stream(e)
		return
	case e.Kind == inference.EventReasoning:
		doing = "reasoning"
	}
	if time.Since(a.shown) >= time.Second {
		a.shown = time.Now()
		a.emit(event.Waiting{Text: fmt.Sprintf("%s, about %d tokens so far", doing, a.pieces)})
	}
}
