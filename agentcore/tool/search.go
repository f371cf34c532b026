package tool

import (
	"context"
	"errors"
	"fmt"

	"hearth/agentcore/internal/shellword"
	"hearth/inference"
	"hearth/internal/text"
)

// mostFound bounds the lines of a search or a listing.
const mostFound = 200

// Search finds lines in files.
type Search struct{ Shell *Shell }

// Spec implements Tool.
func (Search) Spec() inference.ToolSpec {
	return newSpec("search", "Find the lines that match a pattern, in a file or in all files below a folder. Gives file:line:text.",
		required("pattern", aString, "An extended regular expression, as for grep -E."),
		optional("path", aString, "The file or folder; the user's folder unless given."),
		optional("glob", aString, "Only files with such a name, as in *.conf."),
		optional("ignore_case", aSwitch, "Match any letter case."))
}

type searchArguments struct {
	Pattern, Path, Glob string
	IgnoreCase          bool `json:"ignore_case"`
}

// Prepare implements Tool.
func (t Search) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[searchArguments](call)
	if err != nil {
		return nil, err
	}
	if arguments.Pattern == "" {
		return nil, errors.New(`the argument "pattern" is missing`)
	}
	pattern, ignoreCase, err := posixPattern(arguments.Pattern)
	if err != nil {
		return nil, err
	}
	folder, names, err := splitGlob(arguments.Path, arguments.Glob)
	if err != nil {
		return nil, err
	}
	where, err := t.Shell.pathWord(folder)
	if err != nil {
		return nil, err
	}
	flags := "-rnIE"
	if arguments.IgnoreCase || ignoreCase {
		flags += "i"
	}
	for _, name := range names {
		flags += " --include=" + shellword.Quote(name)
	}
	line := fmt.Sprintf("grep %s --exclude-dir=.git --exclude-dir=node_modules -e %s %s | head -n %d",
		flags, shellword.Quote(pattern), where, mostFound)
	return t.Shell.typed(ctx, line, "search for "+text.Line(arguments.Pattern), func(result *Result, _ int) {
		result.IfCut = " Not all of it is shown; narrow the pattern or the path."
		if result.Empty {
			result.Note = "No line matches " + text.Line(arguments.Pattern) + "."
		} else if countLines(result.Data) >= mostFound {
			result.Note += fmt.Sprintf(" These are only the first %d matches.", mostFound)
		}
	}), nil
}
