package route

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"hearth/internal/ask"
	"hearth/internal/text"
	"hearth/sessions/runner"
	"hearth/sessions/runner/stream"
)

const (
	// hopLimit is how long a hop may take to reach its far side.
	hopLimit = 30 * time.Second
	// maxGreeting bounds what a hop's program may print before that.
	maxGreeting   = 64 << 10
	passwordTries = 3
)

var errPassword = errors.New("it needs a password")

// Open tries each hop in turn, starting at from, and returns the far end. It notes their Identity in r.
// Passwords are asked of the ask.Asker of ctx, and stay in memory with the hop.
func Open(ctx context.Context, from stream.Machine, r Route) (stream.Machine, error) {
	for i := range r {
		if r[i].secrets == nil { // it comes from a stored run
			r[i].secrets = &secrets{}
		}
		next := machine{near: from, hop: r[i]}
		identity, err := next.visit(ctx)
		if err != nil {
			return nil, err
		}
		if r[i].Identity != identity {
			r[i].Identity, next.hop.Identity = identity, identity
		}
		from = next
	}
	return from, nil
}

// Runner runs commands and edits files on a machine.
func Runner(m stream.Machine) runner.Runner { return runner.OverShell(commander{m}, "in "+m.Name()) }

type commander struct{ machine stream.Machine }

func (c commander) Run(ctx context.Context, command runner.Command, output io.Writer) (int, error) {
	return stream.Run(ctx, c.machine, command, output)
}

// machine is the far side of a hop. It is safe for concurrent use.
type machine struct {
	near stream.Machine
	hop  Hop
}

func (m machine) Name() string { return Describe(m.near, m.hop) }

// Describe names the place to which a hop leads from a machine.
func Describe(from stream.Machine, hop Hop) string {
	way := Route{hop}
	for m, ok := from.(machine); ok; m, ok = from.(machine) {
		way, from = slices.Insert(way, 0, m.hop), m.near
	}
	return way.Describe(from.Name())
}

// visit makes the hop once, and asks for a password if it needs one.
func (m machine) visit(ctx context.Context) (identity string, _ error) {
	question := ask.Question{
		Kind: ask.Secret, Title: "sudo password on " + m.near.Name(), Accept: "Continue",
		Text: "The agent needs it to act as " + m.hop.String() + " beside your shell. It is not stored, and the model never sees it.",
	}
	if m.hop.Kind == Su {
		question.Title = "Password of " + m.Name()
	}
	for try := 0; ; try++ {
		process, identity, err := m.enter(ctx)
		if err == nil {
			return identity, process.Close()
		}
		if !errors.Is(err, errPassword) {
			return "", err
		}
		m.hop.secrets.setPassword("")
		if try == passwordTries {
			return "", fmt.Errorf("%s refused the password %d times", m.hop.Kind, passwordTries)
		}
		answer, err := ask.From(ctx).Ask(ctx, question)
		if err != nil {
			return "", err
		}
		password, _, _ := strings.Cut(answer.Text, "\n")
		m.hop.secrets.setPassword(password)
		question.Problem = fmt.Sprintf("%s refused that password.", m.hop.Kind)
	}
}

// Start implements stream.Machine.
func (m machine) Start(ctx context.Context, command string) (stream.Process, error) {
	process, _, err := m.enter(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(process, command+"\n"); err != nil {
		process.Close()
		return nil, fmt.Errorf("%s went away: %w", m.Name(), err)
	}
	return process, nil
}

// enter starts a sh on the far side that waits for one line of command.
func (m machine) enter(ctx context.Context) (_ stream.Process, identity string, _ error) {
	near, err := m.near.Start(ctx, "exec sh")
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, hopLimit, fmt.Errorf("it did not answer in %v", hopLimit))
	defer cancel()
	defer context.AfterFunc(ctx, func() { near.Close() })()

	mark := rand.Text()
	process := &hopProcess{Process: near, output: bufio.NewReader(near)}
	_, _ = io.WriteString(near, m.script(mark)) // a failure shows as the end of the output
	identity, err = m.greet(process, mark)
	if err == nil && m.hop.Identity != "" && identity != m.hop.Identity {
		err = errors.New("that name leads to another machine or container than it did")
	}
	if err != nil {
		near.Close()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, "", fmt.Errorf("%s cannot be reached: %w", m.Name(), err)
	}
	return process, identity, nil
}

// script makes the hop. A sh may read ahead, so nothing more is written until the hop's program asks for it.
func (m machine) script(mark string) string {
	identity := "$(id -u)"
	switch {
	case m.hop.Kind == Namespace:
		identity += " $(readlink /proc/self/ns/mnt) $(ls -di /)"
	case m.hop.ChangesMachine():
		identity += " $(uname -n) $(cat /etc/machine-id)"
	}
	far := fmt.Sprintf(`{ echo; echo %s %s; } 2>/dev/null; read -r hearth_line && eval "$hearth_line"`, mark, identity)

	var script strings.Builder
	script.WriteString("{ exec 2>&1\n")
	for _, entry := range slices.Concat(m.hop.Selectors, m.hop.secrets.env) {
		script.WriteString("command export " + runner.Quote(entry) + " 2>/dev/null\n")
	}
	if !m.hop.ChangesMachine() { // only the system's programs get the password
		script.WriteString(runner.FindSystemPath + runner.UseSystemOnly)
	}
	if m.hop.Dir != "" {
		script.WriteString("cd " + runner.Quote(m.hop.Dir) + " 2>/dev/null\n")
	}
	script.WriteString("exec")
	for _, word := range m.argv(far, mark) {
		script.WriteString(" " + runner.Quote(word))
	}
	return script.String() + "\n}\n"
}

// argv is the command line that gives a script to a sh on the far side.
func (m machine) argv(script, mark string) []string {
	shell := []string{"sh", "-c", script}
	oneWord := "exec sh -c " + runner.Quote(script)
	switch m.hop.Kind {
	case Sudo:
		return append([]string{"sudo", "-k", "-S", "-H", "-p", mark + passwordPrompt, "-u", m.hop.Name, "--"}, shell...)
	case Su:
		// Only root may choose the shell, and needs to for an account that has none.
		const su = `[ "$(id -u)" = 0 ] && exec su -s /bin/sh "$0" -c "$1"; LANGUAGE=en LC_MESSAGES=C exec su "$0" -c "$1"`
		return []string{"sh", "-c", su, m.hop.Name, oneWord}
	case SSH:
		quiet := []string{"-T", "-oBatchMode=yes", "-oClearAllForwardings=yes", "-oRemoteCommand=none", "-oLogLevel=ERROR"}
		return slices.Concat(m.hop.Argv[:1], quiet, m.hop.Argv[1:], []string{oneWord})
	}
	return slices.Concat(m.hop.Argv, shell)
}

const passwordPrompt = "Password:"

// greet reads until the far side has named itself, and gives the password once if it is asked for.
func (m machine) greet(process *hopProcess, mark string) (identity string, _ error) {
	prompt := map[Kind]string{Sudo: mark + passwordPrompt, Su: passwordPrompt}[m.hop.Kind]
	var said, line strings.Builder
	for answered := false; ; {
		b, err := process.output.ReadByte()
		if err != nil || said.Len()+line.Len() > maxGreeting {
			reason := strings.TrimSpace(said.String() + line.String())
			if answered && m.hop.Kind == Su && strings.Contains(reason, "Authentication failure") {
				return "", errPassword
			}
			return "", errors.New(text.Clip(text.Line(reason), 300))
		}
		line.WriteByte(b)
		switch {
		case b == '\n':
			if identity, ok := strings.CutPrefix(line.String(), mark); ok {
				return text.Line(strings.TrimSpace(identity)), nil
			}
			said.WriteString(line.String())
			line.Reset()
		case prompt != "" && strings.HasSuffix(line.String(), prompt):
			password := m.hop.secrets.getPassword()
			if answered || password == "" {
				return "", errPassword
			}
			answered = true
			line.Reset()
			_, _ = io.WriteString(process, password+"\n") // a failure shows as the end of the output
		}
	}
}

// hopProcess is a process whose greeting has been read.
type hopProcess struct {
	stream.Process
	output *bufio.Reader
}

func (e *hopProcess) Read(p []byte) (int, error) { return e.output.Read(p) }
