package agent

import (
	"slices"
	"strings"

	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/protocol"
	"hearth/agentcore/tool"
	"hearth/internal/text"
)

// progress is how a run is getting on.
type progress struct {
	idle     int               // steps since one last brought something new
	results  map[string]string // by call: what it gave last time
	failures int               // actions in a row that failed, or found nothing
	changed  bool
	// followsUp says that the conversation had a goal before this one, and steered that the user has written since.
	followsUp, steered bool
	grant              int // the turns that the user is offered at the limit
}

// note records what came of a call, and reports whether the same came of it last time.
func (p *progress) note(call string, result tool.Result) (repeated bool) {
	if result.Failed || result.Empty {
		p.failures++
	} else {
		p.failures = 0
	}
	p.changed = p.changed || result.Changed
	call = strings.Join(strings.Fields(call), " ")
	outcome := strings.Join(strings.Fields(result.Note), " ") + result.Data
	if p.results[call] == outcome && !result.MayRepeat {
		return true
	}
	if p.results == nil {
		p.results = map[string]string{}
	}
	p.results[call], p.idle = outcome, 0
	return false
}

// guide leads a small model into a turn, and says what it may do. The reminders are tuned
// by `make eval`; docs/evaluation.md says which fault each answers.
func (r *run) guide() protocol.Step {
	p := &r.progress
	if r.turn == 1 {
		if named := r.namedEntries(); len(named) > 0 {
			r.talk.Say("In the folder: " + strings.Join(named, ", "))
		}
		if p.followsUp { // the answer may stand above
			return protocol.OneCall
		}
		return protocol.LookFirst
	}
	if p.steered { // the goal alone is no longer what the user wants
		return protocol.OneCall
	}
	next := `If the goal is reached, reply "done". Otherwise take the next step.`
	switch {
	case p.failures > 1:
		next = "That failed again. Stop guessing: search the folder with grep -rn WORD . or list it with find . -type f | head -n 40"
	case p.failures == 1:
		next = "That failed or found nothing. Try another way, unless that is the answer."
	case !p.changed && r.task.Mode != ReadOnly:
		next = `If the goal is a question and the output answers it, reply "done". If it asks for a change: nothing has been changed yet.`
	}
	if r.place.UsesPowerShell() {
		next = powershell.Reword(next)
	}
	r.talk.Say("Goal: " + text.Line(r.task.Goal) + "\n" + next)
	return protocol.OneCall
}

// namedEntries returns the goal's words that are files of the folder. They are the user's words, so they need no mark as data.
func (r *run) namedEntries() (named []string) {
	entries := strings.Split(r.place.Facts, "\n")
	for word := range strings.FieldsSeq(text.Line(r.task.Goal)) {
		word = strings.TrimRight(strings.Trim(word, "\"'`(),;:?!"), ".")
		if word != "" && slices.Contains(entries, word) && !slices.Contains(named, "./"+word) {
			named = append(named, "./"+word)
		}
	}
	return named
}
