package agentcore

import (
	"context"
	"strings"

	"hearth/inference"
)

// gather finds, once a run, what each of its conversations starts with.
func (r *run) gather(ctx context.Context) {
	if r.open.gather == nil || r.Kind == Writing {
		return
	}
	o := Occasion{To: r.model.target, Use: inference.ForAgent, Query: r.Goal, Dir: r.Dir, Runner: r.Runner, Secrets: r.Secrets}
	if r.Host != nil {
		o.Host, o.Resolved = r.Host.Name, r.Host
	}
	var notes []string
	if r.along, notes = r.open.gather(ctx, o); len(r.along.Sources) > 0 {
		r.emit(r.along)
	}
	for _, note := range notes {
		r.emit(Notice{sentence(note)})
	}
}

func (r *run) sendAlong() {
	if instructions := r.along.Instructions(); instructions != "" {
		r.prompt.Say(strings.TrimSpace(instructions))
	}
	for _, s := range r.along.Sources {
		if s.Kind == SourceExcerpt {
			// The name is a file's, so it stands inside the mark too.
			r.prompt.Data("An excerpt that may help. If you use it, cite it as ["+s.Mark+"]:", s.Heading()+"\n"+s.Text)
		}
	}
}

// sentence makes one of a clause, which must not be empty.
func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }
