package ssh

import (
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
	term := "xterm-256color"
	for _, entry := range slices.Concat(env, c.settings.SetEnv) {
		if value, ok := strings.CutPrefix(entry, "TERM="); ok {
			term = value
		}
	}
	const modes = "\x03\x00\x00\x00\x7f" + "\x2a\x00\x00\x00\x01" + "\x00" // VERASE is DEL, IUTF8 is on
	terminal := slices.Concat(marshalText(term), size.marshal(), marshalText(modes))
	return c.link.start(ctx, func(s *Session) error {
		err := s.request("pty-req", terminal, fail(nil, "%s gives this account no terminal; see PermitTTY and the key's options on the server", c.settings.Alias))
		if err != nil {
			return err
		}
		go func() { _, _ = io.Copy(io.Discard, s.Stderr()) }() // a terminal has one stream
		return c.run(s, env, cmp.Or(command, c.settings.RemoteCommand))
	})
}

// Exec has the login shell run command, without a terminal. ctx covers the start only.
func (c *Conn) Exec(ctx context.Context, command string) (*Session, error) {
	return c.link.start(ctx, func(s *Session) error { return c.run(s, nil, command) })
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
