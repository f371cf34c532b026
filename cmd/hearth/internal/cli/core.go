package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"hearth/agentcore"
	"hearth/store"
	"hearth/store/config"
)

// core opens the core for a command that needs it, until the command ends.
func (a *app) core() *agentcore.Core {
	if a.opened == nil {
		a.opened = agentcore.Open(a.dirs, a.settings.Config)
		a.opened.Hosts.ConfigFile = a.sshConfig
		a.opened.Profiles.Records().OnUnreadable(func(record *store.UnreadableError) {
			fmt.Fprintln(os.Stderr, "hearth:", record)
		})
		ctx, stop := context.WithCancel(context.Background())
		// A quick command is spared the watch.
		watch := time.AfterFunc(500*time.Millisecond, func() { a.followOffline(ctx) })
		a.cleanups = append(a.cleanups, func() {
			watch.Stop()
			stop()
			if err := a.opened.Close(); err != nil {
				fmt.Fprintln(os.Stderr, "hearth:", err)
			}
		})
	}
	return a.opened
}

// followOffline lets the offline switch reach a command that is under way.
func (a *app) followOffline(ctx context.Context) {
	apply := func(loaded config.Loaded) {
		if settings := a.settings.Config; loaded.Err == nil {
			settings.Privacy = loaded.Config.Privacy
			a.opened.Apply(settings)
		}
	}
	apply(a.source.Load())
	_ = a.source.Watch(ctx, apply) // without a watch, the switch holds from the next command on
}
