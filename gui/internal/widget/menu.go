package widget

import (
	"image"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// typeAhead is the pause after which typing starts a new search in a menu.
const typeAhead = time.Second

// MenuItem is one line of a menu. The zero value is a separator.
type MenuItem struct {
	Label    string
	Hint     string // the shortcut, such as "Ctrl+Shift+C"
	Disabled string // why it cannot be used
	Keywords string // other words by which the palette finds it
	Checked  bool
	Do       func(layout.Context) // runs after the menu has closed
}

type menu struct {
	items    []MenuItem
	rows     []Control
	current  int  // the highlighted item, or -1
	byKey    bool // the keyboard controls the highlight, until the pointer moves
	anchor   anchor
	metrics  menuMetrics
	scroll   Scroll
	opener   event.Tag
	backdrop backdrop
	typed    string
	typedAt  time.Time
}

type menuMetrics struct {
	width  int
	checks bool
}

// OpenMenu opens a menu below from: a button's bounds for a drop-down, or an
// empty rectangle at the pointer for a context menu. from is relative to where
// gtx is drawing at the time of the call.
func (ui *UI) OpenMenu(gtx layout.Context, from image.Rectangle, items ...MenuItem) {
	ui.menu = &menu{items: items, rows: make([]Control, len(items)), current: -1, opener: ui.keyboardOwner()}
	ui.menu.anchor.set(gtx.Ops, from)
	ui.dirty = true
}

func (m *menu) highlight(i int) {
	m.current, m.byKey = i, true
	m.scroll.Reveal(i)
}

// step highlights the next item from start in the direction dir that match accepts.
func (m *menu) step(start, dir int, match func(label string) bool) {
	n := len(m.items)
	for k := range n {
		if i := ((start+k*dir)%n + n) % n; m.items[i].Label != "" && match(m.items[i].Label) {
			m.highlight(i)
			return
		}
	}
}

func (m *menu) update(gtx layout.Context, ui *UI) {
	chosen, closed := m.input(gtx)
	if !closed {
		return
	}
	ui.menu = nil
	ui.returnFocus(m.opener)
	if chosen != nil && chosen.Do != nil {
		chosen.Do(gtx)
	}
}

func (m *menu) input(gtx layout.Context) (chosen *MenuItem, closed bool) {
	if m.backdrop.pressed(gtx) {
		return nil, true
	}
	// Rows that the keys scroll under a resting pointer must not take the highlight.
	moved := false
	for m.byKey {
		if _, moved = gtx.Event(pointer.Filter{Target: m, Kinds: pointer.Move}); !moved {
			break
		}
		m.byKey = false
	}
	for i := range m.rows {
		row := &m.rows[i]
		row.NoFocus, row.Disabled = true, m.items[i].Disabled
		was := row.hovered
		if row.Clicked(gtx) {
			return &m.items[i], true
		}
		if row.hovered && (moved || !was && !m.byKey) {
			m.current = i
		}
	}
	filters := append(keys(nil, key.NameUpArrow, key.NameDownArrow, key.NameHome, key.NameEnd, key.NameReturn,
		key.NameEnter, key.NameEscape), key.Filter{Name: key.NameTab, Optional: key.ModShift}, key.FocusFilter{Target: m})
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return nil, false
		}
		var name key.Name
		switch e := e.(type) {
		case key.EditEvent:
			if e.Text != " " || gtx.Now.Sub(m.typedAt) < typeAhead {
				m.search(gtx.Now, e.Text)
				continue
			}
			name = key.NameReturn
		case key.Event:
			if e.State == key.Press {
				name = e.Name
			}
		}
		if chosen, closed := m.key(name); closed {
			return chosen, true
		}
	}
}

func (m *menu) key(name key.Name) (chosen *MenuItem, closed bool) {
	all := func(string) bool { return true }
	switch name {
	case key.NameDownArrow:
		m.step(m.current+1, 1, all)
	case key.NameUpArrow:
		m.step(max(m.current, 0)-1, -1, all)
	case key.NameHome:
		m.step(0, 1, all)
	case key.NameEnd:
		m.step(-1, -1, all)
	case key.NameEscape, key.NameTab:
		return nil, true
	case key.NameReturn, key.NameEnter:
		if m.current >= 0 && m.items[m.current].Disabled == "" {
			return &m.items[m.current], true
		}
	}
	return nil, false
}

func (m *menu) search(now time.Time, text string) {
	start := max(m.current, 0)
	if now.Sub(m.typedAt) >= typeAhead {
		m.typed, start = "", m.current+1
	}
	m.typed, m.typedAt = m.typed+strings.ToLower(text), now
	m.step(start, 1, func(label string) bool { return strings.HasPrefix(strings.ToLower(label), m.typed) })
}
