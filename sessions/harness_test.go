package sessions

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hearth/internal/ask"
	"hearth/sessions/hosts"
	"hearth/sessions/typedssh"
	"hearth/store"
	"hearth/store/vault"
	"hearth/vt"
)

func TestMain(m *testing.M) {
	if typedssh.Invoked(os.Args) {
		os.Exit(typedssh.Run(os.Args))
	}
	// Under nohup the shells would ignore these too. The program handles them anyway.
	for _, s := range []os.Signal{syscall.SIGHUP, os.Interrupt} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	m.Run()
}

// user drives a real program in a pane.
type user struct {
	*Pane
	t       testing.TB
	home    string
	events  []Event
	prompt  string
	runs    int
	asked   []ask.Question
	prompts int // on the screen at the last seePrompt
}

func (*user) Output() {}
func (*user) Events() {}

// startFiles give every shell the prompt "ready> ", in its own way.
var startFiles = map[string]string{
	".bashrc": "PROMPT_COMMAND='PS1=\"[$?]\\nready> \"'\nalias mine='echo from rc'\n",
	".zshrc":  "PS1=$'[%?]\\nready> '\nalias mine='echo from rc'\nbindkey -e\n",
	".config/fish/config.fish": "set fish_greeting\nset fish_autosuggestion_enabled 0\n" +
		"function fish_prompt; echo \"[$status]\"; echo -n 'ready> '; end\nalias mine 'echo from rc'\n",
	".shrc": "PS1='ready> '\n",
	// Its presence keeps fish from parsing every manual page.
	".local/share/fish/generated_completions/.keep": "",
}

func start(t *testing.T, program ...string) *user {
	t.Helper()
	return startCalled(t, AgentCommand{}, program...)
}

func startCalled(t *testing.T, agent AgentCommand, program ...string) *user {
	t.Helper()
	return startWith(t, Spec{Program: program, Agent: agent, ScriptDir: t.TempDir()})
}

func startWith(t testing.TB, spec Spec) *user {
	t.Helper()
	if _, err := exec.LookPath(spec.Program[0]); err != nil {
		t.Fatalf("%v; `make test` installs it", err)
	}
	u := &user{t: t, home: t.TempDir(), prompt: "ready>"}
	for name, text := range startFiles {
		u.write(name, text)
	}
	for name, value := range map[string]string{
		"HOME": u.home, "ENV": u.home + "/.shrc", "LC_ALL": "C.UTF-8", "XDG_CONFIG_HOME": "",
		"XDG_DATA_HOME": "", "ZDOTDIR": "", "TMUX_TMPDIR": u.home, "HISTFILE": os.DevNull,
	} {
		t.Setenv(name, value)
		if value == "" {
			os.Unsetenv(name)
		}
	}
	records := store.New(t.TempDir())
	spec.Dir = u.home
	spec.Cols = 80
	spec.Rows = 24
	spec.Options = vt.Options{Scrollback: 1000}
	spec.Hosts = hosts.NewStore(records, vault.New(records))
	spec.Self, _ = os.Executable()
	u.Pane = Start(spec, u)
	t.Cleanup(func() {
		u.Close()
		<-u.done
		records.Close()
	})
	return u
}

func (u *user) write(name, text string) {
	path := filepath.Join(u.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		u.t.Fatal(err)
	}
}

// keys types text; \r is Enter, \b Backspace and \x1b Escape.
func (u *user) keys(text string) {
	for _, r := range text {
		switch r {
		case '\r', '\x1b':
			u.Press(vt.Key{Code: r})
		case '\b':
			u.Press(vt.Key{Code: vt.KeyBackspace})
		default:
			u.Press(vt.Key{Code: r, Text: string(r)})
		}
	}
}

func (u *user) ctrl(letter rune) { u.Press(ctrl(letter)) }

func (u *user) screen() (text string) {
	u.With(func(term *vt.Terminal) { text = strings.TrimRight(term.ScreenText(), "\n") })
	return text
}

func (u *user) await(what string, done func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("no %s; the screen is:\n%s", what, u.screen())
		}
	}
}

func (u *user) see(text string) {
	u.t.Helper()
	u.await(text, func() bool { return strings.Contains(u.screen(), text) })
}

func (u *user) seePrompt() {
	u.t.Helper()
	u.await("prompt", func() bool { return strings.HasSuffix(u.screen(), u.prompt) })
	u.prompts = strings.Count(u.screen(), u.prompt)
}

// next returns the next event of a type, and drops those of others before it.
func next[E Event](u *user) (event E) {
	u.t.Helper()
	u.await("event", func() (found bool) {
		for u.events = append(u.events, u.TakeEvents()...); len(u.events) > 0 && !found; u.events = u.events[1:] {
			event, found = u.events[0].(E)
		}
		return found
	})
	return event
}
