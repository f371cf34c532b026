package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/inference"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/knowledge"
)

// Knowledge searches the knowledge stores that the user has given to the agent.
type Knowledge struct {
	Library *knowledge.Library
	Secrets *mask.Known
	// Stores is as in a knowledge.Query.
	Stores []string
}

// Spec implements Tool.
func (Knowledge) Spec() inference.ToolSpec {
	return newSpec("knowledge", "Search the user's own notes, runbooks and documents.",
		required("query", aString, "A question, or a few words."))
}

// Prepare implements Tool.
func (t Knowledge) Prepare(_ context.Context, call Call) (*Action, error) {
	arguments, err := decode[struct{ Query string }](call)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(arguments.Query) == "" {
		return nil, errors.New(`the argument "query" is missing`)
	}
	run := func(ctx context.Context, room int) (Result, error) {
		return t.search(ctx, arguments.Query, room), ctx.Err()
	}
	return &Action{Verdict: harmless, Run: run}, nil
}

func (t Knowledge) search(ctx context.Context, query string, room int) Result {
	const bytesPerToken = 4
	search := knowledge.Query{Use: inference.ForAgent, Stores: t.Stores, Text: t.Secrets.HidePasswords(query), Tokens: room / bytesPerToken}
	found, err := t.Library.Retrieve(ctx, search)
	switch {
	case err != nil:
		return Result{Note: "The search failed: " + text.Line(err.Error()), Failed: true}
	case len(found) == 0:
		return Result{Note: "Nothing in the user's knowledge matches that.", Empty: true}
	}
	passages := make([]string, len(found))
	for i, e := range found {
		passages[i] = fmt.Sprintf("%s:%d %s\n%s", e.Path, e.Line, e.Heading, e.Text)
	}
	return Result{Note: "From the user's knowledge. Name the file of what you use:", Data: text.Clean(strings.Join(passages, "\n\n"))}
}
