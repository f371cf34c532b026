//go:build unix

package app

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hearth/sessions"
	"hearth/store/config"
	"hearth/store/layoutfile"
	"hearth/vt"
)

// fakeWindow has one real pane, whose program writes nothing, and no display.
type fakeWindow struct {
	plan    Plan
	id      string
	session *sessions.Pane
	started chan struct{}
	closed  chan struct{}
	once    sync.Once
}

func (w *fakeWindow) Run(drawn func()) error {
	drawn()
	<-w.closed
	return nil
}

func (w *fakeWindow) Handle(Event)         {}
func (w *fakeWindow) Close()               { w.once.Do(func() { close(w.closed) }) }
func (w *fakeWindow) Release()             { w.session.Close() }
func (w *fakeWindow) Terminals() Terminals { return Terminals{w.id: w.session} }
func (w *fakeWindow) Output()              {}

func (w *fakeWindow) Events() {
	select {
	case w.started <- struct{}{}:
	default:
	}
}

func (w *fakeWindow) Describe(bool) layoutfile.Window {
	return layoutfile.Window{Tabs: []layoutfile.Tab{{Name: "kept", Panes: layoutfile.Node{ID: w.id}}}}
}

func (w *fakeWindow) print(text string) {
	w.session.Print([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
}

func (w *fakeWindow) text() (text string) {
	w.session.With(func(term *vt.Terminal) { text = term.Backlog(1<<20, 1<<30) })
	return text
}

// computer starts Hearth again and again in one home.
type computer struct {
	t       *testing.T
	options Options
	opened  chan *fakeWindow
}

func newComputer(t *testing.T) *computer {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "no-bus"))
	t.Chdir(home)
	answerTimeout = time.Hour
	c := &computer{t: t, opened: make(chan *fakeWindow, 10)}
	c.options.Dirs = config.DirsUnder(home)
	c.options.Source.Path = filepath.Join(home, "config.toml")
	c.configure("")
	return c
}

func (c *computer) configure(text string) {
	if err := os.WriteFile(c.options.Source.Path, []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
	c.options.Settings = c.options.Source.Load()
}

func (c *computer) newWindow(a *App, plan Plan) Window {
	w := &fakeWindow{plan: plan, id: plan.Layout.Tabs[0].Panes.ID, started: make(chan struct{}, 1), closed: make(chan struct{})}
	spec := sessions.Spec{Program: []string{"cat"}, Cols: 40, Rows: 10, Options: vt.Options{Scrollback: 100_000}}
	if w.id == "" {
		w.id = layoutfile.NewPaneID()
	} else {
		spec.Earlier = a.EarlierOutput(w.id)
	}
	w.session = sessions.Start(spec, w)
	c.opened <- w
	return w
}

// start runs Hearth. quit ends it as a signal does, and wait returns once it has ended.
func (c *computer) start() (quit, wait func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	ended, options := make(chan struct{}), c.options
	go func() {
		defer close(ended)
		if result := Run(ctx, options, c.newWindow); result.Err != nil {
			c.t.Error(result.Err)
		}
	}()
	wait = func() { <-ended }
	c.t.Cleanup(wait)
	return func() { cancel(); wait() }, wait
}

// nextWindow waits for a window, and for its program to start.
func (c *computer) nextWindow() *fakeWindow {
	w := <-c.opened
	<-w.started
	return w
}

// restart shows output in a first start, and returns what the next start shows.
func (c *computer) restart(output string) string {
	quit, _ := c.start()
	c.nextWindow().print(output)
	quit()
	quit, _ = c.start()
	defer quit()
	return c.nextWindow().text()
}

// stored is the content of all files of scrollback, which must be private.
func (c *computer) stored() (all string) {
	_ = filepath.Walk(filepath.Join(c.options.Dirs.Data, "scrollback"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			c.t.Errorf("%s has the mode %v", path, info.Mode())
		}
		data, _ := os.ReadFile(path)
		all += string(data)
		return err // there may be no folder
	})
	return all
}

func TestScrollbackComesBackInColourAndMasked(t *testing.T) {
	c := newComputer(t)
	t.Setenv("DEPLOY_TOKEN", "zq81Lm0vXw55Tr")
	c.configure("[privacy]\nmask_pattern = 'ACME-[0-9]+'\n")
	secrets := []string{"k3Jd92mQx7Lp0aZs", "zq81Lm0vXw55Tr", "ACME-4711", "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU"}
	got := c.restart("\x1b[32mbuild passed\x1b[m\n" +
		"it is k3Jd92mQx7Lp0aZs\n" +
		"a line that wraps within its \x1b[31mDB_PASSWORD\x1b[m=k3Jd92\x1b[1mmQx7Lp0aZs\x1b[m\n" +
		"zq81Lm0vXw55Tr ACME-4711\n" +
		"-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU\n-----END OPENSSH PRIVATE KEY-----\n")
	if !strings.HasPrefix(got, "\x1b[0;32mbuild passed\x1b[m\nit is ***\n") || strings.Count(got, restoredMark) != 1 {
		t.Errorf("the pane shows %q", got)
	}
	for _, secret := range secrets {
		if stored := c.stored(); strings.Contains(stored, secret[len(secret)-8:]) {
			t.Errorf("%s is in %q", secret, stored)
		}
	}
	if again := c.restart(""); strings.Count(again, restoredMark) != 1 || !strings.Contains(again, "build passed") {
		t.Errorf("after idle restarts the pane shows %q", again)
	}
}

func TestOnlyTheEndOfALongScrollbackIsSaved(t *testing.T) {
	for _, width := range []int{1, 300} {
		c := newComputer(t)
		var output strings.Builder
		for i := range maxSavedLines + 1000 {
			fmt.Fprintln(&output, strings.Repeat("-", width), i)
		}
		c.restart(output.String())
		stored := c.stored()
		lines := strings.Count(stored, "\n")
		full := lines == maxSavedLines || len(stored) > layoutfile.MaxScrollback-400
		if !full || lines > maxSavedLines || len(stored) > layoutfile.MaxScrollback || !strings.HasSuffix(output.String(), "\n"+stored) {
			t.Errorf("%d lines of %d bytes are stored", lines, len(stored))
		}
	}
}

func TestTurningRestoringOffDeletesTheScrollback(t *testing.T) {
	for _, setting := range []string{"restore_scrollback", "restore_layout"} {
		c := newComputer(t)
		c.restart("old\n")
		c.configure("[window]\n" + setting + " = false\n")
		if shown := c.restart("new\n"); shown != "" || c.stored() != "" {
			t.Errorf("without %s, %q is shown and %q stored", setting, shown, c.stored())
		}
	}
}

func TestUnreadableSettingsNeitherAddToTheScrollbackNorDeleteIt(t *testing.T) {
	c := newComputer(t)
	c.restart("old\n")
	c.configure("[window\nrestore_scrollback = false\n")
	c.restart("new\n")
	if stored := c.stored(); stored != "old\n" {
		t.Errorf("%q is stored", stored)
	}
}

func TestASecondStartOpensAWindowInTheFirstProcessAndBothComeBack(t *testing.T) {
	c := newComputer(t)
	quit, _ := c.start()
	first := c.nextWindow()
	t.Setenv("VIRTUAL_ENV", "/venv/caf\xe9")
	_, waitForSecond := c.start()
	second := c.nextWindow()
	if !slices.Contains(second.plan.Env, "VIRTUAL_ENV=/venv/caf\xe9") {
		t.Errorf("the second window has the environment %q", second.plan.Env)
	}
	first.print("first\n")
	second.print("second\n")
	quit()
	waitForSecond()

	quit, _ = c.start()
	defer quit()
	for _, want := range []string{"first\n", "second\n"} {
		if got := c.nextWindow().text(); !strings.HasPrefix(got, want) {
			t.Errorf("a window shows %q, want %q", got, want)
		}
	}
}

func TestAStartOnAnotherDisplayOrWithOptionsHasItsOwnProcess(t *testing.T) {
	for name, change := range map[string]func(*computer){
		"display": func(c *computer) { c.t.Setenv("DISPLAY", ":other") },
		"option":  func(c *computer) { c.options.Source.Overrides = []string{"font.size=20"} },
	} {
		c := newComputer(t)
		quitFirst, _ := c.start()
		c.nextWindow()
		change(c)
		quitSecond, _ := c.start()
		if c.nextWindow().plan.Env != nil {
			t.Errorf("with another %s, the first process opened the window", name)
		}
		quitSecond()
		quitFirst()
	}
}

func TestOnlyWindowsThatCloseTogetherAreRestored(t *testing.T) {
	k := layoutKeeper{app: new(App), file: new(layoutfile.File)}
	session := new(sessions.Pane)
	start := time.Now()
	for id, after := range []time.Duration{0, time.Minute, time.Minute + 2*time.Second} {
		k.noteClosed(&fakeWindow{id: fmt.Sprint(id), session: session}, start.Add(after))
	}
	if len(k.closed) != 2 || k.closed[0].terminals["1"] == nil {
		t.Errorf("these are kept: %+v", k.closed)
	}
}
