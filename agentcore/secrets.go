package agentcore

import (
	"context"
	"strings"
	"time"

	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/sessions/runner"
)

// ReadSecretFiles adds the secrets in the well-known files of dir and of the home folder on a machine.
// What it cannot read in time is still masked by its structure.
func ReadSecretFiles(ctx context.Context, known *mask.Known, machine runner.Runner, dir string) {
	switch machine.(type) {
	case nil:
	case runner.Local: // the gateway reads this computer's home folder
		secretfile.ReadFolder(known, dir)
	default:
		listing := secretfile.NewListing()
		var output strings.Builder
		_, _ = machine.Run(ctx, runner.Command{Line: listing.Command(), Dir: dir, Limit: 10 * time.Second}, &output)
		listing.Read(known, output.String())
	}
}
