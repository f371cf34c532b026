package event

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hearth/inference"
)

// Lookup is one search, or the reading of one page. Its text is safe to display.
type Lookup struct {
	// Query is the search query as it was sent, and Masked counts the secrets removed from it. For a page, URL is set instead.
	Query  string             `json:"query,omitempty"`
	Masked int                `json:"masked,omitempty"`
	Hits   []inference.WebHit `json:"results,omitempty"`
	URL    string             `json:"url,omitempty"`
	// Text is the part of the page that the model was given.
	Text  string `json:"text,omitempty"`
	Error string `json:"error,omitempty"`
}

// Title says what was looked up.
func (l Lookup) Title() string {
	if l.URL != "" {
		return "Page: " + l.URL
	}
	if l.Masked > 0 {
		return fmt.Sprintf("Search: %s (%d masked)", l.Query, l.Masked)
	}
	return "Search: " + l.Query
}

// Findings is the title and the results, as a model gets it.
func (l Lookup) Findings() string {
	parts := []string{l.Title()}
	for _, h := range l.Hits {
		parts = append(parts, strings.TrimSpace(h.Title+"\n"+h.URL+"\n"+h.Snippet))
	}
	if l.Error != "" {
		parts = append(parts, "FAILED: "+l.Error)
	}
	return strings.TrimSpace(strings.Join(append(parts, l.Text), "\n\n"))
}

// Researched lists the web searches and the pages that were read. In a run it is an event, after each round.
type Researched struct {
	Lookups []Lookup `json:"lookups"`
}

// Failures counts the lookups that brought nothing.
func (r Researched) Failures() (n int) {
	for _, l := range r.Lookups {
		if l.Error != "" {
			n++
		}
	}
	return n
}

// Summary counts the lookups, as in "2 searches, 1 page, 1 failed".
func (r Researched) Summary() string {
	pages := 0
	for _, l := range r.Lookups {
		if l.URL != "" {
			pages++
		}
	}
	var parts []string
	if searches := len(r.Lookups) - pages; searches > 0 {
		parts = append(parts, english.Plural(searches, "search", "searches"))
	}
	if pages > 0 {
		parts = append(parts, english.Plural(pages, "page", ""))
	}
	if r.Failures() > 0 {
		parts = append(parts, fmt.Sprint(r.Failures(), " failed"))
	}
	return strings.Join(parts, ", ")
}

// Listing names each query, page, source and failure, one a line.
func (r Researched) Listing() string {
	var lines []string
	for _, l := range r.Lookups {
		lines = append(lines, l.Title())
		for _, h := range l.Hits {
			lines = append(lines, "  "+cmp.Or(h.Title, "Untitled")+" · "+h.URL)
		}
		if l.Error != "" {
			lines = append(lines, "  failed: "+l.Error)
		}
	}
	return strings.Join(lines, "\n")
}
