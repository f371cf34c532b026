package widget

import (
	"fmt"
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"hearth/gui/internal/theme"
	"hearth/sessions/files"
)

// maxSuggestions is how many are in view at once.
const maxSuggestions = 8

// completion is the list of names under a path field. It never takes the focus,
// and takes Tab, Enter, Esc and Up from the field only while it shows.
type completion struct {
	folder    folderReader
	text      string // the text that matches was computed for
	matches   []files.Row
	current   int  // the highlighted match, or -1
	active    bool // the user has typed since the field got the focus or the list was dismissed
	requested bool // Down was pressed, so the list shows even for a whole name
	mayList   bool // Down was pressed at some time; see Path.OnRequest
	rows      [maxSuggestions]Control
	anchor    anchor

	browse   Button
	browsing bool // the browse popup should open
}

func (c *completion) showing() bool { return c.active && len(c.matches) > 0 }

func (c *completion) dismiss() {
	c.active = false
	c.requested = false
	c.matches = nil
}

// first is the first match in view.
func (c *completion) first() int { return max(c.current-maxSuggestions+1, 0) }

// updatePath runs after the editor has taken the text that was typed.
func (f *Field) updatePath(gtx layout.Context) {
	c := &f.completion
	c.browse.Label = "Browse…"
	c.browse.Hint = "Ctrl+O"
	c.browse.Icon = theme.IconFolder
	c.browse.Kind = IconOnly
	c.browse.Small, c.browse.NoFocus = true, true
	if !f.Path.NoButton {
		_, pressed := nextKey(gtx, key.Filter{Focus: f.Tag(), Name: "O", Required: key.ModShortcut})
		c.browsing = c.browse.Clicked(gtx) || pressed || c.browsing
	}
	if !gtx.Focused(f.Tag()) || f.submitted {
		c.dismiss()
		c.folder.forget()
		return
	}
	f.findMatches(gtx)
	for i := range c.rows {
		if at := c.first() + i; c.rows[i].Clicked(gtx) && at < len(c.matches) {
			f.completeTo(completed(c.matches[at]))
			f.findMatches(gtx)
		}
	}
	if c.showing() {
		if _, ok := nextKey(gtx, keys(f.Tag(), key.NameTab)...); ok {
			f.completeByTab()
			f.findMatches(gtx)
		}
	}
	f.steerPath(gtx) // Gio gives a key only to filters that the last frame has asked for
}

// steerPath runs before the editor, which would take these keys for itself.
func (f *Field) steerPath(gtx layout.Context) {
	c := &f.completion
	for {
		names := []key.Name{key.NameDownArrow}
		if c.showing() {
			names = append(names, key.NameUpArrow, key.NameEscape)
		}
		if c.showing() && c.current >= 0 {
			names = append(names, key.NameReturn, key.NameEnter)
		}
		name, ok := nextKey(gtx, keys(f.Tag(), names...)...)
		switch {
		case !ok:
			return
		case !c.showing():
			c.active = true
			c.requested = true
			c.mayList = true
			c.folder.forget()
			gtx.Execute(op.InvalidateCmd{})
		case name == key.NameEscape:
			c.dismiss()
		case name == key.NameDownArrow:
			c.current = min(c.current+1, len(c.matches)-1)
		case name == key.NameUpArrow:
			c.current = max(c.current-1, -1)
		default:
			f.completeTo(completed(c.matches[c.current]))
			c.current = -1
		}
	}
}

func (f *Field) findMatches(gtx layout.Context) {
	c, text := &f.completion, f.Text()
	dir, name := splitPath(text)
	isPath := text != "" && (dir != "" || !f.Path.Kind.isProgram())
	if !c.active || !isPath && !c.requested || f.Path.OnRequest && !c.mayList {
		c.matches = nil
		return
	}
	arrived := c.folder.read(gtx, f.Path, dir)
	if !arrived && text == c.text && c.folder.pending == nil && c.matches != nil {
		return
	}
	c.text, c.current = text, -1
	c.matches = c.folder.starting(name, f.Path.Kind, false)
	// A complete name needs no suggestions, and Tab must go on to the next control.
	isWhole := func(row files.Row) bool { return row.Name == name && (!row.Folder || f.Path.Kind.takesFolders()) }
	if !c.requested && slices.ContainsFunc(c.matches, isWhole) {
		c.matches = nil
	}
}

// completeByTab completes as far as the matches agree, as a shell does, and else steps through them.
func (f *Field) completeByTab() {
	c := &f.completion
	_, name := splitPath(f.Text())
	if common := commonStart(c.matches); len(c.matches) == 1 || c.current < 0 && len(common) > len(name) {
		several := len(c.matches) > 1
		f.completeTo(common)
		c.requested = several
		return
	}
	c.current = (c.current + 1) % len(c.matches)
}

// completeTo replaces the last part of the path.
func (f *Field) completeTo(name string) {
	dir, _ := splitPath(f.Text())
	if f.Path.Kind.isProgram() { // nothing expands a ~ in the name of a program
		dir = withSlash(f.completion.folder.listing.Dir)
	}
	text := dir + name
	if slices.ContainsFunc(f.completion.matches, func(row files.Row) bool { return row.Name == name && !row.Folder }) {
		text = f.Path.Kind.fieldText(text)
	}
	f.edit(text)
	f.completion.requested = false
}

// edit replaces the text as if the user had typed it, so Changed reports it.
func (f *Field) edit(text string) {
	given := f.given
	f.SetText(text)
	f.given, f.changed = given, true
}

// offerCompletion asks the UI to draw the list under a box of the given size.
func (f *Field) offerCompletion(gtx layout.Context, ui *UI, size image.Point) {
	c := &f.completion
	if c.browsing {
		c.browsing = false
		c.dismiss()
		openPathBrowser(ui, f)
	}
	if c.showing() && gtx.Enabled() {
		c.anchor.set(gtx.Ops, image.Rectangle{Max: size})
		ui.completing = f
	}
}

func (c *completion) layout(gtx layout.Context, ui *UI, layers []op.CallOp) {
	c.anchor.resolve(layers)
	first := c.first()
	inView := c.matches[first:min(first+maxSuggestions, len(c.matches))]
	var rows []layout.Widget
	for i, row := range inView {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			return c.layoutRow(gtx, ui, &c.rows[i], row, first+i == c.current)
		})
	}
	if more := len(c.matches) - first - len(inView); more > 0 {
		rows = append(rows, func(gtx layout.Context) layout.Dimensions {
			return Pad(8, 4).Layout(gtx, ui.Label(fmt.Sprintf("%d more", more)).Sized(theme.TextCaption).In(ui.Dim).Layout)
		})
	}
	inner := gtx
	inner.Constraints.Max.X = min(max(c.anchor.rect.Dx(), gtx.Dp(200)), gtx.Constraints.Max.X)
	call, size := measure(inner, func(gtx layout.Context) layout.Dimensions {
		box := ui.outlined(gtx, ui.Panel, theme.Mix(ui.Line, ui.Dim, 0.2), theme.CardCorner)
		return ui.boxed(gtx, box, Pad(4, 4), Column(0, rows...))
	})
	defer op.Offset(c.anchor.position(gtx, size)).Push(gtx.Ops).Pop()
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, c)
	call.Add(gtx.Ops)
}

func (c *completion) layoutRow(gtx layout.Context, ui *UI, control *Control, row files.Row, current bool) layout.Dimensions {
	control.Label = files.Shown(completed(row))
	control.NoFocus = true
	control.Selected = current
	box := theme.Box{Radius: gtx.Dp(theme.Step)}
	if current {
		box.Fill = ui.Line
	} else if control.Hovered() {
		box.Fill = ui.Raised
	}
	gtx.Constraints.Min = image.Pt(gtx.Constraints.Max.X, gtx.Dp(24))
	return control.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		return ui.boxed(gtx, box, Pad(8, 0), ui.fileRow(row))
	})
}

func (ui *UI) fileRow(row files.Row) layout.Widget {
	icon := ui.Icon(theme.IconFile, ui.Dim)
	if row.Folder {
		icon = ui.Icon(theme.IconFolder, ui.Link)
	}
	return Row(2*theme.Step, layout.Rigid(icon), layout.Flexed(1, ui.Label(files.Shown(completed(row))).Lines(1).Layout))
}
