package snapshot

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/shellword"
)

// writer is a program that changes only the files that its arguments name. Any flag that is not listed makes its effects unknown.
type writer struct {
	// switches and valued list the flags without and with a value: letters, and then long names.
	switches, valued string
	// targets adds what the arguments name, and reports false if it cannot tell.
	targets func(*reader, arguments) bool
}

type arguments struct {
	flags    map[string][]*syntax.Word // by letter or long name; the values that are words of their own
	operands []*syntax.Word
	suffix   string // of sed's -i
}

func (a arguments) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := a.flags[name]; return ok })
}

var writers = map[string]writer{
	"rm":       {"frRdv force recursive dir verbose", "", each("tree")},
	"unlink":   {"", "", each("name")},
	"rmdir":    {"v verbose ignore-fail-on-non-empty", "", each("name")},
	"mkdir":    {"pv parents verbose", "m mode", each("name")},
	"touch":    {"amc no-create", "drt date reference", each("content")},
	"truncate": {"c no-create", "s size", each("content")},
	"tee":      {"aip append", "", each("content")},
	"cp":       {"afprRnuvPdT archive force recursive no-clobber update verbose preserve", "", into("copy")},
	"install":  {"cDpv", "mog mode owner group", into("copy")},
	"mv":       {"fnuvT force no-clobber update verbose", "", into("move")},
	"ln":       {"sfnrvT symbolic force no-dereference relative verbose", "", into("link")},
	"chmod":    {"Rcfv recursive verbose", "", afterFirst},
	"chown":    {"Rcfhv recursive verbose no-dereference", "", afterFirst},
	"chgrp":    {"Rcfhv recursive verbose no-dereference", "", afterFirst},
	"sed":      {"inErsz in-place quiet regexp-extended follow-symlinks", "e expression", sedInPlace},
}

func (w writer) parse(words []*syntax.Word) (a arguments, _ bool) {
	a.flags = map[string][]*syntax.Word{}
	for i := 0; i < len(words); i++ {
		word, _ := shellword.Literal(words[i])
		var name string
		var wantsValue, ok bool
		switch {
		case word == "--":
			a.operands = append(a.operands, words[i+1:]...)
			return a, true
		case strings.HasPrefix(word, "--"):
			name, wantsValue, ok = w.long(&a, word[2:])
		case strings.HasPrefix(word, "-") && word != "-":
			name, wantsValue, ok = w.short(&a, word[1:])
		default:
			a.operands, ok = append(a.operands, words[i]), true
		}
		if !ok || wantsValue && i+1 == len(words) {
			return a, false
		}
		if wantsValue {
			i++
			a.flags[name] = append(a.flags[name], words[i])
		}
	}
	return a, true
}

func listed(list, name string) bool {
	letters, long, _ := strings.Cut(list, " ")
	return len(name) == 1 && strings.Contains(letters, name) || len(name) > 1 && slices.Contains(strings.Fields(long), name)
}

func (w writer) long(a *arguments, flag string) (name string, wantsValue, ok bool) {
	name, value, attached := strings.Cut(flag, "=")
	if !a.has(name) {
		a.flags[name] = nil
	}
	if name == "in-place" {
		a.suffix = value
	}
	valued := listed(w.valued, name)
	// A script that is attached to its flag is not kept, and so could not be checked.
	return name, valued && !attached, listed(w.switches, name) || valued && (name != "expression" || !attached)
}

func (w writer) short(a *arguments, letters string) (name string, wantsValue, ok bool) {
	for i, letter := range letters {
		name, rest := string(letter), letters[i+1:]
		if !a.has(name) {
			a.flags[name] = nil
		}
		switch {
		case name == "i" && listed(w.switches, "in-place"):
			a.suffix = rest
			return name, false, true
		case listed(w.valued, name):
			return name, rest == "", name != "e" || rest == ""
		case !listed(w.switches, name):
			return name, false, false
		}
	}
	return "", false, true
}

func each(function string) func(*reader, arguments) bool {
	return func(r *reader, a arguments) bool {
		r.add(function, a.operands...)
		return true
	}
}

// into is for a program that takes sources and then a destination.
func into(function string) func(*reader, arguments) bool {
	return func(r *reader, a arguments) bool {
		last := len(a.operands) - 1
		if last < 1 {
			return false
		}
		switch destination := a.operands[last]; {
		case function == "link" && a.has("n", "T", "no-dereference"):
			r.add("name", destination)
		case a.has("T"):
			r.add("tree", destination)
		}
		r.add(function, slices.Concat(a.operands[last:], a.operands[:last])...)
		return true
	}
}

// afterFirst is for a program that takes a mode or an owner, and then files.
func afterFirst(r *reader, a arguments) bool {
	if len(a.operands) < 2 || !shellword.Static(a.operands[0]) {
		return false
	}
	r.add("content", a.operands[1:]...)
	if a.has("R", "recursive") {
		r.add("tree", a.operands[1:]...)
	}
	return true
}

func sedInPlace(r *reader, a arguments) bool {
	scripts, files := slices.Concat(a.flags["e"], a.flags["expression"]), a.operands
	// On BSD, -i takes its suffix as the next word.
	if len(files) > 0 && slices.Contains([]string{"''", `""`}, r.source(files[0])) {
		files = files[1:]
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	if !a.has("i", "in-place") || len(files) == 0 || strings.ContainsAny(a.suffix, "*/") {
		return false
	}
	// A script can write other files, and run commands.
	reading := "sed -E"
	if !a.has("E", "r", "regexp-extended") {
		reading = "sed"
	}
	for _, script := range scripts {
		reading += " -e " + r.source(script)
	}
	if gate.Check(reading).Level != gate.ReadOnly {
		r.unknown(scripts[0])
	}
	r.add("content", files...)
	if a.suffix != "" {
		r.add("suffixed "+shellword.Quote(a.suffix), files...)
	}
	return true
}
