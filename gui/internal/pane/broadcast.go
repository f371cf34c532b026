package pane

import "slices"

// Worker is something outside a pane that can run the agent in it, such as a chat.
type Worker interface {
	WorksIn(*Pane) bool
}

// AddWorker makes the broadcast skip the pane whenever worker works in it.
func (p *Pane) AddWorker(worker Worker) {
	p.workers = slices.DeleteFunc(p.workers, func(other Worker) bool { return other == worker || !other.WorksIn(p) })
	p.workers = append(p.workers, worker)
}

// agentBusy reports whether the pane has an unfinished run, in its panel or in a chat.
func (p *Pane) agentBusy() bool {
	return p.Agent.Running() || slices.ContainsFunc(p.workers, func(worker Worker) bool { return worker.WorksIn(p) })
}

// ToggleBroadcast starts or stops sending input to all panes of a tab.
func ToggleBroadcast(t *Tab) {
	t.Broadcast = !t.Broadcast
	for _, p := range t.Panes() {
		p.missedInput = false
	}
}

// LeftOut counts the panes that a tab's broadcast now skips.
func LeftOut(t *Tab) (count int) {
	for _, p := range t.Panes() {
		if p.leftOut() {
			count++
		}
	}
	return count
}

func (p *Pane) leftOut() bool {
	return p.Tab.Broadcast && p.Tab.Active != p && p.missesInputOf(p.Tab.Active)
}

// recipients returns the panes that get this pane's next input.
func (p *Pane) recipients() []*Pane {
	if !p.Tab.Broadcast {
		return []*Pane{p}
	}
	return slices.DeleteFunc(p.Tab.Panes(), func(to *Pane) bool { return to != p && to.missesInputOf(p) })
}

// missesInputOf reports whether the broadcast from source skips this pane.
// The rest of a line can mean something else without its start.
// So if either pane has missed input, this pane is skipped until both are at an empty line.
func (p *Pane) missesInputOf(source *Pane) bool {
	if p.agentBusy() {
		return true
	}
	outOfStep := p.missedInput || source.missedInput
	return outOfStep && p.Session.TakesInput() && (!source.Session.AtEmptyLine() || !p.Session.AtEmptyLine())
}

// send gives input to the panes that receive it, and notes which panes miss it.
func (p *Pane) send(input func(to *Pane)) {
	recipients := p.recipients()
	for _, other := range p.Tab.Panes() {
		hears := slices.Contains(recipients, other) && other.Session.TakesInput()
		other.missedInput = p.Tab.Broadcast && !hears
	}
	for _, to := range recipients {
		input(to)
	}
}
