package ssh

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"hearth/internal/replace"
	"hearth/sessions/runner"
)

// withSFTP names the file in work's error, which the library leaves out, and tells a lost link from a refusal.
func (r remote) withSFTP(ctx context.Context, name string, work func(*FileClient) ([]byte, error)) ([]byte, error) {
	client, err := r.conn.SFTP(ctx)
	if err != nil {
		return nil, err
	}
	return await(ctx, func() ([]byte, error) {
		data, err := work(client)
		if err != nil {
			return nil, r.conn.link.explain(fail(err, "%s: %v", name, err))
		}
		return data, nil
	}, nil)
}

var errIrregular = errors.New("it is not a regular file")

func (r remote) ReadFile(ctx context.Context, name string, limit int64) ([]byte, error) {
	return r.withSFTP(ctx, name, func(client *FileClient) ([]byte, error) {
		// Opening a pipe would stall the server's one SFTP process.
		info, err := client.Stat(name)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, errIrregular
		case info.Size() > limit:
			return nil, runner.ErrTooLarge
		}
		f, err := client.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		// One large read goes out as concurrent requests. The size is only a hint: under /proc it is zero.
		data := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
		if _, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, err
		}
		if int64(data.Len()) > limit {
			return nil, runner.ErrTooLarge
		}
		return data.Bytes(), nil
	})
}

func (r remote) WriteFile(ctx context.Context, name string, data []byte, expected replace.Precondition) error {
	_, err := r.withSFTP(ctx, name, func(client *FileClient) ([]byte, error) {
		return nil, replace.Edit(ctx, client.System(r.conn.FileShell(ctx)), name, data, expected)
	})
	return err
}

func (r remote) RemoveFile(ctx context.Context, name string, expected replace.Precondition) error {
	_, err := r.withSFTP(ctx, name, func(client *FileClient) ([]byte, error) {
		return nil, replace.Remove(ctx, client.System(r.conn.FileShell(ctx)), name, expected)
	})
	return err
}

// FileShell runs the scripts that do for a file what SFTP cannot. It ignores cancellation, so that no write in place
// stops halfway.
func (c *Conn) FileShell(ctx context.Context) replace.Shell {
	return func(script, input string, output io.Writer) (int, error) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		// An SFTP-only server may accept the command, and never answer.
		silence := time.AfterFunc(fileShellWait, cancel)
		defer silence.Stop()
		return remote{c}.Run(ctx, runner.Command{Line: script, Input: input, SystemOnly: true}, timerStopper{output, silence})
	}
}

// fileShellWait is how long a script may take to print something, which each does as it starts.
const fileShellWait = 20 * time.Second

// timerStopper stops a timer at the first write.
type timerStopper struct {
	output io.Writer
	timer  *time.Timer
}

func (s timerStopper) Write(p []byte) (int, error) {
	s.timer.Stop()
	return s.output.Write(p)
}
