package chatview

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/chat"
	"hearth/agentcore/web"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/knowledge"
	"hearth/store/policy"
)

// Below these widths the choices get a row of their own, so that the buttons do not hide the profile.
const narrowForAsk, narrowForAgent = 560, 640

// composer is the field for the next question, and the choices that go with it.
type composer struct {
	field         widget.Field
	profile, mode widget.Select
	send, setup   widget.Button
	pause         widget.Button
	agent         bool
	web           web.Choice
	webSwitch     widget.Button
	storesButton  widget.Button

	savedDraft  string
	savingDraft bool
	draftDue    time.Time

	choices
	loaded bool
	// gone names the chat's profile, if that no longer exists.
	gone string
}

// choices holds the profiles that can chat, the name of the default one, and the knowledge stores.
type choices struct {
	profiles []profile.Profile
	usual    string
	stores   []knowledge.Store
}

// loadChoices may wait for the disk.
func loadChoices(env *page.Env, of *chat.Chat) (c choices, err error) {
	c.usual = of.LastProfile()
	if target, err := of.Target(); err == nil {
		c.usual = target.Profile.Name
	}
	c.stores, _ = env.Core.Knowledge.List() // a question reports stores that cannot be read
	c.profiles, err = env.Core.Profiles.List()
	c.profiles = slices.DeleteFunc(c.profiles, func(p profile.Profile) bool { return p.Embeds })
	return c, err
}

// offer fills a select with the profiles and selects the named one, or the default for "". It reports whether that profile exists.
func (c choices) offer(in *widget.Select, name string) bool {
	in.Label = "Choose a profile"
	in.Options = nil
	in.Value = ""
	for _, p := range c.profiles {
		label := p.Name + " · " + p.Location()
		in.Options = append(in.Options, label)
		if p.Name == cmp.Or(name, c.usual) {
			in.Value = label
		}
	}
	return in.Value != ""
}

// find returns the named profile, or the default for "". It returns the zero value if that does not exist.
func (c choices) find(name string) profile.Profile {
	for _, p := range c.profiles {
		if p.Name == cmp.Or(name, c.usual) {
			return p
		}
	}
	return profile.Profile{}
}

func (c choices) picked(in *widget.Select) string {
	return c.profiles[slices.Index(in.Options, in.Value)].Name
}

// Reload reads the profiles again, in the background.
func (s *Screen) Reload() {
	page.Go(s.env, func(context.Context) (choices, error) { return loadChoices(s.env, s.chat) }, func(found choices, err error) {
		c, name := &s.composer, s.chat.Info().Profile
		s.env.Report(err)
		if err != nil {
			return
		}
		c.choices, c.loaded, c.gone = found, true, ""
		if !s.showProfile() {
			c.gone = cmp.Or(name, c.usual)
		}
	})
}

// ToggleMode changes between Ask and Agent.
func (s *Screen) ToggleMode() { s.composer.agent = !s.composer.agent }

// steeringHint says what the agent's run would do with the field's text, or is empty if no run takes it.
func (s *Screen) steeringHint() string {
	if s.job == nil || s.last().work == nil {
		return ""
	}
	return s.last().work.ReplyHint()
}

// followUp asks, as a new question, the text that came too late for a run.
// If the run did not complete, the text returns to the field instead.
func (s *Screen) followUp(ended *turn) {
	unsent, field := ended.work.TakeUnsent(), &s.composer.field
	switch {
	case unsent == "":
	case ended.Answer.State == chat.Complete && s.CannotAsk() == "":
		s.Ask(chat.Exchange{Question: unsent, Agent: true})
	default:
		field.SetText(strings.TrimSpace(unsent + "\n" + field.Text()))
	}
}

func (s *Screen) updateComposer(gtx layout.Context) {
	c := &s.composer
	for {
		e, ok := gtx.Event(key.Filter{Focus: c.field.Tag(), Name: key.NamePageUp}, key.Filter{Focus: c.field.Tag(), Name: key.NamePageDown})
		if !ok {
			break
		}
		if k := e.(key.Event); k.State == key.Press {
			s.Scroll(map[key.Name]int{key.NamePageUp: -1, key.NamePageDown: 1}[k.Name])
		}
	}
	if c.profile.Changed(gtx) {
		s.profileChanged()
		c.field.Focus(gtx)
	}
	if c.mode.Changed(gtx) {
		c.agent = c.mode.Value == "Agent"
		c.field.Focus(gtx)
	}
	if c.pause.Clicked(gtx) {
		s.Pause()
	}
	if c.setup.Clicked(gtx) {
		s.env.Perform("model_setup")
	}
	c.field.Multiline = true
	s.mentions.update(gtx)
	if c.field.Changed(gtx) {
		s.mentions.follow()
	}
	s.saveDraftSoon(gtx)
	entered, clicked := c.field.Submitted(gtx), c.send.Clicked(gtx)
	switch question := strings.TrimSpace(c.field.Text()); {
	case clicked && s.Answering():
		s.Stop()
	case entered && question != "" && s.steeringHint() != "":
		s.last().work.Send(question)
		s.scroll.StartAt(1 << 30)
		c.field.SetText("")
	case (entered || clicked) && question != "" && s.CannotAsk() == "":
		s.send()
	}
}

// saveDraftSoon stores what the field holds every few seconds, so that a crash loses little of it.
func (s *Screen) saveDraftSoon(gtx layout.Context) {
	const interval = 3 * time.Second
	c, draft := &s.composer, strings.TrimSpace(s.composer.field.Text())
	switch {
	case draft == c.savedDraft || c.savingDraft || s.editing.turn != nil || !s.chat.Stored():
		c.draftDue = time.Time{}
		return
	case c.draftDue.IsZero():
		c.draftDue = gtx.Now.Add(interval)
	case !gtx.Now.Before(c.draftDue):
		c.savedDraft, c.savingDraft = draft, true
		keep := func(context.Context) (struct{}, error) { return struct{}{}, s.chat.KeepDraft(draft) }
		page.Go(s.env, keep, func(struct{}, error) { c.savingDraft = false }) // closing the chat reports a store that fails
		return
	}
	gtx.Execute(op.InvalidateCmd{At: c.draftDue})
}

func (s *Screen) send() {
	e := s.composed()
	e.Question = strings.TrimSpace(e.Question)
	s.mentions.dismiss()
	if s.editing.turn != nil {
		s.resend(e)
		return
	}
	s.Ask(e)
	s.compose(chat.Exchange{Agent: e.Agent})
}

func (s *Screen) layoutStoresButton(gtx layout.Context) layout.Dimensions {
	b, used := &s.composer.storesButton, s.storesInUse()
	b.Label = "Knowledge"
	b.Icon = theme.IconPackage
	b.Kind = widget.Ghost
	b.Tooltip = "No store is searched"
	if used != nil {
		b.Label, b.Kind, b.Tooltip = fmt.Sprint("Knowledge: ", len(used)), widget.Plain, "Searched: "+strings.Join(used, ", ")
	}
	if b.Clicked(gtx) {
		s.env.UI.OpenMenu(gtx, image.Rect(0, 0, 0, gtx.Dp(theme.ControlHeight)), s.StoreChoices()...)
	}
	return b.Layout(gtx, s.env.UI)
}

func (s *Screen) layoutComposer(gtx layout.Context) layout.Dimensions {
	c, ui := &s.composer, s.env.UI
	if s.chat.ReadOnly() {
		event.Op(gtx.Ops, s.Tag()) // it keeps the focus, so that keys reach no shell
		return widget.Card{}.Layout(gtx, ui, ui.Label(widget.Sentence(chat.ErrReadOnly.Error())+".").In(ui.NeedsYou).Layout)
	}
	c.field.Bare, c.field.Placeholder = true, "Ask a follow-up"
	c.mode.Label = "Mode"
	c.mode.Options = []string{"Ask", "Agent"}
	c.mode.Value = "Ask"
	switch {
	case c.agent:
		c.field.Placeholder, c.mode.Value = "What should the agent do in "+s.host.Terminal().Name()+"?", "Agent"
	case s.Empty():
		c.field.Placeholder = "Ask a question"
	}
	c.field.Placeholder = cmp.Or(s.steeringHint(), c.field.Placeholder)
	c.send.Label, c.send.Kind, c.send.Hint, c.send.Disabled, c.send.NoFocus = "Send", widget.Accent, "", s.CannotAsk(), true
	if s.Answering() {
		c.send.Label, c.send.Kind, c.send.Hint, c.send.Disabled = "Stop", widget.Plain, s.host.Hint("agent_stop"), ""
	}
	c.mode.Disabled = locked.Why(policy.Agent)
	chooser := c.profile.Widget(ui)
	c.setup.Label = "Set up a model"
	if c.loaded && len(c.profiles) == 0 {
		chooser = c.setup.Widget(ui)
	}
	choices := []layout.FlexChild{layout.Rigid(c.mode.Widget(ui))}
	if !s.chat.Info().Manual {
		choices = append(choices, layout.Rigid(s.layoutWebSwitch))
	}
	if !s.chat.Info().Manual && len(c.stores) > 0 {
		choices = append(choices, layout.Rigid(s.layoutStoresButton))
	}
	chosen := widget.Squeeze(2*theme.Step, chooser, choices...)
	var rows []layout.Widget
	if width := gtx.Constraints.Max.X; width < gtx.Dp(narrowForAsk) || c.agent && width < gtx.Dp(narrowForAgent) {
		rows, chosen = append(rows, chosen), layout.Spacer{}.Layout
	}
	controls := []layout.FlexChild{layout.Rigid(s.attacher.layoutButton), layout.Flexed(1, chosen)}
	c.pause.Label, c.pause.NoFocus = "Pause", true
	if s.CanPause() {
		if s.last().work.Panel().Pausing() {
			c.pause.Label = "Resume"
		}
		controls = append(controls, layout.Rigid(c.pause.Widget(ui)))
	}
	var parts []layout.Widget
	if why := locked.Why(policy.Chat); why != "" {
		parts = append(parts, ui.Label(why).In(ui.NeedsYou).Layout)
	} else if c.gone != "" {
		warning := fmt.Sprintf("This chat's profile, %s, is gone. Choose another to go on.", c.gone)
		parts = append(parts, ui.Label(warning).In(ui.NeedsYou).Layout)
	}
	if s.editing.turn != nil {
		parts = append(parts, s.layoutEditing)
	}
	if s.mentions.showing() {
		parts = append(parts, s.mentions.layout)
	}
	if len(s.attacher.files)+len(s.attacher.waiting) > 0 {
		parts = append(parts, s.attacher.layoutChips)
	}
	parts = append(parts, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(160))
		return c.field.Layout(gtx, ui)
	})
	rows = append(rows, widget.Row(2*theme.Step, append(controls, layout.Rigid(c.send.Widget(ui)))...))
	dims := widget.Card{Inset: layout.UniformInset(2 * theme.Step)}.Layout(gtx, ui, widget.Column(2*theme.Step, append(parts, rows...)...))
	ui.LiftToasts(dims.Size.Y + gtx.Dp(3*theme.Step))
	return dims
}
