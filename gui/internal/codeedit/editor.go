// Package codeedit is an editor for scripts and configuration files.
//
// An [Editor] keeps its text as a slice of lines, with an undo history of bounded size.
// It draws characters in fixed-width cells, in the order in which they are stored, and shows invisible ones as their code points.
// A frame shapes and draws only the visible lines, and the highlighter's state is cached for each line.
//
// Everything here belongs to the goroutine that draws.
package codeedit

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const smallest, largest = 9, 32

// Editor edits text, with line numbers, syntax highlighting and a bar for undo, find, replace and zoom.
// All editors share one saved font size. A dialog that holds an editor must have no Default, which would take Enter.
type Editor struct {
	// Label is the editor's name for a screen reader.
	Label string
	// Language is a name as written after a Markdown code fence.
	Language    string
	Placeholder string
	ReadOnly    bool

	env *page.Env
	buffer
	grid     grid
	coloured string // the language that buffer.states was computed for
	seen     int    // the version at the last call of Changed

	view, scroll image.Point // of the text, in pixels
	gutter       int
	column       int  // the column that Up and Down aim for; negative for the caret's own
	reveal       bool // scroll to the caret in the next frame
	bar          widget.Scrollbar

	dragging  bool
	pointer   image.Point
	clicks    int
	lastPress time.Duration
	menuAt    *image.Point
	wheel     float32 // Ctrl+wheel movement that does not yet make a zoom step

	search                                            findBar
	undoer, redoer, finder, replacer, smaller, larger widget.Button
}

func smallButton(label, tip string) widget.Button {
	return widget.Button{Label: label, Tooltip: tip, Kind: widget.Ghost, Small: true, NoFocus: true}
}

// New returns an empty editor. It reads and saves the setting snippets.font_size through env.
func New(env *page.Env) *Editor {
	e := &Editor{
		Label: "Code", env: env, undoer: smallButton("Undo", "Ctrl+Z"), redoer: smallButton("Redo", "Ctrl+Shift+Z"),
		finder: smallButton("Find", "Ctrl+F"), replacer: smallButton("Replace…", "Ctrl+H"),
		smaller: smallButton("A−", "Smaller text   Ctrl+wheel"), larger: smallButton("A+", "Larger text   Ctrl+wheel"),
	}
	e.search = newFindBar(e)
	e.SetText("")
	return e
}

// Text returns the content, whose lines end in \n.
func (e *Editor) Text() string { return strings.Join(e.lines, "\n") }

// FirstLine returns the first line of Text, without joining the lines.
func (e *Editor) FirstLine() string { return e.lines[0] }

// Empty reports whether there is no text at all.
func (e *Editor) Empty() bool { return e.end() == position{} }

// SetText replaces the content and clears the undo history. Changed does not report it.
func (e *Editor) SetText(text string) {
	e.reset(text)
	e.seen = e.version()
	e.scroll = image.Point{}
	e.column = -1
}

// Rewrite replaces the content as one undo step, and scrolls to the first difference.
func (e *Editor) Rewrite(text string) {
	old, same := e.Text(), 0
	for same < min(len(old), len(text)) && old[same] == text[same] {
		same++
	}
	from := e.positionOf(strings.LastIndexByte(old[:same], '\n') + 1)
	e.replace(from, e.end(), text[e.offset(from):], false)
	e.moveTo(from, false)
	e.moved()
}

// Version identifies the content. It changes with each edit, and undo restores it.
func (e *Editor) Version() int { return e.version() }

// Mark returns Version and ends the current undo step, so that undo can return to exactly this text. Call it when saving.
func (e *Editor) Mark() int {
	e.typing = false
	return e.version()
}

// Selection returns the selected bytes of Text. Both are the caret's place if nothing is selected.
func (e *Editor) Selection() (from, to int) {
	start, end := e.ordered()
	return e.offset(start), e.offset(end)
}

// ShowLine selects a line, counted from 1.
func (e *Editor) ShowLine(n int) {
	line := max(0, min(n, len(e.lines))-1)
	e.selection, e.typing = selection{e.endOf(line), position{line, 0}}, false
	e.moved()
}

// ShowPosition puts the caret before a character. Lines and columns count from 1.
func (e *Editor) ShowPosition(line, column int) {
	e.ShowLine(line)
	at := e.caret
	characters := []rune(e.lines[at.line])
	at.col = min(len(string(characters[:max(0, min(column-1, len(characters)))])), len(e.lines[at.line]))
	e.moveTo(at, false)
}

// Tag identifies the editor in key filters and focus commands.
func (e *Editor) Tag() event.Tag { return e }

// Focus gives the editor the focus.
func (e *Editor) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: e}) }

// Changed handles input, and reports whether the content has changed since the last call.
func (e *Editor) Changed(gtx layout.Context) bool {
	e.Update(gtx)
	was := e.seen
	e.seen = e.version()
	return was != e.seen
}

// Zoom changes the size of every editor's text.
func (e *Editor) Zoom(steps int) {
	if size := max(smallest, min(largest, e.size()+steps)); size != e.size() {
		e.env.Save("snippets.font_size", strconv.Itoa(size))
	}
}

func (e *Editor) size() int { return e.env.Config().Snippets.FontSize }

func (e *Editor) moved() { e.reveal, e.column = true, -1 }

// Layout takes input, and fills the constraints.
func (e *Editor) Layout(gtx layout.Context) layout.Dimensions {
	ui := e.env.UI
	if ui.Loading() {
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
	e.Update(gtx)
	e.updateBar(gtx)
	gtx.Constraints.Min = gtx.Constraints.Max
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Flexed(1, e.layoutText), layout.Rigid(ui.Rule), layout.Rigid(e.search.layout), layout.Rigid(e.layoutBar))
}

func (e *Editor) updateBar(gtx layout.Context) {
	switch {
	case e.undoer.Clicked(gtx):
		e.command(gtx, "Z", false)
	case e.redoer.Clicked(gtx):
		e.command(gtx, "Y", false)
	case e.finder.Clicked(gtx):
		e.command(gtx, "F", false)
	case e.replacer.Clicked(gtx):
		e.command(gtx, "H", false)
	case e.smaller.Clicked(gtx):
		e.Zoom(-1)
	case e.larger.Clicked(gtx):
		e.Zoom(1)
	}
	e.undoer.Disabled = unless(len(e.done) > 0, "There is nothing to undo")
	e.redoer.Disabled = unless(len(e.undone) > 0, "There is nothing to redo")
	e.smaller.Disabled = unless(e.size() > smallest, "This is the smallest size")
	e.larger.Disabled = unless(e.size() < largest, "This is the largest size")
	if e.search.open {
		e.search.update(gtx)
	}
}

func unless(ok bool, reason string) string {
	if ok {
		return ""
	}
	return reason
}

func (e *Editor) layoutBar(gtx layout.Context) layout.Dimensions {
	ui := e.env.UI
	column := 1 + utf8.RuneCountInString(e.lines[e.caret.line][:e.caret.col])
	where := fmt.Sprintf("Line %d of %d, column %d", e.caret.line+1, len(e.lines), column)
	row := []layout.FlexChild{layout.Flexed(1, ui.Label(cmp.Or(e.search.outcome, where)).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)}
	for _, b := range []*widget.Button{&e.undoer, &e.redoer, &e.finder, &e.replacer, &e.smaller, &e.larger} {
		if !e.ReadOnly || b != &e.undoer && b != &e.redoer && b != &e.replacer {
			row = append(row, layout.Rigid(b.Widget(ui)))
		}
	}
	return widget.Pad(2*theme.Step, theme.Step).Layout(gtx, widget.Row(theme.Step, row...))
}
