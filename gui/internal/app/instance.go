package app

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hearth/internal/localsock"
	"hearth/store/layoutfile"
)

// answerTimeout is how long a second process waits for the first one, before it opens a window itself. Tests raise it.
var answerTimeout = 3 * time.Second

// maxRequest is more than any system allows for an environment.
const maxRequest = 8 << 20

// windowRequest is the message that a second process sends to the running one.
// The running process answers with one byte if it opens the window, and closes the connection when that window closes.
type windowRequest struct {
	Situation string
	Grid      image.Point
	// These are bytes, since they need not be UTF-8.
	Dir []byte
	Env [][]byte
}

// sharesProcess reports whether the options can be served by a process that is already running.
func (o Options) sharesProcess() bool {
	return len(o.Program) == 0 && o.Host == "" && len(o.Source.Overrides) == 0
}

func socketPath(o Options) string { return filepath.Join(o.Dirs.Data, "run", "windows.sock") }

// environmentKey identifies what a process cannot change for a single window: the program's version, the display, the
// settings file, the user's groups, and on Linux the container. Windows share a process only if all of these are equal.
func environmentKey(o Options) string {
	program, _ := os.Executable()
	var built time.Time
	if info, err := os.Stat(program); err == nil {
		built = info.ModTime()
	}
	groups, _ := os.Getgroups()
	facts := []string{program, built.UTC().String(), o.Source.Path, fmt.Sprint(os.Getuid(), os.Getgid(), groups)}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "HEARTH_RENDERER"} {
		facts = append(facts, os.Getenv(name))
	}
	for _, kind := range []string{"mnt", "net"} {
		namespace, _ := os.Readlink("/proc/self/ns/" + kind)
		facts = append(facts, namespace)
	}
	return fmt.Sprintf("%q", facts)
}

// askRunningApp asks the running process to open a window, and reports whether it did.
// If so, it blocks until that window has closed or ctx ends, as a process of its own would.
func askRunningApp(ctx context.Context, o Options) (opened bool) {
	conn, err := localsock.Dial(socketPath(o))
	if err != nil {
		return false
	}
	defer conn.Close()
	here, _ := os.Getwd()
	request := windowRequest{Situation: environmentKey(o), Grid: o.Grid, Dir: []byte(here)}
	for _, variable := range os.Environ() {
		request.Env = append(request.Env, []byte(variable))
	}
	_ = conn.SetDeadline(time.Now().Add(answerTimeout)) // a closed connection fails below
	if json.NewEncoder(conn).Encode(request) != nil {
		return false
	}
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return false
	}
	_ = conn.SetDeadline(time.Time{})
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	defer stop()
	_, _ = io.Copy(io.Discard, conn) // EOF or an error both mean that the window has closed
	return true
}

// instanceServer opens windows for later starts of Hearth.
type instanceServer struct {
	app            *App
	environmentKey string
	path           string
	lock           *flock.Flock
	listener       net.Listener // nil unless this process is the server
	// waiting holds the connection of the process that asked for each window.
	waiting map[Window]net.Conn
}

// listen does nothing if another process is the server, or if the socket cannot be created.
// Without a server, each start of Hearth is a process of its own.
func (s *instanceServer) listen(a *App, o Options) {
	path := socketPath(o)
	*s = instanceServer{
		app:            a,
		environmentKey: environmentKey(o),
		path:           path,
		lock:           flock.New(path + ".lock"),
		waiting:        map[Window]net.Conn{},
	}
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if locked, _ := s.lock.TryLock(); !locked {
		return
	}
	listener, err := localsock.Listen(path)
	if err != nil {
		s.lock.Close()
		return
	}
	s.listener = listener
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.receive(conn)
		}
	}()
}

// receive runs without the lock.
func (s *instanceServer) receive(conn net.Conn) {
	var request windowRequest
	if json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&request) != nil || request.Situation != s.environmentKey {
		conn.Close()
		return
	}
	s.app.post(func() { s.open(request, conn) })
}

func (s *instanceServer) open(request windowRequest, conn net.Conn) {
	if s.app.quitting || len(s.app.windows) == 0 {
		// Close the connection only at exit, so that the sender finds the layout file unlocked.
		context.AfterFunc(s.app.Context, func() { conn.Close() })
		return
	}
	if _, err := conn.Write([]byte{1}); err != nil { // the sender has given up, and opens its own
		conn.Close()
		return
	}
	plan := Plan{Grid: request.Grid, Layout: s.app.windows[len(s.app.windows)-1].Describe(false)}
	plan.Layout.Tabs, plan.Layout.Current = []layoutfile.Tab{ShellTab(string(request.Dir))}, 0
	for _, variable := range request.Env {
		plan.Env = append(plan.Env, string(variable))
	}
	s.waiting[s.app.Open(plan)] = conn
}

// noteClosed closes the connection of the process that asked for a window, so that it can exit.
func (s *instanceServer) noteClosed(w Window) {
	if conn := s.waiting[w]; conn != nil {
		conn.Close()
		delete(s.waiting, w)
	}
}

func (s *instanceServer) close() {
	if s.listener != nil {
		s.listener.Close()
		localsock.Release(s.path)
		s.lock.Close()
	}
}
