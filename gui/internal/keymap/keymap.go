// Package keymap reads key chords as users write them, and finds the action
// that a key event stands for.
package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gioui.org/io/key"

	"hearth/store/config"
)

// Chord is a key and its modifiers.
type Chord struct {
	Mods key.Modifiers
	Name key.Name
}

var modifiers = []struct {
	label string
	bit   key.Modifiers
}{{"Ctrl", key.ModCtrl}, {"Alt", key.ModAlt}, {"Shift", key.ModShift}, {"Super", key.ModSuper}, {"Cmd", key.ModCommand}}

// names lists the usual spelling of a key before its others.
var names = []struct {
	label string
	name  key.Name
}{
	{"Enter", key.NameReturn}, {"Return", key.NameReturn}, {"Esc", key.NameEscape}, {"Escape", key.NameEscape},
	{"Tab", key.NameTab}, {"Space", key.NameSpace}, {"Backspace", key.NameDeleteBackward}, {"Delete", key.NameDeleteForward},
	{"Insert", "Insert"}, {"Menu", "Menu"}, {"Home", key.NameHome}, {"End", key.NameEnd},
	{"PageUp", key.NamePageUp}, {"PgUp", key.NamePageUp}, {"PageDown", key.NamePageDown}, {"PgDn", key.NamePageDown},
	{"Left", key.NameLeftArrow}, {"Right", key.NameRightArrow}, {"Up", key.NameUpArrow}, {"Down", key.NameDownArrow},
	{"Plus", "+"}, {"Minus", "-"},
}

func (c Chord) label() (string, bool) {
	for _, known := range names {
		if known.name == c.Name {
			return known.label, true
		}
	}
	return string(c.Name), false
}

// IsSymbol reports whether the key is a digit or a symbol.
// Layouts differ in which of those need Shift, so such a chord never includes Shift.
func (c Chord) IsSymbol() bool {
	r, size := utf8.DecodeRuneInString(string(c.Name))
	_, named := c.label()
	return size == len(c.Name) && !unicode.IsLetter(r) && (!named || r < utf8.RuneSelf)
}

// Of returns the chord of a key event.
func Of(e key.Event) Chord {
	c := Chord{e.Modifiers, e.Name}
	if c.IsSymbol() {
		c.Mods &^= key.ModShift
	}
	return c
}

// Parse reads a chord such as "ctrl+shift+t", in any letter case.
func Parse(text string) (Chord, error) {
	var c Chord
	rest := text
	for cut := true; cut; {
		cut = false
		for _, m := range modifiers {
			if n := len(m.label) + 1; len(rest) > n && strings.EqualFold(rest[:n], m.label+"+") {
				c.Mods |= m.bit
				rest = rest[n:]
				cut = true
			}
		}
	}
	upper := strings.ToUpper(rest)
	function, err := strconv.Atoi(strings.TrimPrefix(upper, "F"))
	if utf8.RuneCountInString(rest) == 1 || err == nil && upper[0] == 'F' && function >= 1 && function <= 35 {
		c.Name = key.Name(upper)
	}
	for _, known := range names {
		if strings.EqualFold(rest, known.label) {
			c.Name = known.name
		}
	}
	_, named := c.label()
	switch types := c.IsSymbol() || c.Name == key.NameSpace || !named && utf8.RuneCountInString(rest) == 1; {
	case c.Name == "":
		return c, fmt.Errorf("%q is not a key; write it like ctrl+shift+t, alt+pagedown or f5", text)
	case c.IsSymbol() && c.Mods&key.ModShift != 0:
		return c, fmt.Errorf("%q: leave out shift, and name the character that the key then types", text)
	case types && c.Mods&^key.ModShift == 0:
		return c, fmt.Errorf("%q would take a character from typing; add ctrl, alt or super", text)
	}
	return c, nil
}

func (c Chord) String() string {
	var text string
	for _, m := range modifiers {
		if c.Mods&m.bit != 0 {
			text += m.label + "+"
		}
	}
	label, _ := c.label()
	return text + label
}

// ParseList reads chords with spaces between.
func ParseList(shortcuts config.Shortcuts) ([]Chord, error) {
	var chords []Chord
	for text := range strings.FieldsSeq(string(shortcuts)) {
		chord, err := Parse(text)
		if err != nil {
			return nil, err
		}
		chords = append(chords, chord)
	}
	return chords, nil
}

// Map is the shortcuts in force. It never changes.
type Map struct {
	actions map[Chord]string
	chords  map[string][]Chord
}

// New merges the user's shortcuts over the defaults. Both are keyed by action.
// A chord that the user gives to one action is removed from the defaults of others.
// A bad entry is reported, and its action keeps the default.
func New(defaults, user map[string]config.Shortcuts) (Map, []error) {
	m := Map{actions: map[Chord]string{}, chords: map[string][]Chord{}}
	var problems []error
	bind := func(action string, chords []Chord, report bool) {
		m.chords[action] = nil
		for _, chord := range chords {
			if other, taken := m.actions[chord]; !taken {
				m.actions[chord], m.chords[action] = action, append(m.chords[action], chord)
			} else if report && other != action {
				problems = append(problems, fmt.Errorf("keys.%s: %s is also given to %s; remove one", action, chord, other))
			}
		}
	}
	for _, action := range slices.Sorted(maps.Keys(user)) {
		chords, err := ParseList(user[action])
		if _, ok := defaults[action]; !ok {
			problems = append(problems, fmt.Errorf("keys.%s: no such action; the settings screen lists them", action))
		} else if err != nil {
			problems = append(problems, fmt.Errorf("keys.%s: %w", action, err))
		} else {
			bind(action, chords, true)
		}
	}
	for action, shortcuts := range defaults {
		if _, bound := m.chords[action]; !bound {
			chords, _ := ParseList(shortcuts) // a test checks the defaults
			bind(action, chords, false)
		}
	}
	return m, problems
}

// Action is the action of a key event, or "".
func (m Map) Action(e key.Event) string { return m.actions[Of(e)] }

// Chords is an action's shortcuts.
func (m Map) Chords(action string) []Chord { return m.chords[action] }

// Hint is an action's first shortcut as a control shows it, or "".
func (m Map) Hint(action string) string {
	if chords := m.chords[action]; len(chords) > 0 {
		return chords[0].String()
	}
	return ""
}
