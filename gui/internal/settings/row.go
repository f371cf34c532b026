package settings

import (
	"cmp"
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/keymap"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/config"
)

// shortcuts adapts a key binding to config.Value. Its Set only validates.
type shortcuts []keymap.Chord

func (s shortcuts) String() string {
	texts := make([]string, len(s))
	for i, chord := range s {
		texts[i] = chord.String()
	}
	return strings.Join(texts, " ")
}

func (shortcuts) Set(text string) error {
	_, err := keymap.ParseList(config.Shortcuts(text))
	return err
}

// row is one setting; it uses the control that suits the value.
type row struct {
	section string
	setting config.Setting // it belongs to a copy of the configuration, so Set only validates

	toggle   widget.Switch
	choice   widget.Select
	field    widget.Field
	choose   func()        // opens the picker of a scheme or a font; nil for other settings
	button   widget.Button // calls choose
	edited   bool          // the field holds text that is not saved
	focused  bool
	entering bool // the row should take the focus
}

// update saves what the user changed, and reports whether the row got the focus by keyboard.
// A mouse press does not count: scrolling the control from under the pointer would lose the click.
func (r *row) update(gtx layout.Context, save func(key, value string)) (entered bool) {
	s, tag := r.setting, r.field.Tag()
	switch value := s.Value.(type) {
	case config.Switch:
		r.toggle.Label, r.toggle.On, tag = s.Label, *value.Field, r.toggle.Tag()
		r.toggle.Disabled = locked.Setting(s.Key, "")
		if r.toggle.Disabled != "" {
			r.toggle.On = s.Key == "privacy.offline" // show the value that the policy enforces
		}
		if r.toggle.Changed(gtx) {
			save(s.Key, strconv.FormatBool(r.toggle.On))
		}
	case config.Choice:
		tag = r.choice.Tag()
		if r.choice.Changed(gtx) {
			save(s.Key, r.choice.Value)
		} else {
			r.choice.Label, r.choice.Options, r.choice.Value = s.Label, value.Options, *value.Field
		}
	case config.SchemeName:
		r.choice.Label, r.choice.Value, r.choice.Picker = s.Label, cmp.Or(*value.Field, ownScheme), r.choose
		tag = r.choice.Tag()
	case config.Program:
		r.field.Path = widget.Path{Kind: widget.ProgramPath, OnBrowsed: func() { r.commit(save) }}
		if value.TakesArguments {
			r.field.Path.Kind = widget.CommandPath
		}
		r.updateField(gtx, save)
	default:
		r.button.Label = "Choose…"
		r.updateField(gtx, save)
	}
	if r.choose != nil && r.button.Clicked(gtx) {
		r.choose()
	}
	if r.entering {
		r.entering = false
		gtx.Execute(key.FocusCmd{Tag: tag})
	}
	was := r.focused
	r.focused = gtx.Focused(tag)
	control, clickable := tag.(*widget.Control)
	return r.focused && !was && (!clickable || !control.Hovered())
}

// updateField saves on Enter, and when the focus leaves the field.
func (r *row) updateField(gtx layout.Context, save func(key, value string)) {
	s, f := r.setting, &r.field
	f.Label, f.Placeholder = s.Label, "Default"
	if strings.HasPrefix(s.Key, "keys.") || s.Key == "privacy.mask_pattern" {
		f.Placeholder = "None"
	}
	if f.Changed(gtx) {
		r.edited, f.Error = true, ""
	}
	left := gtx.Enabled() && !gtx.Focused(f.Tag())
	switch submitted := f.Submitted(gtx); {
	case !r.edited && f.Text() != s.Value.String():
		f.SetText(s.Value.String())
	case r.edited && (submitted || left):
		r.commit(save)
	}
}

// commit saves the field's text, or shows what is wrong with it.
func (r *row) commit(save func(key, value string)) {
	if err := r.setting.Value.Set(r.field.Text()); err != nil {
		r.field.Error = err.Error()
		return
	}
	r.edited = false
	save(r.setting.Key, r.field.Text())
}

func (r *row) widget(ui *widget.UI) layout.Widget {
	s, control := r.setting, widget.Width(240, r.field.Widget(ui))
	switch s.Value.(type) {
	case config.Switch:
		control = r.toggle.Widget(ui)
	case config.Choice, config.SchemeName:
		control = widget.Width(240, r.choice.Widget(ui))
	default:
		if r.choose != nil {
			control = widget.Width(240, widget.Row(theme.Step, layout.Flexed(1, r.field.Widget(ui)), layout.Rigid(r.button.Widget(ui))))
		}
	}
	text := []layout.Widget{widget.Flow(2*theme.Step, 2,
		ui.Label(s.Label).Layout,
		ui.Label(s.Key).Mono().Sized(theme.TextCaption).In(ui.Faint()).Lines(1).Layout,
	)}
	if s.Help != "" {
		text = append(text, ui.Label(s.Help).Sized(theme.TextSmall).In(ui.Dim).Layout)
	}
	if why := locked.Setting(s.Key, s.Value.String()); why != "" {
		text = append(text, ui.Label(why).Sized(theme.TextSmall).In(ui.NeedsYou).Layout)
	}
	return widget.Row(4*theme.Step, layout.Flexed(1, widget.Column(2, text...)), layout.Rigid(control))
}

func (r *row) layout(gtx layout.Context, ui *widget.UI, headed bool) layout.Dimensions {
	parts := []layout.Widget{ui.Rule, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(0, 2*theme.Step).Layout(gtx, r.widget(ui))
	}}
	if headed {
		parts[0] = func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Top: 5 * theme.Step}.Layout(gtx, widget.Column(2*theme.Step, ui.Section(r.section).Layout, ui.Rule))
		}
	}
	return widget.Column(0, parts...)(gtx)
}
