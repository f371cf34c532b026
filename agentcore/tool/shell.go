package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/history"
	"hearth/agentcore/internal/pitfall"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/place"
	"hearth/agentcore/protocol"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// How long a command is waited for before it becomes a job. One that has printed nothing
// gets longer, since the model would learn nothing, and so does a package manager.
const (
	usualWait    = 10 * time.Second
	silentWait   = 20 * time.Second
	packagesWait = 2 * time.Minute
	longestWait  = 10 * time.Minute
)

// Shell runs a command line.
type Shell struct {
	Run     Run
	Place   *place.Place
	Secrets *mask.Known
	Jobs    *Jobs
	// Limit stops a command that has not ended by then. Zero means runner.DefaultLimit.
	Limit time.Duration
	// Wait, if set, takes the place of the usual waits before a command becomes a job.
	Wait time.Duration
	// Recorder, if set, keeps the files that commands change.
	Recorder *history.Recorder
	// Rules are the approvals that are remembered for the place. MayRemember says that more can be.
	Rules       []allow.Rule
	MayRemember bool

	// SmallModel adds hints for a small model. MayExplain lets Hearth run commands that only read, to explain a failure.
	SmallModel, MayExplain bool

	sentBack []string         // the lines that were already rejected with an explanation
	unsaved  map[string]error // by line, why its files could not be saved
}

// Spec implements Tool.
func (*Shell) Spec() inference.ToolSpec {
	return newSpec(protocol.Shell,
		"Run a command in a new shell, in the user's folder, without a terminal or input. "+
			"One that is still running after a short wait goes on as a job, and you get its output so far.",
		required("command", aString, "The command line."),
		optional("purpose", aString, "What it is for, in a few words, for the user."),
		optional("wait_seconds", aNumber, "How long to wait before it becomes a job."),
		optional("confirm", aSwitch, "Have the user confirm it even if it only reads. It then runs outside the sandbox."))
}

type shellArguments struct {
	Command, Purpose string
	WaitSeconds      float64 `json:"wait_seconds"`
	Confirm          bool
}

// Prepare implements Tool. With a [MistakeError] it also returns the action, which is not to run.
func (s *Shell) Prepare(ctx context.Context, call Call) (*Action, error) {
	arguments, err := decode[shellArguments](call)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(arguments.Command) == "" {
		return nil, errors.New(`the argument "command" is missing`)
	}
	line, fixes, mistake := s.review(arguments.Command)
	c := command{exact: line, fixes: fixes, confirm: arguments.Confirm}
	for _, earlier := range call.Earlier {
		if earlier.Command != nil {
			c.earlier = append(c.earlier, earlier.Command.Line)
		}
	}
	c = s.judge(ctx, c, arguments.Purpose)
	c.wait = time.Duration(min(max(arguments.WaitSeconds, 0), longestWait.Seconds()) * float64(time.Second))
	c.howToConfirm = call.HowToConfirm
	return s.action(c), mistake
}

// Command prepares a line that the user or Hearth wrote.
func (s *Shell) Command(ctx context.Context, line, purpose string) *Action {
	return s.action(s.judge(ctx, command{exact: line}, purpose))
}

func (s *Shell) action(c command) *Action {
	action := &Action{
		Verdict: c.Verdict, Command: &c.Command, Remembered: c.Remembered != "", Rule: c.rule,
		Run: func(ctx context.Context, _ int) (Result, error) { return s.execute(ctx, c) },
	}
	if c.sudo {
		action.Sudo = c.Line
	}
	return action
}

func (s *Shell) execute(ctx context.Context, c command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	sandboxed := c.reads && s.Place.Probed.Sandbox != ""
	request := runner.Command{Line: c.exact, Dir: s.Place.Dir, Limit: cmp.Or(s.Limit, runner.DefaultLimit), Sandboxed: c.reads}
	request.Env, request.SystemOnly = c.env, c.typed
	if sandboxed {
		request.Access = gate.Needs(c.judged)
	}
	if c.Undo == event.UndoAll || c.Undo == event.UndoPart {
		compare, err := s.save(ctx, c)
		if err == nil {
			defer compare()
		} else if result, stopped, err := s.unsavedResult(ctx, &c, err); stopped {
			return result, err
		}
	}
	shell, live := s.commander(c)
	s.Run.Emit(event.CommandStarted{Command: c.Command, Sandboxed: sandboxed})
	p := startProcess(ctx, shell, request, live)
	s.watch(ctx, p, c, live)

	output := s.Secrets.HidePasswords(p.readAll())
	s.Secrets.Learn(output)
	if !c.reads && ctx.Err() == nil { // it may have written a new secret
		s.Place.ReadSecretFiles(ctx, s.Secrets)
	}
	result := Result{Note: "$ " + text.Clip(c.Line, 300) + "\n", Data: output, IfCut: s.narrowing()}
	state := p.state()
	if state != running {
		s.Run.Emit(p.ended(c.ID, output))
		c.ended, result.Ran = true, !pitfall.LooksAtNothing(c.exact)
		result.StatusIsResult = c.onlyReads && p.status == 1
		result.Note += p.outcome() + "."
		result.Failed, result.Empty = p.failed(), c.reads && output == ""
		if result.Failed && c.reads && len(c.changedVariables) > 0 {
			result.Note += " To keep it read-only, it ran without all or part of: " + strings.Join(c.changedVariables, ", ") + "."
		}
	}
	if state == over && p.err != nil && !errors.Is(p.err, runner.ErrTimeLimit) {
		return Result{}, p.err
	}
	result.Changed = !c.reads && !result.Failed
	if state != over {
		result.Note += s.Jobs.adopt(s.Run, p, c, s.Place)
	} else if sandboxed && looksIntoProcesses.MatchString(c.exact) {
		result.Note += s.sandboxNote(c)
	}
	if output == "" {
		result.Note += " No output."
	}
	if len(c.fixes) > 0 {
		s.Run.Emit(event.Notice{Text: "Hearth corrected that command. " + strings.Join(c.fixes, " ")})
	}
	if state == over {
		s.diagnose(ctx, c, &result)
	}
	return result, nil
}

// commander returns what runs a command, and whether that is the user's own shell.
func (s *Shell) commander(c command) (_ runner.Commander, live bool) {
	switch {
	case c.sudo && s.Place.HasPassword():
		return s.Place.WithSudo(), false
	case s.Place.Live != nil && !c.typed && len(c.changedVariables) == 0: // the user's shell would give it all variables
		return s.Place.Live, true
	}
	return s.Place.Runner, false
}

// outputInterval is the minimum time between Output events.
const outputInterval = 100 * time.Millisecond

// watch shows a command's output until it has ended or is to become a job.
// One in the user's own shell never becomes one, since it holds that shell.
func (s *Shell) watch(ctx context.Context, p *process, c command, live bool) {
	tick := time.NewTicker(outputInterval)
	defer tick.Stop()
	interrupted := s.Run.Interrupted()
	if live {
		interrupted = nil
	}
	for waiting := true; waiting; {
		select {
		case <-p.exited:
			waiting = false
		case <-interrupted:
			waiting = false
		case <-ctx.Done():
			p.stop()
			waiting = false
		case <-tick.C:
			waiting = live || time.Since(p.started) < s.patience(c, p)
		}
		if piece, skipped := p.output.Next(!waiting); piece != "" {
			s.Run.Emit(event.Output{ID: c.ID, Text: s.Secrets.HidePasswords(piece), Skipped: skipped})
		}
	}
}

func (s *Shell) patience(c command, p *process) time.Duration {
	switch {
	case c.wait > 0 || s.Wait > 0:
		return cmp.Or(c.wait, s.Wait)
	case c.Category == event.CategoryPackages:
		return packagesWait
	case p.output.Len() == 0:
		return silentWait
	}
	return usualWait
}

func (s *Shell) narrowing() string {
	advice := " The output is too long to show whole. Narrow it: grep, grep -c, tail, sed -n, or cut | sort | uniq -c | sort -rn | head."
	if s.Place.UsesPowerShell() {
		return powershell.Reword(advice)
	}
	return advice
}

// Landlock keeps a process from looking into those outside its sandbox.
var looksIntoProcesses = regexp.MustCompile(`\b(ss|netstat) .*-(\w*p|-processes)|` +
	`\b(lsof|fuser|pwdx|pmap)\b|/proc/[^/ ]+/(fd|exe|cwd|maps|io)`)

func (s *Shell) sandboxNote(c command) string {
	note := " It ran in a sandbox, which hides the files and sockets of other processes."
	if s.Run.ReadOnly() {
		return note
	}
	return fmt.Sprintf("%s To see those, run it again %s.", note, c.howToConfirm)
}
