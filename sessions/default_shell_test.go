package sessions

import (
	"strings"
	"testing"

	"hearth/sessions/internal/shell"
)

func TestUsualShellsShowAPrompt(t *testing.T) {
	for _, c := range [][3]string{
		{"darwin", "/bin/zsh", "/bin/zsh -l"},
		{"linux", "bash", "bash"},
		{"windows", "PowerShell.EXE", "PowerShell.EXE -NoLogo"},
		{"windows", "cmd.exe", "cmd.exe"},
	} {
		if argv := withUsualFlags(c[0], c[1]); strings.Join(argv, " ") != c[2] || !shell.Interactive(argv) {
			t.Errorf("%s starts %q", c[0], argv)
		}
	}
	for _, line := range []string{"pwsh -File a.ps1", "pwsh a.ps1", "cmd /d /c dir"} {
		if shell.Interactive(strings.Fields(line)) {
			t.Errorf("%s counts as a shell at its prompt", line)
		}
	}
}
