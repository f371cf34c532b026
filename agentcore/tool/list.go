package tool

import (
	"cmp"
	"context"
	"fmt"

	"hearth/agentcore/internal/shellword"
	"hearth/inference"
	"hearth/internal/text"
)

// List shows what is in a folder, or finds files by name.
type List struct{ Shell *Shell }

// Spec implements Tool.
func (List) Spec() inference.ToolSpec {
	return newSpec("list", "List a folder with sizes and rights, or with glob or depth the paths below it.",
		optional("path", aString, "The folder; the user's folder unless given."),
		optional("glob", aString, "Only entries with such a name, as in *.log."),
		optional("depth", aNumber, "How many levels to go down."))
}

type listArguments struct {
	Path, Glob string
	Depth      int
}

// Prepare implements Tool.
func (t List) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[listArguments](call)
	if err != nil {
		return nil, err
	}
	where, names, err := splitGlob(arguments.Path, arguments.Glob)
	if err != nil {
		return nil, err
	}
	folder, err := t.Shell.pathWord(where)
	if err != nil {
		return nil, err
	}
	line := "ls -lAHp " + folder
	if arguments.Glob != "" || arguments.Depth > 1 {
		const deepest = 20
		depth := min(cmp.Or(max(arguments.Depth, 0), deepest), deepest)
		line = fmt.Sprintf("find -H %s -mindepth 1 -maxdepth %d -name .git -prune -o -name node_modules -prune", folder, depth)
		for _, name := range names {
			line += " -o -name " + shellword.Quote(name) + " -print"
		}
		if len(names) == 0 {
			line += " -o -print"
		}
	}
	line += fmt.Sprint(" | head -n ", mostFound)
	return t.Shell.typed(ctx, line, "list "+text.Line(cmp.Or(where, "the folder")), func(result *Result, _ int) {
		result.IfCut = " Not all of it is shown; name a folder further down, or a glob."
		if countLines(result.Data) >= mostFound {
			result.Note += fmt.Sprintf(" These are only the first %d entries.", mostFound)
		}
	}), nil
}
