package gate

import (
	"context"

	"hearth/agentcore/gate/internal/folder"
	"hearth/agentcore/gate/internal/rules"
	"hearth/agentcore/gate/internal/shell"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// FolderRisk says how the folders that a command works in could make it run a program of their choosing, as a
// repository can with git's core.fsmonitor. It returns "" if they cannot. The command must be one that [Check] finds
// read-only, and is to start in dir on machine. Nothing runs there unless the command has a program that reads such
// configuration.
func FolderRisk(ctx context.Context, machine runner.Commander, dir, command string) string {
	var report rules.Report
	shell.Check(&report, command)
	return text.Clip(text.Line(folder.Inspect(ctx, machine, dir, &report.Trail)), 300)
}

// Needs returns what the rules of a read-only command's programs let it do in the sandbox.
func Needs(command string) runner.Access {
	var report rules.Report
	shell.Check(&report, command)
	return report.Access
}
