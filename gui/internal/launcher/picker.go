package launcher

import (
	"cmp"
	"context"
	"image"

	"gioui.org/gesture"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// The list's usual and least size.
const (
	usualWidth, usualHeight unit.Dp = 600, 240
	leastWidth, leastHeight unit.Dp = 360, 90
)

// Picker is the prompt history as a list to choose from.
type Picker struct {
	History History
	// Do runs work in the background, and shows its error.
	Do func(work func(context.Context) error)
	// Pick gets the chosen goal, or what was typed if nothing matches it.
	Pick func(goal string)

	memory          Memory
	modal           widget.Modal
	field           widget.Field
	list            widget.List
	clear           widget.Button
	confirmingClear bool // Clear all was clicked once
	removes         map[string]*widget.Button
	grip            gesture.Drag
	gripped         image.Point
}

// Open shows the list at once, so that no key goes to the terminal. Show fills it.
func (p *Picker) Open(ui *widget.UI) {
	p.field = widget.Field{Placeholder: "Search earlier goals", Icon: theme.IconSearch}
	p.list = widget.List{Label: "Earlier goals", Driver: &p.field, Empty: "No earlier goal matches. Enter takes what you typed."}
	p.removes = map[string]*widget.Button{}
	content := func(gtx layout.Context) layout.Dimensions { return p.layout(gtx, ui) }
	p.modal = widget.Modal{Palette: true, Width: usualWidth, Focus: p.field.Tag(), Content: content}
	p.modal.Open(ui)
}

// Show takes what History.Load returned.
func (p *Picker) Show(m Memory) {
	p.memory, p.modal.Width = m, cmp.Or(m.Width, usualWidth)
}

// change applies do to the list at once, and to the store in the background.
func (p *Picker) change(do func(*Memory)) {
	do(&p.memory)
	p.Do(func(context.Context) error { return p.History.change(do) })
}

func (p *Picker) update(gtx layout.Context) (shown []Prompt) {
	deleted := false
	// Delete belongs to the list only while there is no text for it to delete.
	for p.field.Text() == "" {
		e, ok := gtx.Event(key.Filter{Focus: p.field.Tag(), Name: key.NameDeleteForward})
		if !ok {
			break
		}
		deleted = deleted || e.(key.Event).State == key.Press
	}
	if p.field.Changed(gtx) {
		p.list.Select(0)
	}
	for i, prompt := range p.memory.matching(p.field.Text()) {
		if b := p.removes[prompt.Goal]; b != nil && b.Clicked(gtx) || deleted && i == p.list.Selected() {
			p.change(func(m *Memory) { m.remove(prompt.Goal) })
		}
	}
	if p.clear.Clicked(gtx) {
		p.confirmingClear = !p.confirmingClear
		if !p.confirmingClear {
			p.change(func(m *Memory) { m.Prompts = nil })
		}
	}
	shown = p.memory.matching(p.field.Text())
	goal := p.field.Text()
	i, chosen := 0, len(shown) == 0 && p.field.Submitted(gtx)
	if len(shown) > 0 {
		if i, chosen = p.list.Activated(gtx, len(shown)); chosen {
			goal = shown[i].Goal
		}
	}
	if chosen {
		p.modal.Close()
		p.Pick(goal)
	}
	return shown
}

func (p *Picker) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	shown := p.update(gtx)
	p.resize(gtx)
	p.clear.Label = "Clear all"
	p.clear.Kind = widget.Ghost
	p.clear.Small = true
	p.clear.Disabled = ""
	switch {
	case len(p.memory.Prompts) == 0:
		p.clear.Disabled = "The history is empty"
	case p.confirmingClear:
		p.clear.Label, p.clear.Kind = "Really clear all?", widget.Plain
	}
	return layout.UniformInset(2*theme.Step).Layout(gtx, widget.Column(2*theme.Step,
		p.field.Widget(ui),
		func(gtx layout.Context) layout.Dimensions {
			height := max(0, min(gtx.Dp(cmp.Or(p.memory.Height, usualHeight)), gtx.Constraints.Max.Y-gtx.Dp(theme.ControlHeight)))
			gtx.Constraints.Max.Y = height
			dims := p.list.Layout(gtx, ui, len(shown), func(gtx layout.Context, i int) layout.Dimensions {
				return p.row(ui, shown[i])(gtx)
			})
			return layout.Dimensions{Size: image.Pt(dims.Size.X, height)}
		},
		widget.Row(2*theme.Step,
			layout.Flexed(1, ui.Label("Enter inserts · Del removes").Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout),
			layout.Rigid(p.clear.Widget(ui)),
			layout.Rigid(func(gtx layout.Context) layout.Dimensions { return p.layoutGrip(gtx, ui) }),
		),
	))
}

func (p *Picker) row(ui *widget.UI, prompt Prompt) layout.Widget {
	if p.removes[prompt.Goal] == nil {
		p.removes[prompt.Goal] = &widget.Button{Kind: widget.IconOnly, Icon: theme.IconClose, Label: "Remove", Small: true, NoFocus: true}
	}
	return widget.Row(2*theme.Step,
		layout.Flexed(1, ui.Label(prompt.Goal).Lines(1).Layout),
		layout.Rigid(ui.Label(prompt.Used.Local().Format("2 Jan 15:04")).Sized(theme.TextSmall).In(ui.Dim).Layout),
		layout.Rigid(p.removes[prompt.Goal].Widget(ui)),
	)
}

func (p *Picker) resize(gtx layout.Context) {
	var moved image.Point
	for {
		e, ok := p.grip.Update(gtx.Metric, gtx.Source, gesture.Both)
		if !ok {
			break
		}
		switch e.Kind {
		case pointer.Press:
			p.gripped = e.Position.Round()
		case pointer.Drag:
			moved = e.Position.Round().Sub(p.gripped)
		case pointer.Release:
			width, height := p.memory.Width, p.memory.Height
			p.change(func(m *Memory) { m.Width, m.Height = width, height })
		}
	}
	if moved != (image.Point{}) {
		// The panel is centred, so it grows to both sides.
		m := &p.memory
		m.Width = max(leastWidth, gtx.Metric.PxToDp(gtx.Constraints.Max.X+2*moved.X))
		m.Height = max(leastHeight, min(cmp.Or(m.Height, usualHeight)+gtx.Metric.PxToDp(moved.Y), gtx.Metric.PxToDp(gtx.Constraints.Max.Y)))
		p.modal.Width = m.Width
	}
}

func (p *Picker) layoutGrip(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	side, dot := gtx.Dp(theme.IconSize), gtx.Dp(2)
	for _, at := range []image.Point{{2, 0}, {1, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}} {
		corner := at.Mul(2 * dot).Add(image.Pt(2*dot, 2*dot))
		theme.Fill(gtx.Ops, image.Rectangle{corner, corner.Add(image.Pt(dot, dot))}, ui.Faint())
	}
	defer clip.Rect{Max: image.Pt(side, side)}.Push(gtx.Ops).Pop()
	pointer.CursorSouthEastResize.Add(gtx.Ops)
	p.grip.Add(gtx.Ops)
	return layout.Dimensions{Size: image.Pt(side, side)}
}
