package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"golang.org/x/crypto/ssh"
)

// Dial connects to a TCP address as the host sees it, without listening on this computer. ctx covers the start only.
func (c *Conn) Dial(ctx context.Context, address string) (net.Conn, error) {
	channel, err := c.link.client.DialContext(ctx, "tcp", address)
	refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case refused && refusal.Reason == ssh.Prohibited:
		return nil, fmt.Errorf("the host does not forward to %s (see AllowTcpForwarding and PermitOpen in its sshd_config)", address)
	case refused:
		return nil, fmt.Errorf("the host cannot connect to %s (%q)", address, refusal.Message)
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrLost, err)
	}
	// A channel's Read returns only once the server confirms a Close. Through a pipe, a dead link holds nobody up.
	near, far := net.Pipe()
	go copyAndClose(far, channel)
	go copyAndClose(channel, far)
	return near, nil
}

func copyAndClose(to io.WriteCloser, from io.Reader) {
	_, _ = io.Copy(to, from) // the reader of to sees the end
	_ = to.Close()
}
