package ssh

import (
	"context"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/ssh/internal/master"
	"hearth/sessions/sshconfig"
)

// joinMaster shares the connection of OpenSSH's control master, which has logged in already.
// The master keeps the link alive, and holds its forwards.
func joinMaster(ctx context.Context, s sshconfig.Settings) (*link, error) {
	conn, err := master.Dial(ctx, s.ControlSocket)
	if err != nil {
		return nil, fail(ErrUnreachable, "the ssh that logged in to %s does not share its connection: %s", s.Alias, cause(err))
	}
	// A master opens no channels and makes no requests.
	channels, requests := make(chan ssh.NewChannel), make(chan *ssh.Request)
	close(channels)
	close(requests)
	s.ServerAliveInterval = 0
	return newLink(s, ssh.NewClient(conn, channels, requests), nil), nil
}

// throughMaster reports whether joinMaster made the link.
func (l *link) throughMaster() bool { return l.wire == nil }

// Borrowed reports whether the connection is that of the master at the user's ControlPath.
func (c *Conn) Borrowed() bool {
	return c.Shared() && c.link.settings.ControlSocket == c.settings.ControlPath
}

// Shared reports whether the connection is that of a control master.
func (c *Conn) Shared() bool { return c.link.throughMaster() }
