package ssh

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"time"

	"hearth/internal/system"
)

const proxyGrace = 500 * time.Millisecond

// proxyConn is a ProxyCommand's input and output as a connection.
type proxyConn struct {
	in, out    *os.File
	cmd        *exec.Cmd
	exited     chan struct{}
	lastStderr string // its last line on standard error, once exited is closed
}

func startProxy(command string, u *user) (net.Conn, error) {
	childIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	defer childOut.Close()
	cmd := system.Program(context.Background(), command)
	said, stderr := io.Pipe()
	cmd.Stdin = childIn
	cmd.Stdout = childOut
	cmd.Stderr = stderr
	cmd.WaitDelay = proxyGrace
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("ProxyCommand: %w", err), in.Close(), out.Close())
	}
	p := &proxyConn{in: in, out: out, cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Read reports the status
		stderr.Close()
	}()
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(said); lines.Scan(); {
			p.lastStderr = cmp.Or(lines.Text(), p.lastStderr)
			u.notice(lines.Text()) // it may be an address to sign in at
		}
		_, _ = io.Copy(io.Discard, said) // past an overlong line
	}()
	return p, nil
}

func (p *proxyConn) Read(b []byte) (int, error) {
	n, err := p.out.Read(b)
	if errors.Is(err, io.EOF) {
		select {
		case <-p.exited:
			if !p.cmd.ProcessState.Success() {
				err = fmt.Errorf("ProxyCommand ended with %v: %s", p.cmd.ProcessState, cmp.Or(p.lastStderr, "it gave no reason"))
			}
		case <-time.After(proxyGrace):
		}
	}
	return n, err
}

func (p *proxyConn) Write(b []byte) (int, error) {
	n, err := p.in.Write(b)
	if err != nil {
		// Read is about to get the real cause, unless the connection is closed over this error first.
		select {
		case <-p.exited:
			return len(b), nil
		case <-time.After(proxyGrace):
		}
	}
	return n, err
}

// Close lets the command end by itself first, so that it can take down its own children.
func (p *proxyConn) Close() error {
	time.AfterFunc(proxyGrace, func() { _ = p.cmd.Process.Kill() }) // fails if it has ended
	return errors.Join(p.in.Close(), p.out.Close())
}

func (p *proxyConn) LocalAddr() net.Addr              { return &net.TCPAddr{} }
func (p *proxyConn) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (p *proxyConn) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (p *proxyConn) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (p *proxyConn) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
