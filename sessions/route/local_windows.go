package route

import (
	"context"
	"errors"

	"hearth/sessions/runner/stream"
)

// Start implements stream.Machine.
func (ThisComputer) Start(context.Context, string) (stream.Process, error) {
	return nil, errors.New("following a shell into another account or a container needs sh, which Windows lacks")
}
