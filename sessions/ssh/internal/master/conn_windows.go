package master

import (
	"context"
	"errors"

	"golang.org/x/crypto/ssh"
)

// Dial fails on Windows, whose OpenSSH has no control master.
func Dial(context.Context, string) (ssh.Conn, error) { return nil, errors.ErrUnsupported }

// ForwardRemote fails too.
func ForwardRemote(context.Context, string, Endpoint, string) (int, func(), error) {
	return 0, nil, errors.ErrUnsupported
}
