package sidecar

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"hearth/inference/internal/transport"
	"hearth/internal/localsock"
)

const (
	supervisorName = "hearth-sidecar"
	loadWait       = 5 * time.Minute
)

// Branching off here makes every program that links this package its own
// supervisor, tests included. It also holds the main thread, on whose life the
// server's parent-death signal depends.
func init() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise()
		os.Exit(0)
	}
}

// user is the supervisor's end of a lease.
type user struct {
	from io.Reader
	to   io.WriteCloser
}

// supervisor is used by one goroutine; the others only send on its channels.
type supervisor struct {
	spec         Spec
	users        map[*user]bool
	joined, left chan *user
	latest       notice
}

func supervise() {
	signal.Ignore(syscall.SIGPIPE) // the first user may die before the others
	s := supervisor{users: map[*user]bool{}, joined: make(chan *user), left: make(chan *user)}
	if json.NewDecoder(os.Stdin).Decode(&s.spec) != nil {
		return
	}
	s.admit(&user{os.Stdin, os.Stdout})
	lock := flock.New(s.spec.file(".lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		s.announce(notice{State: stateTaken})
		return
	}
	if err == nil {
		if err = s.run(); err != nil {
			err = fmt.Errorf("%w%s", err, logTail(s.spec.file(".log")))
		}
		err = errors.Join(err, lock.Unlock())
	}
	if err != nil {
		s.announce(notice{State: stateFailed, Error: err.Error()})
	}
}

// run returns nil once the last user has left, or else why the server is gone.
func (s *supervisor) run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	log, err := createLog(s.spec.file(".log"))
	if err != nil {
		return err
	}
	defer localsock.Release(s.spec.file(".sock"))
	defer localsock.Release(s.spec.file(".lease"))
	socket, err := localsock.Reserve(s.spec.file(".sock"))
	if err != nil {
		return err
	}
	listener, err := localsock.Listen(s.spec.file(".lease"))
	if err != nil {
		return err
	}
	defer listener.Close()
	go s.accept(listener)

	key := rand.Text()
	server := exec.Command(s.spec.Program, s.spec.args(socket)...)
	// The flag against the web page was renamed; an unknown variable does no harm.
	server.Env = append(environment(), "LLAMA_API_KEY="+key, "LLAMA_ARG_UI=false", "LLAMA_ARG_WEBUI=false")
	server.Stdout, server.Stderr, server.SysProcAttr, server.WaitDelay = log, log, tethered(), 200*time.Millisecond
	if err := server.Start(); err != nil {
		return fmt.Errorf("cannot start llama-server (%w); install it again", err)
	}
	exited, ready := make(chan struct{}), make(chan struct{})
	go func() {
		_ = server.Wait() // ProcessState has the outcome
		close(exited)
	}()
	defer func() {
		kill(server.Process)
		<-exited
	}()
	go awaitHealth(ctx, socket, ready)

	s.announce(notice{State: stateLoading})
	for timeout := time.After(loadWait); ; {
		select {
		case u := <-s.joined:
			s.admit(u)
		case u := <-s.left:
			// The last user's side stays open until the server is gone.
			if delete(s.users, u); len(s.users) == 0 {
				return nil
			}
			u.to.Close()
		case <-ready:
			ready, timeout = nil, nil
			s.announce(notice{State: stateReady, Socket: socket, Key: key})
		case <-timeout:
			return fmt.Errorf("llama-server did not load %s within %v; try a smaller model", s.spec.Model, loadWait)
		case <-ctx.Done():
			return errors.New("llama-server was told to stop; the next request starts it again")
		case <-exited:
			if ready != nil {
				return fmt.Errorf("llama-server could not load %s (%v); check the free memory, the file, and that llama.cpp is recent", s.spec.Model, server.ProcessState)
			}
			return fmt.Errorf("llama-server stopped (%v); the next request starts it again", server.ProcessState)
		}
	}
}

func (s *supervisor) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		s.joined <- &user{conn, conn}
	}
}

func (s *supervisor) admit(u *user) {
	s.users[u] = true
	if s.latest.State != "" {
		u.tell(s.latest)
	}
	go func() {
		_, _ = io.Copy(io.Discard, u.from) // any end of input ends the lease
		s.left <- u
	}()
}

func (s *supervisor) announce(n notice) {
	s.latest = n
	for u := range s.users {
		u.tell(n)
	}
}

func (u *user) tell(n notice) {
	_ = json.NewEncoder(u.to).Encode(n) // a dead user is noticed by its reader
}

func awaitHealth(ctx context.Context, socket string, ready chan<- struct{}) {
	client := http.Client{Transport: transport.Unix(socket), Timeout: 5 * time.Second}
	for ; ctx.Err() == nil; time.Sleep(25 * time.Millisecond) {
		resp, err := client.Get("http://localhost/health")
		if err != nil {
			continue
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			close(ready)
			return
		}
	}
}
