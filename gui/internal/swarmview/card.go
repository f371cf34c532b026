package swarmview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Explain is the choice to decline with a reason.
const Explain event.Choice = "reason"

// answerDelay is how long a new card ignores answers, so that a click or a key meant for the previous card does not approve it.
const answerDelay = 400 * time.Millisecond

// cards is the state of the one question that is shown. It stays until it is answered, whatever other hosts propose meanwhile.
type cards struct {
	key    string
	place  int
	since  time.Time
	scroll widget.Scroll
	// rows show the proposal. The first mustSee of them have to be in view before it is allowed.
	rows    []layout.Widget
	mustSee int
}

// proposal returns the proposal that the card shows.
func (v *view) proposal() (swarm.Proposal, bool) {
	for _, p := range v.status.Proposals {
		if p.Key == v.cards.key && slices.Contains(p.Members, v.cards.place) {
			return p, true
		}
	}
	return swarm.Proposal{}, false
}

type choice struct {
	key event.Choice
	widget.MenuItem
}

func (v *view) choices() (all []choice) {
	shown := v.cards
	add := func(key event.Choice, action, label string, do func()) {
		all = append(all, choice{key, widget.MenuItem{Label: label, Hint: v.s.host.Hint(action), Do: func(layout.Context) {
			if time.Since(shown.since) >= answerDelay {
				do()
				v.refresh()
			}
		}}})
	}
	p, proposed := v.proposal()
	if !proposed {
		if v.status.Holding && shown.key == holdingKey {
			add(event.AllowOnce, "agent_allow_once", "Go on with the rest", v.live.Proceed)
			add(event.Decline, "agent_decline", "Stop here", func() { v.live.Stop(swarm.All) })
		}
		return all
	}
	answer := func(r agent.Response, places ...int) func() { return func() { v.live.Answer(p.Key, r, places...) } }
	decline := agent.Response{Choice: event.Decline}
	unread := shown.scroll.Seen() < shown.mustSee
	if unread {
		add(event.AllowOnce, "agent_allow_once", "Read on", func() {
			v.cards.scroll.ReadOn()
			v.cards.since = time.Now()
		})
	} else {
		allow := answer(agent.Response{Choice: event.AllowOnce}, shown.place)
		add(event.AllowOnce, "agent_allow_once", "Allow on "+v.status.Rows[shown.place].Host, allow)
	}
	if len(v.status.Rows) > 1 && !unread {
		add(event.AllowRun, "agent_allow_run", "Allow on all that propose this", func() { v.live.AllowEverywhere(p.Key) })
	}
	add(event.Decline, "agent_decline", "Decline", answer(decline, shown.place))
	add(Explain, "agent_decline_reason", "Reason…", func() {
		verb := "Decline on " + swarm.Hosts(len(p.Members))
		v.s.env.UI.AskText("Why not?", "Your reason, or what to do instead", "", verb, func(reason string) {
			answer(agent.Response{Choice: event.Decline, Reason: reason}, p.Members...)()
		})
	})
	if len(p.Members) > 1 {
		add("", "", fmt.Sprint("Decline on all ", len(p.Members)), answer(decline, p.Members...))
	}
	return all
}

const holdingKey = "holding"

func (v *view) cardActions() (items []widget.MenuItem) {
	for _, c := range v.choices() {
		items = append(items, c.MenuItem)
	}
	return items
}

func (v *view) answer(key event.Choice) {
	for _, c := range v.choices() {
		if c.key == key {
			c.Do(layout.Context{})
		}
	}
}

// card returns the question to show, in at most height pixels, or nil.
func (v *view) card(gtx layout.Context, height int) layout.Widget {
	ui, status := v.s.env.UI, v.status
	if _, still := v.proposal(); !still && len(status.Proposals) > 0 {
		v.cards = cards{key: status.Proposals[0].Key, place: status.Proposals[0].Members[0], since: time.Now()}
		v.cards.rows, v.cards.mustSee = agentpanel.StepRows(ui, status.Proposals[0].Approval)
	} else if !still && status.Holding && v.cards.key != holdingKey {
		v.cards = cards{key: holdingKey, since: time.Now(), rows: v.answerRows(status.Rows[status.First])}
	} else if !still && !status.Holding {
		v.cards = cards{}
		return nil
	}
	rows := v.cards.rows
	heading, about := v.holdingText()
	if p, ok := v.proposal(); ok {
		heading, about = v.proposalText(p)
	}
	var buttons []layout.Widget
	for i, c := range v.choices() {
		b := v.button(gtx, "card "+string(c.key), c.MenuItem)
		b.NoFocus = true
		if i == 0 {
			b.Kind = widget.Accent
		}
		buttons = append(buttons, b.Widget(ui))
	}
	return func(gtx layout.Context) layout.Dimensions {
		return widget.Card{Border: ui.NeedsYou}.Layout(gtx, ui, widget.Column(2*theme.Step,
			widget.Flow(2*theme.Step, 0, ui.Label(heading).Bold().In(ui.NeedsYou).Layout, ui.Label(about).In(ui.Dim).Lines(2).Layout),
			func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Max.Y = max(gtx.Dp(40), height-gtx.Dp(90))
				seen := v.cards.scroll.Seen()
				dims := v.cards.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions { return rows[i](gtx) })
				if v.cards.scroll.Seen() != seen {
					gtx.Execute(op.InvalidateCmd{}) // the buttons depend on what has been seen
				}
				return dims
			},
			widget.Flow(2*theme.Step, 2*theme.Step, buttons...),
		))
	}
}

func (v *view) holdingText() (heading, about string) {
	first := v.status.Rows[v.status.First]
	return fmt.Sprintf("%s was tried first: %s", first.Host, first.Verdict()), "The others wait for you."
}

func (v *view) proposalText(p swarm.Proposal) (heading, about string) {
	var others []string
	for _, place := range p.Members {
		if place != v.cards.place {
			others = append(others, v.status.Rows[place].Host)
		}
	}
	about = p.Summary
	if others != nil {
		about = "The very same is proposed on " + strings.Join(others, ", ") + "."
	}
	if n := len(v.status.Proposals) - 1; n > 0 {
		about += " " + english.Plural(n, "other step waits.", "other steps wait.")
	}
	return v.status.Rows[v.cards.place].Host + " needs your approval", about
}
