// Package files puts this computer's files and a host's behind one interface.
package files

import (
	"context"

	"hearth/sessions/ssh"
)

// FS is the files of one machine.
type FS interface{}

// Local returns this computer's files.
func Local() FS { return nil }

// Remote returns a host's files.
func Remote(context.Context, *ssh.Conn) (FS, error) { return nil, nil }
