package folder

import (
	"context"
	_ "embed" // for inspect.sh
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/sessions/runner"
)

//go:embed inspect.sh
var functions string

// Past these limits, the folder counts as a risk.
const (
	timeLimit = 10 * time.Second
	maxFile   = 1 << 20
	maxScript = 100 << 10
	maxOutput = 32 << 20
)

// A record is one finding of inspect.sh.
type record struct{ kind, value string }

// Inspect says how the folders of a trail that starts in dir could make its calls run another program. It returns "" if they cannot.
// env is the variables that the calls get, which choose the repository and its settings too.
func Inspect(ctx context.Context, machine runner.Commander, dir string, env runner.Env, trail *Trail) string {
	var lines []string
	for _, call := range trail.calls {
		lines = append(lines, call.inspections()...)
	}
	if len(lines) == 0 {
		return ""
	}
	slices.Sort(lines)
	script := strings.ReplaceAll(functions, "@MAX_FILE@", strconv.Itoa(maxFile)) + strings.Join(slices.Compact(lines), "\n")
	records, err := collect(ctx, machine, runner.Command{Line: script, Dir: dir, Env: env})
	if err != nil {
		return fmt.Sprintf("the folder's configuration could not be checked (%v)", err)
	}
	if risk := gitRisk(records, env); risk != "" {
		return risk
	}
	return fileRisk(records)
}

// inspections returns the lines of shell that print what the call would read.
func (c Call) inspections() []string {
	var lines []string
	for _, reader := range readersOf(c) {
		condition := ""
		if reader.onlyManaged {
			condition = "managed " + runner.Quote(c.Program) + " && "
		}
		if c.Unknown {
			lines = append(lines, condition+"record elsewhere "+runner.Quote(c.Program))
			continue
		}
		for _, route := range c.routes {
			var moves strings.Builder
			for _, word := range route {
				moves.WriteString("cd -- " + word + " && ")
			}
			lines = append(lines, fmt.Sprintf("%s(%s{ %s; })", condition, &moves, reader.inspection(c)))
		}
	}
	return lines
}

func collect(ctx context.Context, machine runner.Commander, command runner.Command) ([]record, error) {
	if len(command.Line) > maxScript {
		return nil, errors.New("the command visits too many folders")
	}
	var output boundedBuffer
	command.Line += "\nrecord end ''"
	command.Limit, command.Sandboxed = timeLimit, true
	if _, err := machine.Run(ctx, command, &output); err != nil {
		return nil, err
	}
	fields := strings.Split(output.text.String(), "\x00")
	var records []record
	for ; len(fields) > 2; fields = fields[2:] {
		records = append(records, record{fields[0], fields[1]})
	}
	if len(records) == 0 || records[len(records)-1].kind != "end" {
		return nil, errors.New("the check did not finish")
	}
	return records, nil
}

// boundedBuffer drops what comes after maxOutput.
type boundedBuffer struct{ text strings.Builder }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.text.Write(p[:min(len(p), maxOutput-b.text.Len())])
	return len(p), nil
}
