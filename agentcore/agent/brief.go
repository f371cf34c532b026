package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/inference"
	"hearth/internal/text"
	"hearth/knowledge/gather"
	"hearth/sessions/route"
)

// brief adds what the model should know before the goal, unless the conversation holds that already.
func (r *run) brief(ctx context.Context) {
	file := r.attach(ctx)
	sources := r.gather(ctx)
	where, facts := r.place.Probed, r.place.Facts
	r.pathPreview = r.previewGoalPaths(ctx)
	if r.pathPreview.Folder != "" && r.model.guided() {
		facts = r.place.BareFacts()
	}
	if r.pathPreview.Owned && r.model.writesBlocks() {
		facts = place.WithoutSudo(facts)
	}
	moved := where.Summary() != r.session.lastPlace.Summary() || where.Place != r.session.lastPlace.Place
	if moved || where.Host == "" || r.place.Chosen != r.session.lastChosen {
		r.session.lastPlace, r.session.lastChosen = where, r.place.Chosen
		r.remind(conversation.Part{Note: "About this machine:", Data: facts, Keep: "place"})
	}
	if instructions := strings.TrimSpace(sources.Instructions()); instructions != "" {
		r.remind(conversation.Part{Note: instructions, Keep: "instructions"})
	}
	for _, s := range sources {
		if s.Kind == gather.Excerpt {
			// The file name is untrusted too, so it goes inside the data markers.
			note := "An excerpt that may help. If you use it, cite it as [" + s.Mark + "]:"
			r.remind(conversation.Part{Note: note, Data: s.Heading() + "\n" + s.Text, Keep: "excerpt " + s.Mark})
		}
	}
	if program := r.task.Program; program != nil {
		r.describeProgram(program)
	} else if last := r.task.Last; last != nil {
		status := ""
		if last.Exit >= 0 {
			status = fmt.Sprintf(", which ended with exit status %d", last.Exit)
		}
		shown := "$ " + text.Clip(text.Clean(last.Line), 2000) + "\n" + r.clip(text.Clean(last.Output), 2)
		r.remind(conversation.Part{Note: "The user's last command" + status + ", and its output:", Data: shown, Keep: "last command"})
	}
	if strings.TrimSpace(r.task.Selection) != "" {
		r.remind(conversation.Part{Note: "The text that the user means:", Data: r.clip(text.Clean(r.task.Selection), 1), Keep: "selection"})
	}
	if file.Path != "" {
		note := "The content of the file " + text.Line(file.Path) + ":"
		r.remind(conversation.Part{Note: note, Data: text.Clean(file.Content), Keep: "file"})
	}
}

func (r *run) describeProgram(program tool.Program) {
	part := conversation.Part{Note: "The user is in the program " + program.Name() + ", in their terminal.", Keep: "last command"}
	if screen := program.Screen(); !r.task.PrivateScreen {
		part.Note += " Its screen:"
		part.Data = r.clip(r.session.secrets.HidePasswords(text.Clean(screen)), 2)
	}
	r.remind(part)
}

// clip cuts data to its share of a turn's room, which is divided among count results.
func (r *run) clip(data string, count int) string {
	r.session.secrets.Learn(data) // cutting could separate a secret from the text that identifies it
	return text.Clip(data, r.model.budget.Share(r.conversation, count))
}

// remind adds a part that has a Keep, unless the model has it already.
func (r *run) remind(p conversation.Part) {
	if !r.conversation.Holds(p) {
		r.conversation.Add(p)
	}
}

func (r *run) sayGoal(label string) {
	r.goalSaid = true
	r.conversation.Add(conversation.Part{Note: label + text.Clean(r.task.Goal), FromUser: true, Keep: "goal"})
}

// attach asks for the task's file once the profile, and so its input limit, is known.
func (r *run) attach(ctx context.Context) File {
	if r.task.Attach == nil {
		return File{}
	}
	limit, err := r.agent.Gateway.InputLimit(r.model.target.Profile)
	if err != nil {
		return File{} // the first request fails with the same cause
	}
	f, ok := r.task.Attach(ctx, max(0, limit-utf8.RuneCountInString(r.task.Selection)))
	if !ok {
		return File{}
	}
	r.Emit(event.Notice{Text: text.Line(fmt.Sprintf("Attached %s (%s).", f.Path, humanize.Bytes(uint64(len(f.Content)))))})
	return f
}

// gather finds the rules, skills and excerpts for the goal.
func (r *run) gather(ctx context.Context) gather.Sources {
	if r.agent.Gateway.Refusal(r.model.target.Profile) != nil { // the request reports it
		return nil
	}
	query := gather.Query{
		To: r.model.target, Use: inference.ForAgent, Text: r.task.Goal, Earlier: r.conversation.Latest("goal").Note,
		Dir: r.place.Dir, Runner: r.place.Runner, Secrets: r.session.secrets, Subject: r.task.Selection,
	}
	query.Stores = r.task.Stores
	if last := r.task.Last; last != nil && last.Exit > 0 && r.task.Program == nil {
		query.Subject += "\n" + last.Line + "\n" + last.Output
	}
	if host := r.task.Host; host != nil {
		query.Host, query.Resolved = host.Name, host
	}
	if !slices.ContainsFunc(r.task.Route, route.Hop.ChangesMachine) { // an approval names a file on the host, not on a machine behind it
		r.offerInstructions(ctx, query)
	}
	sources, notes := r.agent.Gatherer.Gather(ctx, query)
	if len(sources) > 0 {
		r.Emit(event.PromptContext{Sources: sources})
	}
	for _, note := range notes {
		r.Emit(event.NewNotice(note))
	}
	return sources
}
