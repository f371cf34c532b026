package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"hearth/internal/sanitize"
)

const (
	keyExecution = "execution"
	keyOffline   = "offline"
	keyContact   = "contact"
	keyMask      = "mask"

	maxRules = 500
)

func plainKeys() []string {
	var keys []string
	for _, f := range Switches() {
		keys = append(keys, string(f))
	}
	return append(keys, keyExecution, keyOffline, keyContact)
}

// Parse returns what text says. Anything that it does not understand is an
// error, since a misspelt key would otherwise allow what it was meant to deny.
func Parse(text string) Policy {
	var p Policy
	err := p.parse(text)
	if at, ok := errors.AsType[toml.ParseError](err); ok && at.Position.Line > 0 {
		err = fmt.Errorf("line %d: %s", at.Position.Line, at.Message)
	} else if ok {
		err = errors.New(at.Message)
	}
	p.Err = err
	return p
}

// visitor makes the library put a value's line on the error about it.
type visitor func(value any) error

func (v visitor) UnmarshalTOML(value any) error { return v(value) }

func (p *Policy) parse(text string) error {
	var top map[string]toml.Primitive
	meta, err := toml.Decode(text, &top)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, key := range meta.Keys() {
		// A dotted key has a line, and the tables that it implies have none.
		value := top[key[0]]
		for _, part := range key[1:] {
			var table map[string]toml.Primitive
			if err := meta.PrimitiveDecode(value, &table); err != nil {
				return err
			}
			value = table[part]
		}
		take := visitor(func(value any) error {
			name := strings.ToLower(key.String())
			if seen[name] {
				return fmt.Errorf("%s is set twice, in different letter case; remove one", name)
			}
			seen[name] = true
			return p.take(key, value)
		})
		if err := meta.PrimitiveDecode(value, &take); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) take(key toml.Key, value any) error {
	name := strings.ToLower(key[0])
	text, isText := value.(string)
	on, isSwitch := value.(bool)
	_, isTable := value.(map[string]any)
	switch {
	case name == keyMask && len(key) == 2:
		return p.takeRule(key[1], text)
	case name == keyMask && len(key) == 1 && isTable:
	case name == keyMask:
		return errors.New("write [mask] once, and below it a line name = 'pattern' for each rule")
	case len(key) > 1 || !slices.Contains(plainKeys(), name):
		return fmt.Errorf("%s is not a key of the policy; these are: %s, and the table [mask]", key, strings.Join(plainKeys(), ", "))
	case name == keyContact && isText:
		p.Contact = sanitize.Name(strings.TrimSpace(text))
	case name == keyContact:
		return errors.New("contact must be a text in quotes")
	case name == keyExecution:
		return p.takeExecution(Execution(strings.ToLower(strings.TrimSpace(text))))
	case !isSwitch:
		return fmt.Errorf("%s must be true or false, without quotes", name)
	case name == keyOffline && on:
		p.denied = append(p.denied, Network)
	case name != keyOffline && !on:
		p.denied = append(p.denied, Feature(name))
	}
	return nil
}

func (p *Policy) takeExecution(level Execution) error {
	switch level {
	case Allow:
	case Confirm:
		p.denied = append(p.denied, Unasked)
	case ReadOnly:
		p.denied = append(p.denied, Changes)
	default:
		return fmt.Errorf("execution must be %q, %q or %q", Allow, Confirm, ReadOnly)
	}
	return nil
}

func (p *Policy) takeRule(name, source string) error {
	pattern, err := regexp.Compile("(?m)" + source)
	switch {
	case slices.Contains(plainKeys(), strings.ToLower(name)):
		return fmt.Errorf("%s stands below [mask], where it would be the name of a rule; move it above", name)
	case source == "":
		return fmt.Errorf("the rule %q needs a pattern in single quotes", name)
	case err != nil:
		return fmt.Errorf("the rule %q: %s", name, strings.Replace(err.Error(), "(?m)", "", 1))
	case len(p.Rules) == maxRules:
		return fmt.Errorf("there are more than %d rules; join some with |", maxRules)
	}
	p.Rules = append(p.Rules, Rule{sanitize.Name(name), pattern})
	return nil
}
