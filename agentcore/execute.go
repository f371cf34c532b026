package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"
	"unicode/utf8"

	"hearth/agentcore/gate"
	"hearth/agentcore/internal/text"
	"hearth/sessions/runner"
)

// liveInterval paces Output events.
const liveInterval = 100 * time.Millisecond

// liveBytes holds all the 64,000 characters that a live shell keeps.
const liveBytes = 64_000 * utf8.UTFMax

// Landlock keeps a process from looking into those outside its sandbox.
var looksIntoProcesses = regexp.MustCompile(`\b(ss|netstat) .*-(\w*p|-processes)|\b(lsof|fuser|pwdx|pmap)\b|/proc/[^/ ]+/(fd|exe|cwd|maps|io)`)

// execute runs a command, and gives the model at most share bytes of its output.
func (r *run) execute(ctx context.Context, c planned, share int) error {
	if err := r.mayTouch(ctx); err != nil {
		return err
	}
	command := runner.Command{Line: c.exact, Dir: r.Dir, Limit: r.CommandLimit, Sandboxed: c.reads}
	sandboxed := c.reads && r.place.Sandbox != ""
	if sandboxed {
		command.Access = gate.Needs(c.exact)
	}
	var shell runner.Commander = r.Runner
	if c.sudo && r.password != nil && *r.password != "" {
		shell = r.withSudo()
	} else if r.Live != nil {
		shell = r.Live
	}
	r.emit(CommandStarted{Command: c.Command, Sandboxed: sandboxed})
	start := time.Now()
	output, status, err := r.watch(ctx, shell, command, c.ID)
	r.Secrets.Learn(output)
	if !c.reads && ctx.Err() == nil { // it may have written a new secret
		ReadSecretFiles(ctx, r.Secrets, r.Runner, r.Dir)
	}
	end := CommandEnded{ID: c.ID, Exit: status, Seconds: secondsSince(start), Output: output}
	if err != nil {
		end.Exit, end.Error = -1, text.Line(err.Error())
		if ctx.Err() != nil {
			end.Error = "stopped"
		}
	}
	r.emit(end)
	if errors.Is(err, runner.ErrTimeLimit) {
		return fmt.Errorf("%w after %v; raise agent.command_seconds if it needs longer", err, cmp.Or(r.CommandLimit, runner.DefaultLimit))
	} else if err != nil {
		return err
	}

	result := fmt.Sprintf("Exit status %d.", status)
	heading := fmt.Sprintf("$ %s\n%s", text.Clip(c.Line, 300), result)
	if r.repeats(c.exact, result+output) {
		r.emit(Notice{"The model repeated a command and got the same result."})
		heading += " You already ran this, with the same result. Do not repeat it: try something else, or answer."
		share = min(share, 500)
	} else if sandboxed && looksIntoProcesses.MatchString(c.exact) {
		heading += " It ran in a sandbox, which hides the files and sockets of other processes."
		if r.Mode != ReadOnly {
			heading += ` To see those, run it again under "needs_confirmation".`
		}
	}
	if len(output) > share {
		heading += r.inDialect(" The output is too long to show whole. Narrow it: grep, grep -c, tail, sed -n, or cut | sort | uniq -c | sort -rn | head.")
	}
	r.progress.note(status != 0 || c.reads && output == "", !c.reads)
	if output == "" {
		r.prompt.Say(heading + " No output.")
	} else {
		r.prompt.Data(heading, text.Clip(output, share))
	}
	return nil
}

// watch runs the command on another goroutine, so that events still come from this one and a slow consumer cannot stall it.
func (r *run) watch(ctx context.Context, shell runner.Commander, c runner.Command, id int) (output string, status int, err error) {
	if ctx.Err() != nil {
		return "", -1, ctx.Err()
	}
	var capture text.Capture
	if r.Live != nil {
		capture.Keep = liveBytes / 2
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { // the caller's recover does not reach this goroutine
			if problem := recover(); problem != nil {
				err = fmt.Errorf("a bug in Hearth ended the command (%v); please report it", problem)
			}
		}()
		status, err = shell.Run(ctx, c, &capture)
	}()
	tick := time.NewTicker(liveInterval)
	defer tick.Stop()
	for ended := false; !ended; {
		select {
		case <-done:
			ended = true
		case <-tick.C:
		}
		if piece, skipped := capture.Next(ended); piece != "" {
			r.emit(Output{id, r.Secrets.HidePasswords(piece), skipped})
		}
	}
	return r.Secrets.HidePasswords(capture.String()), status, err
}
