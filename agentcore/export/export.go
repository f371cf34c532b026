// Package export writes stored runs as files for people and programs.
package export

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"hearth/agentcore/history"
	"hearth/agentcore/render/document"
	"hearth/inference/mask"
)

// Format is a kind of file, named by its usual extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	Text     Format = "txt"
	YAML     Format = "yaml"
	XML      Format = "xml"
	JSON     Format = "json"
	PDF      Format = "pdf"
	ASCIIDoc Format = "adoc"
	// CSV is for tables, and so not among Formats.
	CSV Format = "csv"
)

// Formats lists the formats in the order that they are offered.
func Formats() []Format { return []Format{Markdown, Text, YAML, XML, JSON, PDF, ASCIIDoc} }

// Title is the format's name for people.
func (f Format) Title() string {
	if title, ok := map[Format]string{Markdown: "Markdown", Text: "Text", ASCIIDoc: "AsciiDoc"}[f]; ok {
		return title
	}
	return strings.ToUpper(string(f))
}

// ParseFormat takes a format's title or extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	word := strings.Replace(strings.ToLower(strings.TrimPrefix(name, ".")), "yml", "yaml", 1)
	for _, f := range append(Formats(), CSV) {
		if word == string(f) || strings.EqualFold(word, f.Title()) {
			return f, nil
		}
	}
	return "", fmt.Errorf("%q is no format; use markdown, text, yaml, xml, json, pdf or asciidoc", name)
}

// prose is text that YAML always quotes: its block styles cannot represent every mix of leading spaces and line breaks.
type prose string

func (p prose) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(p)}, nil
}

type file struct {
	XMLName xml.Name `json:"-" yaml:"-" xml:"runs"`
	Runs    []report `json:"runs" yaml:"runs" xml:"run"`
}

// Write writes the runs as one file, with their secrets masked.
func Write(w io.Writer, format Format, masker *mask.Masker, runs ...history.StoredRun) error {
	f := file{Runs: []report{}}
	for _, run := range runs {
		r := newReport(run)
		r.mask(masker)
		f.Runs = append(f.Runs, r)
	}
	switch format {
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(f)
	case YAML:
		encoder := yaml.NewEncoder(w)
		encoder.SetIndent(2)
		return errors.Join(encoder.Encode(f), encoder.Close())
	case XML:
		body, err := xml.MarshalIndent(f, "", "  ")
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
		}
		return err
	case Markdown:
		return f.document().Markdown(w)
	case Text:
		return f.document().Text(w)
	case ASCIIDoc:
		return f.document().ASCIIDoc(w)
	case PDF:
		return f.document().PDF(w)
	}
	return fmt.Errorf("%q is no format", format)
}

func (f file) document() document.Document {
	d := document.Document{Title: "Agent runs"}
	if len(f.Runs) == 1 {
		d.Title = "Agent run " + f.Runs[0].ID
	}
	for _, r := range f.Runs {
		r.addTo(&d)
	}
	return d
}

func (r report) addTo(d *document.Document) {
	const longestHeading = 100
	heading := fmt.Sprintf("%.*s", longestHeading, r.Goal)
	d.Add(document.Heading, heading)
	if heading != string(r.Goal) || strings.Contains(heading, "\n") {
		d.Add(document.Paragraph, string(r.Goal))
	}
	reasoning := "not shown by the model"
	if r.Reasoned {
		reasoning = "shown"
	}
	for _, fact := range []prose{
		say("Run: %s, %s, %s", r.ID, r.Kind, r.Outcome), say("Place: %s", r.Place), say("Profile: %s (%s)", r.Profile, r.Model),
		say("Reasoning: %s", reasoning), say("Started: %s", r.Started.Format("2006-01-02 15:04:05 -0700")),
		say("Time: %.1f s, of which %.1f s waiting for you", r.Seconds, r.Waited),
		say("Tokens: %d", r.Tokens), say("Values masked before sending: %d", r.Masked),
	} {
		d.Add(document.Item, string(fact))
	}
	if r.FallbackUsed != "" {
		d.Add(document.Item, "Fallback used: "+string(r.FallbackUsed))
	}
	for _, a := range r.Activities {
		parts := []string{a.Time.Format(time.TimeOnly), string(a.Title)}
		if a.Exit != nil {
			parts = append(parts, fmt.Sprint("exit ", *a.Exit))
		}
		if a.Seconds > 0 {
			parts = append(parts, fmt.Sprintf("%.1f s", a.Seconds))
		}
		if a.Tokens > 0 {
			parts = append(parts, fmt.Sprint(a.Tokens, " tokens"))
		}
		d.Add(document.Subheading, strings.Join(parts, " · "))
		if a.Command != "" {
			d.Add(document.Code, "$ "+string(a.Command))
		}
		for _, t := range a.Targets {
			d.Add(document.Item, string(t.Name+": "+t.Value))
		}
		d.Add(document.Code, string(a.Detail))
		d.Add(document.Paragraph, string(a.Text))
	}
	for _, end := range []struct{ heading, text prose }{{"Answer", r.Answer}, {"Why it ended", r.Reason}} {
		if end.text != "" {
			d.Add(document.Subheading, string(end.heading))
			d.Add(document.Paragraph, string(end.text))
		}
	}
}
