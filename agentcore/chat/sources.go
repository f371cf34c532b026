package chat

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/knowledge/gather"
)

const (
	citeHint   = " Excerpts marked like [R1] may help. Cite the mark of each one that you use."
	manualHint = " The question is about Hearth, this terminal. " +
		"Answer only from the excerpts of its manual, and cite each one that you use by its mark, like [R1]. " +
		"If they do not hold the answer, say that the manual does not cover it."
	notInManual = "Nothing in the manual matches that, so no model was asked. Try other words, or browse the manual."
)

var errNotInManual = errors.New("nothing in the manual matches")

// gathered is the context that is sent with a question.
type gathered struct {
	sources gather.Sources
	// hint tells the model about the excerpts. notes tell the user what is missing.
	hint  string
	notes []string
}

// gather finds the context for the last question, which was asked in dir if that is set. draft is true for a preview.
func (c *Chat) gather(ctx context.Context, all []Exchange, to gateway.Target, dir string, draft bool) (g gathered, err error) {
	if agreed, ok := c.takeAgreed(all[len(all)-1].Question); ok {
		return agreed, nil
	}
	core, info := c.chats.Core, c.Info()
	o := gather.Query{To: to, Use: inference.ForText, Text: all[len(all)-1].Question, Host: info.Host, Secrets: c.Secrets()}
	o.Draft, o.Stores = draft, info.Stores
	for _, a := range all[len(all)-1].Attachments {
		if !a.File {
			o.Subject += a.Text + "\n"
		}
	}
	if len(all) > 1 {
		o.Earlier = all[len(all)-2].Question
	}
	if info.Manual {
		// A follow-up such as "and over SSH?" means little by itself.
		g.sources, err = core.Gatherer.ManualSources(o.Text, to)
		if len(g.sources) == 0 && o.Earlier != "" {
			g.sources, err = core.Gatherer.ManualSources(o.Earlier+" "+o.Text, to)
		}
		g.hint = manualHint
		if len(g.sources) == 0 && err == nil {
			err = errNotInManual
		}
		return g, err
	}
	if all[len(all)-1].Chart != "" { // a flowchart has its own strict format
		return g, nil
	}
	if info.Host == "" {
		o.Dir = dir
	}
	g.sources, g.notes = core.Gatherer.Gather(ctx, o)
	if slices.ContainsFunc(g.sources, func(s gather.Source) bool { return s.Kind == gather.Excerpt }) {
		g.hint = citeHint
	}
	return g, nil
}

// masked counts the secrets that were taken out of the sources.
func (g gathered) masked() (count int) {
	for _, s := range g.sources {
		count += s.Masked
	}
	return count
}

// Cited returns the excerpts that the answer cites, or all of them if it cites none.
func (a Answer) Cited() gather.Sources {
	excerpts := slices.DeleteFunc(slices.Clone(a.Sources), func(s gather.Source) bool { return s.Kind != gather.Excerpt })
	marks := citation.FindAllString(a.Text, -1)
	cited := slices.DeleteFunc(slices.Clone(excerpts), func(s gather.Source) bool { return !slices.Contains(marks, s.Mark) })
	if len(cited) == 0 {
		return excerpts
	}
	return cited
}

var citation = regexp.MustCompile(`\bR\d+\b`)

// SourceSummary sums up an answer's sources, or is empty.
func (a Answer) SourceSummary() string {
	if len(a.Sources) == 0 {
		return ""
	}
	return "Sent along: " + a.Sources.Summary()
}
