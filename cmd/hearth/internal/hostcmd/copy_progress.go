package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/sessions/files"
)

// runCopy runs a copy, and prints its progress and result to out.
func runCopy(ctx context.Context, job files.Copy, out io.Writer) error {
	done, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		watchCopy(job.Meter, out, done)
	}()
	result, err := job.Run(ctx)
	close(done)
	<-watched
	for _, problem := range result.Problems {
		hint := ""
		if errors.Is(problem, fs.ErrExist) && job.Existing == nil {
			hint = "; --replace replaces it"
		}
		fmt.Fprintf(out, "hearth: %v%s\n", problem, hint)
	}
	if err != nil {
		return err
	}
	if result.Files > 0 || len(result.Problems) == 0 {
		fmt.Fprintf(out, "Copied %s, %s.\n", english.Plural(int(result.Files), "file", ""), humanize.Bytes(uint64(result.Bytes)))
	}
	if len(result.Problems) > 0 {
		return cmdutil.ExitError{Status: cmdutil.ExitFailed}
	}
	return nil
}

// watchCopy rewrites one line on a terminal, and elsewhere prints one every five seconds.
func watchCopy(meter *files.Meter, out io.Writer, done <-chan struct{}) {
	status, every := console.NewStatusLine(out), 5*time.Second
	defer status.Clear()
	if status.IsTerminal {
		every = 250 * time.Millisecond
	}
	var pace files.Pace
	for ticks := time.Tick(every); ; {
		select {
		case <-done:
			return
		case now := <-ticks:
			p := meter.Progress()
			if p.Counting && p.TotalFiles == 0 {
				continue // a question may be on the terminal
			}
			line := pace.Describe(p, now)
			status.Show(line)
			if !status.IsTerminal {
				fmt.Fprintln(out, line)
			}
		}
	}
}
