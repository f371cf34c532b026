package memorypage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/memory"
	"hearth/knowledge/skills"
)

const (
	everywhere = "On every connection"
	onlyOn     = "Only on "
	inSkill    = "In the skill "
)

// ruleCard is the dialog for a rule and its scope. Nothing is stored before Save.
type ruleCard struct {
	env    *page.Env
	rule   memory.Rule
	saved  func(memory.Change)
	saving bool
	// skills maps an option of scope to the name of the skill that the rule would be added to.
	skills map[string]string

	dialog widget.Dialog
	text   widget.Field
	scope  widget.Select
}

// Remember opens the card for a new rule that starts as text. host, empty for this computer, is the
// connection that is offered first. saved, if set, runs after Save in place of a toast.
func Remember(env *page.Env, text, host string, saved func(memory.Change)) {
	const longest = 10 * memory.MaxRule // of a pasted page, the start is enough to edit
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest])
	}
	if saved == nil {
		saved = func(memory.Change) { env.UI.Toast("Remembered. The AI Manager lists it under Memory.") }
	}
	c := openRule(env, "Remember as rule", memory.Rule{Text: text, Host: host}, saved)
	list := func(context.Context) ([]skills.Skill, error) { return env.Core.Skills.List() }
	page.Go(env, list, func(all []skills.Skill, _ error) { c.offerSkills(all) })
}

func openRule(env *page.Env, title string, r memory.Rule, saved func(memory.Change)) *ruleCard {
	c := &ruleCard{
		env:   env,
		rule:  r,
		saved: saved,
		text:  widget.Field{Label: "Rule", Placeholder: "Such as: Use podman, not docker.", Multiline: true},
	}
	c.text.SetText(r.Text)
	c.scope = widget.Select{Label: "Where it holds", Value: everywhere, Options: []string{everywhere, onlyOn + memory.ThisComputer}}
	if r.Host != "" {
		c.scope.Value = onlyOn + r.Host
		c.offer(r.Host)
	}
	page.Go(env, func(context.Context) ([]string, error) { return hostNames(env) }, func(names []string, _ error) { c.offer(names...) })
	c.dialog = widget.Dialog{
		Title: title, Text: "The model is told this in every chat and run where it holds.",
		Width: 520, Body: c.layout, Focus: c.text.Tag(), Default: "Save",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Save", KeepOpen: true, Do: func(layout.Context) { c.save() }}},
	}
	c.dialog.Open(env.UI)
	return c
}

func hostNames(env *page.Env) (names []string, _ error) {
	listing, err := env.Core.Hosts.List()
	for _, h := range listing.Entries {
		names = append(names, h.Name)
	}
	return names, err
}

func (c *ruleCard) offer(hosts ...string) {
	for _, host := range hosts {
		if !slices.Contains(c.scope.Options, onlyOn+host) {
			c.scope.Options = slices.Insert(c.scope.Options, len(c.scope.Options)-len(c.skills), onlyOn+host)
		}
	}
}

func (c *ruleCard) offerSkills(all []skills.Skill) {
	c.skills = map[string]string{}
	for _, s := range all {
		choice := inSkill + s.Name
		if s.Target != skills.Both {
			choice += " (" + string(s.Target) + " only)"
		}
		if s.Enabled && c.skills[choice] == "" {
			c.skills[choice], c.scope.Options = s.Name, append(c.scope.Options, choice)
		}
	}
}

func (c *ruleCard) save() {
	if c.saving {
		return
	}
	r, skill := c.rule, c.skills[c.scope.Value]
	r.Text, r.Host, c.saving = c.text.Text(), "", true
	if strings.HasPrefix(c.scope.Value, onlyOn) {
		r.Host = c.scope.Value[len(onlyOn):]
	}
	page.Go(c.env, func(context.Context) (memory.Change, error) {
		if skill != "" {
			return memory.Change{}, c.env.Core.Skills.AddRule(skill, r.Text)
		}
		return c.env.Core.Memory.Save(r)
	}, func(change memory.Change, err error) {
		c.saving = false
		if err != nil {
			c.text.Error = widget.Sentence(err.Error()) + "."
			return
		}
		c.dialog.Close()
		c.env.Changed()
		if skill != "" {
			c.env.UI.Toast("Added to " + skill + ". The AI Manager has it under Skills.")
		} else {
			c.saved(change)
		}
	})
}

func (c *ruleCard) layout(gtx layout.Context) layout.Dimensions {
	ui := c.env.UI
	c.scope.Changed(gtx)
	if c.text.Changed(gtx) {
		c.text.Error = ""
	}
	if c.text.Submitted(gtx) {
		c.save()
	}
	length, fg := utf8.RuneCountInString(c.text.Text()), ui.Dim
	if length > memory.MaxRule {
		fg = ui.Error
	}
	return widget.Column(2*theme.Step,
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = gtx.Dp(180)
			return c.text.Layout(gtx, ui)
		},
		widget.Row(2*theme.Step, layout.Rigid(widget.Width(260, c.scope.Widget(ui))), widget.Spring(),
			layout.Rigid(ui.Label(fmt.Sprintf("%d of %d", length, memory.MaxRule)).Sized(theme.TextSmall).In(fg).Layout)),
	)(gtx)
}
