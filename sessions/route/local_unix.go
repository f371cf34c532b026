//go:build unix

package route

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"hearth/sessions/runner/stream"
)

// Start implements stream.Machine.
func (ThisComputer) Start(_ context.Context, command string) (stream.Process, error) {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // without a terminal, sudo and ssh cannot prompt on Hearth's own
	output, toOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer toOutput.Close()
	cmd.Stdout = toOutput
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	p := &localProcess{WriteCloser: input, output: output, exited: make(chan struct{}), closed: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // its state says how it ended
		p.status = cmd.ProcessState.ExitCode()
		if wait, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
			p.status = 128 + int(wait.Signal())
		}
		close(p.exited)
	}()
	return p, nil
}

// localProcess is not killed by Close: the end of its input ends it, as on a host.
type localProcess struct {
	io.WriteCloser
	output *os.File
	status int // set before exited is closed

	exited, closed chan struct{}
	closing        sync.Once
}

func (p *localProcess) Read(b []byte) (int, error) { return p.output.Read(b) }
func (p *localProcess) Stderr() io.Reader          { return strings.NewReader("") }
func (p *localProcess) CloseWrite() error          { return p.WriteCloser.Close() }
func (p *localProcess) Flush()                     {}
func (p *localProcess) Done() <-chan struct{}      { return p.exited }

func (p *localProcess) Close() error {
	p.closing.Do(func() {
		close(p.closed)
		p.WriteCloser.Close()
		p.output.Close()
	})
	return nil
}

func (p *localProcess) Wait() (int, error) {
	select {
	case <-p.exited:
		return p.status, nil
	case <-p.closed:
		return 0, errors.New("the command was given up")
	}
}
