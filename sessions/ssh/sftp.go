package ssh

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/pkg/sftp"

	"hearth/internal/replace"
	"hearth/sessions/ssh/internal/shellsftp"
)

// Requests in flight for one file cover twice the channel's 2 MB window, so that the window alone sets the pace.
// Every server takes 32 KB in one request. A larger one is cut short by some, which would read as the file's end.
const (
	sftpInFlight     = 4 << 20
	sftpSafeRequest  = 32 << 10
	sftpLargeRequest = 128 << 10
)

// FileClient is a connection's shared SFTP client, which its users must not close. It is fast through
// File.WriteTo and File.ReadFrom with a source of known size, or File.ReadFromWithConcurrency.
// Writes are concurrent, so a failed one may leave holes before the file's end.
type FileClient struct {
	*sftp.Client
	refused refusals
	ended   chan struct{}
}

// System returns the client in the form in which package replace writes through it.
func (f *FileClient) System(shell replace.Shell) replace.System {
	if f.refused[sftpRemove] || f.refused[sftpRename] {
		return replace.SFTPWithoutDrafts(f.Client)
	}
	return replace.SFTP(f.Client, shell)
}

// SFTP returns the client for the host's files. Where the server has no SFTP, or refuses some of the
// requests that a write needs, the account's shell stands in for it.
func (c *Conn) SFTP(ctx context.Context) (*FileClient, error) {
	l := c.link
	return await(ctx, func() (*FileClient, error) {
		l.sftpMu.Lock()
		defer l.sftpMu.Unlock()
		if l.sftp == nil || closed(l.sftp.ended) || closed(l.done) {
			started, err := c.startFileClient(ctx)
			if err != nil {
				return nil, err
			}
			l.sftp = started
		}
		return l.sftp, nil
	}, nil)
}

func (c *Conn) startFileClient(ctx context.Context) (*FileClient, error) {
	own, err := c.link.startSubsystem(ctx)
	switch {
	case err != nil && !errors.Is(err, ErrNoSFTP):
		return nil, err
	case err == nil && (len(own.refused) == 0 || own.refused[sftpOpen]): // do not bypass a server that is read-only on purpose
		return own, nil
	}
	byShell, shellErr := c.startShellSFTP(ctx)
	switch {
	case shellErr == nil && own != nil:
		go own.Close()
	case shellErr != nil && own != nil:
		return own, nil
	case shellErr != nil:
		const advice = "enable the sftp Subsystem on the server"
		return nil, c.link.explain(fail(ErrNoSFTP, "%s offers no SFTP, and %v; %s", c.settings.Alias, shellErr, advice))
	}
	return byShell, nil
}

func (l *link) startSubsystem(ctx context.Context) (*FileClient, error) {
	s, err := l.start(ctx, func(s *Session) error { return s.request("subsystem", marshalText("sftp"), ErrNoSFTP) })
	if err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, s.Stderr()) }()
	stop := context.AfterFunc(ctx, func() { s.Close() })
	defer stop()
	openSSH := l.throughMaster() || bytes.Contains(l.client.ServerVersion(), []byte("OpenSSH"))
	greeted, err := greetSFTP(s, openSSH)
	if err != nil {
		s.Close()
		return nil, l.explain(ErrNoSFTP)
	}
	size := sftpSafeRequest
	if openSSH && bytes.Contains(greeted.version, []byte("limits@openssh.com")) {
		size = sftpLargeRequest
	}
	return newFileClient(s, greeted, size, greeted.refused)
}

func (c *Conn) startShellSFTP(ctx context.Context) (*FileClient, error) {
	if !c.LikelyPOSIX() {
		return nil, errors.New("no Unix shell")
	}
	// An SFTP-only server may accept the command, and never answer.
	ctx, cancel := context.WithTimeout(ctx, fileShellWait)
	defer cancel()
	s, err := c.startSh(ctx)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, s.Stderr()) }()
	stop := context.AfterFunc(ctx, func() { s.Close() })
	defer stop()
	served, err := shellsftp.Serve(s, s)
	if err != nil {
		s.Close()
		return nil, err
	}
	return newFileClient(s, served, shellsftp.MaxRequest, nil)
}

// shellGreetingWait is how long a login shell may take to start a command.
const shellGreetingWait = 10 * time.Second

// startSh is StartSh with a limit, after which the account counts as having no shell.
func (c *Conn) startSh(ctx context.Context) (*Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, shellGreetingWait, ErrNoShell)
	defer cancel()
	return c.StartSh(ctx)
}

// newFileClient speaks SFTP over a stream, and closes the session under it at the end.
func newFileClient(s *Session, stream io.ReadWriteCloser, requestSize int, refused refusals) (*FileClient, error) {
	client, err := sftp.NewClientPipe(stream, replace.WithModes(stream),
		sftp.UseConcurrentReads(true), sftp.UseConcurrentWrites(true), sftp.UseFstat(!refused[sftpFstat]),
		sftp.MaxPacketUnchecked(requestSize), sftp.MaxConcurrentRequestsPerFile(sftpInFlight/requestSize))
	if err != nil {
		s.Close()
		return nil, s.link.explain(ErrNoSFTP)
	}
	started := &FileClient{client, refused, make(chan struct{})}
	go func() {
		_ = client.Wait() // its users get the error
		close(started.ended)
		s.Close()
	}()
	return started, nil
}
