package ssh

import (
	"context"
	"io"

	"hearth/sessions/runner"
	"hearth/sessions/runner/stream"
)

// remote is a host as a runner.Runner.
type remote struct{ conn *Conn }

// Runner runs commands and edits files on the host, until Release. An empty Command.Dir is the login's folder.
func (c *Conn) Runner() runner.Runner { return remote{c} }

func (r remote) Run(ctx context.Context, c runner.Command, output io.Writer) (int, error) {
	return stream.Run(ctx, r.conn, c, output)
}

// Name implements stream.Machine.
func (c *Conn) Name() string { return sanitized(c.settings.Alias) }

// Start implements stream.Machine.
func (c *Conn) Start(ctx context.Context, command string) (stream.Process, error) {
	session, err := c.Exec(ctx, command)
	if err != nil {
		return nil, err
	}
	return session, nil
}

// Flush waits until the server has what was written. A closing channel can overtake its data, which a request cannot.
func (s *Session) Flush() {
	_, _ = s.channel.SendRequest("keepalive@openssh.com", true, nil) // a failure shows as the session's end
}

// Done is closed once the server has closed the session, or the link is gone.
func (s *Session) Done() <-chan struct{} { return s.ended }
