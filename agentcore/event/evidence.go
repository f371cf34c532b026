package event

import (
	"fmt"
	"strings"

	"hearth/agentcore/evidence"
)

// Evidence traces the numbers, paths and names of the answer that follows.
type Evidence struct {
	Traces []evidence.Trace `json:"traces"`
	// Doubt, if set, says why the answer may be wrong though an output shows it.
	Doubt string `json:"doubt,omitempty"`
}

// Unverified returns the values that nothing shows.
func (e Evidence) Unverified() (values []string) {
	for _, trace := range e.Traces {
		if trace.Source == "" {
			values = append(values, trace.Value)
		}
	}
	return values
}

// Weak reports whether the answer is to be marked as unverified.
func (e Evidence) Weak() bool { return e.Doubt != "" || len(e.Unverified()) > 0 }

// Summary is one line about all of them.
func (e Evidence) Summary() string {
	if values := e.Unverified(); len(values) > 0 {
		return "no output shows " + strings.Join(values, ", ")
	}
	if e.Doubt != "" {
		return e.Doubt
	}
	values := make([]string, len(e.Traces))
	for i, trace := range e.Traces {
		values[i] = trace.Value
	}
	return strings.Join(values, ", ")
}

// Title says whether all of them were traced.
func (e Evidence) Title() string {
	if e.Weak() {
		return "Unverified"
	}
	return "Found in the output"
}

// Listing gives each value with its source.
func (e Evidence) Listing() string {
	var listing strings.Builder
	for _, trace := range e.Traces {
		if trace.Source == "" {
			fmt.Fprintf(&listing, "%s: in no output\n", trace.Value)
		} else {
			fmt.Fprintf(&listing, "%s: %s\n    %s\n", trace.Value, trace.Source, trace.Line)
		}
	}
	return listing.String()
}
