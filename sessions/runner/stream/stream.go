// Package stream runs commands on any machine that can start a sh and pass its input and output:
// a host, a container, or another user's account. It needs nothing installed there.
package stream

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed" // for run.sh
	"fmt"
	"io"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/sessions/runner"
)

//go:embed run.sh
var runTemplate string

var runScript = strings.NewReplacer(
	"@SETTINGS@", strings.Join(runner.ShellSettings, " "), "@UNATTENDED@", strings.Join(runner.Unattended, " "),
	"@SEARCH_PATHS@", strings.Join(runner.SearchPaths, " "), "@READING_ONLY@", strings.Join(runner.ReadingOnly, " "),
	"@RELAY@", runner.Relay, "@FIND_SYSTEM_PATH@", runner.FindSystemPath, "@USE_SYSTEM_ONLY@", runner.UseSystemOnly,
).Replace(runTemplate)

// launcher is all that the login shell sees, and means the same to sh, fish and csh. The rest comes on standard
// input. Where a wrapper on the server has kept us from leading a process group, setsid makes one.
const launcher = `exec sh -c 'kill -0 -$$ 2>/dev/null || { command -v setsid >/dev/null && exec setsid sh; }; exec sh'`

const (
	maxLine     = 120 << 10              // Linux passes at most 128 KB in one argument
	maxPreamble = 1 << 20                // of what start-up files print
	pipeGrace   = 500 * time.Millisecond // a job left in the background may hold the output open for ever
	killGrace   = 3 * time.Second
)

// Machine starts programs.
type Machine interface {
	// Start gives a command line to a shell, which may be sh, fish or csh.
	Start(ctx context.Context, command string) (Process, error)
	// Name is the machine's name in messages.
	Name() string
}

// Process is a program that a Machine has started. Read and Write are its standard output and input.
type Process interface {
	io.ReadWriteCloser
	Stderr() io.Reader
	CloseWrite() error
	// Flush waits until what was written has reached the machine.
	Flush()
	// Wait returns the exit status. It returns at once after Close.
	Wait() (status int, err error)
	// Done is closed once nothing more will come from the program.
	Done() <-chan struct{}
}

// Run is [runner.Runner.Run] on a Machine. An empty Command.Dir is the folder that its shells start in.
func Run(ctx context.Context, machine Machine, c runner.Command, output io.Writer) (int, error) {
	if strings.Contains(c.Line+c.Dir+c.Input, "\x00") || len(c.Line) > maxLine {
		return 0, fmt.Errorf("the command has a NUL byte or is over %d KB; put it in a file and run that", maxLine>>10)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(c.Limit, runner.DefaultLimit), runner.ErrTimeLimit)
	defer cancel()
	s, err := machine.Start(ctx, launcher)
	if err != nil {
		return 0, err
	}
	defer s.Close()

	mark := rand.Text()
	hangUp := make(chan struct{})
	defer close(hangUp)
	go func() {
		// In braces, sh reads the whole script before it runs any, so half of one does nothing.
		// A failed write shows as the session's end.
		_, _ = fmt.Fprintf(s, "{\n%sset -- %s %s %s %s %t %t %t\n%s}\n", exports(c.Env),
			runner.Quote(c.Line), runner.Quote(c.Dir), mark, runner.Quote(c.Input), c.Sandboxed, c.Job != nil, c.SystemOnly, runScript)
		select {
		case <-ctx.Done():
			_, _ = io.WriteString(s, "stop\n")
			_ = s.CloseWrite()
		case <-hangUp:
		}
	}()
	out := &closableWriter{to: output}
	defer out.shut()
	// The exit status can overtake output, so only the end mark tells that all of the command's output has arrived.
	copied, drained := make(chan error, 1), make(chan struct{})
	jobStatus := -1 // set before copied is written to
	go func() {
		rest, err := copyOutput(out, s, mark, c.Dir, machine.Name())
		if c.Job != nil && err == nil {
			jobStatus = readStatus(rest)
		}
		copied <- err
		_, _ = io.Copy(out, rest) // neither side fails
		close(drained)
	}()

	var problem error
	select {
	case problem = <-copied:
	case <-detached(c.Job):
		return 0, detach(s)
	case <-ctx.Done():
		return 0, awaitKill(ctx, s)
	}
	if jobStatus >= 0 {
		return jobStatus, followJob(ctx, s, c.Job, jobStatus, drained)
	}
	select {
	case <-drained:
	case <-time.After(pipeGrace):
	}
	defer context.AfterFunc(ctx, func() { s.Close() })()
	status, err := s.Wait()
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case err != nil && problem != nil:
		return 0, fmt.Errorf("%w: %w", problem, err)
	case err != nil:
		return 0, fmt.Errorf("%w; the command may have run in part", err)
	case problem != nil:
		return 0, problem
	}
	return status, nil
}

// exports is the script that replaces a shell's variables with env. It is sent on stdin, so no value is in a command line.
func exports(env runner.Env) string {
	if env == nil {
		return ""
	}
	var script strings.Builder
	script.WriteString(runner.FindSystemPath)
	script.WriteString(`for hearth_name in $(PATH=$hearth_system; env | sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p'); do` + "\n")
	script.WriteString(`[ "$hearth_name" = PWD ] || command unset "$hearth_name"; done 2>/dev/null` + "\n")
	for _, entry := range env {
		// With `command`, a read-only variable of this shell does not end the script.
		script.WriteString("command export " + runner.Quote(entry) + " 2>/dev/null\n")
	}
	return script.String()
}

// copyOutput copies what is between the marks; the login shell may have printed before them.
// It returns what comes after them.
func copyOutput(out io.Writer, s Process, mark, dir, machine string) (rest io.Reader, _ error) {
	complaint := make(chan []byte, 1)
	go func() {
		start, _ := io.ReadAll(io.LimitReader(s.Stderr(), 1<<10))
		complaint <- start
		_, _ = io.Copy(io.Discard, s.Stderr())
	}()
	lines := bufio.NewReader(io.LimitReader(s, maxPreamble))
	for last := ""; ; {
		line, err := lines.ReadString('\n')
		switch {
		case strings.HasSuffix(line, mark+" gone\n"):
			return s, fmt.Errorf("the folder %s on %s is gone or cannot be entered; change to another one", text.Line(dir), machine)
		case strings.HasSuffix(line, mark+" started\n"):
			return copyUntil(out, io.MultiReader(io.LimitReader(lines, int64(lines.Buffered())), s), []byte("\x01"+mark))
		case err != nil:
			said := cmp.Or(line, last)
			select {
			case start := <-complaint:
				said = strings.TrimSpace(string(start) + said)
			case <-time.After(pipeGrace):
			}
			_ = s.CloseWrite() // in case it still runs
			return s, fmt.Errorf("%s did not start sh, which commands need; the account may be restricted. It said: %.500q", machine, said)
		}
		last = line
	}
}
