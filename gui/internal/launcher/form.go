package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/agent"
	"hearth/agentcore/chat"
	"hearth/agentcore/event"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// Start holds the form's values for starting a run.
type Start struct {
	Goal string
	Kind event.Kind
	// Profile is empty for the default profile.
	Profile string
	Mode    agent.Mode
	// ModeChosen says that the user has seen Mode in the run dialog, so that only a stricter host overrules it.
	ModeChosen bool
	// Selection is text that the goal is about.
	Selection    string
	Mirror, Live bool
	// Fresh starts a new conversation.
	Fresh bool
}

// Form is the spotlight field, and with Full the run dialog.
type Form struct {
	Start
	// Full adds the approval mode and the switches.
	Full bool
	// Where says on which machine the run would work.
	Where string
	// Continues names the conversation that the run would continue, if any, and ContinuesWith the profile of that.
	Continues, ContinuesWith string
	Run                      func(Start)
	// Left, if set, gets the typed text when the form is closed without starting a run.
	Left func(draft string)
	// Remember, if set, opens the card for a new rule over the run dialog.
	Remember func(text string)

	profiles []string
	earlier  []Prompt
	recalled int // 1 + the index in earlier that the field shows

	modal               widget.Modal
	field               widget.Field
	kind, profile, mode widget.Select
	mirror, live, fresh widget.Switch
	start, remember     widget.Button
}

const usualProfile = "Usual profile"

var (
	kinds      = []event.Kind{event.Act, event.AskOnly, event.Planning}
	kindLabels = []string{"Agent", "Ask only", "Plan first"}
	kindHints  = []string{"What should the agent do?", "What do you want to know? Nothing will be run.", "What should the agent plan?"}
	modes      = []agent.Mode{agent.ReadOnly, agent.ConfirmChanges, agent.ConfirmEach, agent.ApproveAll}
	modeLabels = []string{"Read-only", "Confirm changes", "Confirm each", "Full access"}
)

// Open shows the form at once, so that no key goes to the terminal. Offer fills in the rest.
func (f *Form) Open(ui *widget.UI) {
	f.field = widget.Field{Multiline: true}
	f.field.SetText(f.Goal)
	f.kind = widget.Select{Label: "Kind of run", Options: kindLabels, Value: kindLabels[max(0, slices.Index(kinds, f.Kind))]}
	f.profile = widget.Select{Label: "Profile", Options: []string{usualProfile}, Value: cmp.Or(f.Profile, usualProfile)}
	f.mode = widget.Select{Label: "Approval", Options: modeLabels, Value: modeLabels[max(0, slices.Index(modes, f.Mode))]}
	f.mirror, f.live = widget.Switch{Label: "Answer in the terminal too", On: f.Mirror}, widget.Switch{Label: "Live shell", On: f.Live}
	f.fresh = widget.Switch{Label: "New conversation", On: f.Fresh}
	f.start = widget.Button{Label: "Start", Hint: "Enter", Kind: widget.Accent}
	f.remember = widget.Button{Label: "Remember as rule…", Kind: widget.Ghost, Disabled: locked.Why(policy.Memory)}
	f.live.Disabled = locked.Why(policy.Unasked)
	if f.live.Disabled != "" {
		f.live.On = false
	}
	content := func(gtx layout.Context) layout.Dimensions { return f.layout(gtx, ui) }
	f.modal = widget.Modal{Palette: true, Width: 620, Focus: f.field.Tag(), Content: content}
	if f.Left != nil {
		f.modal.OnCancel = func(layout.Context) { f.Left(f.field.Text()) }
	}
	f.modal.Open(ui)
}

// Resume puts back a draft, selected, so that typing replaces it.
func (f *Form) Resume(draft string) {
	f.field.SetText(draft)
	f.field.SelectAll()
}

// Offer gives the form the names of the profiles, and the goals that Up recalls.
func (f *Form) Offer(profiles []string, earlier []Prompt) {
	f.profiles = profiles
	f.earlier = earlier
	f.profile.Options = append([]string{usualProfile}, profiles...)
}

// recall lets Up and Down step through earlier goals, unless that would overwrite typed text.
func (f *Form) recall(gtx layout.Context) {
	for f.field.Text() == "" || f.recalled > 0 {
		e, ok := gtx.Event(key.Filter{Focus: f.field.Tag(), Name: key.NameUpArrow},
			key.Filter{Focus: f.field.Tag(), Name: key.NameDownArrow})
		if !ok {
			break
		}
		if k := e.(key.Event); k.State == key.Press {
			f.recalled = max(0, min(len(f.earlier), f.recalled+map[key.Name]int{key.NameUpArrow: 1, key.NameDownArrow: -1}[k.Name]))
			f.field.SetText(append([]Prompt{{}}, f.earlier...)[f.recalled].Goal)
		}
	}
	if f.field.Changed(gtx) {
		f.recalled = 0
	}
}

func (f *Form) update(gtx layout.Context) {
	f.recall(gtx)
	f.mirror.Changed(gtx)
	f.live.Changed(gtx)
	if f.fresh.Changed(gtx) {
		f.field.Focus(gtx)
	}
	f.Fresh = f.fresh.On
	for _, choice := range []*widget.Select{&f.kind, &f.profile, &f.mode} {
		if choice.Changed(gtx) {
			f.field.Focus(gtx)
		}
	}
	kind := slices.Index(kindLabels, f.kind.Value)
	f.Goal = strings.TrimSpace(f.field.Text())
	f.Kind = kinds[kind]
	f.field.Placeholder = kindHints[kind]
	f.Mode = modes[slices.Index(modeLabels, f.mode.Value)]
	f.Mirror = f.mirror.On
	f.Live = f.live.On
	f.Profile = ""
	if f.profile.Value != usualProfile || slices.Contains(f.profiles, usualProfile) {
		f.Profile = f.profile.Value
	}
	f.start.Disabled = locked.Why(f.Kind.Needs()...)
	if f.Goal == "" {
		f.start.Disabled = cmp.Or(f.start.Disabled, "Type a goal first")
	}
	if f.remember.Clicked(gtx) {
		f.Remember(f.Goal)
	}
	if entered := f.field.Submitted(gtx); (f.start.Clicked(gtx) || entered) && f.start.Disabled == "" {
		f.modal.Close()
		f.ModeChosen = f.Full && f.Kind != event.AskOnly
		f.Run(f.Start)
	}
}

func (f *Form) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	f.update(gtx)
	about := []string{f.Where}
	if f.Continues != "" && !f.Fresh {
		about = append(about, fmt.Sprintf("continues “%.32s”", f.Continues), cmp.Or(f.Profile, f.ContinuesWith, usualProfile))
	}
	if name, ok := chat.FileName(f.Selection); ok {
		about = append(about, fmt.Sprintf("with “%.32s”, and the file of that name if there is one", name))
	} else if f.Selection != "" {
		about = append(about, "with the selected "+english.Plural(strings.Count(strings.TrimSpace(f.Selection), "\n")+1, "line", ""))
	}
	if len(f.earlier) > 0 && (f.Goal == "" || f.recalled > 0) {
		about = append(about, "Up recalls a goal")
	}
	choices := []layout.FlexChild{layout.Rigid(widget.Width(120, f.kind.Widget(ui))), layout.Rigid(widget.Width(170, f.profile.Widget(ui)))}
	if f.Full && f.Kind != event.AskOnly {
		choices = append(choices, layout.Rigid(widget.Width(160, f.mode.Widget(ui))))
	}
	parts := []layout.Widget{
		ui.Label(strings.Join(about, " · ")).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout,
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(160))
			return f.field.Layout(gtx, ui)
		},
	}
	labelled := func(s *widget.Switch) layout.Widget {
		return widget.Row(2*theme.Step, layout.Rigid(s.Widget(ui)), layout.Rigid(ui.Label(s.Label).Lines(1).Layout))
	}
	var extras []layout.Widget
	if f.Continues != "" {
		extras = append(extras, labelled(&f.fresh))
	}
	if f.Full {
		extras = append(extras, labelled(&f.mirror), labelled(&f.live))
	}
	if f.Full && f.Remember != nil {
		extras = append(extras, f.remember.Widget(ui))
	}
	if len(extras) > 0 {
		parts = append(parts, widget.Flow(6*theme.Step, 2*theme.Step, extras...))
	}
	why := locked.Why(f.Kind.Needs()...)
	if f.Kind != event.AskOnly && f.Mode.Under(policy.InForce()) != f.Mode {
		why = cmp.Or(why, locked.Why(policy.Unasked))
	}
	if why != "" {
		parts = append(parts, ui.Label(why).Sized(theme.TextSmall).In(ui.NeedsYou).Layout)
	}
	parts = append(parts, widget.Row(2*theme.Step, append(choices, widget.Spring(), layout.Rigid(f.start.Widget(ui)))...))
	return layout.UniformInset(3*theme.Step).Layout(gtx, widget.Column(3*theme.Step, parts...))
}
