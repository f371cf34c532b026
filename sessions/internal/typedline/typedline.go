// Package typedline tracks the line that the user types at a shell without integration. It sees only keys and pastes,
// so printed text is never part of it.
package typedline

import (
	"slices"

	"hearth/vt"
)

const maxRunes = 64 << 10

// Line is the text since the last Enter. The zero value is an empty line.
type Line struct {
	text  []rune
	caret int
	// lost is set by a key whose effect only the shell knows, such as Tab.
	lost bool
}

// Text returns the line, unless a key has made it unknown.
func (l *Line) Text() string {
	if l.lost {
		return ""
	}
	return string(l.text)
}

// Lost reports whether a key has made the line unknown.
func (l *Line) Lost() bool { return l.lost }

// Empty reports whether the line is known to hold nothing.
func (l *Line) Empty() bool { return !l.lost && len(l.text) == 0 }

// Insert adds text at the caret.
func (l *Line) Insert(text string) {
	l.lost = l.lost || len(l.text)+len(text) > maxRunes
	if !l.lost {
		runes := []rune(text)
		l.text = slices.Insert(l.text, l.caret, runes...)
		l.caret += len(runes)
	}
}

// Press applies a key as the common line editors do.
func (l *Line) Press(k vt.Key) {
	ctrl := func(letter rune) bool { return k.Mods == vt.Ctrl && k.Code == letter }
	plain := func(code rune) bool { return k.Mods == 0 && k.Code == code }
	switch {
	case k.Text != "" && k.Mods&^vt.Shift == 0:
		l.Insert(k.Text)
	case plain(vt.KeyBackspace), ctrl('h'):
		l.cut(l.caret-1, l.caret)
	case plain(vt.KeyDelete), ctrl('d'):
		l.cut(l.caret, l.caret+1)
	case plain(vt.KeyLeft), ctrl('b'):
		l.caret = max(0, l.caret-1)
	case plain(vt.KeyRight), ctrl('f'):
		l.caret = min(len(l.text), l.caret+1)
	case plain(vt.KeyHome), ctrl('a'):
		l.caret = 0
	case plain(vt.KeyEnd), ctrl('e'):
		l.caret = len(l.text)
	case ctrl('u'):
		l.cut(0, l.caret)
	case ctrl('k'):
		l.cut(l.caret, len(l.text))
	case ctrl('w'):
		l.cut(l.wordStart(), l.caret)
	case ctrl('c'):
		*l = Line{}
	case ctrl('l'):
	default:
		l.lost = true
	}
}

func (l *Line) cut(from, to int) {
	from, to = max(from, 0), min(to, len(l.text))
	l.text, l.caret = slices.Delete(l.text, from, to), from
}

func (l *Line) wordStart() int {
	i := l.caret
	for i > 0 && l.text[i-1] == ' ' {
		i--
	}
	for i > 0 && l.text[i-1] != ' ' {
		i--
	}
	return i
}

// AtEnd reports whether the caret is after the text.
func (l *Line) AtEnd() bool { return l.caret == len(l.text) }
