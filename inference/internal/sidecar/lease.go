package sidecar

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"hearth/internal/localsock"
)

const (
	// handoverWait bounds the wait for another supervisor to listen or to leave.
	handoverWait = 30 * time.Second
	// exitWait bounds the wait for the notice that a server has ended.
	exitWait = 2 * time.Second
)

var (
	// ErrGone says that a lease has outlived its supervisor.
	ErrGone = errors.New("the model's supervisor ended unexpectedly; try again")
	// ErrStopped says that the user stopped the model while it was loading.
	ErrStopped = errors.New("the model was stopped; the next request starts it again")
)

// Lease keeps a server running. It is safe for concurrent use.
type Lease struct {
	// Address is valid until the server sleeps, which a lease from Use prevents.
	Address

	spec    Spec
	hangUp  func() error // ends the lease, leaving the supervisor's side open
	from    io.ReadCloser
	notices chan notice
	ended   chan struct{}
	last    Status // set before ended closes
}

// Acquire joins the server of spec, or starts it, and waits until it is ready.
// It calls loading if that means waiting for the model.
func Acquire(ctx context.Context, spec Spec, loading func()) (*Lease, error) {
	if err := os.MkdirAll(spec.Dir, 0o700); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(handoverWait); ; time.Sleep(20 * time.Millisecond) {
		l, err := connect(spec)
		if err != nil {
			return nil, fmt.Errorf("cannot start the model's supervisor: %w", err)
		}
		retry, err := l.await(ctx, loading)
		if err == nil {
			return l, nil
		}
		l.Release()
		if !retry || time.Now().After(deadline) {
			return nil, err
		}
	}
}

// Use returns the lease for one request, and wakes the server for it.
func (l *Lease) Use(ctx context.Context, loading func()) (*Lease, error) {
	use := newLease(l.spec)
	if !use.join(verbUse) {
		return nil, ErrGone
	}
	early, err := use.await(ctx, loading)
	if err == nil {
		return use, nil
	}
	use.Release()
	if early {
		err = ErrGone
	}
	return nil, err
}

func newLease(spec Spec) *Lease {
	// There is room for every stage of a start, so that listen never blocks.
	return &Lease{spec: spec, notices: make(chan notice, 4), ended: make(chan struct{})}
}

func (l *Lease) join(verb string) bool {
	conn, err := localsock.Dial(l.spec.file(".lease"))
	if err != nil {
		return false
	}
	fmt.Fprintln(conn, verb)
	l.from, l.hangUp = conn, conn.CloseWrite
	go l.listen(conn.Close)
	return true
}

func connect(spec Spec) (*Lease, error) {
	l := newLease(spec)
	if l.join(verbHold) {
		return l, nil
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The first lease is the supervisor's standard input and output.
	cmd := &exec.Cmd{Path: self, Args: []string{supervisorName}, Env: Environment(), Dir: spec.Dir, SysProcAttr: detached()}
	to, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if l.from, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l.hangUp = to.Close
	go l.listen(cmd.Wait)
	return l, json.NewEncoder(to).Encode(spec)
}

func (l *Lease) listen(finish func() error) {
	for in := json.NewDecoder(l.from); ; {
		var n notice
		if in.Decode(&n) != nil {
			break
		}
		if n.State == Failed || n.State == Stopped {
			l.last = n.Status
			break
		}
		l.notices <- n
	}
	close(l.ended)
	_ = finish() // the notices already hold all that the user needs
}

// await asks for a retry if it met a supervisor that was just coming or going.
func (l *Lease) await(ctx context.Context, loading func()) (retry bool, err error) {
	for retry = true; ; {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-l.ended:
			return retry && l.last.State != Failed, l.cause()
		case n := <-l.notices:
			switch {
			case n.State == Ready:
				l.Address = n.Address
				return false, nil
			case n.State == taken:
				return true, fmt.Errorf("another server for this model does not answer; end the process that holds %s",
					l.spec.file(".lock"))
			case retry:
				retry = false
				loading()
			}
		}
	}
}

func (l *Lease) cause() error {
	switch l.last.State {
	case Failed:
		return errors.New(l.last.Error)
	case Stopped:
		return ErrStopped
	}
	return l.withLog(ErrGone)
}

func (l *Lease) withLog(err error) error {
	return fmt.Errorf("%w%s", err, logTail(l.spec.file(".log")))
}

// promptedSuffix names a file that is there once the running server has had a prompt with a fixed start.
const promptedSuffix = ".prompted"

// FirstPrompt reports true once in each run of the server, whichever process asks.
func (l *Lease) FirstPrompt() bool {
	file, err := os.OpenFile(l.spec.file(promptedSuffix), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

// Alive reports whether the server still runs, as far as is known.
func (l *Lease) Alive() bool { return !l.endsWithin(0) }

func (l *Lease) endsWithin(wait time.Duration) bool {
	select {
	case <-l.ended:
		return true
	default:
	}
	select {
	case <-l.ended:
		return true
	case <-time.After(wait):
		return false
	}
}

// Explain improves the error of a failed request: with the crash that caused it,
// or else with the end of the server's log.
func (l *Lease) Explain(err error) error {
	if l.endsWithin(exitWait / 4) {
		return l.cause()
	}
	return l.withLog(err)
}

// Release gives the lease up. If it was the last, the server is gone on return.
func (l *Lease) Release() {
	_ = l.hangUp() // fails only if the lease has ended already
	if !l.endsWithin(exitWait) {
		l.from.Close()
	}
}
