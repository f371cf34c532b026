package profile

import (
	"errors"
	"strconv"
	"strings"
)

// Field is one of a profile's optional values as people write it. The command
// line and the editor both read and set a value through it.
type Field struct {
	// Key is the name of the flag.
	Key, Label, Help string
	// Default says what an empty value means.
	Default string
	// Options is set for a choice.
	Options []string
	// Multiline is set for free text.
	Multiline bool
	Get       func() string
	Set       func(text string) error
}

// Fields lists p's optional values. Set only parses; Check knows the limits.
func (p *Profile) Fields() []Field {
	q := &p.Quota
	return append([]Field{
		word("effort", "Reasoning effort", "How long the model thinks first; none turns that off.",
			"model's default", &p.Effort, Efforts()),
		word("preset", "Prompt preset", "Adds a few format hints for a family of models.", "auto", &p.Preset, Presets()[1:]),
		word("protocol", "Tool protocol", "How the model asks for tools: by native calls, or by a JSON object in its text.", "auto",
			&p.Protocol, []string{ProtocolTools, ProtocolJSON}),
		number("context", "Context size", "In tokens. Ollama and local models are set to it.", "automatic", &p.ContextSize),
		number("input-limit", "Input limit", "The most characters in one request.", "automatic", &p.InputLimit),
		word("tokenizer", "Tokenizer", "Counts tokens where the server does not.", "estimate", &p.Tokenizer, Tokenizers()[1:]),
		timeout(&p.TimeoutMinutes),
		word("web", "Web access", "Lets the model search the web. With never, it cannot even if a chat or a command asks.",
			"as in settings", &p.Web, []string{WebOn, WebNever}),
		number("quota", "Token quota", "Requests stop once a cycle has used this many.", "none", &q.Tokens),
		number("warn-at", "First warning", "In percent of the quota.", "75", &q.WarnAt),
		number("alarm-at", "Second warning", "In percent of the quota.", "90", &q.AlarmAt),
		number("quota-days", "Cycle", "The count starts anew after this many days.", "30", &q.Days),
		word("quota-from", "First day", "The date that cycles are counted from, as 2027-01-31.", "day added", &q.From, nil),
		price("input-price", "Input price", &q.InputPrice),
		price("output-price", "Output price", &q.OutputPrice),
	}, p.tuningFields()...)
}

// field builds a Field. It accepts the same words for the default for every kind of value.
func field[T comparable](f Field, value *T, format func(T) string, parse func(string) (T, error)) Field {
	var zero T
	f.Get = func() string {
		if *value == zero {
			return ""
		}
		return format(*value)
	}
	f.Set = func(text string) error {
		text = strings.ToLower(strings.TrimSpace(text))
		if text == "" || text == "default" || text == f.Default {
			*value = zero
			return nil
		}
		parsed, err := parse(text)
		if err == nil {
			*value = parsed
		}
		return err
	}
	return f
}

func word(key, label, help, unset string, value *string, options []string) Field {
	return field(Field{Key: key, Label: label, Help: help, Default: unset, Options: options}, value,
		func(s string) string { return s }, func(s string) (string, error) { return s, nil })
}

func number[T int | int64](key, label, help, unset string, value *T) Field {
	return field(Field{Key: key, Label: label, Help: help, Default: unset}, value,
		func(n T) string { return strconv.FormatInt(int64(n), 10) }, whole[T])
}

// whole reads a number that may be grouped in threes, as 1,000,000.
func whole[T int | int64](text string) (T, error) {
	groups := strings.FieldsFunc(strings.TrimSuffix(text, "%"), func(r rune) bool { return r == ',' || r == '_' || r == ' ' })
	n, err := strconv.ParseUint(strings.Join(groups, ""), 10, 50)
	for i, group := range groups {
		if i > 0 && len(group) != 3 {
			err = strconv.ErrSyntax
		}
	}
	if err != nil {
		return 0, errors.New("write a whole number")
	}
	return T(n), nil
}

func timeout(minutes *int) Field {
	f := Field{Key: "timeout", Label: "Timeout", Help: "In minutes, or none.", Default: "as in settings"}
	return field(f, minutes, func(n int) string {
		if n == NoTimeout {
			return "none"
		}
		return strconv.Itoa(n)
	}, func(text string) (int, error) {
		n, err := whole[int](text)
		switch {
		case text == "none" || err == nil && n == 0:
			return NoTimeout, nil
		case err != nil:
			return 0, errors.New("write a number of minutes, or none")
		}
		return n, nil
	})
}

func price(key, label string, value *float64) Field {
	f := Field{Key: key, Label: label, Help: "For a million tokens, in your currency.", Default: "0"}
	return field(f, value, func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }, func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return 0, errors.New("write a number such as 2.50")
		}
		return x, nil
	})
}
