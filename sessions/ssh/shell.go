package ssh

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"hearth/sessions/sshconfig"
)

// Shell starts command on a terminal: for "" the host's RemoteCommand, or else the login shell.
// env holds NAME=VALUE. TERM always arrives, and is xterm-256color by default; servers drop most
// other names. ctx covers the start only.
func (c *Conn) Shell(ctx context.Context, size Size, env []string, command string) (*Session, error) {
	term := Term(slices.Concat(env, c.settings.SetEnv))
	const modes = "\x03\x00\x00\x00\x7f" + "\x2a\x00\x00\x00\x01" + "\x00" // VERASE is DEL, IUTF8 is on
	terminal := slices.Concat(marshalText(term), size.marshal(), marshalText(modes))
	return c.link.start(ctx, func(s *Session) error {
		noTerminal := fail(nil, "%s gives this account no terminal; see PermitTTY and the key's options on the server", c.settings.Alias)
		err := s.request("pty-req", terminal, noTerminal)
		if err != nil {
			return err
		}
		go func() { _, _ = io.Copy(io.Discard, s.Stderr()) }() // a terminal has one stream
		return c.run(s, env, cmp.Or(command, c.settings.RemoteCommand))
	})
}

// Term is the type of terminal that some variables name, or else the usual one.
func Term(env []string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, "TERM="); ok {
			return value
		}
	}
	return "xterm-256color"
}

// Exec has the login shell run command, without a terminal. ctx covers the start only.
func (c *Conn) Exec(ctx context.Context, command string) (*Session, error) {
	return c.link.start(ctx, func(s *Session) error { return c.run(s, nil, command) })
}

// StartSh starts a POSIX sh that runs what is written to the session. What the account's start-up files print is skipped.
// It fails with ErrNoShell for a forced command, which must not get a script. ctx covers the start only.
func (c *Conn) StartSh(ctx context.Context) (*Session, error) {
	const greeting = "hearth-sh\n"
	s, err := c.Exec(ctx, "echo hearth-sh; exec sh")
	if err != nil {
		return nil, err
	}
	_, err = await(ctx, func() (struct{}, error) {
		var printed []byte
		next := make([]byte, 1) // so that nothing past the greeting is taken
		for !bytes.HasSuffix(printed, []byte(greeting)) {
			if _, err := io.ReadFull(s, next); err != nil || len(printed) > maxStartupOutput {
				return struct{}{}, c.link.explain(ErrNoShell)
			}
			printed = append(printed, next[0])
		}
		return struct{}{}, nil
	}, nil)
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// run asks for no replies but the last: each would cost a round trip, and a refusal changes nothing.
func (c *Conn) run(s *Session, env []string, command string) error {
	if c.settings.ForwardAgent != "" {
		_, _ = s.channel.SendRequest("auth-agent-req@openssh.com", false, nil)
	}
	sent := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !sshconfig.Matches(name, c.settings.SendEnv)
	})
	for _, entry := range slices.Concat(sent, env, c.settings.SetEnv) {
		if name, value, _ := strings.Cut(entry, "="); name != "TERM" {
			_, _ = s.channel.SendRequest("env", false, slices.Concat(marshalText(name), marshalText(value)))
		}
	}
	if command == "" {
		return s.request("shell", nil, fail(nil, "%s gives this account no shell", c.settings.Alias))
	}
	return s.request("exec", marshalText(command), fail(nil, "%s lets this account run no commands", c.settings.Alias))
}

func marshalText(s string) []byte { return ssh.Marshal(struct{ Text string }{s}) }
