package swarm

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/agent"
	"hearth/agentcore/gate"
	"hearth/agentcore/snippet"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/store/policy"
)

const (
	keptOutput   = 64 << 10 // at each end
	liveInterval = 100 * time.Millisecond
)

// interpreter returns the program that a script's first line names, and its argument.
func interpreter(script string) (program, argument string) {
	first, _, _ := strings.Cut(script, "\n")
	line, named := strings.CutPrefix(first, "#!")
	if !named {
		return "", ""
	}
	program, argument, _ = strings.Cut(strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")), " ")
	return program, strings.TrimSpace(argument)
}

// ReadScript reads a script's file, whatever its line ends and byte order mark.
func ReadScript(file io.Reader) (string, error) {
	const longest = 2*MaxScript + 2 // as UTF-16
	data, err := io.ReadAll(io.LimitReader(file, longest+1))
	if err != nil {
		return "", err
	} else if len(data) > longest {
		return "", errTooLong
	}
	script, err := snippet.Decode(data)
	if !strings.Contains(script, "\n") {
		script = strings.ReplaceAll(script, "\r", "\n")
	}
	return script, err
}

// ScriptOf returns a snippet's text, under a line that names its interpreter if it is in another language than the shell's.
func ScriptOf(s snippet.Snippet) string {
	programs := map[string]string{
		"python": "python3", "perl": "perl", "ruby": "ruby", "zsh": "zsh", "fish": "fish", "php": "php", "lua": "lua",
	}
	program := programs[s.Language]
	if program == "" || strings.HasPrefix(s.Text, "#!") {
		return s.Text
	}
	return "#!/usr/bin/env " + program + "\n" + s.Text
}

// WhyNotReadOnly says why a script may change something, or "" if the gate finds that it only reads.
func WhyNotReadOnly(script string) string {
	shells := []string{"", "/bin/sh", "/bin/bash", "/usr/bin/sh", "/usr/bin/bash", "/usr/bin/env sh", "/usr/bin/env bash"}
	program, argument := interpreter(script)
	line := strings.TrimSpace(program + " " + argument)
	if strings.HasPrefix(argument, "-") && strings.Trim(argument[1:], "eux") == "" && path.Base(program) != "env" {
		line = program
	}
	if !slices.Contains(shells, line) {
		return "it is run by " + text.Line(line) + ", so the gate cannot judge it"
	}
	if verdict := gate.Check(forGate(script)); verdict.Level != gate.ReadOnly {
		return verdict.Reason
	}
	return ""
}

// forGate shortens runs of asterisks to two. The gate treats three as a mask, and to a shell two are the same pattern.
func forGate(script string) string {
	if mask.HasPlaceholder(script) {
		return script
	}
	return regexp.MustCompile(`\*{3,}`).ReplaceAllString(script, "**")
}

// mayChange reports whether the script is allowed to do more than read.
func (a *attempt) mayChange() bool {
	allowed := a.options.Confirmed || a.spec.mode() == agent.ApproveAll
	return allowed && !a.spec.ReadOnly() && a.store.Core.Policy().Allows(policy.Changes)
}

// scriptCommand sends the script on standard input, so that it is in no process list and no file, and works on a
// full disk. The script's own input is empty: a command in it cannot swallow the lines after it.
func scriptCommand(script string) runner.Command {
	program, argument := interpreter(script)
	if program == "" {
		return runner.Command{Line: `eval "$(cat)"`, Input: script}
	}
	if argument != "" {
		argument = runner.Quote(argument) // one word, as on Linux
	}
	return runner.Command{Line: fmt.Sprintf("exec %s %s /dev/fd/3 3<&0 </dev/null", runner.Quote(program), argument), Input: script}
}

func (a *attempt) runScript(ctx context.Context, machine runner.Commander, env runner.Env) Row {
	command := scriptCommand(a.spec.Script)
	command.Dir, command.Limit = a.dir(), a.commandLimit()
	if !a.mayChange() {
		script := forGate(a.spec.Script)
		// The script is started through one of the programs on the first line.
		found := gate.Inspect(ctx, gate.Place{Machine: machine, Dir: command.Dir, Env: env}, "cat /dev/null; sh -c :; bash -c :\n"+script)
		if found.Risk != "" {
			return Row{State: Declined, Reason: "the script may do more than read here: " + found.Risk}
		}
		command.Env, command.Sandboxed, command.Access = found.Env, true, gate.Needs(script)
	}
	a.setState(Working, "running the script")

	capture, sum := &text.Capture{Keep: keptOutput}, crc32.NewIEEE()
	ended, shown := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(shown)
		a.follow(capture, ended)
	}()
	status, err := machine.Run(ctx, command, io.MultiWriter(capture, sum))
	close(ended)
	<-shown

	row := Row{State: Done, Output: capture.String(), Sum: sum.Sum32()}
	switch {
	case errors.Is(err, runner.ErrTimeLimit) && ctx.Err() == nil:
		row.State, row.Reason = Failed, fmt.Sprintf("the script ran past its time limit of %v and was stopped", command.Limit)
	case err != nil:
		row.State, row.Reason = Failed, text.Line(err.Error())
	case status != 0:
		row.State, row.Reason, row.Exit = Failed, fmt.Sprint("exit status ", status), &status
	default:
		row.Exit = &status
	}
	return row
}

// follow copies a script's output into the transcript.
func (a *attempt) follow(capture *text.Capture, ended <-chan struct{}) {
	tick := time.NewTicker(liveInterval)
	defer tick.Stop()
	for last := false; !last; {
		select {
		case <-ended:
			last = true
		case <-tick.C:
		}
		if piece, skipped := capture.Next(last); piece != "" {
			a.change(func(m *member) { m.transcript.output(piece, skipped) })
		}
	}
}
