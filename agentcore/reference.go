package agentcore

import (
	"context"
	"path/filepath"

	"hearth/agentcore/place"
	"hearth/internal/system"
	"hearth/knowledge/gather"
	"hearth/knowledge/memory"
	"hearth/sessions/runner"
)

// ReadReference reads a file for the user to review, and returns what Memory.Approve needs to approve exactly that
// content. host is empty for this computer. Login prompts go to the ask.Asker of ctx.
func (c *Core) ReadReference(ctx context.Context, host, path string) (r memory.Reference, text string, err error) {
	if host == "" {
		if r.Path, err = filepath.Abs(system.ExpandHome(path)); err != nil {
			return r, "", err
		}
		return gather.ReadReference(ctx, runner.Local{}, r)
	}
	target, err := c.Hosts.Resolve(ctx, host)
	if err != nil {
		return r, "", err
	}
	conn, err := c.Hosts.Connect(ctx, target)
	if err != nil {
		return r, "", err
	}
	defer conn.Release()
	if path, err = place.Absolute(ctx, conn.Runner(), path); err != nil {
		return r, "", err
	}
	return gather.ReadReference(ctx, conn.Runner(), memory.Reference{Host: host, Path: path})
}
