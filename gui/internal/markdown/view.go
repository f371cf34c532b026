// Package markdown draws a model's answer, with figures and a selection. Nothing in the text can run or load anything.
//
// A [View] is one answer. [View.Append] feeds streamed text to a [richtext.Stream], which parses it into rows.
// The caller puts the rows in a [widget.Scroll], and calls [View.Layout] for the visible ones. Only those rows are shaped.
// Diagrams are drawn in the background, one at a time.
//
// The views of a chat share one [Style], which holds the callbacks for links and code buttons, and bounds the caches of
// shaped rows and pictures.
package markdown

import (
	"cmp"
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// Code is a complete code block, as it was written, without a last line break.
type Code struct{ Language, Text string }

// CodeButton is a button in the header of a code block.
type CodeButton struct {
	Label, Tooltip, Disabled string
	Do                       func(layout.Context)
}

// Style says how to show answers. Keep one for a whole chat, and assign to its
// fields: it also bounds the memory that rows out of view hold.
type Style struct {
	Size unit.Sp
	// Open is called when a link is clicked.
	Open func(target string)
	// CodeButtons returns the buttons beside Copy. It is called in every frame that
	// shows the header of a block that is known to be complete.
	CodeButtons func(Code) []CodeButton
	// Scroll, if set, is moved while a selection is dragged past its edge.
	Scroll *widget.Scroll

	shaped   generationCache[*rowState]
	pictures generationCache[*picture]
}

func (s *Style) size() unit.Sp { return cmp.Or(s.Size, theme.TextChat) }

// View is one answer, as rows for a widget.Scroll, which must put no space between them.
// Only Append and Finish change the number of rows.
// A View is not safe for concurrent use, but any goroutine may fill it before its first Layout.
type View struct {
	wake    func()
	stream  richtext.Stream
	version int // of the text
	rows    map[int]*rowState
	blocks  map[int]*codeBlock // by the index of the head
	tables  map[int]*table
	folds   map[int]*fold // by the index of the summary
	selection
}

// NewView returns an empty answer. It calls wake, from any goroutine, when it needs a frame.
func NewView(wake func()) *View { return &View{wake: wake} }

// Append adds Markdown.
func (v *View) Append(text string) {
	v.stream.Append(text)
	v.version++
}

// Finish says that the text is complete.
func (v *View) Finish() {
	v.stream.Finish()
	v.version++
}

// Len returns the number of rows.
func (v *View) Len() int { return len(v.stream.Rows()) }

// frame is the context for laying out a row.
type frame struct {
	layout.Context
	ui    *widget.UI
	style *Style
	rows  []richtext.Row
	index int
	em    int // the size of body text, in pixels
}

// Layout draws row i across the available width.
func (v *View) Layout(gtx layout.Context, ui *widget.UI, i int, s *Style) layout.Dimensions {
	f := frame{Context: gtx, ui: ui, style: s, rows: v.stream.Rows(), index: i, em: gtx.Sp(s.size())}
	width := gtx.Constraints.Max.X
	switch {
	case i >= len(f.rows) || v.hidden(f.rows, i):
		return layout.Dimensions{Size: image.Pt(width, 0)}
	case ui.Loading():
		return layout.Dimensions{Size: image.Pt(width, f.em*3/2)}
	}
	f.Constraints.Min = image.Point{}
	row, state := &f.rows[i], v.state(f)
	v.update(f)

	origin := image.Pt(min(f.indent(row.Nest), width/2), f.above())
	content := op.Record(gtx.Ops)
	inner := f
	inner.Constraints.Max.X -= origin.X
	state.placed = state.placed[:0]
	height := 0
	switch row.Kind {
	case richtext.Prose:
		height = v.prose(inner, state)
	case richtext.Rule:
		height = f.em
		theme.Fill(gtx.Ops, image.Rect(0, height/2, width-origin.X, height/2+f.hairline()), ui.Line)
	case richtext.CodeHead:
		height = v.codeHead(inner)
	case richtext.CodeLine:
		height = v.codeLine(inner, state)
	case richtext.TableHead, richtext.TableRow:
		height = v.tableRow(inner, state)
	case richtext.Foot:
		height = inner.foot()
	}
	call := content.Stop()

	size := image.Pt(width, origin.Y+height)
	state.origin, state.height = origin, size.Y
	defer v.listen(f, state, size).Pop()
	f.margin(state, origin, size.Y)
	if row.Summary {
		v.chevron(f, origin)
	}
	defer op.Offset(origin).Push(gtx.Ops).Pop()
	call.Add(gtx.Ops)
	return layout.Dimensions{Size: size}
}

// rowState is the state that a row that was recently in view keeps between frames.
type rowState struct {
	view   *View
	index  int
	texts  []paragraph
	marker paragraph
	placed []image.Point // where texts were last drawn, from origin; none if the row shows no text
	origin image.Point
	height int
	hover  hover
}

// shapedRows is how many rows of a chat keep their shaped text.
const shapedRows = 600

func (v *View) state(f frame) *rowState {
	if v.rows == nil {
		v.rows, v.blocks, v.tables = map[int]*rowState{}, map[int]*codeBlock{}, map[int]*table{}
		v.folds = map[int]*fold{}
	}
	state := v.rows[f.index]
	if state == nil {
		state = &rowState{view: v, index: f.index}
		v.rows[f.index] = state
	}
	f.style.shaped.use(state, 1, shapedRows)
	return state
}

func (r *rowState) release() { delete(r.view.rows, r.index) }

// text returns the row's paragraph n.
func (r *rowState) text(n int) *paragraph {
	for len(r.texts) <= n {
		r.texts = append(r.texts, paragraph{})
	}
	return &r.texts[n]
}
