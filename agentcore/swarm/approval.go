package swarm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
)

// Proposal is a step that waits for approval, on all the hosts that propose exactly the same step.
type Proposal struct {
	// Approval is that of the first of them.
	event.Approval
	// Key identifies the step's commands and edits. Members are the row indexes of the hosts.
	Key     string
	Members []int
}

type proposal struct {
	event.Approval
	key    string
	answer chan agent.Response
}

// keyOf identifies an approval by everything except the model's own words.
func keyOf(a event.Approval) string {
	var key strings.Builder
	for _, e := range a.Edits {
		fmt.Fprintf(&key, "edit %q %t %t\n", e.Path, e.Creates, e.Sudo)
		for _, line := range e.Diff {
			fmt.Fprintf(&key, "%s %d %q\n", line.Kind, line.Number, line.Text)
		}
	}
	for _, c := range a.Commands {
		fmt.Fprintf(&key, "run %q\n", c.Line)
	}
	for _, c := range a.Calls {
		fmt.Fprintf(&key, "call %q %q\n", c.Tool, c.Arguments)
	}
	return key.String()
}

func (s *Swarm) proposals() (all []Proposal) {
	places := map[string]int{}
	for index, m := range s.members {
		if p := m.proposal; p != nil {
			if _, known := places[p.key]; !known {
				places[p.key], all = len(all), append(all, Proposal{Approval: p.Approval, Key: p.key})
			}
			group := &all[places[p.key]]
			group.Members = append(group.Members, index)
		}
	}
	return all
}

func (a *attempt) review(ctx context.Context, approval event.Approval) (response agent.Response) {
	p := &proposal{approval, keyOf(approval), make(chan agent.Response, 1)}
	a.change(func(m *member) {
		// A standing approval applies once per host, so a model that loops is asked about again. It never applies to a host that
		// confirms each step.
		if had := a.standing[p.key]; had != nil && !had[a.index] && approval.NotWholeRun == "" {
			had[a.index] = true
			p.answer <- agent.Response{Choice: event.AllowOnce}
			return
		}
		m.proposal = p
		m.setState(Asking, "may it "+firstChange(approval)+"?")
	})
	select {
	case response = <-p.answer:
	case <-ctx.Done():
	}
	a.change(func(m *member) {
		m.proposal = nil
		m.setState(Working, "")
	})
	return response
}

// Answer answers for those of the hosts that still propose the step with that key.
func (s *Swarm) Answer(key string, response agent.Response, places ...int) {
	s.change(All, func(m *member) {
		isMember := func(index int) bool { return s.members[index] == m }
		if m.proposal != nil && m.proposal.key == key && slices.ContainsFunc(places, isMember) {
			m.answer(response)
		}
	})
}

func (m *member) answer(response agent.Response) {
	m.proposal.answer <- response
	m.proposal = nil
}

// AllowEverywhere approves a step once for each host that proposes it, now or later in this swarm.
func (s *Swarm) AllowEverywhere(key string) {
	defer s.options.Changed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standing[key] == nil {
		s.standing[key] = map[int]bool{}
	}
	for index, m := range s.members {
		if m.proposal != nil && m.proposal.key == key {
			s.standing[key][index] = true
			m.answer(agent.Response{Choice: event.AllowOnce})
		}
	}
}
