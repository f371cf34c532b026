package agent

import (
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/evidence"
	"hearth/internal/text"
)

// traceAnswer says which outputs show the values of an answer, and returns the values that none does.
func (r *run) traceAnswer(answer string) (unverified []string) {
	traces := event.Evidence{Traces: evidence.Find(answer, r.sources())}
	masker := r.agent.Gateway.MaskerFor(r.session.secrets)
	for i := range traces.Traces {
		trace := &traces.Traces[i]
		// A cut could part a secret from what gives it away, so masking comes first.
		trace.Source, trace.Line = text.Line(text.Clip(masker.Text(trace.Source), 120)), text.Line(text.Clip(masker.Text(trace.Line), 200))
	}
	if len(traces.Traces) > 0 {
		r.Emit(traces)
	}
	return traces.Unverified()
}

// sources is all that the model was told, without what it said itself.
func (r *run) sources() (all []evidence.Source) {
	for _, message := range r.talk.Messages() {
		for _, part := range message.Parts {
			first, outcome, _ := strings.Cut(part.Note, "\n")
			name := strings.TrimSuffix(first, ":")
			switch {
			case part.Said || part.Keep == "instructions":
				all = append(all, evidence.Source{Name: "your own words", Text: part.Note})
			case part.Call != "" || part.Data != "":
				all = append(all, evidence.Source{Name: name, Text: part.Note, NoNumbers: part.Call != ""})
				if part.Failed { // the status of a command that worked must not pass for the answer 0
					all = append(all, evidence.Source{Name: name, Text: outcome})
				}
				all = append(all, evidence.Source{Name: name, Text: part.Data, Counts: part.Call != "" && !part.Failed})
			}
		}
	}
	return all
}
