package agentcore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/internal/text"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/mask"
	"hearth/knowledge"
	"hearth/knowledge/manual"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
	"hearth/store/policy"
)

// Occasion is the request that something may be sent along with.
type Occasion struct {
	To  gateway.Target
	Use inference.Use
	// Query is the question or the goal. Earlier, the one before it, stands in where Query matches no skill or no excerpt.
	Query, Earlier string
	// Host is empty for this computer. Dir is the folder there, if that is known, and Runner reads a host's files.
	Host, Dir string
	Runner    runner.Runner
	Secrets   *mask.Known
	// Skills are the user's choice, which goes before the matches and on top of them. With OnlySkills, nothing else goes.
	Skills     []skills.Skill
	OnlySkills bool
	// Draft is for a preview: the query does not leave this computer, and the caller calls CountSkills if it sends.
	Draft bool
	// Resolved, if set, is where Host leads.
	Resolved *hosts.Target

	hostNames []string // Host, and the other names of its machine
}

// Gather is the one prompt builder. It fills three eighths of the context at most: with rules, skills, reference
// files and excerpts, in that order, each whole or not at all. Whatever fails or does not fit is named in a note.
func (c *Core) Gather(ctx context.Context, o Occasion) (_ SentAlong, notes []string) {
	c.mu.Lock()
	remembering, skilled := c.remembering, c.skilled
	c.mu.Unlock()
	remembering.Enabled = remembering.Enabled && c.Policy().Allows(policy.Memory)
	size := cmp.Or(o.To.ContextSize, 8192)
	p, err := c.newPacker(o.To, size*3/8, o.Secrets)
	if err != nil {
		return SentAlong{}, nil // the request itself fails of this
	}
	if !o.Draft {
		defer func() { c.CountSkills(SentAlong{p.sent}) }()
	}
	if len(o.Skills) > 0 && !skilled.Enabled {
		p.note("the chosen skills were not sent, as the setting skills.enabled is off")
		o.Skills = nil
	}
	if o.OnlySkills {
		c.addSkills(p, o.Skills)
		return SentAlong{p.sent}, p.notes
	}
	o.hostNames = c.Hosts.Names(ctx, o.Host, o.Resolved)
	if remembering.Enabled {
		p.try("the memory", c.packRules(p, o, remembering.BudgetTokens))
	}
	if skilled.Enabled {
		p.try("the skills", c.packSkills(p, o, !skilled.OnlyMatching))
	}
	if remembering.Enabled {
		p.try("the reference files", c.packReferences(ctx, p, o))
	}
	if err := c.packExcerpts(ctx, p, o); ctx.Err() == nil {
		p.try("the knowledge stores", err)
	}
	return SentAlong{p.sent}, p.notes
}

// CountSkills notes that the skills among the sources were used.
func (c *Core) CountSkills(along SentAlong) {
	for _, s := range along.Sources {
		if s.Kind == SourceSkill {
			_ = c.Skills.Used(s.Name) // a full disk costs a count, and no answer
		}
	}
}

func (c *Core) packRules(p *packer, o Occasion, budget int) error {
	rules, err := c.Memory.For(o.hostNames...)
	dropped := 0
	for _, r := range rules {
		if s := p.prepare(Source{Kind: SourceRule, Name: cmp.Or(r.Host, "every connection"), Text: r.Text}); s.Tokens <= budget && p.add(s) {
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

func (c *Core) packSkills(p *packer, o Occasion, every bool) error {
	all, err := c.Skills.List()
	all = slices.DeleteFunc(all, func(s skills.Skill) bool { // a chosen one takes no match's place
		return slices.ContainsFunc(o.Skills, func(chosen skills.Skill) bool { return chosen.Name == s.Name })
	})
	request := skills.Request{Text: o.Query, Target: skills.Chat, Host: o.Host, OtherNames: o.hostNames, All: every}
	if o.Use == inference.ForAgent {
		request.Target = skills.Agent
	}
	picked := skills.Pick(all, request)
	// A follow-up such as "and on Arch?" is still about the same.
	if o.Earlier != "" && len(picked) == len(skills.Pick(all, skills.Request{Target: request.Target, Host: o.Host, OtherNames: o.hostNames})) {
		request.Text = o.Earlier
		picked = skills.Pick(all, request)
	}
	c.addSkills(p, slices.Concat(o.Skills, picked))
	return err
}

func (c *Core) addSkills(p *packer, picked []skills.Skill) {
	var dropped []string
	for _, s := range picked {
		if !p.add(p.prepare(Source{Kind: SourceSkill, Name: s.Name, Text: s.Body})) {
			dropped = append(dropped, s.Name)
		}
	}
	if len(dropped) > 0 {
		p.note("left out for lack of room: the %s %s", english.PluralWord(len(dropped), "skill", ""), english.WordSeries(dropped, "and"))
	}
}

func (c *Core) packReferences(ctx context.Context, p *packer, o Occasion) error {
	references, err := c.Memory.ReferencesFor(o.Host, o.Dir, o.hostNames...)
	for _, r := range references {
		source, machine := Source{Kind: SourceReference, Name: r.Name()}, o.Runner
		if r.Host == "" {
			source.Path, machine = r.Path, runner.Local{}
		} else if machine == nil {
			continue
		}
		var now memory.Reference
		var problem error
		switch now, source.Text, problem = readReference(ctx, machine, r); {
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

func (c *Core) packExcerpts(ctx context.Context, p *packer, o Occasion) error {
	tokens := min(p.left, knowledge.Budget(o.To.ContextSize))
	retrieve := c.Knowledge.Retrieve
	if o.Draft {
		retrieve = c.Knowledge.RetrieveHere
	}
	found, err := retrieve(ctx, o.Use, o.Secrets.HidePasswords(o.Query), tokens)
	if len(found) == 0 && err == nil && o.Earlier != "" { // an earlier answer's excerpts are not sent again by themselves
		found, err = retrieve(ctx, o.Use, o.Secrets.HidePasswords(o.Earlier), tokens)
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
func (c *Core) ManualSources(question string, to gateway.Target) ([]Source, error) {
	const most = 4
	p, err := c.newPacker(to, knowledge.Budget(to.ContextSize), nil)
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

func (c *Core) newPacker(to gateway.Target, tokens int, known *mask.Known) (*packer, error) {
	masker, err := c.Gateway.Masker()
	if err != nil {
		return nil, err
	}
	masker.Known = known
	return &packer{to: to, masker: masker, left: tokens}, nil
}

// prepare returns a source as the model would get it, and counts its tokens.
func (p *packer) prepare(s Source) Source {
	s.Name, s.Text = text.Line(s.Name), text.Clean(s.Text)
	if p.masker.Count = 0; p.to.Profile.Masked() {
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
	if s.Kind == SourceExcerpt {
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
