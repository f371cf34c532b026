package ssh

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/pkg/sftp"
)

// Requests in flight for one file cover twice the channel's 2 MB window, so that the window alone sets the pace.
// Every server takes 32 KB in one request. A larger one is cut short by some, which would read as the file's end.
const (
	sftpInFlight     = 4 << 20
	sftpSafeRequest  = 32 << 10
	sftpLargeRequest = 128 << 10
)

type sftpSession struct {
	client *sftp.Client
	ended  chan struct{}
}

// SFTP returns the connection's shared client, which the caller must not close. It is fast through
// File.WriteTo and File.ReadFrom with a source of known size, or File.ReadFromWithConcurrency.
// Writes are concurrent, so a failed one may leave holes before the file's end.
func (c *Conn) SFTP(ctx context.Context) (*sftp.Client, error) {
	l := c.link
	return await(ctx, func() (*sftp.Client, error) {
		l.sftpMu.Lock()
		defer l.sftpMu.Unlock()
		if l.sftp == nil || closed(l.sftp.ended) || closed(l.done) {
			started, err := l.startSFTP(ctx)
			if err != nil {
				return nil, err
			}
			l.sftp = started
		}
		return l.sftp.client, nil
	}, nil)
}

func (l *link) startSFTP(ctx context.Context) (*sftpSession, error) {
	missing := fail(ErrNoSFTP, "%s offers no SFTP, which files need; enable the sftp Subsystem on the server, "+
		"and keep the shell's start-up files from printing", l.settings.Alias)
	s, err := l.start(ctx, func(s *Session) error { return s.request("subsystem", marshalText("sftp"), missing) })
	if err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, s.Stderr()) }()
	stop := context.AfterFunc(ctx, func() { s.Close() })
	defer stop()
	client, err := sftp.NewClientPipe(s, s, sftp.UseConcurrentReads(true), sftp.UseConcurrentWrites(true), sftp.UseFstat(true))
	if err != nil {
		s.Close()
		return nil, s.link.explain(missing)
	}
	size := sftpSafeRequest
	if _, ok := client.HasExtension("limits@openssh.com"); ok && bytes.Contains(l.client.ServerVersion(), []byte("OpenSSH")) {
		size = sftpLargeRequest
	}
	if err := errors.Join(sftp.MaxPacketUnchecked(size)(client), sftp.MaxConcurrentRequestsPerFile(sftpInFlight/size)(client)); err != nil {
		return nil, err
	}
	started := &sftpSession{client, make(chan struct{})}
	go func() {
		_ = client.Wait() // its users get the error
		close(started.ended)
		s.Close()
	}()
	return started, nil
}
