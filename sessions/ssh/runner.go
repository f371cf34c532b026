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
	"sync"
	"time"

	"hearth/sessions/runner"
)

//go:embed run.sh
var runScript string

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

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func (r remote) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	if strings.Contains(c.Line+c.Dir, "\x00") || len(c.Line) > maxLine {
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
		_, _ = fmt.Fprintf(s, "{\nset -- %s %s %s\n%s}\n", quote(c.Line), quote(c.Dir), mark, runScript)
		select {
		case <-ctx.Done():
			_ = s.CloseWrite()
		case <-hangUp:
		}
	}()
	out := &valve{to: output}
	defer out.shut()
	copied := make(chan error, 1)
	go func() { copied <- r.copyOutput(out, s, mark, c.Dir) }()

	select {
	case <-s.exited:
	case <-s.ended:
	case <-ctx.Done():
		select {
		case <-s.ended:
		case <-time.After(killGrace):
		}
		return 0, context.Cause(ctx)
	}
	problem := drain(ctx, s, copied, out)
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	status, err := await(ctx, s.Wait, nil)
	if errors.Is(err, ErrLost) {
		return 0, fmt.Errorf("%w; the command may have run in part", err)
	}
	return status, cmp.Or(err, problem)
}

// drain waits for the output's end. The status can overtake output, so it gives up only on a
// channel that stays open past the grace and a round trip, or on a background job that keeps printing.
func drain(ctx context.Context, s *Session, copied <-chan error, out *valve) error {
	const rounds = 4
	for round := 0; ; round++ {
		before := out.passed()
		select {
		case err := <-copied:
			return err
		case <-ctx.Done():
			select {
			case <-s.ended:
			case <-time.After(killGrace):
			}
			return nil
		case <-time.After(pipeGrace):
		}
		_, _ = await(ctx, func() (bool, error) { return true, s.link.ping() }, nil) // a dead link ends the copy
		if !closed(s.ended) && (out.passed() == before || round >= rounds) {
			return nil
		}
	}
}

// copyOutput skips what the login shell printed before the mark.
func (r remote) copyOutput(out io.Writer, s *Session, mark, dir string) error {
	complaint := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(io.LimitReader(s.Stderr(), 1<<10))
		complaint <- text
		_, _ = io.Copy(io.Discard, s.Stderr())
	}()
	limited := &io.LimitedReader{R: s, N: maxPreamble}
	lines := bufio.NewReader(limited)
	for last := ""; ; {
		line, err := lines.ReadString('\n')
		switch {
		case strings.HasSuffix(line, mark+" gone\n"):
			return fail(nil, "the folder %s on %s is gone or cannot be entered; change to another one", dir, r.conn.settings.Alias)
		case strings.HasSuffix(line, mark+" started\n"):
			_, err := io.Copy(out, io.MultiReader(io.LimitReader(lines, int64(lines.Buffered())), s))
			return err
		case err != nil:
			s.Close()
			said := strings.TrimSpace(string(<-complaint) + cmp.Or(line, last))
			return fail(nil, "%s did not start sh, which commands need; the account may be restricted. It said: %.500q", r.conn.settings.Alias, said)
		}
		last = line
	}
}

// valve keeps output from reaching the caller's writer after Run has returned. It never fails,
// since a command whose output is not read would stall. It is safe for concurrent use.
type valve struct {
	mu    sync.Mutex
	to    io.Writer
	count int64
}

func (v *valve) Write(p []byte) (int, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.count += int64(len(p))
	if v.to != nil {
		if _, err := v.to.Write(p); err != nil {
			v.to = nil
		}
	}
	return len(p), nil
}

func (v *valve) passed() int64 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.count
}

func (v *valve) shut() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.to = nil
}
