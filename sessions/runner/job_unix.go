//go:build unix

package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// followJob runs cmd, with its output passing through a Relay, until that output ends.
func followJob(ctx context.Context, cmd *exec.Cmd, job *Job, output io.Writer) (int, error) {
	toRelay, fromRelay, err := startRelay()
	if err != nil {
		return 0, fmt.Errorf("running the command: %w", err)
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(output, fromRelay) // it fails when fromRelay is closed
	}()
	defer func() {
		fromRelay.Close()
		<-drained
	}()

	isolate(cmd)
	cmd.Stdout, cmd.Stderr = toRelay, toRelay
	tie, err := newReaper()
	untie := sync.OnceFunc(tie.release)
	if err == nil {
		defer untie()
		err = cmd.Start()
	}
	toRelay.Close()
	if err != nil {
		return 0, fmt.Errorf("running %s: %w", cmd.Path, err)
	}
	tie.hold(cmd.Process.Pid)
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // its state says how it ended
	}()

	// Each channel is set to nil or enabled as the job goes through its stages.
	shell, ended, grace := exited, chan struct{}(nil), (<-chan time.Time)(nil)
	for {
		select {
		case <-shell:
			untie()
			shell, ended, grace = nil, drained, time.After(pipeGrace)
		case <-grace:
			job.Exited(exitStatus(cmd.ProcessState))
		case <-ended:
			return exitStatus(cmd.ProcessState), nil
		case <-job.Detach:
			return 0, ErrDetached
		case <-ctx.Done():
			_ = cmd.Cancel() // it never fails
			select {
			case <-drained:
			case <-time.After(pipeGrace):
			}
			return 0, context.Cause(ctx)
		}
	}
}

// startRelay returns the two ends of a Relay. It ends by itself once nothing holds its input.
func startRelay() (input, output *os.File, _ error) {
	relayIn, input, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer relayIn.Close()
	output, relayOut, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, nil, err
	}
	defer relayOut.Close()
	relay := exec.Command("/bin/sh", "-c", Relay, "hearth-relay")
	relay.Dir, relay.Env = "/", []string{"PATH=/usr/bin:/bin:" + absoluteOnly(os.Getenv("PATH"))}
	relay.Stdin, relay.Stdout = relayIn, relayOut
	relay.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a signal to Hearth's group must not reach it
	if err := relay.Start(); err != nil {
		input.Close()
		output.Close()
		return nil, nil, err
	}
	go func() { _ = relay.Wait() }()
	return input, output, nil
}
