// Package search is the bar that finds text in a pane's scrollback. The
// current match is the pane's selection, so it can be copied and follows a reflow.
package search

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/vt"
)

const maxQuery = 1000

// Bar belongs to the goroutine that draws the window; it searches on others.
type Bar struct {
	pane Terminal
	wake func()

	open, literal, malformed     bool
	pattern                      *regexp.Regexp
	command                      int                    // the ID of the one whose output is searched, or 0
	search                       *future.Future[string] // its result is the status
	low                          atomic.Bool            // the bar has moved to the bottom of the pane
	field                        widget.Field
	regex, older, newer, dismiss widget.Button
}

// New returns a closed bar. wake asks for a frame.
func New(pane Terminal, wake func()) *Bar {
	return &Bar{
		pane: pane, wake: wake,
		field:   widget.Field{Placeholder: "Find", Icon: theme.IconSearch},
		regex:   widget.Button{Label: ".*", Tooltip: "Regular expression (Alt+R)", Kind: widget.Ghost, NoFocus: true},
		older:   widget.Button{Label: "Older match", Hint: "Enter", Icon: theme.IconUp, Kind: widget.IconOnly, NoFocus: true},
		newer:   widget.Button{Label: "Newer match", Hint: "Shift+Enter", Icon: theme.IconDown, Kind: widget.IconOnly, NoFocus: true},
		dismiss: widget.Button{Label: "Close search", Hint: "Esc", Icon: theme.IconClose, Kind: widget.IconOnly, NoFocus: true},
	}
}

// Open shows the bar with the focus in it, and takes a selected word as the query.
func (b *Bar) Open(gtx layout.Context) { b.OpenIn(gtx, 0) }

// OpenIn is Open for the output of one command.
func (b *Bar) OpenIn(gtx layout.Context, command int) {
	b.command, b.field.Placeholder = command, "Find"
	if command != 0 {
		b.field.Placeholder = "Find in this output"
	}
	var selected string
	b.pane.With(func(term *vt.Terminal) {
		if s := term.Selection(); !b.open && s.Start.Line == s.End.Line {
			selected = term.SelectedText()
		}
	})
	if selected != "" {
		if !b.literal {
			selected = regexp.QuoteMeta(selected)
		}
		b.field.SetText(selected)
	}
	b.open = true
	b.field.SelectAll()
	b.field.Focus(gtx)
	b.restart()
}

// Close hides the bar and stops its search.
func (b *Bar) Close() {
	b.open, b.pattern = false, nil
	b.search.Cancel()
	b.low.Store(false)
}

// Focused reports whether the bar has the focus.
func (b *Bar) Focused(gtx layout.Context) bool { return gtx.Focused(b.field.Tag()) }

// Pattern is what the bar looks for, or nil.
func (b *Bar) Pattern() *regexp.Regexp { return b.pattern }

// Command is the ID of the one whose output the open bar searches, or 0.
func (b *Bar) Command() int {
	if !b.open {
		return 0
	}
	return b.command
}

// compile turns a query into a pattern. It ignores case unless the query has a capital.
// A query that is not a valid regular expression, such as an unfinished one, is searched for literally.
func compile(text string, literal bool) (pattern *regexp.Regexp, malformed bool) {
	if text == "" || len(text) > maxQuery {
		return nil, false
	}
	flags := ""
	if text == strings.ToLower(text) {
		flags = "(?i)"
	}
	if pattern, err := regexp.Compile(flags + text); err == nil && !literal {
		return pattern, false
	}
	pattern, _ = regexp.Compile(flags + regexp.QuoteMeta(text))
	return pattern, !literal
}

func (b *Bar) restart() {
	b.pattern, b.malformed = compile(b.field.Text(), b.literal)
	b.find(-1, true)
}

// find goes to the next match in a direction; with stay, the current one counts.
func (b *Bar) find(step int, stay bool) {
	b.search.Cancel()
	b.search = nil
	if b.pattern == nil {
		return
	}
	q := query{b.pattern, b.command}
	var from vt.Point
	b.pane.With(func(term *vt.Terminal) {
		_, rows := term.Size()
		from = vt.Point{Line: term.ViewLine(rows)}
		if s := term.Selection(); !s.Empty() {
			from = s.Start
			if stay {
				from.Col++
			}
		}
	})
	b.search = future.Start(context.Background(), b.wake, func(ctx context.Context) (string, error) {
		match, ok := nearest(ctx, b.pane, q, from, step)
		b.pane.With(func(term *vt.Terminal) {
			if ctx.Err() != nil {
				return
			}
			term.ClearSelection()
			if ok {
				term.Select(vt.Characters, match.Start)
				term.ExtendSelection(match.End)
				term.Reveal(match.Start.Line)
				_, rows := term.Size()
				b.avoid(term.ViewRow(match.Start.Line), rows)
			}
		})
		if !ok {
			return "No matches", nil
		}
		b.wake() // the match shows while the others are counted
		place, total := count(ctx, b.pane, q, match)
		return fmt.Sprintf("%d of %d", place, total), nil
	})
}

// avoid moves the bar to the pane's other edge if it could cover a match in row.
func (b *Bar) avoid(row, rows int) {
	const covered = 3
	if top, bottom := row < covered, row >= rows-covered; top != bottom {
		b.low.Store(top)
	}
}

// Update handles input, and reports whether the user closed the bar.
func (b *Bar) Update(gtx layout.Context) (closed bool) {
	if !b.open {
		return false
	}
	tag, step, toggled := b.field.Tag(), 0, b.regex.Clicked(gtx)
	closed = b.dismiss.Clicked(gtx)
	for {
		e, ok := gtx.Event(
			key.Filter{Focus: tag, Name: key.NameEscape}, key.Filter{Focus: tag, Name: "R", Required: key.ModAlt},
			key.Filter{Focus: tag, Name: key.NameUpArrow}, key.Filter{Focus: tag, Name: key.NameDownArrow},
			key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShift},
		)
		if !ok {
			break
		}
		switch e := e.(key.Event); {
		case e.State != key.Press:
		case e.Name == key.NameEscape:
			closed = true
		case e.Name == "R":
			toggled = !toggled
		case e.Name == key.NameUpArrow:
			step = -1
		default:
			step = 1
		}
	}
	b.literal = b.literal != toggled
	changed := b.field.Changed(gtx) || toggled
	if b.field.Submitted(gtx) || b.older.Clicked(gtx) {
		step = -1
	} else if b.newer.Clicked(gtx) {
		step = 1
	}
	switch {
	case closed:
		b.Close()
	case changed:
		b.restart()
	case step != 0:
		b.find(step, false)
	}
	return closed
}

// Layout draws the bar, if it is open, over a right corner of the pane.
func (b *Bar) Layout(gtx layout.Context, ui *widget.UI) {
	if !b.open {
		return
	}
	status, disabled := "", "Type what to find"
	if b.pattern != nil {
		status, disabled = "Searching…", ""
		if b.search.Ready() {
			status, _ = b.search.Result() // a search cannot fail
		}
	}
	b.field.Error = ""
	switch {
	case len(b.field.Text()) > maxQuery:
		b.field.Error = fmt.Sprintf("Shorten it to %d characters.", maxQuery)
	case b.malformed:
		status += ", as text"
	}
	b.regex.Selected = !b.literal
	b.older.Disabled = disabled
	b.newer.Disabled = disabled
	content := widget.Row(theme.Step,
		layout.Flexed(1, b.field.Widget(ui)),
		layout.Rigid(widget.Width(112, ui.Label(" "+status).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout)),
		layout.Rigid(b.regex.Widget(ui)), layout.Rigid(b.older.Widget(ui)),
		layout.Rigid(b.newer.Widget(ui)), layout.Rigid(b.dismiss.Widget(ui)),
	)
	gtx.Constraints.Min = gtx.Constraints.Max
	corner := layout.NE
	if b.low.Load() {
		corner = layout.SE
	}
	corner.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		return widget.Pad(4*theme.Step, 2*theme.Step).Layout(gtx, widget.Width(480, func(gtx layout.Context) layout.Dimensions {
			return widget.Card{Inset: layout.UniformInset(theme.Step)}.Layout(gtx, ui, content)
		}))
	})
}
