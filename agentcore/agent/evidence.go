package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/evidence"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/pitfall"
	"hearth/agentcore/protocol"
	"hearth/internal/text"
)

// traceAnswer reports which outputs contain the values of an answer. It returns the values that no output contains, or
// another reason for doubt.
func (r *run) traceAnswer(answer string) (unverified string) {
	traces := event.Evidence{Traces: r.traces(answer), Doubt: r.doubt(answer)}
	masker := r.agent.Gateway.MaskerFor(r.session.secrets)
	for i := range traces.Traces {
		trace := &traces.Traces[i]
		// Mask first: cutting could separate a secret from the text that identifies it.
		trace.Source, trace.Line = text.Line(text.Clip(masker.Text(trace.Source), 120)), text.Line(text.Clip(masker.Text(trace.Line), 200))
	}
	if r.progress.unchecked {
		r.Emit(event.Notice{Text: "The model did not check its last change."})
	}
	if len(traces.Traces) > 0 || traces.Weak() {
		r.Emit(traces)
	}
	return cmp.Or(strings.Join(traces.Unverified(), ", "), traces.Doubt)
}

// traces finds the sources of an answer's values. An answer that is only a number must come from a tool, as small numbers
// appear everywhere.
func (r *run) traces(answer string) []evidence.Trace {
	return evidence.Find(answer, r.sources(onlyNumber.MatchString(answer)))
}

var onlyNumber = regexp.MustCompile(`\A\s*\d+\.?\s*\z`)

// sources returns everything that the model was told and the edits that it made. The model's own prose is left out.
func (r *run) sources(onlyResults bool) (all []evidence.Source) {
	var calls []conversation.Call
	for _, message := range r.conversation.Messages() {
		if message.Reply != nil {
			calls = message.Reply.Calls
		}
		for _, part := range message.Parts {
			switch {
			case part.Call != "":
				all = append(all, resultSources(part, calls)...)
			case onlyResults && (part.FromUser || part.Keep == "place" || part.Keep == "preview" && r.pathPreview.Content == ""):
			case part.FromUser || part.Keep == "instructions":
				all = append(all, evidence.Source{Name: "your own words", Text: part.Note})
			case part.Data != "":
				name, _, _ := strings.Cut(part.Note, "\n")
				label := cmp.Or(strings.TrimSuffix(name, ":"), "the files that the goal names")
				all = append(all, evidence.Source{Name: label, Text: part.Note + "\n" + part.Data, Background: part.Keep == "place"})
			}
		}
	}
	return all
}

// resultSources returns what the result of one of the calls shows.
func resultSources(part conversation.Part, calls []conversation.Call) []evidence.Source {
	name, outcome, _ := strings.Cut(part.Note, "\n")
	all := []evidence.Source{{Name: name, Text: part.Note, NoNumbers: true}}
	if part.Data == "" && !part.Failed && name != part.Note && gate.Check(strings.TrimPrefix(name, "$ ")).Level == gate.Ask {
		all = append(all, evidence.Source{Name: name, Text: name}) // the numbers of a change that worked, as in chmod 600
	}
	if part.Failed {
		data := strings.TrimSpace(part.Data)
		if strings.Contains(data, "\n") { // wc prints 0 after an error too
			data = strings.TrimSuffix(data, "\n0")
		}
		// A command's exit status must not count as evidence for the answer 0.
		outcome = strings.Replace(outcome, "status 0", "", 1)
		return append(all, evidence.Source{Name: name, Text: outcome}, evidence.Source{Name: name, Text: data})
	}
	for _, call := range calls {
		var edit struct{ Old, New string }
		if call.Name == protocol.Edit && strings.HasPrefix(name, "Edited ") && json.Unmarshal([]byte(call.Arguments), &edit) == nil {
			all = append(all, evidence.Source{Name: "an edit", Text: edit.Old + "\n" + edit.New})
		}
	}
	if pitfall.LooksAtNothing(strings.TrimPrefix(name, "$ ")) {
		return all
	}
	return append(all, evidence.Source{Name: name, Text: part.Data, Counts: true})
}
