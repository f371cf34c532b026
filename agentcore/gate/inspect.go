package gate

import (
	"context"

	"hearth/agentcore/gate/internal/environment"
	"hearth/agentcore/gate/internal/folder"
	"hearth/agentcore/gate/internal/rules"
	"hearth/agentcore/gate/internal/shell"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// Place is where a command is to start. If Env is nil, the variables are not checked.
type Place struct {
	Machine runner.Commander
	Dir     string
	Env     runner.Env
}

// Inspection says how a command may run in a place.
type Inspection struct {
	// Risk is the reason to ask, or "".
	Risk string
	// Env is the variables that the command must get.
	Env runner.Env
	// Changed names the variables that must be removed or altered for the command.
	Changed []string
}

// Inspect says how a place could make a command that [Check] finds read-only do more than read: through a variable such as
// GIT_EXTERNAL_DIFF, a program on the PATH, or the settings of a folder, such as git's core.fsmonitor.
// Nothing runs on the machine unless the command could be affected in one of these ways.
func Inspect(ctx context.Context, place Place, command string) Inspection {
	var report rules.Report
	shell.Check(&report, command)
	found := checkEnvironment(ctx, place, environment.Command{Line: command, Programs: report.Started})
	if found.Risk == "" {
		found.Risk = oneLine(folder.Inspect(ctx, place.Machine, place.Dir, found.Env, &report.Trail))
	}
	return found
}

// InspectRemembered says how a place's variables could make a command do something other than what the user
// once approved. It leaves no variable out, since that could change what the command does.
func InspectRemembered(ctx context.Context, place Place, command string) Inspection {
	var report rules.Report
	shell.Check(&report, command)
	return checkEnvironment(ctx, place, environment.Command{Line: command, Programs: report.Started, Remembered: true})
}

func checkEnvironment(ctx context.Context, place Place, command environment.Command) Inspection {
	command.Machine = place.Machine
	command.Dir = place.Dir
	command.Env = place.Env
	result := environment.Check(ctx, command)
	return Inspection{Risk: oneLine(result.Risk), Env: result.Env, Changed: result.Changed}
}

func oneLine(reason string) string { return text.Clip(text.Line(reason), 300) }

// Needs returns what the rules of a read-only command's programs let it do in the sandbox.
func Needs(command string) runner.Access {
	var report rules.Report
	shell.Check(&report, command)
	return report.Access
}
