package place

import (
	"context"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/sessions/runner"
)

const systemCommand = `echo "${SHELL##*/}"; sed -n 's/^PRETTY_NAME=//p' /etc/os-release 2>/dev/null | tr -d '"'; uname -sm`

// System names a machine's operating system, such as "Debian GNU/Linux 12 (bookworm), Linux x86_64", and the account's
// login shell. Both are empty if the machine does not answer quickly.
func System(ctx context.Context, machine runner.Commander) (system, shell string) {
	const limit = 2 * time.Second
	if local, ok := machine.(runner.Local); ok && local.UsesPowerShell() {
		return "Windows", "PowerShell"
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output := &runner.Head{Room: 512}
	if status, err := machine.Run(ctx, runner.Command{Line: systemCommand, Dir: "/", Limit: limit}, output); err != nil || status != 0 {
		return "", ""
	}
	shell, system, _ = strings.Cut(string(output.Data), "\n")
	return text.Line(strings.ReplaceAll(strings.TrimSpace(system), "\n", ", ")), text.Line(shell)
}
