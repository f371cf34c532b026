package ssh

import (
	"context"
	"errors"
	"io"
	"sync"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/ssh/internal/master"
)

// Size is a terminal's size in cells and, if known, in pixels.
type Size struct{ Cols, Rows, Width, Height int }

// Session is a remote program. Its methods may be called concurrently, but each from one goroutine at a time.
type Session struct {
	link    *link
	channel ssh.Channel
	// writing orders Write and CloseWrite, which x/crypto does not allow at the same time.
	writing sync.Mutex

	status int           // set before exited is closed
	exited chan struct{} // the server has told the status
	ended  chan struct{} // the channel is closed
	left   chan struct{} // Close was called
	leave  sync.Once
}

// signalNumbers has the signals whose numbers all systems agree on.
var signalNumbers = map[string]int{
	"HUP": 1, "INT": 2, "QUIT": 3, "ILL": 4, "ABRT": 6, "FPE": 8, "KILL": 9, "SEGV": 11, "PIPE": 13, "ALRM": 14, "TERM": 15,
}

func newSession(l *link, channel ssh.Channel, requests <-chan *ssh.Request) *Session {
	s := &Session{link: l, channel: channel, exited: make(chan struct{}), ended: make(chan struct{}), left: make(chan struct{})}
	go func() {
		defer close(s.ended)
		for r := range requests {
			var exit struct{ Status uint32 }
			var signal struct {
				Name string
				Rest []byte `ssh:"rest"`
			}
			switch {
			case closed(s.exited):
			case r.Type == "exit-status" && ssh.Unmarshal(r.Payload, &exit) == nil:
				s.status = int(exit.Status)
				close(s.exited)
			case r.Type == "exit-signal" && ssh.Unmarshal(r.Payload, &signal) == nil:
				s.status = 128 + signalNumbers[signal.Name]
				close(s.exited)
			}
			_ = r.Reply(false, nil) // answers the server's keep-alives; on a dead link the loop ends anyway
		}
	}()
	return s
}

// Read reads the program's output. It gives io.EOF however the session ends; Wait tells how.
func (s *Session) Read(p []byte) (int, error) { return s.channel.Read(p) }

// Stderr is the error output of a session from Exec. Left unread, 2 MB of it stall the session.
func (s *Session) Stderr() io.Reader { return s.channel.Stderr() }

// Write sends input. It waits while the remote program does not read.
func (s *Session) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.channel.Write(p)
}

// CloseWrite ends the input, after a Write that is in progress. It does not wait for that Write, which may be stalled.
func (s *Session) CloseWrite() error {
	closeAndUnlock := func() error {
		defer s.writing.Unlock()
		return s.channel.CloseWrite()
	}
	if s.writing.TryLock() {
		return closeAndUnlock()
	}
	go func() {
		s.writing.Lock()
		_ = closeAndUnlock() // it fails only if the session has ended
	}()
	return nil
}

// Resize tells the remote terminal its new size.
func (s *Session) Resize(size Size) error {
	_, err := s.channel.SendRequest("window-change", false, size.marshal())
	return err
}

func (z Size) marshal() []byte {
	return ssh.Marshal(struct{ Cols, Rows, Width, Height uint32 }{uint32(z.Cols), uint32(z.Rows), uint32(z.Width), uint32(z.Height)})
}

// Close hangs up without waiting for the network. Read ends once the server confirms or the connection ends.
func (s *Session) Close() error {
	s.leave.Do(func() {
		close(s.left)
		go s.channel.Close()
	})
	return nil
}

// Wait returns the program's exit status, with 128+N for signal N; output may still be unread.
// The error is ErrLost if the link dropped first, and ErrClosed after Close or the last Release.
func (s *Session) Wait() (status int, err error) {
	select {
	case <-s.exited:
	case <-s.ended:
	case <-s.left:
	}
	switch {
	case closed(s.exited):
		return s.status, nil
	case closed(s.left):
		return 0, ErrClosed
	}
	return 0, s.link.explain(errors.New("the server ended the session without an exit status"))
}

// request makes a request that the server must grant, and else returns refusal.
func (s *Session) request(name string, payload []byte, refusal error) error {
	ok, err := s.channel.SendRequest(name, true, payload)
	if errors.Is(err, master.ErrRefused) {
		return err
	}
	if err != nil || !ok {
		return s.link.explain(refusal)
	}
	return nil
}

// start opens a session and calls begin to start its program.
func (l *link) start(ctx context.Context, begin func(*Session) error) (*Session, error) {
	return await(ctx, func() (*Session, error) { return l.open(ctx, begin, false) }, func(s *Session) { s.Close() })
}

// open retries on a second connection when the server refuses, if that login needs no prompt. fresh forbids that retry.
func (l *link) open(ctx context.Context, begin func(*Session) error, fresh bool) (*Session, error) {
	s, refused, err := l.openHere(begin)
	if !refused {
		return s, err
	}
	full := fail(ErrSessions, "%s allows no further session on this connection; close one of its panes, or raise MaxSessions on the server",
		l.settings.Alias)
	if fresh || l.settings.ControlOnly {
		return nil, full
	}
	// The lock is held until the session is open. Otherwise other sessions could fill a fresh link first, and it would
	// seem to accept none.
	l.spareMu.Lock()
	defer l.spareMu.Unlock()
	spare, fresh, err := l.spareLink(ctx)
	if err != nil {
		return nil, full
	}
	return spare.open(ctx, begin, fresh)
}

func (l *link) openHere(begin func(*Session) error) (_ *Session, refused bool, _ error) {
	channel, requests, err := l.client.OpenChannel("session", nil)
	if _, refused := errors.AsType[*ssh.OpenChannelError](err); refused {
		return nil, true, err
	} else if err != nil {
		return nil, false, l.explain(err)
	}
	s := newSession(l, channel, requests)
	if err := begin(s); err != nil {
		s.Close()
		return nil, errors.Is(err, master.ErrRefused), err // a control master reports a refusal only now
	}
	return s, false, nil
}

func (l *link) spareLink(ctx context.Context) (spare *link, fresh bool, err error) {
	fresh = l.spare == nil || closed(l.spare.done)
	if fresh {
		s := l.settings
		s.ControlSocket, s.ControlPath = "", ""
		if l.spare, err = connect(ctx, s, nil); err != nil {
			return nil, false, err
		}
		l.own(ownedLink{l, l.spare})
	}
	return l.spare, fresh, nil
}
