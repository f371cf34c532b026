package gateway

import (
	"context"
	"errors"
	"slices"

	"hearth/inference/profile"
	"hearth/inference/service"
)

// Discover returns what a first profile can use without any setup: the servers of models.scan_hosts that have a chat
// model or ask for a key, and Claude Code or Codex unless Hearth is offline.
func (g *Gateway) Discover(ctx context.Context) []Found {
	settings := g.settings()
	found, _ := g.Scan(ctx, settings.Models.ScanHosts) // the wizard's own scan reports a bad setting
	return slices.DeleteFunc(found, func(f Found) bool {
		if f.Service.Kind == service.Tool {
			return f.Service.ID == profile.ToolLMS || settings.Privacy.Offline
		}
		return len(f.ChatModels()) == 0 && !errors.Is(f.Problem, ErrNeedsKey)
	})
}

// ChatModels returns the models that can chat: first the loaded ones, and last those that the server passes on to a cloud.
func (f Found) ChatModels() []service.Model {
	rank := func(m service.Model) int {
		switch {
		case m.Cloud:
			return 2
		case m.Loaded:
			return 0
		}
		return 1
	}
	models := slices.DeleteFunc(slices.Clone(f.Models), func(m service.Model) bool { return m.Embeds })
	slices.SortStableFunc(models, func(a, b service.Model) int { return rank(a) - rank(b) })
	return models
}
