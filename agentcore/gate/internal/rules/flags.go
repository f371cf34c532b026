package rules

import (
	"regexp"
	"slices"
	"strings"
)

type arity int

const (
	noValue       arity = iota + 1 // a long flag may still carry =value
	needsValue                     // attached, or the next argument
	attachedValue                  // optional, and only attached
)

type flag struct {
	name  string
	value Arg
	early bool // before any operand, so also a flag where getopt does not permute
}

type parsed struct {
	flags    []flag
	operands []Arg
}

func (p parsed) has(names ...string) bool { return len(p.values(names...)) > 0 }

func (p parsed) hasEarly(names ...string) bool {
	return slices.ContainsFunc(p.flags, func(f flag) bool { return f.early && slices.Contains(names, f.name) })
}

func (p parsed) values(names ...string) []Arg {
	var values []Arg
	for _, f := range p.flags {
		if slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

var (
	count    = regexp.MustCompile(`^-[0-9]+$`)
	flagLike = regexp.MustCompile(`^-+[^-0-9 ]`)
)

// parser splits arguments as getopt does, and reports every flag that its rule does not list.
type parser struct {
	Call
	parsed
	name string
	rule *rule
	rest []Arg
}

func (c Call) parse(name string, r *rule, args []Arg) parsed {
	p := parser{Call: c, name: name, rule: r, rest: args}
	for len(p.rest) > 0 {
		a := p.rest[0]
		p.rest = p.rest[1:]
		switch {
		case a.is("--"):
			p.afterDashes()
			return p.parsed
		case a.Known && len(a.Text) > 1 && a.Text[0] == '-':
			p.option(a.Text)
		case !a.Known && !a.Many && strings.HasPrefix(a.Lead, "--") && strings.Contains(a.Lead, "="):
			long, _, _ := strings.Cut(a.Lead, "=")
			p.add(p.resolve(long), Arg{Text: a.Text})
		default:
			if !a.Known && !a.plain() && !r.any {
				c.runTime(name, a)
			}
			p.operands = append(p.operands, a)
			if r.stop || len(r.subs) > 0 && (r.subs[a.Text] != nil || r.max < 0 && r.only == nil) {
				p.operands = append(p.operands, p.rest...)
				return p.parsed
			}
		}
	}
	return p.parsed
}

// afterDashes takes the rest as operands. Some programs read flags after -- anyway.
func (p *parser) afterDashes() {
	p.operands = append(p.operands, p.rest...)
	if r := p.rule; r.any || r.gnu || r.dashes {
		return
	}
	for _, a := range p.rest {
		if !a.plain() {
			p.Ask("%s could take %s for an option even after --", p.name, Show(a.Text))
		}
	}
}

func (p *parser) option(text string) {
	if p.rule.counts && count.MatchString(text) {
		return
	}
	if p.rule.words || text[1] == '-' {
		name, value, attached := strings.Cut(text, "=")
		name = p.resolve(name)
		if !attached && p.rule.flags[name] == needsValue {
			p.add(name, p.value(name))
		} else {
			p.add(name, Literal(value))
		}
		return
	}
	for i, letter := range text[1:] {
		name := "-" + string(letter)
		kind := p.rule.flags[name]
		if kind != needsValue && kind != attachedValue {
			p.add(name, Literal(""))
			continue
		}
		if value := text[i+2:]; value != "" || kind == attachedValue {
			if p.rule.apart && strings.Trim(value, "0123456789") != "" {
				p.Ask("%s reads %s as several flags; put a space after %s", p.name, Show(text), name)
			}
			p.add(name, Literal(value))
		} else {
			p.add(name, p.value(name))
		}
		return
	}
}

// value takes the next argument for a flag. One that looks like a flag asks, since
// another version of the program may disagree about which flags take a value.
func (p *parser) value(name string) Arg {
	if len(p.rest) == 0 {
		return Literal("")
	}
	a := p.rest[0]
	p.rest = p.rest[1:]
	switch {
	case p.rule.any:
	case a.Many && (!a.plain() || p.rule.stop || p.rule.max >= 0 || p.rule.only != nil || p.rule.check != nil || len(p.rule.subs) > 0):
		p.runTime(p.name, a)
	case flagLike.MatchString(a.Lead):
		p.Ask("%s could be an option of %s instead of the value of %s", Show(a.Text), p.name, name)
	}
	return a
}

// resolve completes an abbreviated long flag. A harmful flag wins over a harmless one.
func (p *parser) resolve(name string) string {
	if p.rule.flags[name] != 0 || !strings.HasPrefix(name, "--") {
		return name
	}
	for _, list := range [][]string{p.rule.writes, p.rule.runs, p.rule.follows} {
		if i := slices.IndexFunc(list, func(f string) bool { return strings.HasPrefix(f, name) }); i >= 0 {
			return list[i]
		}
	}
	if !p.rule.gnu {
		return name
	}
	var matches []string
	for known := range p.rule.flags {
		if strings.HasPrefix(known, name) {
			matches = append(matches, known)
		}
	}
	if len(matches) != 1 {
		return name
	}
	return matches[0]
}

func (p *parser) add(name string, value Arg) {
	p.flags = append(p.flags, flag{name, value, len(p.operands) == 0})
	switch r := p.rule; {
	case slices.Contains(r.follows, name):
		p.endless("%s %s never ends; leave %[2]s out to read what is there now", p.name, name)
	case slices.Contains(r.waits, name):
		p.Refuse("%s %s waits for typed input; use a form without it", p.name, name)
	case slices.Contains(r.writes, name):
		p.Ask("%s %s writes or changes something", p.name, name)
	case slices.Contains(r.runs, name):
		p.Ask("%s %s can run another program", p.name, name)
	case r.flags[name] == 0 && !r.any:
		p.Ask("%s %s is not known to be read-only", p.name, Show(name))
	}
}
