package snippet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hearth/agentcore/snippet/internal/quoting"
	"hearth/internal/text"
)

// maxPlaces bounds how often a snippet may use its parameters, all together.
const maxPlaces = 1000

var (
	// placeholder matches {{name}}, {{name:default}} and {{name=default}}.
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{([\pL_][\pL\pN_-]*)(?:([:=])(.*?))?\}\}`) })
	// goAction matches the syntax that identifies a Go template, as used by docker and kubectl.
	goAction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{-? *(?:[.$"(]|\w+ +[.$"(]|(?:range|if|with|define|block) )`)
	})
	// goWords appear alone in such a template.
	goWords = strings.Fields("end else break continue nil true false print printf println now tablerender")
)

// Parameter is a value that a snippet asks for when it is used.
type Parameter struct {
	Name, Default string
	// HasDefault distinguishes an empty default from no default.
	HasDefault bool
}

// place is one use of a parameter in a snippet's text.
type place struct {
	Parameter
	from, to int
	quote    quoting.Quoter
}

// IsShell reports whether the snippet is for a shell. Without a language it is.
func (s Snippet) IsShell() bool {
	return slices.Contains([]string{"", "bash", "sh", "zsh", "fish", "powershell"}, canonical(s.Language))
}

// candidates returns what looks like a parameter, comments included.
func (s Snippet) candidates() (places []place) {
	if s.Literal || !s.IsShell() || !strings.Contains(s.Text, "{{") {
		return nil
	}
	template := goAction().MatchString(s.Text)
	for _, at := range placeholder().FindAllStringSubmatchIndex(s.Text, -1) {
		p := place{Parameter: Parameter{Name: s.Text[at[2]:at[3]], HasDefault: at[4] >= 0}, from: at[0], to: at[1]}
		if p.HasDefault {
			p.Default = s.Text[at[6]:at[7]]
		}
		before := s.Text[:p.from]
		backslashes := len(before) - len(strings.TrimRight(before, `\`))
		escaped := strings.HasSuffix(before, "$") || backslashes%2 == 1 && canonical(s.Language) != "powershell"
		if !escaped && (p.HasDefault || !template || !slices.Contains(goWords, p.Name)) {
			places = append(places, p)
		}
	}
	return places
}

// replaced returns the text with each place replaced by what with returns for its index.
func (s Snippet) replaced(places []place, with func(i int) string) string {
	var out strings.Builder
	done := 0
	for i, p := range places {
		out.WriteString(s.Text[done:p.from] + with(i))
		done = p.to
	}
	return out.String() + s.Text[done:]
}

// Template is a snippet whose parameters have been found, and can be filled in.
type Template struct {
	// Parameters are in the order of their first use. A default counts for every use of its name.
	Parameters []Parameter

	snippet Snippet
	places  []place
}

// Template finds the snippet's parameters.
func (s Snippet) Template() (Template, error) {
	t := Template{snippet: s, places: s.candidates()}
	if len(t.places) == 0 {
		return t, nil
	}
	if len(t.places) > maxPlaces {
		return t, fmt.Errorf("the snippet has {{parameters}} in more than %d places; set a variable to each, and use that", maxPlaces)
	}
	quoters := quoting.Find(canonical(s.Language), s.replaced(t.places, quoting.Marker))
	for i := range t.places {
		t.places[i].quote = quoters[quoting.Marker(i)]
	}
	t.places = slices.DeleteFunc(t.places, func(p place) bool { return p.quote == nil })
	for _, p := range t.places {
		known := slices.IndexFunc(t.Parameters, func(other Parameter) bool { return other.Name == p.Name })
		if known < 0 {
			t.Parameters = append(t.Parameters, p.Parameter)
		} else if !t.Parameters[known].HasDefault {
			t.Parameters[known] = p.Parameter
		}
	}
	return t, nil
}

// ValueError says why a parameter cannot be filled in.
type ValueError struct{ Name, Why string }

func (e *ValueError) Error() string { return "{{" + e.Name + "}}: " + e.Why }

// Fill returns the snippet with each value quoted for its place. A parameter without a value gets its default.
func (t Template) Fill(values map[string]string) (Snippet, error) {
	chosen := map[string]string{}
	for _, p := range t.Parameters {
		value, given := values[p.Name]
		switch {
		case !given && !p.HasDefault:
			return Snippet{}, &ValueError{p.Name, "it needs a value"}
		case !given:
			value = p.Default
		}
		if strings.ContainsAny(value, "\n\t") || text.Visible(value) != value {
			return Snippet{}, &ValueError{p.Name, "a value is one line, without tabs and hidden characters"}
		}
		chosen[p.Name] = value
	}
	quoted := make([]string, len(t.places))
	for i, p := range t.places {
		var err error
		if quoted[i], err = p.quote(chosen[p.Name]); err != nil {
			return Snippet{}, &ValueError{p.Name, err.Error()}
		}
	}
	filled := t.snippet
	filled.Text, filled.Literal = filled.replaced(t.places, func(i int) string { return quoted[i] }), true
	return filled, nil
}

// Preview is Fill for a form that is still being filled in: a place without a fitting value stays as it is.
func (t Template) Preview(values map[string]string) string {
	return t.snippet.replaced(t.places, func(i int) string {
		p := t.places[i]
		value, given := values[p.Name]
		if quoted, err := p.quote(value); given && err == nil {
			return quoted
		}
		return t.snippet.Text[p.from:p.to]
	})
}

// withDefaults returns the text to scan for secrets: a parameter is not a secret, but its default may be.
func (s Snippet) withDefaults() string {
	places := s.candidates()
	return s.replaced(places, func(i int) string { return cmp.Or(places[i].Default, "$VALUE") })
}

// UnmarshalJSON marks a snippet that was saved before parameters existed as literal, if it would now ask for one.
func (s *Snippet) UnmarshalJSON(data []byte) error {
	type fields Snippet
	stored := struct {
		*fields
		Literal *bool `json:"literal"`
	}{fields: (*fields)(s)}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Literal != nil {
		s.Literal = *stored.Literal
	} else {
		s.Literal = len(s.candidates()) > 0
	}
	return nil
}
