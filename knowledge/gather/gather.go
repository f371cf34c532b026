// Package gather finds the rules, skills, reference files and excerpts that are sent with a request.
//
// [Gatherer.Gather] turns a [Query] into [Sources]. Rules, skills and approved reference files are the user's
// instructions; excerpts from knowledge stores are untrusted data. Each [Source] is masked for the model that will get it.
// [Gatherer.NewFiles] finds the AGENTS.md files that the user has not yet approved or declined.
package gather

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/knowledge"
	"hearth/knowledge/manual"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/store/config"
)

// Gatherer knows where to look. It is safe for concurrent use.
type Gatherer struct {
	Gateway   *gateway.Gateway
	Memory    *memory.Store
	Skills    *skills.Library
	Knowledge *knowledge.Library
	Hosts     *hosts.Store
	// Settings returns the current settings, with the memory off where the policy forbids it.
	Settings func() (config.Memory, config.Skills)
}

// Query describes the request to gather context for.
type Query struct {
	To  gateway.Target
	Use inference.Use
	// Text is the question or the goal. Earlier, the one before it, is used if Text matches no skill or no excerpt.
	Text, Earlier string
	// Subject is what the request is about: the selection, or a failed command and its output.
	Subject string
	// Host is empty for this computer. Dir is the folder there, if that is known, and Runner reads a host's files.
	Host, Dir string
	Runner    runner.Runner
	Secrets   *mask.Known
	// Skills are the user's choice, sent before and in addition to the matching skills. With OnlySkills, nothing else is sent.
	Skills     []skills.Skill
	OnlySkills bool
	// Stores, unless it is nil, names the knowledge stores to search in place of those of Use.
	Stores []string
	// Draft is for a preview: the query does not leave this computer, and the caller calls CountSkills if it sends.
	Draft bool
	// Resolved, if set, is what Host resolves to.
	Resolved *hosts.Target

	hostNames []string // Host, and the other names of its machine
}

// Gather is the one prompt builder. It fills three eighths of the context at most: with rules, skills, reference
// files and excerpts, in that order, each whole or not at all. Whatever fails or does not fit is named in a note.
func (g *Gatherer) Gather(ctx context.Context, q Query) (_ Sources, notes []string) {
	remembering, skilled := g.Settings()
	size := cmp.Or(q.To.ContextSize, 8192)
	p, err := g.newPacker(q.To, size*3/8, q.Secrets)
	if err != nil {
		return nil, nil // the request itself fails with the same error
	}
	if !q.Draft {
		defer func() { g.CountSkills(p.sent) }()
	}
	if len(q.Skills) > 0 && !skilled.Enabled {
		p.note("the chosen skills were not sent, as the setting skills.enabled is off")
		q.Skills = nil
	}
	if q.OnlySkills {
		g.addSkills(p, q.Skills)
		return p.sent, p.notes
	}
	q.hostNames = g.Hosts.Names(ctx, q.Host, q.Resolved)
	q.Subject = p.subjectOf(q)
	if remembering.Enabled {
		p.try("the memory", g.packRules(p, q, remembering.BudgetTokens))
	}
	if skilled.Enabled {
		p.try("the skills", g.packSkills(p, q, !skilled.OnlyMatching))
	}
	if remembering.Enabled {
		p.try("the reference files", g.packReferences(ctx, p, q))
	}
	if err := g.packExcerpts(ctx, p, q); ctx.Err() == nil {
		p.try("the knowledge stores", err)
	}
	return p.sent, p.notes
}

// CountSkills notes that the skills among the sources were used.
func (g *Gatherer) CountSkills(sent Sources) {
	for _, s := range sent {
		if s.Kind == Skill {
			_ = g.Skills.Used(s.Name) // on a full disk only the count is lost
		}
	}
}

func (g *Gatherer) packRules(p *packer, q Query, budget int) error {
	rules, err := g.Memory.For(q.hostNames...)
	dropped := 0
	for _, r := range rules {
		if s := p.prepare(Source{Kind: Rule, Name: cmp.Or(r.Host, "every connection"), Text: r.Text}); s.Tokens <= budget && p.add(s) {
			budget -= s.Tokens
		} else {
			dropped++
		}
	}
	if dropped > 0 {
		p.note("left out for lack of room: %s of the memory; see memory.budget_tokens", english.Plural(dropped, "rule", ""))
	}
	return err
}

func (g *Gatherer) packSkills(p *packer, q Query, every bool) error {
	all, err := g.Skills.List()
	all = slices.DeleteFunc(all, func(s skills.Skill) bool { // a chosen skill does not use up a slot for matches
		return slices.ContainsFunc(q.Skills, func(chosen skills.Skill) bool { return chosen.Name == s.Name })
	})
	request := skills.Request{Text: q.Text, Subject: q.Subject, Target: skills.Chat, Host: q.Host, OtherNames: q.hostNames, All: every}
	if q.Use == inference.ForAgent {
		request.Target = skills.Agent
	}
	picked := skills.Pick(all, request)
	// A follow-up such as "and on Arch?" is still about the same subject.
	withoutText := skills.Request{Target: request.Target, Host: q.Host, OtherNames: q.hostNames}
	if q.Earlier != "" && len(picked) == len(skills.Pick(all, withoutText)) {
		request.Text = q.Earlier
		picked = skills.Pick(all, request)
	}
	g.addSkills(p, slices.Concat(q.Skills, picked))
	return err
}

func (g *Gatherer) addSkills(p *packer, picked []skills.Skill) {
	var dropped []string
	for _, s := range picked {
		if !p.add(p.prepare(Source{Kind: Skill, Name: s.Name, Text: s.Body})) {
			dropped = append(dropped, s.Name)
		}
	}
	if len(dropped) > 0 {
		p.note("left out for lack of room: the %s %s", english.PluralWord(len(dropped), "skill", ""), english.WordSeries(dropped, "and"))
	}
}

func (g *Gatherer) packReferences(ctx context.Context, p *packer, q Query) error {
	references, err := g.Memory.ReferencesFor(q.Host, q.Dir, q.hostNames...)
	for _, r := range references {
		source, machine := Source{Kind: Reference, Name: r.Name()}, q.Runner
		if r.Host == "" {
			source.Path, machine = r.Path, runner.Local{}
		} else if machine == nil {
			continue
		}
		var now memory.Reference
		var problem error
		now, source.Text, problem = ReadReference(ctx, machine, r)
		switch {
		case problem != nil:
			p.note("not sent: %v", problem)
		case now.Digest != r.Digest:
			p.note("not sent: %s has changed since you approved it; approve it again", r.Name())
		case !p.add(p.prepare(source)):
			p.note("left out for lack of room: %s", r.Name())
		}
	}
	return err
}

func (g *Gatherer) packExcerpts(ctx context.Context, p *packer, q Query) error {
	tokens := min(p.left, knowledge.Budget(q.To.ContextSize))
	search := knowledge.Query{
		Use: q.Use, Stores: q.Stores, Text: q.Secrets.HidePasswords(q.Text), Clues: clues(q.Subject), Tokens: tokens, Draft: q.Draft,
	}
	found, err := g.Knowledge.Retrieve(ctx, search)
	if len(found) == 0 && err == nil && q.Earlier != "" { // an earlier answer's excerpts are not sent again by themselves
		search.Text, search.Clues = q.Secrets.HidePasswords(q.Earlier), nil
		found, err = g.Knowledge.Retrieve(ctx, search)
	}
	for _, e := range found {
		name := fmt.Sprintf("%s:%d", e.Path, e.Line)
		if e.Heading != "" {
			name += " · " + e.Heading
		}
		p.add(p.prepare(Source{Name: name, Path: e.Path, Line: e.Line, Text: e.Text}))
	}
	return err
}

// ManualSources returns the sections of the manual that answer a question, if any do. Only the first is ever cut.
func (g *Gatherer) ManualSources(question string, to gateway.Target) (Sources, error) {
	const most = 4
	p, err := g.newPacker(to, knowledge.Budget(to.ContextSize), nil)
	if err != nil {
		return nil, err
	}
	found := manual.Search(question)
	for i, s := range found[:min(most, len(found))] {
		source := p.prepare(Source{Name: "The manual: " + s.Name(), Section: s.Address, Text: s.Text})
		if i == 0 {
			source.Text = text.Clip(source.Text, 3*p.left)
			source.Tokens = gateway.Tokens(to.Profile, source.Text)
			p.left = max(p.left, source.Tokens)
		}
		p.add(source)
	}
	return p.sent, nil
}

// packer masks sources for their target, and takes as many as fit.
type packer struct {
	to       gateway.Target
	masker   *mask.Masker
	left     int // tokens
	excerpts int
	sent     []Source
	notes    []string
}

func (g *Gatherer) newPacker(to gateway.Target, tokens int, known *mask.Known) (*packer, error) {
	masker, err := g.Gateway.Masker()
	if err != nil {
		return nil, err
	}
	masker.Known = known
	return &packer{to: to, masker: masker, left: tokens}, nil
}

// prepare returns a source as the model would get it, and counts its tokens.
func (p *packer) prepare(s Source) Source {
	s.Name, s.Text = text.Line(s.Name), text.Clean(s.Text)
	p.masker.Count = 0
	if p.to.Profile.Masked() {
		s.Name, s.Text = p.masker.Text(s.Name), p.masker.Text(s.Text)
	}
	s.Name, s.Text = p.masker.Known.HidePasswords(s.Name), p.masker.Known.HidePasswords(s.Text)
	s.Masked, s.Tokens = p.masker.Count, gateway.Tokens(p.to.Profile, s.Text)
	return s
}

func (p *packer) add(s Source) bool {
	if s.Tokens > p.left {
		return false
	}
	if s.Kind == Excerpt {
		p.excerpts++
		s.Mark = fmt.Sprint("R", p.excerpts)
	}
	p.sent, p.left = append(p.sent, s), p.left-s.Tokens
	return true
}

func (p *packer) note(format string, a ...any) {
	p.notes = append(p.notes, text.Line(fmt.Sprintf(format, a...)))
}

func (p *packer) try(what string, err error) {
	if err != nil {
		p.note("the request went without %s: %v", what, err)
	}
}
