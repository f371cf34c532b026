package codeedit

import (
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// findBar finds and replaces in an editor.
type findBar struct {
	editor          *Editor
	open, replacing bool
	// outcome says how the last search or replacement went, if that is worth saying.
	outcome string

	words, replacement  widget.Field
	matchCase, one, all widget.Button
}

func newFindBar(e *Editor) findBar {
	return findBar{
		editor:      e,
		words:       widget.Field{Label: "Find", Placeholder: "Find, or :LINE", Icon: theme.IconSearch},
		replacement: widget.Field{Placeholder: "Replace with"},
		matchCase:   smallButton("Aa", "Match case"),
		one:         smallButton("Replace one", "Enter"),
		all:         smallButton("Replace all", "Alt+Enter"),
	}
}

// show opens the bar. A selection within one line becomes the search text.
func (f *findBar) show(gtx layout.Context, selected string, replacing bool) {
	f.open = true
	f.replacing = replacing
	f.outcome = ""
	if selected != "" && !strings.Contains(selected, "\n") {
		f.words.SetText(selected)
	}
	f.words.SelectAll()
	f.words.Focus(gtx)
}

func (f *findBar) pattern() pattern { return pattern{f.words.Text(), f.matchCase.Selected} }

func (f *findBar) update(gtx layout.Context) {
	e := f.editor
	if f.matchCase.Clicked(gtx) {
		f.matchCase.Selected = !f.matchCase.Selected
		f.seekFromSelection(1)
	}
	f.updateKeys(gtx)
	if f.words.Changed(gtx) {
		f.seekFromSelection(1)
	}
	if _, to := e.ordered(); f.words.Submitted(gtx) {
		f.seek(to, 1)
	}
	if !f.replacing {
		return
	}
	f.one.Disabled = unless(f.words.Text() != "", "Type what to find first")
	f.all.Disabled = f.one.Disabled
	if f.replacement.Submitted(gtx) || f.one.Clicked(gtx) {
		f.replaceOne()
	}
	if f.all.Clicked(gtx) {
		f.replaceAll()
	}
}

func (f *findBar) updateKeys(gtx layout.Context) {
	var filters []event.Filter
	for _, tag := range []event.Tag{f.words.Tag(), f.replacement.Tag()} {
		filters = append(filters,
			key.Filter{Focus: tag, Name: key.NameEscape}, key.Filter{Focus: tag, Name: "H", Required: key.ModShortcut},
			key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShift},
			key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModAlt})
	}
	for {
		ev, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		switch k, _ := ev.(key.Event); {
		case k.State != key.Press:
		case k.Name == key.NameEscape:
			f.open, f.outcome = false, ""
			f.editor.Focus(gtx)
		case k.Name == "H":
			f.replacing = !f.editor.ReadOnly
		case k.Modifiers == key.ModShift:
			f.seekFromSelection(-1)
		case k.Modifiers == key.ModAlt && f.replacing:
			f.replacement.Changed(gtx) // apply the text that was typed before this key
			f.replaceAll()
		}
	}
}

func (f *findBar) seekFromSelection(direction int) {
	from, _ := f.editor.ordered()
	f.seek(from, direction)
}

func (f *findBar) seek(from position, direction int) {
	words := f.words.Text()
	f.outcome = ""
	// ":80" goes to line 80, except when replacing, where it may be a port.
	if n, err := strconv.Atoi(strings.TrimPrefix(words, ":")); err == nil && words[0] == ':' && !f.replacing {
		f.editor.ShowLine(n)
		return
	}
	if !f.editor.find(f.pattern(), from, direction) && words != "" {
		f.outcome = "Not found"
	}
	f.editor.moved()
}

// replaceOne replaces the selection if it is a match, and selects the next match.
func (f *findBar) replaceOne() {
	e := f.editor
	if !f.pattern().matches(e.between(e.ordered())) {
		f.seekFromSelection(1)
		return
	}
	e.insert(f.replacement.Text(), false)
	f.seek(e.caret, 1)
	if f.outcome != "" {
		f.outcome = "No more matches"
	}
}

func (f *findBar) replaceAll() {
	f.outcome = "Not found"
	if count := f.editor.replaceAll(f.pattern(), f.replacement.Text()); count > 0 {
		f.outcome = "Replaced " + english.Plural(count, "match", "matches")
	}
	f.editor.moved()
}

func (f *findBar) layout(gtx layout.Context) layout.Dimensions {
	if !f.open {
		return layout.Dimensions{}
	}
	ui := f.editor.env.UI
	parts := []layout.Widget{widget.Width(220, f.words.Widget(ui))}
	if f.replacing {
		parts = append(parts, widget.Width(220, f.replacement.Widget(ui)), f.one.Widget(ui), f.all.Widget(ui))
	}
	inset := layout.Inset{Left: 2 * theme.Step, Right: 2 * theme.Step, Top: theme.Step}
	return inset.Layout(gtx, widget.Flow(theme.Step, theme.Step, append(parts, f.matchCase.Widget(ui))...))
}

// pattern is plain text to find within a line.
type pattern struct {
	words     string
	matchCase bool
}

func (p pattern) matches(text string) bool {
	return p.words != "" && (text == p.words || !p.matchCase && strings.EqualFold(text, p.words))
}

// find selects the next match from p, or the previous one if direction is negative. It wraps around.
func (b *buffer) find(wanted pattern, p position, direction int) bool {
	size := len(wanted.words)
	for n := 0; n <= len(b.lines) && size > 0; n++ {
		i := (p.line + direction*n + 2*len(b.lines)) % len(b.lines)
		line, last := b.lines[i], len(b.lines[i])-size
		for k := range max(last+1, 0) {
			if direction < 0 {
				k = last - k
			}
			if (n > 0 || k >= p.col == (direction > 0)) && wanted.matches(line[k:k+size]) {
				b.selection, b.typing = selection{position{i, k}, position{i, k + size}}, false
				return true
			}
		}
	}
	return false
}

// replaceAll is one step of undo, and returns the number of matches. The caret stays on its line.
func (b *buffer) replaceAll(wanted pattern, with string) (count int) {
	size, line := len(wanted.words), b.caret.line
	old := b.between(position{}, b.end())
	var text strings.Builder
	for i := 0; i < len(old); {
		if i+size <= len(old) && wanted.matches(old[i:i+size]) {
			text.WriteString(with)
			i, count = i+size, count+1
		} else {
			text.WriteByte(old[i])
			i++
		}
	}
	if count > 0 {
		b.replace(position{}, b.end(), text.String(), false)
		b.moveTo(position{min(line, len(b.lines)-1), 0}, false)
	}
	return count
}
