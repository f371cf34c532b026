package ssh

import (
	"context"
	"errors"

	"hearth/sessions/sshconfig"
)

func dialSystem(context.Context, sshconfig.Settings, *user) (*link, error) {
	return nil, errors.ErrUnsupported
}
