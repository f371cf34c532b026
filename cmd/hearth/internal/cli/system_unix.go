//go:build unix

package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"hearth/agentcore/agent"
)

func openTerminal() (terminal, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	return terminal{tty, tty}, err
}

func prepareConsole() (restore func()) { return func() {} }

func leaveConsole() bool { return false }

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
