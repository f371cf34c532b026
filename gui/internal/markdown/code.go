package markdown

import (
	"cmp"
	"image"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/render/figure"
	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// codeBlock is the state of a complete code block.
type codeBlock struct {
	Code
	version      int      // of the text that Code was last compared with
	picture      *picture // nil unless it is a figure
	showCode     bool
	copy, toggle widget.Button
	enlarge      widget.Button
	buttons      []*widget.Button
}

// maxFigureRows bounds a figure's source. Its lines are hidden rows of zero height, which each frame still has to visit.
const maxFigureRows = 2000

// block returns the code block that starts at the frame's row, or nil while the code is still streaming.
func (v *View) block(f frame) *codeBlock {
	head := f.row()
	if !head.Closed && !v.stream.Finished() {
		return nil
	}
	b := v.cachedBlock(f.rows, f.index)
	if b == nil {
		b = &codeBlock{Code: codeAt(f.rows, f.index), version: v.version}
		switch kind := figure.Detect(b.Language, b.Text); {
		case kind == figure.None:
		case !head.Closed:
			b.picture = &picture{failure: "it is incomplete"}
		case head.Foot-f.index > maxFigureRows:
			b.picture = &picture{failure: "it has over 2,000 lines"}
		default:
			b.picture = &picture{kind: kind, source: b.Text}
		}
		v.blocks[f.index] = b
	}
	return b
}

func codeAt(rows []richtext.Row, head int) Code {
	return Code{Language: rows[head].Language, Text: richtext.Source(rows, head)}
}

// cachedBlock returns the cached block that starts at row head, if it is still valid.
// Later text can change earlier rows, as when a formula turns out to lie in inline code.
func (v *View) cachedBlock(rows []richtext.Row, head int) *codeBlock {
	b := v.blocks[head]
	if b == nil || b.version == v.version {
		return b
	}
	b.version = v.version
	if b.Code != codeAt(rows, head) {
		delete(v.blocks, head)
		return nil
	}
	return b
}

func (b *codeBlock) showsPicture() bool {
	return b != nil && b.picture != nil && b.picture.size != image.Point{} && !b.showCode
}

// hidden reports whether row i is the source of a figure that is shown as a picture, or is in a closed <details>.
func (v *View) hidden(rows []richtext.Row, i int) bool {
	return v.folded(rows, i) || rows[i].Kind == richtext.CodeLine && v.cachedBlock(rows, rows[i].Head).showsPicture()
}

func (v *View) codeHead(f frame) int {
	b := v.block(f)
	room := f.Constraints.Max.X - 2*f.padding()
	if b != nil && b.picture != nil {
		b.picture.update(f, room, v.wake)
	}
	return f.behind(true, func() int {
		inset := layout.Inset{Left: 12, Right: 12, Top: 7, Bottom: 6}
		height := inset.Layout(f.Context, v.header(f, b)).Size.Y
		theme.Fill(f.Ops, image.Rect(0, height, f.Constraints.Max.X, height+f.hairline()), f.ui.Line)
		height += f.padding()
		if b.showsPicture() {
			defer op.Offset(image.Pt(f.padding(), height)).Push(f.Ops).Pop()
			height += b.picture.layout(f, room, v.wake)
		}
		return height
	})
}

// header returns the block's header: its language, its buttons and any error.
func (v *View) header(f frame, b *codeBlock) layout.Widget {
	name := f.ui.Label(cmp.Or(f.row().Language, "text")).In(f.ui.Dim).Lines(1).Layout
	var buttons []layout.Widget
	var note string
	if b != nil {
		buttons = b.controls(f, v.wake)
		if b.picture != nil && b.picture.failure != "" {
			note = "Not drawn: " + b.picture.failure + "."
		} else if !f.row().Closed && f.row().Language != "" {
			note = "This block was never closed, so it may be incomplete."
		}
	}
	strut := func(gtx layout.Context) layout.Dimensions {
		return layout.Dimensions{Size: image.Pt(0, gtx.Dp(theme.ControlHeight))}
	}
	bar := widget.Row(0, layout.Rigid(name), layout.Rigid(strut), layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
		return layout.Inset{Left: 8}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return layout.E.Layout(gtx, widget.Flow(8, 4, buttons...))
		})
	}))
	if note == "" {
		return bar
	}
	return widget.Column(2, bar, f.ui.Label(note).Sized(theme.TextSmall).In(f.ui.NeedsYou).Lines(4).Layout)
}

func (b *codeBlock) controls(f frame, wake func()) (all []layout.Widget) {
	if b.showsPicture() && (b.picture.kind != figure.Maths || b.picture.shrunk()) {
		b.enlarge.Label = "Enlarge"
		if b.enlarge.Clicked(f.Context) {
			openViewer(f, b.picture, wake)
		}
		all = append(all, b.enlarge.Widget(f.ui))
	}
	if b.picture != nil && b.picture.size != (image.Point{}) {
		if b.toggle.Clicked(f.Context) {
			b.showCode = !b.showCode
		}
		b.toggle.Label = "Show code"
		if b.showCode {
			b.toggle.Label = "Show image"
		}
		all = append(all, b.toggle.Widget(f.ui))
	}
	b.copy.Label = "Copy"
	if b.copy.Clicked(f.Context) {
		copyText(f.Context, f.ui, b.Text)
	}
	all = append(all, b.copy.Widget(f.ui))
	if !f.row().Closed || f.style.CodeButtons == nil || b.showsPicture() {
		return all
	}
	for i, c := range f.style.CodeButtons(b.Code) {
		if i == len(b.buttons) {
			b.buttons = append(b.buttons, new(widget.Button))
		}
		button := b.buttons[i]
		// Drop a click if the button has changed its label since.
		same := button.Label == c.Label
		button.Label = c.Label
		button.Tooltip = c.Tooltip
		button.Disabled = c.Disabled
		if button.Clicked(f.Context) && same {
			c.Do(f.Context)
		}
		all = append(all, button.Widget(f.ui))
	}
	return all
}

func copyText(gtx layout.Context, ui *widget.UI, text string) {
	clip.Write(gtx, clip.Clipboard, text)
	ui.Toast("Copied")
}

// codeLine draws a line of code. It wraps, because text that is scrolled out of sight might be run unread.
func (v *View) codeLine(f frame, state *rowState) int {
	p := state.text(0)
	p.set(f, f.row().Spans, textOptions{em: f.em, width: f.Constraints.Max.X - 2*f.padding(), code: true})
	f.card(p.size.Y, false, false)
	v.draw(f, state, image.Pt(f.padding(), 0))
	return p.size.Y
}
