package hosteditor

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/text"
	"hearth/sessions/hosts"
)

var modeHelp = map[hosts.Mode]string{
	hosts.ReadOnly:       "The agent changes nothing, whatever a run asks for or you have allowed before.",
	hosts.ConfirmEach:    "The agent asks before every step, also one that only reads. Nothing is allowed in advance.",
	hosts.ConfirmChanges: "The agent asks before a change, also in a run that was started with full access.",
	hosts.FullAccess:     "The agent makes changes without asking, unless you start a run in a stricter mode.",
}

// traitFields choose the colour and the mode of a host or a group. The first option of each leaves it unset.
type traitFields struct{ color, mode widget.Select }

func newTraitFields(color hosts.Color, mode hosts.Mode, noColor, noMode string) traitFields {
	modes := slices.Clone(hosts.Modes)
	slices.Reverse(modes) // the strictest first
	return traitFields{newSelect("Colour", color, hosts.Colors, noColor), newSelect("Approval", mode, modes, noMode)}
}

func newSelect[T ~string](label string, value T, values []T, unset string) widget.Select {
	s := widget.Select{Label: label, Value: cmp.Or(optionFor(value), unset), Options: []string{unset}}
	for _, v := range values {
		s.Options = append(s.Options, optionFor(v))
	}
	return s
}

func optionFor[T ~string](value T) string {
	return text.Capitalize(string(value))
}

func valueOf(s *widget.Select) string {
	if s.Value == s.Options[0] {
		return ""
	}
	return strings.ToLower(s.Value)
}

func (f *traitFields) values() (hosts.Color, hosts.Mode) {
	return hosts.Color(valueOf(&f.color)), hosts.Mode(valueOf(&f.mode))
}

// colorRow draws the colour select with a preview of name. inherited applies while no colour is chosen.
func (f *traitFields) colorRow(ui *widget.UI, name string, inherited hosts.Color) layout.Widget {
	row := []layout.FlexChild{layout.Rigid(f.color.Widget(ui))}
	if color, _ := f.values(); cmp.Or(color, inherited) != "" {
		row = append(row, layout.Rigid(ui.MachineBadge(name, string(cmp.Or(color, inherited)))))
	}
	return labelled(ui, f.color.Label, widget.Row(3*theme.Step, row...))
}

// modeRow draws the mode select with its explanation. inherited applies while no mode is chosen.
func (f *traitFields) modeRow(ui *widget.UI, inherited hosts.Mode) layout.Widget {
	_, mode := f.values()
	help := cmp.Or(modeHelp[cmp.Or(mode, inherited)], "Runs follow the agent's settings, or the mode that you start them in.")
	if mode == "" && inherited != "" {
		help = optionFor(inherited) + ", as the group. " + help
	}
	return labelled(ui, f.mode.Label, widget.Column(4, f.mode.Widget(ui), ui.Label(help).Sized(theme.TextSmall).In(ui.Dim).Layout))
}

// OpenGroup shows the dialog for a group's colour and mode. save is as [Options.Save].
func OpenGroup(ui *widget.UI, group hosts.Group, save func(g hosts.Group, done func(error))) {
	fields := newTraitFields(group.Color, group.Mode, "None", "Not set")
	dialog := &widget.Dialog{
		Title: "The group " + group.Name, Text: "Its hosts get these, unless they have their own.", Width: 520, Default: "Save",
		Focus: fields.color.Tag(),
		Body: func(gtx layout.Context) layout.Dimensions {
			fields.color.Changed(gtx)
			fields.mode.Changed(gtx)
			return widget.Column(12, fields.colorRow(ui, group.Name, ""), fields.modeRow(ui, ""))(gtx)
		},
	}
	dialog.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Save", KeepOpen: true, Do: func(layout.Context) {
		group.Color, group.Mode = fields.values()
		save(group, func(err error) {
			if err != nil {
				ui.ToastError(group.Name + " was not saved: " + err.Error())
				return
			}
			dialog.Close()
		})
	}}}
	dialog.Open(ui)
}
