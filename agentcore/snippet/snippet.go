// Package snippet is the user's library of commands and scripts.
//
// A [Snippet] is stored in the [Library], which is not encrypted and so refuses text with a recognised secret. A snippet
// may have {{name}} parameters: [Snippet.Template] finds them, and [Template.Fill] quotes each value for its position in
// the script. [Snippet.Script] prepares a shell snippet to run in a shell of its own.
package snippet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/internal/bom"
	"hearth/internal/sanitize"
)

const (
	// MaxText is the size of the largest snippet, in bytes.
	MaxText        = 1 << 20
	maxName        = 120
	maxDescription = 4000
	maxTags        = 100
)

// Headers is the category of the templates for a script's header. It is always there.
const Headers = "Script-Header"

// Snippet is a command or a script.
type Snippet struct {
	// Name is unique in any letter case, with its extension.
	Name     string `json:"name"`
	Category string `json:"category"`
	// Language is named as after a code fence. If empty, it is taken from the name or the first line.
	Language string `json:"language"`
	// System is the operating system that it runs on, such as Linux; empty for any.
	System      string   `json:"system"`
	Tags        []string `json:"tags"`
	Description string   `json:"description"`
	Text        string   `json:"text"`
	// Literal says that Text has no parameters, whatever it holds in double braces.
	Literal bool      `json:"literal"`
	Saved   time.Time `json:"saved,omitzero"`
}

func line(s string) string { return strings.Join(strings.Fields(sanitize.Strip(s)), " ") }

func id(name string) string { return strings.ToLower(line(name)) }

// Decode returns a file's text, with plain line ends.
func Decode(data []byte) (string, error) {
	data, err := bom.Decode(data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("it is not UTF-8 text; save it as that")
	}
	if bytes.IndexByte(data, '\n') < 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// normalized returns the snippet in the form that is stored, or an error if it is invalid.
func (s Snippet) normalized() (Snippet, error) {
	s.Name, s.Category, s.System, s.Tags = line(s.Name), line(s.Category), SystemOf(s.System), tags(s.Tags)
	s.Description, s.Text = strings.TrimSpace(sanitize.Strip(s.Description)), strings.ReplaceAll(s.Text, "\r\n", "\n")
	s.Language = cmp.Or(canonical(s.Language), Detect(s.Name, s.Text))
	long := func(s string) bool { return utf8.RuneCountInString(s) > maxName }
	switch {
	case s.Name == "" || long(s.Name):
		return s, fmt.Errorf("a snippet needs a name of 1 to %d characters", maxName)
	case long(s.Category) || long(s.System) || long(s.Language) || slices.ContainsFunc(s.Tags, long):
		return s, fmt.Errorf("a category, system, language or tag has at most %d characters", maxName)
	case len(s.Tags) > maxTags:
		return s, fmt.Errorf("a snippet has at most %d tags", maxTags)
	case utf8.RuneCountInString(s.Description) > maxDescription:
		return s, fmt.Errorf("the description is longer than %d characters; move the rest into a comment", maxDescription)
	case strings.TrimSpace(s.Text) == "":
		return s, errors.New("the snippet is empty; write a command or a script")
	case len(s.Text) > MaxText:
		return s, fmt.Errorf("the snippet is larger than %d MiB; keep it as a file", MaxText>>20)
	case !utf8.ValidString(s.Text):
		return s, errors.New("the snippet is not UTF-8 text; convert it first")
	}
	return s, nil
}

// tags splits at commas, and drops blanks and repeats.
func tags(list []string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for tag := range strings.SplitSeq(strings.Join(list, ","), ",") {
		if !seen[id(tag)] {
			kept, seen[id(tag)] = append(kept, line(tag)), true
		}
	}
	return kept
}

// Systems are the usual values of a snippet's System.
func Systems() []string { return []string{"Linux", "macOS", "Windows", "BSD"} }

// SystemOf maps a machine's own name for its system to one of Systems. Every distribution maps to Linux.
func SystemOf(name string) string {
	for _, known := range []struct{ system, marks string }{
		{"Linux", "linux ubuntu debian fedora centos rhel suse alpine nixos raspbian gentoo manjaro"},
		{"macOS", "macos darwin osx"}, {"Windows", "windows"}, {"BSD", "bsd"},
	} {
		if slices.ContainsFunc(strings.Fields(known.marks), func(mark string) bool { return strings.Contains(id(name), mark) }) {
			return known.system
		}
	}
	if id(name) == "any" {
		return ""
	}
	return line(name)
}

// Query picks snippets. An empty field picks all, and letter case never counts.
type Query struct {
	// Words must each appear somewhere in the snippet.
	Words         string
	Category, Tag string
	// System also picks the snippets for any system.
	System string
}

// Filter returns the snippets that match the query. Those that match only in their text come last.
func (q Query) Filter(all []Snippet) []Snippet {
	words, first, later := strings.Fields(strings.ToLower(q.Words)), []Snippet{}, []Snippet{}
	for _, s := range all {
		hasTag := func(t string) bool { return id(t) == id(q.Tag) }
		if q.Category != "" && id(q.Category) != id(s.Category) || q.Tag != "" && !slices.ContainsFunc(s.Tags, hasTag) ||
			q.System != "" && s.System != "" && id(SystemOf(q.System)) != id(s.System) {
			continue
		}
		about := strings.Join(append([]string{s.Name, s.Category, s.System, s.Language, s.Description}, s.Tags...), "\n")
		switch missing := lacking(about, words); {
		case len(missing) > 0 && len(lacking(s.Text, missing)) > 0:
		case len(missing) < len(words):
			first = append(first, s)
		default:
			later = append(later, s)
		}
	}
	return append(first, later...)
}

func lacking(text string, words []string) []string {
	text = strings.ToLower(text)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) })
}

// Categories returns Headers, and then the categories that hold any of all.
func Categories(all []Snippet) []string {
	var names []string
	for _, s := range all {
		if s.Category != "" && s.Category != Headers {
			names = append(names, s.Category)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(id(a), id(b)) })
	return append([]string{Headers}, slices.Compact(names)...)
}
