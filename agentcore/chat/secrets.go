package chat

import (
	"context"

	"hearth/agentcore/place"
	"hearth/inference/mask/secretfile"
)

// UseTerminal makes the chat mask the secrets in the well-known files of a terminal's folder, also on a host.
func (c *Chat) UseTerminal(terminal place.Terminal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.terminal = terminal
	if c.origin == nil {
		c.origin = terminal
	}
}

// readSecrets learns what a request must mask. dir, if set, is a folder on this computer.
func (c *Chat) readSecrets(ctx context.Context, dir string) {
	c.chats.Core.Gateway.ReadSecrets(ctx)
	secretfile.ReadFolder(c.Secrets(), dir)

	c.mu.Lock()
	origin, terminal := c.origin, c.terminal
	c.mu.Unlock()
	if origin != nil {
		place.ReadTerminalSecrets(ctx, origin, c.Secrets())
	}
	if terminal != origin {
		place.ReadTerminalSecrets(ctx, terminal, c.Secrets())
	}
}
