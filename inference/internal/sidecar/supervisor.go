package sidecar

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"hearth/internal/localsock"
)

const (
	supervisorName = "hearth-sidecar"
	loadWait       = 5 * time.Minute
)

// Starting the supervisor from init lets every program that links this package, tests included, act as its own
// supervisor. It also keeps the supervisor on the main thread, which matters because the server's parent-death signal
// is tied to a thread.
func init() {
	if len(os.Args) == 1 && os.Args[0] == supervisorName {
		supervise()
		os.Exit(0)
	}
}

// user is the supervisor's end of a connection.
type user struct {
	verb string
	from io.Reader
	to   io.WriteCloser
	// served says that the user has the server's address, and is only notified when the server ends.
	served bool
}

// supervisor is used by one goroutine; the others only send on its channels.
type supervisor struct {
	spec         Spec
	log          *logFile
	users        map[*user]bool
	joined, left chan *user

	server *server // nil while it sleeps
	state  State
	// timer ends the wait for the model, or the time for which it may idle.
	timer <-chan time.Time
}

func supervise() {
	signal.Ignore(syscall.SIGPIPE) // the first user may die before the others
	s := supervisor{users: map[*user]bool{}, joined: make(chan *user), left: make(chan *user)}
	if json.NewDecoder(os.Stdin).Decode(&s.spec) != nil {
		return
	}
	s.keep(&user{verb: verbHold, from: os.Stdin, to: os.Stdout})
	lock := flock.New(s.spec.file(".lock"))
	last := notice{Status: Status{Spec: s.spec, State: taken}}
	held, err := lock.TryLock()
	if held {
		forgetFailures(s.spec)
		last.State, err = Stopped, s.run()
	}
	if err != nil {
		last.State, last.Error = Failed, err.Error()+logTail(s.spec.file(".log"))
		last.record()
	}
	_ = lock.Unlock() // exiting unlocks it too
	for u := range s.users {
		u.tell(last)
	}
}

// run returns nil once the last user has left or a stop is due, or else why the server is gone.
func (s *supervisor) run() (err error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if s.log, err = createLog(s.spec.file(".log")); err != nil {
		return err
	}
	defer localsock.Release(s.spec.file(".sock"))
	defer localsock.Release(s.spec.file(".lease"))
	listener, err := localsock.Listen(s.spec.file(".lease"))
	if err != nil {
		return err
	}
	defer listener.Close()
	go s.accept(listener)
	defer s.sleep()

	for err = s.wake(); err == nil; {
		var stages <-chan State
		var exited <-chan struct{}
		if s.server != nil {
			stages, exited = s.server.stages, s.server.exited
		}
		select {
		case u := <-s.joined:
			err = s.admit(u)
		case u := <-s.left:
			// The last user's side stays open until the server is gone.
			delete(s.users, u)
			if s.count(verbHold)+s.count(verbUse) == 0 {
				return nil
			}
			u.to.Close()
			s.resetIdleTimer()
		case s.state = <-stages:
			s.resetIdleTimer()
			s.announce()
		case <-s.timer:
			if s.state != Ready {
				return fmt.Errorf("%s did not load %s within %v; try a smaller model", s.spec.Server(), s.spec.Model, loadWait)
			}
			s.sleep()
		case <-signals:
			return nil
		case <-s.log.threadDied:
			time.Sleep(100 * time.Millisecond) // the cause follows in the log
			return s.lost("an exception")
		case <-exited:
			ended := s.server.cmd.ProcessState
			if advice := StartAdvice(ended.ExitCode(), logTail(s.spec.file(".log"))); advice != "" && s.state != Ready {
				return fmt.Errorf("%s could not start (%s); %s", s.spec.Server(), ended, advice)
			}
			return s.lost(ended.String())
		}
		if s.count(verbStop) > 0 && s.count(verbUse) == 0 {
			break
		}
	}
	return err
}

func (s *supervisor) lost(how string) error {
	if s.state != Ready {
		return fmt.Errorf("%s could not load %s (%s); check the free memory, the file, and that %[1]s is recent",
			s.spec.Server(), s.spec.Model, how)
	}
	return fmt.Errorf("%s stopped (%s); the next request starts it again", s.spec.Server(), how)
}

func (s *supervisor) wake() (err error) {
	if s.server, err = startServer(s.spec, s.log); err == nil {
		s.state, s.timer = Starting, time.After(loadWait)
		s.announce()
	}
	return err
}

// sleep ends the program, which unlike its own idle mode frees the GPU too.
func (s *supervisor) sleep() {
	if s.server != nil {
		s.server.end()
	}
	s.server = nil
	s.state = Sleeping
	s.timer = nil
}

// resetIdleTimer restarts the idle timer, unless a request is in flight.
func (s *supervisor) resetIdleTimer() {
	if s.state != Ready {
		return
	}
	s.timer = nil
	if s.spec.Idle > 0 && s.count(verbUse) == 0 {
		s.timer = time.After(s.spec.Idle)
	}
}

func (s *supervisor) count(verb string) (n int) {
	for u := range s.users {
		if u.verb == verb {
			n++
		}
	}
	return n
}

func (s *supervisor) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(50 * time.Millisecond)
			continue
		}
		go func() {
			verb, _ := bufio.NewReader(io.LimitReader(conn, 16)).ReadString('\n')
			s.joined <- &user{verb: strings.TrimSpace(verb), from: conn, to: conn}
		}()
	}
}

func (s *supervisor) admit(u *user) error {
	switch u.verb {
	case verbStop:
		s.keep(u)
		return nil
	case verbHold, verbUse:
		s.keep(u)
		if s.server == nil {
			return s.wake()
		}
		s.resetIdleTimer()
		s.inform(u)
		return nil
	case verbSleep:
		if s.state == Ready && s.count(verbUse) == 0 {
			s.sleep()
		}
	}
	status := Status{Spec: s.spec, State: s.state}
	if s.state == Ready && s.count(verbUse) > 0 {
		status.State = Busy
	}
	u.tell(notice{Status: status})
	u.to.Close()
	return nil
}

func (s *supervisor) keep(u *user) {
	s.users[u] = true
	go func() {
		_, _ = io.Copy(io.Discard, u.from) // any end of input ends the lease
		s.left <- u
	}()
}

func (s *supervisor) announce() {
	for u := range s.users {
		s.inform(u)
	}
}

func (s *supervisor) inform(u *user) {
	if !u.served && u.verb != verbStop {
		u.served = s.state == Ready
		u.tell(notice{Status{State: s.state}, s.server.Address})
	}
}

func (u *user) tell(n notice) {
	_ = json.NewEncoder(u.to).Encode(n) // a dead user is noticed by its reader
}
