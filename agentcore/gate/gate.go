// Package gate decides whether a shell command may run without asking.
//
// A command is read-only only if every program, flag, redirect and expansion in it is known to be. Anything unknown asks.
// [Check] runs nothing and looks at no file, so its verdict holds for any host. Before a read-only command runs unasked,
// [Inspect] must also find nothing in its variables and in the folders that it works in.
//
// Check parses the line, and package shell walks it and passes each program call to package rules, which judges the
// arguments by its tables. The result is a [Verdict]. Inspect uses package environment for variables and the PATH, and
// package folder for configuration files. docs/gate.md describes the format of the tables.
package gate

import (
	"fmt"
	"strings"

	"hearth/agentcore/gate/internal/rules"
	"hearth/agentcore/gate/internal/shell"
	"hearth/agentcore/internal/powershell"
)

// MaxCommandBytes is the longest command that Check analyses; longer ones are refused.
const MaxCommandBytes = shell.MaxBytes

// maxPowerShellBytes fits into one variable of the environment on Windows.
const maxPowerShellBytes = 32_000

// Level says what has to happen before a command runs.
type Level string

// The levels, from least to most strict.
const (
	ReadOnly Level = "read-only" // runs unasked
	Ask      Level = "ask"       // runs after approval
	Refuse   Level = "refuse"    // never runs
)

// Verdict is a level and the reason for it: one line without control characters.
type Verdict struct {
	Level  Level  `json:"level"`
	Reason string `json:"reason"`
}

// CheckPowerShell is Check for a line of PowerShell, of which it knows only a few cmdlets with literal arguments.
func CheckPowerShell(command string) Verdict {
	if len(command) > maxPowerShellBytes || strings.ContainsRune(command, 0) {
		return Verdict{Refuse, fmt.Sprintf("a PowerShell command may have %d bytes, and no NUL; put it in a file", maxPowerShellBytes)}
	}
	reading, err := powershell.Check(command)
	if err != nil {
		return Verdict{Ask, err.Error()}
	}
	return Verdict{ReadOnly, "only reads: " + strings.Join(reading.Cmdlets, ", ")}
}

// Check judges a command line written for bash or a POSIX sh. It is safe for concurrent use.
func Check(command string) (v Verdict) {
	defer func() {
		// The text comes from a model; a parser fault must not end the program or let it pass.
		if r := recover(); r != nil {
			v = Verdict{Refuse, fmt.Sprintf("the command could not be analysed (%s); write it more simply", rules.Show(fmt.Sprint(r)))}
		}
	}()
	var report rules.Report
	shell.Check(&report, command)
	switch {
	case report.Refusal != "":
		return Verdict{Refuse, report.Refusal}
	case report.Question != "":
		return Verdict{Ask, report.Question}
	}
	return Verdict{ReadOnly, report.Readers()}
}
