package tool

import (
	"context"
	"errors"

	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/internal/text"
)

const mostChoices = 6

// Question lets the model ask the user something.
type Question struct {
	// Ask returns the user's answer, which is empty if they leave it to the model.
	Ask func(context.Context, event.Question) (string, error)
}

// Spec implements Tool.
func (Question) Spec() inference.ToolSpec {
	return newSpec("ask_user",
		"Ask the user something that only they can know or decide. Never ask for a password, or for leave to run a command.",
		required("question", aString, "One short question."),
		optional("choices", aStrings, "Likely answers."))
}

type questionArguments struct {
	Question string
	Choices  []string
}

// Prepare implements Tool.
func (t Question) Prepare(_ context.Context, call Call) (*Action, error) {
	arguments, err := decode[questionArguments](call)
	if err != nil {
		return nil, err
	}
	question := event.Question{Text: text.Line(text.Clip(arguments.Question, 2000)), Choices: text.Lines(arguments.Choices, mostChoices)}
	if question.Text == "" {
		return nil, errors.New(`the argument "question" is missing`)
	}
	run := func(ctx context.Context, _ int) (Result, error) {
		answer, err := t.Ask(ctx, question)
		if answer == "" {
			return Result{Note: "The user gave no answer. Decide it yourself, or finish and say what you need to know."}, err
		}
		return Result{Note: "The user says: " + answer}, err
	}
	return &Action{Verdict: harmless, Silent: true, Run: run}, nil
}
