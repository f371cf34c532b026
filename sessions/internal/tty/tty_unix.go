//go:build unix

package tty

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Process is a program on a pseudo-terminal. One goroutine reads and one
// writes; the other methods are safe from any.
type Process struct {
	cmd    *exec.Cmd
	master *os.File
	fd     int
	// ended becomes readable when the program has exited or Hangup was called.
	// Read and Write use the descriptors directly: Go's poller would add two
	// thread switches to every 4 KiB that a terminal delivers.
	ended, end *os.File
	drain      int // how many bytes may still be read after the end
	status     chan int
	hungUp     atomic.Bool

	mu     sync.RWMutex // stops Close from closing a descriptor in use
	closed bool
}

// Start runs a program as the leader of a new session.
func Start(cmd *exec.Cmd, size Size) (*Process, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	ended, end, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	p := &Process{cmd: cmd, master: master, fd: int(master.Fd()), ended: ended, end: end, drain: 1 << 20, status: make(chan int, 1)}
	p.Resize(size)
	enableUTF8(int(slave.Fd()))
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err = unix.SetNonblock(p.fd, true); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, master.Close(), ended.Close(), end.Close())
	}
	go func() {
		_ = cmd.Wait() // the exit status is all that is needed
		status := cmd.ProcessState.ExitCode()
		if wait, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
			status = 128 + int(wait.Signal())
		}
		p.status <- status
		end.Close()
	}()
	return p, nil
}

// await blocks until the terminal is ready, and reports whether the end came first.
func (p *Process) await(event int16) (over bool) {
	fds := [2]unix.PollFd{{Fd: int32(p.fd), Events: event}, {Fd: int32(p.ended.Fd()), Events: unix.POLLIN}}
	_, _ = unix.Poll(fds[:], -1) // after a signal the caller tries again
	return fds[1].Revents != 0 || fds[0].Revents&(unix.POLLHUP|event) == unix.POLLHUP
}

// Read returns output. It ends with the program, even if a background job
// keeps the terminal open.
func (p *Process) Read(b []byte) (int, error) {
	for over := false; ; over = p.await(unix.POLLIN) {
		n, err := unix.Read(p.fd, b)
		switch {
		case n > 0 && !p.exited():
			return n, nil
		case n > 0 && p.drain > 0:
			p.drain -= n
			return n, nil
		case over, !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR):
			return 0, io.EOF
		}
	}
}

func (p *Process) exited() bool { return len(p.status) > 0 || p.hungUp.Load() }

// Write sends input, and waits while the program does not read it.
func (p *Process) Write(b []byte) (int, error) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	sent := 0
	for sent < len(b) && !p.closed {
		n, err := unix.Write(p.fd, b[sent:])
		switch {
		case err == nil:
			sent += n
		case !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR):
			return sent, err
		case p.await(unix.POLLOUT):
			return sent, io.ErrClosedPipe
		}
	}
	if sent < len(b) {
		return sent, io.ErrClosedPipe
	}
	return sent, nil
}

// control runs f on the terminal's descriptor, unless that is closed.
func (p *Process) control(f func(fd int)) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if !p.closed {
		f(p.fd)
	}
}

// Resize tells the program a new size.
func (p *Process) Resize(size Size) {
	p.control(func(fd int) {
		w := unix.Winsize{Col: uint16(size.Cols), Row: uint16(size.Rows), Xpixel: uint16(size.Width), Ypixel: uint16(size.Height)}
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &w) // fails only once the program is gone
	})
}

// Hangup makes Read end.
func (p *Process) Hangup() {
	p.hungUp.Store(true)
	p.end.Close()
}

// Wait is called by the reader after Read has ended. It closes the terminal, which sends SIGHUP to what still runs on it, and
// returns the program's status.
func (p *Process) Wait() int {
	if !p.exited() { // it only closed its terminal
		fds := []unix.PollFd{{Fd: int32(p.ended.Fd()), Events: unix.POLLIN}}
		for fds[0].Revents == 0 {
			_, _ = unix.Poll(fds, -1)
		}
	}
	p.mu.Lock()
	p.closed = true
	p.master.Close()
	p.ended.Close()
	p.mu.Unlock()
	return <-p.status
}

// Foreground describes the foreground job.
func (p *Process) Foreground() Job {
	var job Job
	p.control(func(fd int) {
		job.ID, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		job.Leader = job.ID == p.cmd.Process.Pid
		if modes, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			job.ReadsLines, job.Echoes = modes.Lflag&unix.ICANON != 0, modes.Lflag&unix.ECHO != 0
		}
	})
	return job
}

func (p *Process) leader() int { return p.cmd.Process.Pid }

// enableUTF8 makes Backspace erase a whole character in line mode.
func enableUTF8(fd int) {
	if modes, err := unix.IoctlGetTermios(fd, getTermios); err == nil && modes.Iflag&unix.IUTF8 == 0 {
		modes.Iflag |= unix.IUTF8
		_ = unix.IoctlSetTermios(fd, setTermios, modes) // the terminal works without it
	}
}
