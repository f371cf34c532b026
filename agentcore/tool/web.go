package tool

import (
	"context"
	"strings"

	"hearth/agentcore/event"
	"hearth/agentcore/protocol"
	"hearth/agentcore/web"
	"hearth/inference"
)

// webAllowance limits the lookups of one answer or run: a native call costs one for each
// query or page, and a decision, which takes a whole turn, costs three.
const webAllowance, decisionCost, mostQueries = 9, 3, 3

// Web holds the state that the tools for searching and for reading pages share. It is not safe for concurrent use.
type Web struct {
	Emit func(event.Event)
	// Browser is nil while the web is off.
	Browser *web.Browser
	// Refusal says why the model that has just replied may not use the web, or is empty.
	Refusal func() string

	used  int
	shown map[string]bool
}

// Available reports whether something can still be looked up.
func (w *Web) Available() bool { return w.Browser != nil && w.used < webAllowance }

// Tools returns the tools for searching and for reading a page.
func (w *Web) Tools() []Tool { return []Tool{webSearch{w}, webRead{w}} }

// action wraps a lookup in the checks that every one needs.
func (w *Web) action(call Call, lookups int, look func(ctx context.Context, room int) (event.Researched, error)) *Action {
	return &Action{Verdict: harmless, Silent: true, Run: func(ctx context.Context, room int) (Result, error) {
		if refusal := w.refuse(); refusal != "" {
			return Result{Note: refusal, Failed: true, MayRepeat: true}, nil
		}
		if call.Native {
			w.used += lookups
		} else {
			w.used += decisionCost
		}
		found, err := look(ctx, room)
		if listing := found.Listing(); !w.shown[listing] || found.Failures() > 0 { // a repeat came from the cache
			w.Emit(found)
			if w.shown == nil {
				w.shown = map[string]bool{}
			}
			w.shown[listing] = true
		}
		findings := make([]string, len(found.Lookups))
		for i, l := range found.Lookups {
			findings[i] = l.Findings()
		}
		return Result{Note: "From the web:", Data: strings.Join(findings, "\n\n"), Failed: found.Failures() == len(found.Lookups)}, err
	}}
}

// refuse tells the user why nothing is looked up, and returns what to tell the model; or is empty.
func (w *Web) refuse() string {
	const unavailable = "Web search and web pages are unavailable. Go on without them."
	if w.Browser == nil {
		w.Emit(event.Notice{Text: "The model asked for the web, which is off for this run."})
		return unavailable
	}
	if !w.Available() {
		w.Emit(event.Notice{Text: "The model asked for the web again, but its rounds are used up."})
		return "The web lookups are used up. Go on without them, and say what you could not look up."
	}
	if why := w.Refusal(); why != "" {
		w.Emit(event.NewNotice(why))
		w.Browser = nil // otherwise it would be offered again, and cost more turns
		return unavailable
	}
	return ""
}

type webSearch struct{ *Web }

func (webSearch) Spec() inference.ToolSpec {
	return newSpec(protocol.WebSearch, "Search the web. The queries go to a search engine, so put nothing private in them.",
		required("queries", aStrings, "Up to 3 queries of a few words each."))
}

func (t webSearch) Prepare(_ context.Context, call Call) (*Action, error) {
	arguments, err := decode[struct{ Queries []string }](call)
	if err != nil {
		return nil, err
	}
	queries := arguments.Queries[:min(len(arguments.Queries), mostQueries)]
	if len(queries) == 0 {
		queries = []string{""} // an empty query fails with an explanation
	}
	return t.action(call, len(queries), func(ctx context.Context, room int) (found event.Researched, _ error) {
		for _, query := range queries {
			found.Lookups = append(found.Lookups, t.Browser.Search(ctx, query, room/len(queries)))
			if ctx.Err() != nil {
				break
			}
		}
		return found, ctx.Err()
	}), nil
}

type webRead struct{ *Web }

func (webRead) Spec() inference.ToolSpec {
	return newSpec(protocol.WebRead, "Read a web page that the user or a search result named.", required("url", aString, "Its address."))
}

func (t webRead) Prepare(_ context.Context, call Call) (*Action, error) {
	arguments, err := decode[struct{ URL string }](call)
	if err != nil {
		return nil, err
	}
	return t.action(call, 1, func(ctx context.Context, room int) (event.Researched, error) {
		page, err := t.Browser.Read(ctx, strings.TrimSpace(arguments.URL), room)
		if err == nil {
			err = ctx.Err()
		}
		return event.Researched{Lookups: []event.Lookup{page}}, err
	}), nil
}
