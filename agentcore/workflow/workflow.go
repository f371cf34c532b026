// Package workflow turns a successful run, or a swarm, into a script. A model writes the steps; the header and the host
// list are made here. Nothing here runs a script or reaches the web.
//
// [FromRun] or [FromSwarm] builds a [Source]. [Write] masks its secrets, asks the model for the body, and checks the
// result for secrets and with [CheckSyntax]. The model gets one chance to repair a flawed draft. The resulting [Script]
// lists what is still wrong.
package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore"
	"hearth/agentcore/chat"
	"hearth/agentcore/snippet"
	"hearth/agentcore/snippet/assist"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// Script is a finished workflow.
type Script struct {
	Name     string   `json:"name"`
	Language Language `json:"language"`
	Text     string   `json:"text"`
	Syntax   Verdict  `json:"syntax"`
	// Faults are the other problems that remain after the repair.
	Faults   []string `json:"faults,omitempty"`
	Repaired bool     `json:"repaired"`
	// Flowchart is Mermaid's source. Text ends with it, as a comment.
	Flowchart string   `json:"flowchart,omitempty"`
	Profile   string   `json:"profile"`
	Notes     []string `json:"notes,omitempty"`

	system, about string
}

// OK reports whether no problem is known.
func (s Script) OK() bool { return s.Syntax.Problem == "" && len(s.Faults) == 0 }

// Snippet is the script as the library keeps it.
func (s Script) Snippet() snippet.Snippet {
	return snippet.Snippet{
		Name:        s.Name,
		Language:    s.Language.Syntax(),
		System:      s.system,
		Tags:        []string{"workflow"},
		Description: s.about,
		Text:        s.Text,
	}
}

// job is one script in progress.
type job struct {
	Variant
	core    *agentcore.Core
	source  Source
	options Options
	status  func(string)

	masker    *mask.Masker
	frame     frame
	request   inference.Request
	to        gateway.Target
	system    string
	hadSecret bool
	script    Script
}

// draft is a model's body in its frame, and what is wrong with it.
type draft struct {
	body, text, leak string
	faults           []string
	syntax           Verdict
}

// flaws is zero for a sound draft, and highest for one that cannot be shown.
func (d draft) flaws() int {
	return 100*min(1, len(d.leak)) + min(1, len(d.syntax.Problem)) + len(d.faults)
}

// Write makes one of the scripts that the options ask for. status is called with the current stage, in a few words.
func Write(ctx context.Context, core *agentcore.Core, source Source, o Options, v Variant, status func(string)) (Script, error) {
	j := &job{Variant: v, core: core, source: source, options: o, status: status}
	if err := cmp.Or(core.Policy().Check(policy.AI), o.Check()); err != nil {
		return Script{}, err
	} else if err := j.prepare(); err != nil {
		return Script{}, err
	}
	question, err := j.question(ctx)
	if err != nil {
		return Script{}, err
	}
	d, err := j.ask(ctx, "writing", question)
	if err != nil {
		return Script{}, err
	}
	if d.flaws() > 0 {
		if repaired, err := j.ask(ctx, "repairing", j.repairPrompt(d)); err != nil {
			j.note("the repair failed: " + err.Error())
		} else if repaired.flaws() <= d.flaws() {
			d, j.script.Repaired = repaired, true
		}
	}
	if d.leak != "" && ctx.Err() == nil {
		return Script{}, fmt.Errorf("the model's script is withheld, as %s; "+
			"try again, name an environment variable for it in the instructions, or use another profile", d.leak)
	}
	j.script.Text = d.text
	j.script.Syntax = d.syntax
	j.script.Faults = d.faults
	if o.Flowchart {
		j.draw(ctx, d.body)
	}
	if err := ctx.Err(); err != nil {
		return Script{}, err
	}
	return j.script, nil
}

func (j *job) note(s string) {
	if s != "" && !slices.Contains(j.script.Notes, s) {
		j.script.Notes = append(j.script.Notes, text.Line(s))
	}
}

// prepare makes the frame, and chooses the profile.
func (j *job) prepare() (err error) {
	if j.masker, err = j.core.Gateway.Masker(); err != nil {
		return err
	}
	var template snippet.Snippet
	if name := j.options.Header; name != "" {
		if template, err = j.core.Snippets.Find(name); err != nil {
			return err
		} else if template.Category != snippet.Headers {
			return fmt.Errorf("the snippet %s is no header template; move it to the category %s", template.Name, snippet.Headers)
		}
	}
	l, goal := j.Language, hidden(j.masker, j.source.Goal)
	name := snippet.Name(strings.TrimSuffix(goal, snippet.Extension(snippet.Detect(goal, ""))), l.Syntax())
	if j.Number > 1 {
		name = fmt.Sprint(strings.TrimSuffix(name, l.Extension()), "-", j.Number, l.Extension())
	}
	j.script = Script{Name: name, Language: l, system: j.source.systemFor(l), about: text.Clip(text.Line(goal), 1000)}
	for _, note := range j.source.Notes {
		j.note(hidden(j.masker, note))
	}
	origin := hidden(j.masker, j.source.Origin)
	j.frame = frame{language: l, header: header(l, name, goal, origin, hidden(j.masker, template.Text), j.script.Notes)}
	if j.frame.hosts, err = hostList(l, j.source.Hosts); err != nil {
		return err
	}
	if found := leak(j.masker, l, j.frame.around(""), false); found != "" {
		return fmt.Errorf("in the header or the host list, %s; check the template, the host names and the masking rules", found)
	}
	if l == Ansible && len(j.options.Guards) > 0 {
		j.note("input hardening does not apply to Ansible")
	}
	j.request = inference.Request{Profile: j.options.Profile, For: inference.ForCoding, Why: "workflow", Retracts: true, SkipThinking: true}
	if profile, err := j.core.Hosts.ProfileOf(j.source.host); j.source.host != "" && err == nil {
		j.request.Connection = profile
	}
	j.to, err = j.core.Gateway.Choose(j.request)
	return err
}

// spare returns the number of tokens that a question leaves for its answer.
func (j *job) spare(question string) int {
	return cmp.Or(j.to.ContextSize, 8192) - len(j.system+question)/bytesPerToken
}

// question is the fullest account of the work that leaves room for a script.
func (j *job) question(ctx context.Context) (string, error) {
	const room = 1500
	query := j.Language.Title() + " script: " + j.redact(j.source.Goal+" "+j.options.Instruction)
	sources, notes := j.core.Gatherer.Gather(ctx, gather.Query{To: j.to, Use: inference.ForCoding, Text: query, Host: j.source.host})
	sources = slices.DeleteFunc(sources, func(s gather.Source) bool { return s.Kind == gather.Excerpt })
	j.system = instructions + j.redact(sources.Instructions())
	if len(sources) > 0 {
		notes = append(notes, "sent along: "+sources.Summary())
	}
	for _, note := range notes {
		j.note(note)
	}
	all := len(j.source.trails)
	for _, size := range [][2]int{{all, 600}, {all, 0}, {1, 0}} {
		j.masker.Count = 0
		record := j.record(size[0], size[1])
		if question := record + j.task(); j.spare(question) >= room {
			if size[0] < all {
				j.note("for lack of room, only one host's steps were sent")
			}
			j.hadSecret = strings.Contains(record+j.redact(j.options.Instruction), placeholder)
			j.request.Masked = j.masker.Count
			return question, nil
		}
	}
	return "", j.tooSmall()
}

func (j *job) tooSmall() error {
	return fmt.Errorf("the work and its script do not fit the %d tokens of %s; use a model with a larger context",
		cmp.Or(j.to.ContextSize, 8192), j.to.Profile.Name)
}

func (j *job) ask(ctx context.Context, doing, question string) (d draft, _ error) {
	req, spare, lines := j.request, j.spare(question), 0
	if spare < 256 {
		return d, j.tooSmall()
	}
	req.Messages = []inference.Message{inference.TextMessage(inference.System, j.system), inference.TextMessage(inference.User, question)}
	if !j.to.Profile.Masked() { // a small model may loop
		req.MaxTokens = min(spare, 4096+len(question)/bytesPerToken)
	}
	j.status(doing)
	reply, err := j.core.Gateway.Chat(ctx, req, func(e inference.Event) {
		switch e.Kind {
		case inference.EventStatus:
			j.status(e.Text)
		case inference.EventText:
			lines += strings.Count(e.Text, "\n")
			j.status(fmt.Sprint(doing, " line ", lines+1))
		default:
			j.status("thinking")
		}
	})
	if err != nil {
		return d, err
	}
	j.script.Profile = reply.Profile
	j.note(reply.Warning)
	if d.body, err = bodyOf(reply); err != nil {
		return d, err
	}
	j.status("checking the syntax")
	d.text = j.frame.around(d.body)
	d.leak, d.syntax = leak(j.masker, j.Language, d.text, j.hadSecret), CheckSyntax(ctx, j.Language, d.text)
	if misuse := j.frame.misuse(d.body); misuse != "" {
		d.faults = append(d.faults, misuse)
	}
	return d, nil
}

// bodyOf takes the longest block, as a model may add one on how to start the script.
func bodyOf(reply inference.Reply) (string, error) {
	if reply.Finish == inference.FinishLength {
		return "", errors.New("the model's script was cut off; switch some hardening off, or use a model with a larger context")
	}
	answer, body := text.Clean(strings.ReplaceAll(reply.Text, "\r\n", "\n")), ""
	for _, code := range chat.CodeIn(answer) {
		if len(code.Text) > len(body) {
			body = code.Text
		}
	}
	answer = strings.TrimSpace(answer)
	if withoutLead(answer) != answer && !strings.Contains(answer, "```") {
		body = answer // a bare script
	}
	body = strings.Trim(withoutLead(body), "\n")
	switch {
	case strings.TrimSpace(body) == "":
		return "", errors.New("the model wrote no script; try again, or with another profile")
	case len(body) > snippet.MaxText/2:
		return "", errors.New("the model's script is over 512 KiB; try again, or with another profile")
	}
	return body + "\n", nil
}

// draw adds the flowchart. A script is worth having without it.
func (j *job) draw(ctx context.Context, body string) {
	j.status("drawing the flowchart")
	request := assist.Request{
		Action:   assist.Diagram,
		Language: j.Language.Syntax(),
		Text:     body,
		Profile:  j.options.Profile,
		Host:     j.source.host,
	}
	result, err := assist.Do(ctx, j.core, request, nil)
	charts := slices.DeleteFunc(chat.CodeIn(result.Answer), func(c chat.Code) bool { return !strings.EqualFold(c.Language, "mermaid") })
	if err != nil || len(charts) == 0 {
		j.note(fmt.Sprint("there is no flowchart: ", cmp.Or(err, errors.New("the model drew none"))))
		return
	}
	for _, note := range result.Notes {
		j.note(note)
	}
	j.script.Flowchart = hidden(j.masker, charts[0].Text)
	comment := "\n" + j.Language.comment("Flowchart (Mermaid):")
	for line := range strings.Lines(j.script.Flowchart) {
		comment += j.Language.comment("  " + line)
	}
	if leak(j.masker, j.Language, comment, false) != "" { // a secret here would keep the script from being saved
		j.note("the flowchart is not in the script, as a label looks like a secret")
		return
	}
	j.script.Text += comment
}
