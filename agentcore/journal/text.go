package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/chat"
)

// MaxHits bounds what a search returns.
const MaxHits = 1000

// Name returns the journal's name for a heading.
func (i Info) Name() string { return i.Title + ", " + i.Started.Local().Format("2 Jan 2006 15:04") }

// Notes lists what a reader should know about the journal's state.
func (i Info) Notes() (notes []string) {
	if i.Recording {
		notes = append(notes, "recording")
	}
	if i.Trimmed {
		notes = append(notes, "its start went for the size limit")
	}
	if i.Problem != "" {
		notes = append(notes, i.Problem)
	}
	return notes
}

// Lines returns an entry as text. A run comes with all of its chat, and a command that succeeded has no line for that.
func (j Journal) Lines(e Entry) []string {
	switch {
	case e.Kind == Exit && e.Status == 0:
		return nil
	case e.Kind == Exit:
		return []string{fmt.Sprintf("[exit status %d]", e.Status)}
	case e.Kind == Agent:
		return strings.Split(strings.TrimSpace(cardText(e, j.Chats[e.Run])), "\n")
	}
	return strings.Split(e.Text, "\n")
}

// Starts reports whether entry i begins something new, where a reader wants the time.
func (j Journal) Starts(i int) bool {
	if i == 0 {
		return true
	}
	before, kind := j.Entries[i-1].Kind, j.Entries[i].Kind
	return kind == Agent || before == Agent || before == Exit || kind == Command && before != Command
}

func cardText(e Entry, c *chat.Chat) string {
	if c == nil {
		return "[agent] " + e.Text + "\n[the run was deleted]"
	}
	var b strings.Builder
	for i, x := range c.Exchanges() {
		who := "agent"
		if i > 0 {
			who = "follow-up"
		}
		fmt.Fprintf(&b, "[%s] %s\n", who, x.Question)
		for _, s := range x.Answer.Steps {
			fmt.Fprintf(&b, "%s (%s)\n", s.Title, s.Result)
			for line := range strings.Lines(s.Output) {
				fmt.Fprintf(&b, "  %s\n", strings.TrimSuffix(line, "\n"))
			}
		}
		fmt.Fprintf(&b, "[answer] %s\n", strings.TrimSpace(strings.Join(append([]string{x.Answer.Text}, x.Answer.Remarks()...), "\n")))
	}
	return b.String()
}

// Text is the journal as plain lines.
func (j Journal) Text() string {
	var b strings.Builder
	for _, e := range j.Entries {
		for _, line := range j.Lines(e) {
			b.WriteString(line)
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// Hit is a line that a search found.
type Hit struct {
	Journal string    `json:"journal"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time"`
	// Line counts from 1 in the journal's Text.
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Search returns up to MaxHits lines that hold every word of query, in any letter case,
// from the newest journal on. Unless name is empty, it looks only in the one that Find finds.
func (s Store) Search(ctx context.Context, name, query string) (hits []Hit, _ error) {
	words := strings.Fields(strings.ToLower(query))
	all, err := s.List()
	if name != "" {
		all = make([]Info, 1)
		all[0], err = s.Find(name)
	}
	if err != nil || len(words) == 0 {
		return nil, err
	}
	var problems []error
	for _, info := range all {
		if ctx.Err() != nil {
			return hits, ctx.Err()
		}
		j, err := s.load(info)
		problems = append(problems, err)
		number := 0
		for _, e := range j.Entries {
			for _, line := range j.Lines(e) {
				number++
				lower := strings.ToLower(line)
				if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
					continue
				}
				hits = append(hits, Hit{j.ID, j.Title, e.Time, number, strings.Clone(line)})
				if len(hits) == MaxHits {
					return hits, nil
				}
			}
		}
	}
	return hits, errors.Join(problems...)
}
