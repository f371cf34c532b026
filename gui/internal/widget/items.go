package widget

import (
	"image"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
)

// typingPause is the pause after which typing starts a new search in an Items.
const typingPause = time.Second

// Items is a List that behaves as a file manager's: a click selects, a double
// click or Enter opens, typing finds a row, and each row has a context menu.
type Items struct {
	List
	// Find returns the first row that starts with a text in lower case, or -1.
	Find func(lower string) int
	// Menu returns the context menu of the selected row, or of the empty list.
	Menu func() []MenuItem
	// Keys are extra keys that Update returns to the screen, in order with the other input. Items sets their Focus.
	Keys []key.Filter
	// Multiple lets the user mark rows: with Shift or Ctrl and a click, Shift and a move, Ctrl+Space and Ctrl+A.
	Multiple bool

	anchor   int // where a range of marks starts
	typed    string
	typedAt  time.Time
	wantMenu bool
	menuAt   image.Rectangle // within the selected row
}

// Tag identifies the list in focus commands.
func (l *Items) Tag() event.Tag { return &l.List }

// Update applies input to n rows until it meets one of Keys, which it returns. Opening a row counts as Return.
// Call it until it reports false.
func (l *Items) Update(gtx layout.Context, n int) (key.Event, bool) {
	l.count, l.selected = n, max(min(l.selected, n-1), 0)
	if l.doubleClicked(gtx) {
		return key.Event{Name: key.NameReturn}, true
	}
	page := l.scroll.Page()
	steps := map[key.Name]int{
		key.NameUpArrow:   -1,
		key.NameDownArrow: 1,
		key.NamePageUp:    -page,
		key.NamePageDown:  page,
		key.NameHome:      -n,
		key.NameEnd:       n,
	}
	filters := append(keys(l.Tag(), key.NameReturn, key.NameEnter, nameMenu),
		key.FocusFilter{Target: l.Tag()}, key.Filter{Focus: l.Tag(), Name: key.NameF10, Required: key.ModShift})
	for name := range steps {
		filters = append(filters, key.Filter{Focus: l.Tag(), Name: name, Optional: key.ModShift})
	}
	if l.Multiple {
		for _, name := range []key.Name{"A", key.NameSpace, key.NameUpArrow, key.NameDownArrow} {
			filters = append(filters, key.Filter{Focus: l.Tag(), Name: name, Required: key.ModShortcut})
		}
	}
	for _, f := range l.Keys {
		f.Focus = l.Tag()
		filters = append(filters, f)
	}
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return key.Event{}, false
		}
		if edit, ok := e.(key.EditEvent); ok {
			l.find(gtx, edit.Text)
		}
		press, ok := e.(key.Event)
		if !ok || press.State != key.Press {
			continue
		}
		l.byPointer, l.typed = false, ""
		switch step, moves := steps[press.Name]; {
		case l.Multiple && press.Name == "A":
			l.markRange(0, n-1)
		case l.Multiple && press.Name == key.NameSpace:
			l.toggleMark(l.selected)
		case moves && !press.Modifiers.Contain(key.ModAlt):
			l.updateMarks(l.selected+step, press.Modifiers)
			l.Select(min(l.selected+step, n-1))
		case press.Name == nameMenu || press.Name == key.NameF10:
			l.Select(l.selected)
			l.wantMenu, l.menuAt = true, image.Rect(gtx.Dp(24), 0, gtx.Dp(24), gtx.Dp(theme.ControlHeight))
		case press.Name == key.NameEnter:
			press.Name = key.NameReturn
			fallthrough
		default:
			return press, true
		}
	}
}

func (l *Items) doubleClicked(gtx layout.Context) bool {
	for i, row := range l.rows {
		for click, ok := row.Update(gtx); ok && i < l.count; click, ok = row.Update(gtx) {
			again := i == l.selected && click.Count > 0 && click.Count%2 == 0 && click.Modifiers == 0
			if click.Modifiers.Contain(key.ModShortcut) {
				l.toggleMark(i)
			} else if click.Button != pointer.ButtonSecondary || !l.Marked[i] {
				// A right click on a marked row keeps the marks, because the menu applies to all of them.
				l.updateMarks(i, click.Modifiers)
			}
			l.selected, l.byPointer = i, true
			l.Focus(gtx)
			if click.Button == pointer.ButtonSecondary {
				l.wantMenu, l.menuAt = true, image.Rectangle{Min: click.Position, Max: click.Position}
			} else if again && click.Button == pointer.ButtonPrimary {
				return true
			}
		}
	}
	return false
}

func (l *Items) find(gtx layout.Context, text string) {
	if gtx.Now.Sub(l.typedAt) > typingPause {
		l.typed = ""
	}
	l.typed += strings.ToLower(text)
	l.typedAt = gtx.Now
	l.byPointer = false
	if i := l.Find(l.typed); i >= 0 {
		l.Marked = nil
		l.Select(i)
	}
}

// Layout is as for List.
func (l *Items) Layout(gtx layout.Context, ui *UI, n int, row layout.ListElement) layout.Dimensions {
	openMenu := func(gtx layout.Context, at image.Rectangle) {
		if l.wantMenu && l.Menu != nil {
			ui.OpenMenu(gtx, at, l.Menu()...)
		}
		l.wantMenu = false
	}
	dims := l.List.Layout(gtx, ui, n, func(gtx layout.Context, i int) layout.Dimensions {
		if i == l.selected {
			openMenu(gtx, l.menuAt.Sub(image.Pt(gtx.Dp(8), gtx.Dp(6))))
		}
		return row(gtx, i)
	})
	openMenu(gtx, l.menuAt)
	return dims
}
