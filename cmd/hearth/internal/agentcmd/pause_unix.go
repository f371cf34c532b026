//go:build unix

package agentcmd

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"hearth/agentcore/agent"
)

// pauseOnSignals pauses on SIGUSR1 and resumes on SIGUSR2.
func pauseOnSignals(ctx context.Context) *agent.Control {
	control, signals := &agent.Control{}, make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case s := <-signals:
				if s == syscall.SIGUSR1 {
					control.Pause()
				} else {
					control.Resume()
				}
			}
		}
	}()
	return control
}
