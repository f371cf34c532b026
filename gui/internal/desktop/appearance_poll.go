//go:build darwin || windows

package desktop

import (
	"context"
	"time"
)

// WatchAppearance reports whether the desktop prefers light, at once and then at each change, until ctx ends.
func WatchAppearance(ctx context.Context, report func(light bool)) error {
	light := prefersLight(ctx)
	report(light)
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if now := prefersLight(ctx); now != light && ctx.Err() == nil {
			light = now
			report(light)
		}
	}
}
