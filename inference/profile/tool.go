package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
)

// PromptFile stands, in a custom command, for a private file that holds the prompt.
const PromptFile = "{prompt_file}"

// Args splits a custom command into words as a shell would, though none runs.
func (p Profile) Args() ([]string, error) {
	args, err := shell.Fields(p.Command, nil)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the command must be one program and its arguments (%w); put pipes and the like in a script", err)
	case len(args) == 0:
		return nil, errors.New("a custom tool needs a command, which reads the prompt on its standard input and prints the answer")
	}
	return args, nil
}

func (p Profile) checkTool() error {
	switch {
	case slices.Contains([]string{ToolClaude, ToolCodex, ToolLMS}, p.Tool):
		return nil
	case p.Tool != ToolCustom:
		return errors.New("the tool must be claude, codex, lms or custom")
	case strings.Contains(p.Command, "{prompt}"):
		return errors.New("a prompt never goes into the arguments, where other users can see it; " +
			"read it from standard input, or write " + PromptFile)
	case holdsSecret(p.Command):
		return errors.New("the command holds a secret, which Hearth does not store; let the tool read it from its environment")
	}
	_, err := p.Args()
	return err
}
