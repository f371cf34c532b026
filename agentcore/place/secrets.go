package place

import (
	"context"
	"strings"
	"time"

	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/sessions/runner"
)

// ReadSecretFiles adds the secrets in the well-known files of a machine's folder and home folder to known.
// What it cannot read in time is still masked by its structure.
func ReadSecretFiles(ctx context.Context, machine runner.Commander, dir string, known *mask.Known) {
	switch machine.(type) {
	case nil:
	case runner.Local: // the gateway reads this computer's home folder
		secretfile.ReadFolder(known, dir)
	default:
		listing := secretfile.NewListing()
		var output strings.Builder
		_, _ = machine.Run(ctx, runner.Command{Line: listing.Command(), Dir: dir, Limit: 10 * time.Second, SystemOnly: true}, &output)
		listing.Read(known, output.String())
	}
}

// Terminal is a pane, here or on a host.
type Terminal interface {
	// Machine is nil if no command can be run there now.
	Machine() runner.Commander
	Directory() string
}

// ReadTerminalSecrets is ReadSecretFiles for where a terminal is now.
func ReadTerminalSecrets(ctx context.Context, terminal Terminal, known *mask.Known) {
	if machine := terminal.Machine(); machine != nil {
		ReadSecretFiles(ctx, machine, terminal.Directory(), known)
	}
}
