package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/inference"
	"hearth/internal/text"
)

const usualLines, mostLines = 300, 2000

// Read shows a range of a file's lines.
type Read struct{ Shell *Shell }

// Spec implements Tool.
func (Read) Spec() inference.ToolSpec {
	return newSpec("read", "Read lines of a text file.",
		required("path", aString, "The file."),
		optional("start", aNumber, "The first line, counted from 1."),
		optional("lines", aNumber, "How many lines; 300 unless given."))
}

type readArguments struct {
	Path         string
	Start, Lines int
}

// Prepare implements Tool.
func (t Read) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[readArguments](call)
	if err != nil {
		return nil, err
	}
	if arguments.Path == "" {
		return nil, errors.New(`the argument "path" is missing`)
	}
	file, err := t.Shell.pathWord(arguments.Path)
	if err != nil {
		return nil, err
	}
	first := min(max(arguments.Start, 1), 1<<40)
	count := min(cmp.Or(max(arguments.Lines, 0), usualLines), mostLines)
	// One more line tells whether the file continues. The lines get no numbers, which would hide their structure from the masker.
	line := fmt.Sprintf("head -n %d %s", count+1, file)
	if first > 1 {
		line = fmt.Sprintf("sed -n %d,%dp %s", first, first+count, file)
	}
	name := text.Line(arguments.Path)
	return t.Shell.typed(ctx, line, "read "+name, func(result *Result, room int) {
		if !result.Failed {
			result.Note, result.Data = wholeLines(name, result.Data, first, count, room)
		}
	}), nil
}

// wholeLines keeps as many of the first lines as were asked for and fit, and says where to continue reading.
func wholeLines(name, output string, first, count, room int) (note, data string) {
	size, shown := 0, 0
	for line := range strings.Lines(text.BeforeGap(output)) {
		if shown == count || shown > 0 && size+len(line) > room {
			break
		}
		size += len(line)
		shown++
	}
	last := first + shown - 1
	switch {
	case output == "":
		return fmt.Sprintf("%s has no line %d.", name, first), ""
	case size < len(output):
		return fmt.Sprintf("%s, lines %d to %d. It goes on from line %d.", name, first, last, last+1), output[:size]
	}
	return fmt.Sprintf("%s, lines %d to %d, which is its end.", name, first, last), output
}
