package ssh

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed" // for run.sh
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"hearth/sessions/runner"
)

//go:embed run.sh
var runTemplate string

var runScript = strings.NewReplacer(
	"@SETTINGS@", strings.Join(runner.ShellSettings, " "), "@UNATTENDED@", strings.Join(runner.Unattended, " "),
	"@SEARCH_PATHS@", strings.Join(runner.SearchPaths, " "), "@READING_ONLY@", strings.Join(runner.ReadingOnly, " "),
	"@RELAY@", runner.Relay,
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

// remote is a host as a runner.Runner.
type remote struct{ conn *Conn }

// Runner runs commands and edits files on the host, until Release. An empty Command.Dir is the login's folder.
func (c *Conn) Runner() runner.Runner { return remote{c} }

func (r remote) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	if strings.Contains(c.Line+c.Dir+c.Input, "\x00") || len(c.Line) > maxLine {
		return 0, fmt.Errorf("the command has a NUL byte or is over %d KB; put it in a file and run that", maxLine>>10)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(c.Limit, runner.DefaultLimit), runner.ErrTimeLimit)
	defer cancel()
	s, err := r.conn.Exec(ctx, launcher)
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
		_, _ = fmt.Fprintf(s, "{\nset -- %s %s %s %s %t %t\n%s}\n",
			runner.Quote(c.Line), runner.Quote(c.Dir), mark, runner.Quote(c.Input), c.Sandboxed, c.Job != nil, runScript)
		select {
		case <-ctx.Done():
			_, _ = io.WriteString(s, "stop\n")
			_ = s.CloseWrite()
		case <-hangUp:
		}
	}()
	out := &valve{to: output}
	defer out.shut()
	// The exit status can overtake output, so only the end mark tells that all of the command's has come.
	copied, drained := make(chan error, 1), make(chan struct{})
	jobStatus := -1 // set before copied is written to
	go func() {
		rest, err := r.copyOutput(out, s, mark, c.Dir)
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
	status, err := await(ctx, s.Wait, nil)
	switch {
	case errors.Is(err, ErrLost):
		return 0, fmt.Errorf("%w; the command may have run in part", err)
	case err != nil && problem == nil, errors.Is(err, ErrClosed):
		return 0, err
	case problem != nil:
		return 0, problem
	}
	return status, nil
}

// copyOutput copies what stands between the marks; the login shell may have printed before them.
// It returns what comes after them.
func (r remote) copyOutput(out io.Writer, s *Session, mark, dir string) (rest io.Reader, _ error) {
	complaint := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(io.LimitReader(s.Stderr(), 1<<10))
		complaint <- text
		_, _ = io.Copy(io.Discard, s.Stderr())
	}()
	lines := bufio.NewReader(io.LimitReader(s, maxPreamble))
	for last := ""; ; {
		line, err := lines.ReadString('\n')
		switch {
		case strings.HasSuffix(line, mark+" gone\n"):
			return s, fail(nil, "the folder %s on %s is gone or cannot be entered; change to another one", dir, r.conn.settings.Alias)
		case strings.HasSuffix(line, mark+" started\n"):
			return copyUntil(out, io.MultiReader(io.LimitReader(lines, int64(lines.Buffered())), s), []byte("\x01"+mark))
		case err != nil:
			said := cmp.Or(line, last)
			select {
			case text := <-complaint:
				said = strings.TrimSpace(string(text) + said)
			case <-time.After(pipeGrace):
			}
			_ = s.CloseWrite() // in case it still runs
			return s, fail(nil, "%s did not start sh, which commands need; the account may be restricted. It said: %.500q", r.conn.settings.Alias, said)
		}
		last = line
	}
}
