package codeedit

import (
	"cmp"
	"image"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/gui/internal/clip"
	"hearth/gui/internal/widget"
)

const (
	doubleClick   = 400 * time.Millisecond
	linesPerNotch = 3
)

// filters returns the editor's event filters. They leave out the window's shortcuts, such as Ctrl+PageDown and Ctrl+Shift+F.
func (e *Editor) filters() []event.Filter {
	all := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
	kinds := pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel | pointer.Scroll
	filters := []event.Filter{
		key.FocusFilter{Target: e}, clip.Filter(e), key.Filter{Focus: e, Name: "Insert", Required: key.ModShift},
		pointer.Filter{Target: e, Kinds: kinds, ScrollX: all, ScrollY: all},
	}
	add := func(required, optional key.Modifiers, names ...key.Name) {
		for _, name := range names {
			filters = append(filters, key.Filter{Focus: e, Name: name, Required: required, Optional: optional})
		}
	}
	modifiers := key.ModShift | key.ModShortcutAlt | key.ModShortcut
	add(0, modifiers, key.NameLeftArrow, key.NameRightArrow, key.NameHome, key.NameEnd, key.NameDeleteBackward, key.NameDeleteForward)
	add(0, key.ModShift, key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown)
	add(key.ModShortcut, key.ModShift, "C", "V", "Z", "+", "=", "-")
	add(key.ModShortcut, 0, "A", "F", "H", "X", "Y")
	if !e.ReadOnly {
		add(0, key.ModShift, key.NameReturn, key.NameEnter, key.NameTab)
	}
	return filters
}

// Update takes input, as Changed and Layout also do.
func (e *Editor) Update(gtx layout.Context) {
	if e.env.UI.Loading() {
		return
	}
	e.fit(gtx)
	e.dragging = e.dragging && gtx.Enabled()
	for filters := e.filters(); ; {
		ev, ok := gtx.Event(filters...)
		if !ok {
			break
		}
		if text, ok := clip.Text(ev); ok && !e.ReadOnly {
			e.insert(strings.ReplaceAll(text, "\r\n", "\n"), false)
			e.moved()
		}
		switch ev := ev.(type) {
		case key.EditEvent:
			e.typed(ev)
		case key.Event:
			if ev.State == key.Press {
				e.press(gtx, ev)
			}
		case pointer.Event:
			e.point(gtx, ev)
		}
	}
}

// typed inserts typed text. The editor never tells Gio of its selection, so a non-empty range is an input method's unfinished text.
func (e *Editor) typed(ev key.EditEvent) {
	if e.ReadOnly {
		return
	}
	from, to := e.ordered()
	for n := max(ev.Range.End-ev.Range.Start, ev.Range.Start-ev.Range.End); n > 0 && from.col > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(e.lines[from.line][:from.col])
		from.col -= size
	}
	e.replace(from, to, ev.Text, true)
	e.moved()
}

func (e *Editor) press(gtx layout.Context, k key.Event) {
	e.search.outcome = ""
	shift := k.Modifiers.Contain(key.ModShift)
	if to, ok := e.destination(k); ok {
		e.moveTo(to, shift)
		e.reveal = true
		return
	}
	if len(k.Name) == 1 || k.Name == "Insert" {
		e.command(gtx, k.Name, shift)
		return
	}
	if e.ReadOnly {
		return
	}
	switch from, to := e.ordered(); k.Name {
	case key.NameReturn, key.NameEnter:
		e.insert("\n"+indentOf(e.lines[from.line][:from.col]), false)
	case key.NameTab:
		if unit := e.indentUnit(e.Language); shift || from.line != to.line {
			e.shift(unit, shift)
		} else {
			e.insert(unit, true)
		}
	case key.NameDeleteBackward, key.NameDeleteForward:
		if e.empty() {
			from, to = selection{from, e.next(k)}.ordered()
		}
		e.replace(from, to, "", e.empty())
	}
	e.moved()
}

// next returns the position that an arrow or delete key reaches from the caret.
func (e *Editor) next(k key.Event) position {
	direction := 1
	if k.Name == key.NameLeftArrow || k.Name == key.NameDeleteBackward {
		direction = -1
	}
	if k.Modifiers.Contain(key.ModShortcutAlt) {
		return e.nextWord(e.caret, direction)
	}
	return e.nextChar(e.caret, direction)
}

// destination returns where a key moves the caret. It reports false for other keys.
func (e *Editor) destination(k key.Event) (position, bool) {
	from, to := e.ordered()
	page, far := max(1, e.view.Y/e.grid.line-1), k.Modifiers.Contain(key.ModShortcut)
	switch k.Name {
	case key.NameUpArrow:
		return e.below(-1), true
	case key.NameDownArrow:
		return e.below(1), true
	case key.NamePageUp:
		e.scroll.Y -= page * e.grid.line
		return e.below(-page), true
	case key.NamePageDown:
		e.scroll.Y += page * e.grid.line
		return e.below(page), true
	case key.NameLeftArrow, key.NameRightArrow:
		if e.empty() || k.Modifiers != 0 {
			to = e.next(k)
		} else if k.Name == key.NameLeftArrow {
			to = from
		}
	case key.NameHome:
		to = (position{e.caret.line, len(indentOf(e.lines[e.caret.line]))})
		if far {
			to = position{}
		} else if to == e.caret {
			to.col = 0
		}
	case key.NameEnd:
		to = e.endOf(e.caret.line)
		if far {
			to = e.end()
		}
	default:
		return to, false
	}
	e.column = -1
	return to, true
}

func (e *Editor) below(lines int) position {
	if e.column < 0 {
		e.column = e.grid.column(e.lines[e.caret.line], e.caret.col)
	}
	switch line := e.caret.line + lines; {
	case line < 0:
		return position{}
	case line >= len(e.lines):
		return e.end()
	default:
		return position{line, e.grid.offset(e.lines[line], float64(e.column))}
	}
}

// command performs the action of Ctrl with a key.
func (e *Editor) command(gtx layout.Context, name key.Name, shift bool) {
	selected := e.between(e.ordered())
	switch {
	case name == "A":
		e.selection, e.typing = selection{caret: e.end()}, false
	case name == "+" || name == "=":
		e.Zoom(1)
	case name == "-":
		e.Zoom(-1)
	case name == "F" || name == "H":
		e.search.show(gtx, selected, name == "H" && !e.ReadOnly)
	case (name == "C" || name == "X") && selected != "":
		clip.Write(gtx, clip.Clipboard, selected)
		if name == "X" && !e.ReadOnly {
			e.insert("", false)
			e.moved()
		}
	case e.ReadOnly:
	case name == "V" || name == "Insert":
		clip.Request(gtx, clip.Clipboard, e)
	case name == "Y" || name == "Z" && shift:
		e.redo()
		e.moved()
	case name == "Z":
		e.undo()
		e.moved()
	}
	gtx.Execute(op.InvalidateCmd{})
}

func (e *Editor) positionAt(at image.Point) position {
	at = at.Add(e.scroll).Sub(e.origin())
	if line := at.Y / e.grid.line; line < len(e.lines) {
		line = max(line, 0)
		return position{line, e.grid.offset(e.lines[line], float64(at.X)*64/float64(e.grid.cell))}
	}
	return e.end()
}

func (e *Editor) point(gtx layout.Context, ev pointer.Event) {
	e.pointer = ev.Position.Round()
	switch notches := ev.Scroll.Div(cmp.Or(e.env.UI.Notch, 100)); {
	case ev.Kind == pointer.Scroll && ev.Modifiers.Contain(key.ModShortcut):
		// A notch is one step, and a touchpad's small moves add up to one.
		e.wheel += notches.Y
		if math.Abs(float64(e.wheel)) >= 1 {
			e.Zoom(-int(math.Copysign(1, float64(e.wheel))))
			e.wheel = 0
			gtx.Execute(op.InvalidateCmd{})
		}
	case ev.Kind == pointer.Scroll:
		e.scroll = e.scroll.Add(notches.Mul(float32(linesPerNotch * e.grid.line)).Round())
	case ev.Kind == pointer.Press:
		e.Focus(gtx)
		e.click(gtx, ev)
	case ev.Kind == pointer.Drag && e.dragging:
		e.drag()
	case ev.Kind != pointer.Drag:
		if e.dragging && !e.empty() {
			clip.Write(gtx, clip.Primary, e.between(e.ordered()))
		}
		e.dragging = false
	}
}

func (e *Editor) click(gtx layout.Context, ev pointer.Event) {
	p := e.positionAt(e.pointer)
	if ev.Buttons == pointer.ButtonSecondary {
		e.menuAt = new(e.pointer)
		return
	}
	if ev.Time-e.lastPress > doubleClick || p.line != e.anchor.line {
		e.clicks = 0
	}
	e.clicks++
	e.lastPress = ev.Time
	e.column = -1
	e.dragging = ev.Buttons != pointer.ButtonTertiary
	e.moveTo(p, ev.Modifiers.Contain(key.ModShift))
	switch {
	case !e.dragging:
		clip.Request(gtx, clip.Primary, e)
	case e.clicks > 2 || e.pointer.X < e.gutter:
		e.selection = selection{position{p.line, 0}, e.nextChar(e.endOf(p.line), 1)}
	case e.clicks == 2:
		e.selection = e.wordAt(p)
	}
}

func (e *Editor) drag() {
	if p := e.positionAt(e.pointer); e.clicks == 1 && e.pointer.X >= e.gutter || p.line != e.anchor.line {
		e.caret, e.reveal = p, true
	}
}

func (e *Editor) openMenu(gtx layout.Context, at image.Point) {
	item := func(label string, name key.Name, disabled string) widget.MenuItem {
		run := func(gtx layout.Context) { e.command(gtx, name, false) }
		return widget.MenuItem{Label: label, Hint: "Ctrl+" + string(name), Disabled: disabled, Do: run}
	}
	nothing := unless(!e.empty(), "Nothing is selected")
	items := []widget.MenuItem{
		item("Cut", "X", nothing),
		item("Copy", "C", nothing),
		item("Paste", "V", ""),
		{},
		item("Select all", "A", ""),
		item("Find", "F", ""),
	}
	if e.ReadOnly {
		items = append(items[1:2], items[3:]...)
	} else {
		items = append(items, item("Replace…", "H", ""))
	}
	e.env.UI.OpenMenu(gtx, image.Rectangle{Min: at, Max: at}, items...)
}
