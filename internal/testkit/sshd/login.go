package sshd

import (
	"bytes"
	"errors"
	"net"
	"testing"

	"golang.org/x/crypto/ssh"
)

// Login says what an in-process server asks for: each step that is set, in this order.
type Login struct {
	Key         bool   // the client's KeyFile
	Password    string // by the password method
	Interactive bool   // ask for Password by keyboard-interactive instead, as PAM does
	Code        string // a one-time code, by keyboard-interactive
	Banner      string
}

// StartLogin starts an in-process server that asks for secrets, which the real one checks only against
// system accounts. Past the login it hands every channel to a real sshd, which o describes.
func StartLogin(t testing.TB, login Login, o Options) *Server {
	t.Helper()
	behind := Start(t, Options{Shell: o.Shell, NoSFTP: o.NoSFTP, ServerConfig: o.ServerConfig})
	listener := listen(t, o.IPv6)
	s := &Server{Client: newClient(t, o, listener), Home: behind.Home}
	first := login.steps(s.Key.PublicKey())
	config := &ssh.ServerConfig{
		PublicKeyCallback: first.PublicKeyCallback, PasswordCallback: first.PasswordCallback,
		KeyboardInteractiveCallback: first.KeyboardInteractiveCallback,
		BannerCallback:              func(ssh.ConnMetadata) string { return login.Banner },
	}
	config.AddHostKey(s.HostKey)
	serve(t, listener, func(conn net.Conn, _ <-chan struct{}) {
		defer conn.Close()
		_, channels, requests, err := ssh.NewServerConn(conn, config)
		if err != nil {
			return
		}
		go ssh.DiscardRequests(requests)
		client, err := ssh.Dial("tcp", (&net.TCPAddr{IP: net.ParseIP(behind.Host), Port: behind.DirectPort}).String(), &ssh.ClientConfig{
			User: behind.User, Auth: []ssh.AuthMethod{ssh.PublicKeys(behind.Key)},
			HostKeyCallback: ssh.FixedHostKey(behind.HostKey.PublicKey()), HostKeyAlgorithms: []string{ssh.KeyAlgoED25519},
		})
		if err != nil {
			t.Error(err)
			return
		}
		defer client.Close()
		for channel := range channels {
			go handOver(channel, client)
		}
	})
	t.Cleanup(s.Proxy.Cut)
	return s
}

// steps gives the callbacks for the first step that is still open.
func (l Login) steps(key ssh.PublicKey) ssh.ServerAuthCallbacks {
	rest := l
	verdict := func(right bool) (*ssh.Permissions, error) {
		switch {
		case !right:
			return nil, errors.New("wrong")
		case rest.Password == "" && rest.Code == "":
			return &ssh.Permissions{}, nil
		}
		return nil, &ssh.PartialSuccessError{Next: rest.steps(key)}
	}
	asking := func(question, answer string) ssh.ServerAuthCallbacks {
		return ssh.ServerAuthCallbacks{
			KeyboardInteractiveCallback: func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
				answers, err := ask("", "", []string{question}, []bool{false})
				return verdict(err == nil && answers[0] == answer)
			},
		}
	}
	switch {
	case l.Key:
		rest.Key = false
		return ssh.ServerAuthCallbacks{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
			return verdict(bytes.Equal(offered.Marshal(), key.Marshal()))
		}}
	case l.Password != "":
		rest.Password = ""
		if l.Interactive {
			return asking("Password: ", l.Password)
		}
		return ssh.ServerAuthCallbacks{PasswordCallback: func(_ ssh.ConnMetadata, given []byte) (*ssh.Permissions, error) {
			return verdict(string(given) == l.Password)
		}}
	}
	rest.Code = ""
	return asking("Verification code: ", l.Code)
}
