// Package copymode moves a terminal's caret with the keys of vi, to select and copy without a mouse.
//
// It knows nothing of Gio. A view hands each key to [Mode.Press] under the terminal's lock, and acts on the [Result].
package copymode

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"hearth/vt"
)

// maxCount bounds the number before a motion.
const maxCount = 99_999

// Result tells the view what to do after a key.
type Result struct {
	// Done says that the mode has ended. Copy, if set, goes to the clipboard.
	Done bool
	Copy string
	// Search asks for the caret to go to the next match of Query, upwards (-1) or downwards (1).
	Search int
}

// Mode is the state between keys. The caret and the selection are the terminal's.
type Mode struct {
	// Query is what was last searched for, as the search bar would take it.
	Query string

	count   int
	pending string // a key that waits for another, such as g or f
	column  int    // the column that j and k aim for; negative for the caret's own

	typing    bool // a query is being typed
	draft     string
	direction int // of the last search
	lastFind  find
}

// Start shows the caret.
func Start(term *vt.Terminal) *Mode {
	term.ShowCaret()
	return &Mode{column: -1, direction: -1}
}

// Draft is the query that is being typed, with its / or ?. It is empty at other times.
func (m *Mode) Draft() string {
	switch {
	case !m.typing:
		return ""
	case m.direction < 0:
		return "?" + m.draft
	}
	return "/" + m.draft
}

var keyNames = map[rune]string{
	vt.KeyLeft: "h", vt.KeyDown: "j", vt.KeyUp: "k", vt.KeyRight: "l", vt.KeyHome: "home", vt.KeyEnd: "$",
	vt.KeyPageUp: "ctrl+b", vt.KeyPageDown: "ctrl+f",
	vt.KeyEnter: "enter", vt.KeyPadEnter: "enter", vt.KeyEscape: "esc", vt.KeyBackspace: "backspace",
}

func nameOf(k vt.Key) string {
	if k.Mods&vt.Ctrl != 0 && k.Text != "" {
		return "ctrl+" + string(k.Code)
	}
	if name, named := keyNames[k.Code]; named {
		return name
	}
	return k.Text
}

// Press takes a key.
func (m *Mode) Press(term *vt.Terminal, k vt.Key) Result {
	name := nameOf(k)
	switch {
	case name == "" || k.Action == vt.Release:
		return Result{}
	case m.typing:
		return m.edit(name, k)
	case m.pending != "":
		return m.complete(term, name)
	case len(name) == 1 && (name >= "1" && name <= "9" || name == "0" && m.count > 0):
		m.count = min(10*m.count+int(name[0]-'0'), maxCount)
		return Result{}
	}
	_, selecting := term.CaretUnit()
	if isFind(name) || name == "g" || name == "z" || name == "y" && !selecting || name == "i" && selecting {
		m.pending = name
		return Result{}
	}
	result := m.perform(term, name)
	m.count = 0
	return result
}

func (m *Mode) perform(term *vt.Terminal, name string) Result {
	unit, selecting := term.CaretUnit()
	switch name {
	case "esc":
		if !selecting {
			return leave(term, "")
		}
		term.SelectWithCaret(unit)
	case "q", "i", "ctrl+c":
		return leave(term, "")
	case "y", "enter":
		return leave(term, term.SelectedText())
	case "Y":
		return m.copyLines(term)
	case "v":
		term.SelectWithCaret(vt.Characters)
	case "V":
		term.SelectWithCaret(vt.WholeLines)
	case "ctrl+v":
		term.SelectWithCaret(vt.Block)
	case "o":
		term.SwapCaret()
	case "/", "?":
		m.typing, m.draft, m.direction = true, "", directionOf(name == "/")
	case "n", "N":
		return m.search(m.direction * directionOf(name == "n"))
	case "*", "#":
		if word := term.WordAt(term.Caret()); word != "" {
			m.Query, m.direction = regexp.QuoteMeta(word), directionOf(name == "*")
			return m.search(m.direction)
		}
	default:
		m.move(term, name)
	}
	return Result{}
}

// complete takes the second key of a pair.
func (m *Mode) complete(term *vt.Terminal, name string) Result {
	first := m.pending
	if first == "y" && name == "i" {
		m.pending = "yi"
		return Result{}
	}
	defer func() { m.pending, m.count = "", 0 }()
	switch pair := first + name; {
	case pair == "gg":
		m.move(term, pair)
	case pair == "za":
		if c, found := term.CommandAt(term.Caret().Line); found {
			term.ToggleFold(c.ID)
			term.MoveCaret(term.Caret(), false)
		}
	case pair == "yy":
		return m.copyLines(term)
	case pair == "iw" || pair == "iW":
		selectWord(term, name == "W")
	case pair == "yiw" || pair == "yiW":
		selectWord(term, name == "W")
		return leave(term, term.SelectedText())
	case first == "y":
		return m.copyMotion(term, name)
	case isFind(first) && utf8.RuneCountInString(name) == 1:
		target, _ := utf8.DecodeRuneInString(name)
		m.lastFind = find{target: target, step: directionOf(first == "f" || first == "t"), before: first == "t" || first == "T"}
		m.move(term, first)
	}
	return Result{}
}

// copyLines implements yy.
func (m *Mode) copyLines(term *vt.Terminal) Result {
	if unit, _ := term.CaretUnit(); unit != vt.WholeLines {
		term.SelectWithCaret(vt.WholeLines)
	}
	if m.count > 1 {
		m.count--
		m.move(term, "j")
	}
	return leave(term, term.SelectedText())
}

// copyMotion implements y with a motion.
func (m *Mode) copyMotion(term *vt.Terminal, name string) Result {
	unit := vt.Characters
	switch name {
	case "j", "k", "G":
		unit = vt.WholeLines
	case "w": // without the blanks after the word
		name = "e"
	case "W":
		name = "E"
	case "e", "E", "$":
	default:
		return Result{}
	}
	term.SelectWithCaret(unit)
	m.move(term, name)
	return leave(term, term.SelectedText())
}

func (m *Mode) edit(name string, k vt.Key) Result {
	switch name {
	case "enter":
		if m.draft != "" {
			m.Query = m.draft
		}
		m.typing = false
		return m.search(m.direction)
	case "esc", "ctrl+c":
		m.typing = false
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(m.draft)
		m.typing, m.draft = size > 0, m.draft[:len(m.draft)-size]
	case "ctrl+u":
		m.draft = ""
	case k.Text:
		m.draft += k.Text
	}
	return Result{}
}

func (m *Mode) search(direction int) Result {
	if m.Query == "" {
		return Result{}
	}
	m.column = -1
	return Result{Search: direction}
}

func leave(term *vt.Terminal, text string) Result {
	term.HideCaret()
	return Result{Done: true, Copy: text}
}

func isFind(name string) bool { return strings.EqualFold(name, "f") || strings.EqualFold(name, "t") }

func directionOf(forward bool) int {
	if forward {
		return 1
	}
	return -1
}
