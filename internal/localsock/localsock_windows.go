package localsock

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// All users share one space of pipe names. So a name is random, the file at path holds it, and both ends check who owns
// the pipe.
const pipePrefix = `\\.\pipe\hearth-`

func currentUser() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return user.User.Sid, nil
}

// Release removes what Listen left at path, as far as it can.
func Release(path string) { _ = os.Remove(path) }

// Listen listens at path. The caller must hold a lock that keeps others from doing so.
func Listen(path string) (net.Listener, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	id := rand.Text()
	listener, err := winio.ListenPipe(pipePrefix+id, &winio.PipeConfig{
		SecurityDescriptor: fmt.Sprintf("O:%sD:P(A;;GA;;;%[1]s)", user),
		MessageMode:        true, // for CloseWrite
		InputBufferSize:    64 << 10,
		OutputBufferSize:   64 << 10,
	})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(path, []byte(id), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Dial connects to whoever listens at path.
func Dial(path string) (Conn, error) {
	id, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	conn, err := winio.DialPipe(pipePrefix+string(id), nil)
	if err != nil {
		return nil, err
	}
	pipe, ok := conn.(interface {
		Conn
		Fd() uintptr
	})
	// After a crash the file stays, and another user could make a pipe of that name.
	if !ok || !ours(windows.Handle(pipe.Fd())) {
		return nil, errors.Join(fmt.Errorf("the pipe of %s is not this user's", path), conn.Close())
	}
	return pipe, nil
}

func ours(pipe windows.Handle) bool {
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	owner, _, err := security.Owner()
	user, userErr := currentUser()
	return err == nil && userErr == nil && owner != nil && owner.Equals(user)
}
