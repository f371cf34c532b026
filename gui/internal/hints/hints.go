// Package hints labels the links, paths and hashes on a screen, so that a key or two picks one. It knows nothing of Gio.
package hints

import (
	"slices"
	"strings"
	"unicode"

	"hearth/vt"
)

// alphabet has the easiest keys first.
const alphabet = "asdfjklghwertuiopcvbnmxzy"

// Verb is the action to take on the picked text.
type Verb int

// The verbs, in the order in which Tab steps through them.
const (
	Copy Verb = iota
	Open
	Insert
	verbs
)

func (v Verb) String() string { return [...]string{"copy", "open", "insert"}[v] }

// Hint is a link with the keys that pick it.
type Hint struct {
	vt.Link
	Label string
}

// Picker is one choice among the links of a screen.
type Picker struct {
	Verb Verb

	hints []Hint
	typed string
}

// New labels links, which are in reading order. The newest get the shortest labels, and equal links share one, except
// for relative paths, whose folder may differ.
func New(links []vt.Link) *Picker {
	p := &Picker{hints: make([]Hint, len(links))}
	numbers, known, count := make([]int, len(links)), map[string]int{}, 0
	for i, link := range slices.Backward(links) {
		number, seen := known[link.Target]
		relative := link.Kind == vt.PathLink && !strings.HasPrefix(link.Target, "/") && !strings.HasPrefix(link.Target, "~")
		if !seen || relative {
			number = count
			known[link.Target] = number
			count++
		}
		numbers[i] = number
	}
	names := labels(count)
	for i, link := range links {
		p.hints[i] = Hint{link, names[numbers[i]]}
	}
	return p
}

// labels returns at least count labels, the shortest first. None is the start of another.
func labels(count int) []string {
	short, long := strings.Split(alphabet, ""), []string(nil)
	for len(short)+len(long) < count {
		if len(short) == 0 {
			short, long = long, nil
		}
		prefix := short[len(short)-1]
		short = short[:len(short)-1]
		for _, key := range alphabet {
			long = append(long, prefix+string(key))
		}
	}
	return append(short, long...)
}

// Shown returns the hints that match the keys typed so far, each with the rest of its label.
func (p *Picker) Shown() (shown []Hint) {
	for _, hint := range p.hints {
		if rest, matches := strings.CutPrefix(hint.Label, p.typed); matches {
			shown = append(shown, Hint{hint.Link, rest})
		}
	}
	return shown
}

// Press takes a key, and reports whether the choice has ended. The link's Target is empty if none was picked.
// A capital letter sets the verb to Open.
func (p *Picker) Press(k vt.Key) (picked vt.Link, done bool) {
	switch {
	case k.Action == vt.Release:
	case k.Code == vt.KeyEscape || k.Text == "q" || k.Code == 'c' && k.Mods == vt.Ctrl:
		return vt.Link{}, true
	case k.Code == vt.KeyTab:
		p.Verb = (p.Verb + 1) % verbs
	case k.Code == vt.KeyBackspace:
		p.typed = p.typed[:max(0, len(p.typed)-1)]
	case k.Text != "" && k.Mods&^vt.Shift == 0:
		return p.typeKey(k)
	}
	return vt.Link{}, false
}

func (p *Picker) typeKey(k vt.Key) (picked vt.Link, done bool) {
	typed := p.typed + strings.Map(unicode.ToLower, k.Text)
	for _, hint := range p.hints {
		if !strings.HasPrefix(hint.Label, typed) {
			continue
		}
		if k.Mods&vt.Shift != 0 {
			p.Verb = Open
		}
		p.typed = typed
		if hint.Label == typed {
			return hint.Link, true
		}
	}
	return vt.Link{}, false
}
