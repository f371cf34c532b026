//go:build unix

package master

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
)

// The message types.
const (
	hello        = 0x00000001
	newSession   = 0x10000002
	aliveCheck   = 0x10000004
	openForward  = 0x10000006
	closeForward = 0x10000007
	newStream    = 0x10000008
	denied       = 0x80000002
	failed       = 0x80000003
	exitMessage  = 0x80000004
	alive        = 0x80000005
	remotePort   = 0x80000007
)

const (
	protocolVersion = 4
	localForward    = 1 // the types of forward
	remoteForward   = 2
	maxMessage      = 256 << 10
	// greetingLimit is how long a master may take to greet, which needs no network.
	greetingLimit = 10 * time.Second
)

// control is one connection to a master's socket.
type control struct{ *net.UnixConn }

// message is a reply. Those that we read start with two numbers at most.
type message struct{ kind, first, second uint32 }

// connect greets the master, and returns its process id too.
func connect(ctx context.Context, socket string) (_ control, pid int, _ error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return control{}, 0, err
	}
	c := control{conn.(*net.UnixConn)}
	limited, cancel := context.WithTimeout(ctx, greetingLimit)
	defer cancel()
	stop := context.AfterFunc(limited, func() { c.Close() })
	pid, err = c.greet()
	if !stop() || err != nil {
		c.Close()
		return control{}, 0, errors.Join(err, limited.Err())
	}
	return c, pid, nil
}

func (c control) greet() (pid int, _ error) {
	if err := c.send(ssh.Marshal(struct{ Kind, Version uint32 }{hello, protocolVersion})); err != nil {
		return 0, err
	}
	if err := c.send(ssh.Marshal(struct{ Kind, Request uint32 }{aliveCheck, 0})); err != nil {
		return 0, err
	}
	greeting, err := c.receive()
	if err != nil {
		return 0, err
	}
	if greeting.kind != hello || greeting.first != protocolVersion {
		return 0, fmt.Errorf("it does not speak version %d of the protocol", protocolVersion)
	}
	reply, err := c.receive()
	if err == nil && reply.kind != alive {
		err = errors.New("it does not say that it is alive")
	}
	return int(reply.second), err
}

// ask sends a request with the files that it hands over, and returns the reply unless that is a refusal.
func (c control) ask(request []byte, files ...*os.File) (message, error) {
	if err := c.send(request); err != nil {
		return message{}, err
	}
	for _, file := range files {
		if err := c.sendFile(file); err != nil {
			return message{}, err
		}
	}
	reply, err := c.receive()
	if err == nil && (reply.kind == denied || reply.kind == failed) {
		err = ErrRefused
	}
	return reply, err
}

// drain closes the connection once the master has, or after a limit.
func (c control) drain(limit time.Duration) {
	if c.SetReadDeadline(time.Now().Add(limit)) == nil {
		_, _ = io.Copy(io.Discard, c) // the close or the deadline ends it
	}
	c.Close()
}

func (c control) send(body []byte) error {
	_, err := c.Write(ssh.Marshal(struct{ Body []byte }{body}))
	return err
}

func (c control) sendFile(file *os.File) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) { _, _, sendErr = c.WriteMsgUnix([]byte{0}, syscall.UnixRights(int(fd)), nil) })
	return errors.Join(err, sendErr)
}

func (c control) receive() (message, error) {
	var size uint32
	if err := binary.Read(c, binary.BigEndian, &size); err != nil {
		return message{}, err
	}
	if size > maxMessage {
		return message{}, errors.New("it sent a message that is too long")
	}
	body := make([]byte, max(size, 12))
	_, err := io.ReadFull(c, body[:size])
	number := binary.BigEndian.Uint32
	return message{number(body), number(body[4:]), number(body[8:])}, err
}
