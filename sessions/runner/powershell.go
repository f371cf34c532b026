package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const onWindows = runtime.GOOS == "windows"

// UsesPowerShell reports whether commands are PowerShell's, and not a POSIX shell's.
func (l Local) UsesPowerShell() bool { return onWindows || l.PowerShell != "" }

// FindPowerShell returns PowerShell 7 if that is installed, or else the Windows PowerShell that comes with the system.
func FindPowerShell() string {
	if program, err := exec.LookPath("pwsh"); err == nil {
		return program
	}
	if !onWindows {
		return "pwsh"
	}
	return filepath.Join(os.Getenv("SystemRoot"), `System32\WindowsPowerShell\v1.0\powershell.exe`)
}

// powerShellScript runs the line in HEARTH_LINE, so the line needs no quoting, and no script file that an execution
// policy could forbid. The status is that of the last statement, as in sh. It suits versions 5.1 and 7.
const powerShellScript = `$ProgressPreference = 'SilentlyContinue'; ` +
	`try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}; ` +
	`$PSDefaultParameterValues['Get-Content:Encoding'] = 'UTF8'; ` +
	`$hearthLine = $env:HEARTH_LINE; $env:HEARTH_LINE = $null; $hearthFine = $true; ` +
	`try { . ([scriptblock]::Create($hearthLine + [char]10 + [char]10 + '$hearthFine = $?')) 2>&1 | ` +
	plainErrors + ` | Out-String -Stream -Width 200 } ` +
	`catch { $hearthFine = $false; $_.Exception.GetBaseException().Message }; ` +
	`if ($hearthFine) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }`

// plainErrors leaves out the place in our script, which would take five lines for each error.
const plainErrors = `ForEach-Object { if ($_ -is [Management.Automation.ErrorRecord]) { $_.ToString() } else { $_ } }`

func powerShellCommand(program, line string) (argv, env []string) {
	return []string{program, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command", powerShellScript},
		[]string{"HEARTH_LINE=" + line, "POWERSHELL_UPDATECHECK=Off", "POWERSHELL_TELEMETRY_OPTOUT=1"}
}
