package hosts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/internal/ask"
	"hearth/sessions/internal/netwatch"
	"hearth/sessions/internal/relink"
	"hearth/sessions/ssh"
	"hearth/sessions/sshconfig"
	"hearth/sessions/tunnel"
)

// typedPrefix starts the name under which a typed ssh has its tunnels, apart from those of a host with the same name.
const typedPrefix = "typed: ssh "

// TunnelHost is the name of the target in [Store.Tunnels].
func (t Target) TunnelHost() string {
	if t.CommandLine == nil {
		return t.Name
	}
	return typedPrefix + strings.Join(slices.DeleteFunc(slices.Clone(t.CommandLine), func(word string) bool { return word == "--" }), " ")
}

func (t Target) tunnelConfig() tunnel.Config {
	return tunnel.Config{Forwards: t.Settings.Forwards, Read: t.resolved}
}

// attachTunnels opens the target's tunnels, unless they are open.
func (b *Store) attachTunnels(ctx context.Context, t Target, conn *ssh.Conn) error {
	user := ask.From(ctx)
	for _, s := range b.Tunnels.Attach(ctx, t.TunnelHost(), conn, t.tunnelConfig()) {
		problem := fmt.Sprintf("%s forward %s failed: %s", s.Forward.Kind, s.Forward, s.Problem)
		switch {
		case s.State == tunnel.Open && s.Forward.Kind == sshconfig.Remote && s.Forward.Listen.Port == 0 && s.Port != 0:
			user.Notice(fmt.Sprintf("The remote forward %s listens on port %d.", s.Forward, s.Port))
		case s.State != tunnel.Failed, conn.Borrowed(): // a borrowed connection's master already has the forwards of the ssh config
		case t.Settings.ExitOnForwardFailure && s.Configured:
			return errors.Join(conn.Err(), errors.New("the "+problem))
		default:
			user.Notice("The " + problem + ".")
		}
	}
	return context.Cause(ctx)
}

// UpdateTunnels rereads the settings of the hosts in use, and opens and closes tunnels to match.
func (b *Store) UpdateTunnels(ctx context.Context) {
	for _, name := range b.Tunnels.Hosts() {
		if strings.HasPrefix(name, typedPrefix) {
			continue
		}
		if t, err := b.Resolve(ctx, b.PresentName(name)); err == nil { // otherwise its next login reports the error
			b.Tunnels.Configure(name, t.tunnelConfig())
		}
	}
}

func (h *Host) forwardsOf(kind sshconfig.ForwardKind) *[]string {
	switch kind {
	case sshconfig.Local:
		return &h.LocalForwards
	case sshconfig.Remote:
		return &h.RemoteForwards
	}
	return &h.DynamicForwards
}

// indexOf returns where the host has a forward in the list of its kind, or -1.
func (h *Host) indexOf(f sshconfig.Forward) int {
	return slices.IndexFunc(*h.forwardsOf(f.Kind), func(spec string) bool {
		saved, err := sshconfig.ParseForward(f.Kind, spec)
		return err == nil && saved == f
	})
}

// SaveForward keeps a forward with a host. A host that is not saved yet becomes a saved one.
func (b *Store) SaveForward(ctx context.Context, name string, f sshconfig.Forward) error {
	if strings.HasPrefix(name, typedPrefix) {
		return errors.New("a typed ssh has no saved host to keep it with")
	}
	h, former, err := b.FindOrDraft(b.PresentName(name))
	if err != nil {
		return err
	}
	if list := h.forwardsOf(f.Kind); h.indexOf(f) < 0 {
		*list = append(*list, f.String())
	}
	_, err = b.Save(h, former)
	b.UpdateTunnels(ctx)
	return err
}

// ErrInSSHConfig says that a forward is not Hearth's to change.
var ErrInSSHConfig = errors.New("this forward is in the ssh config, which Hearth does not change; stop it here, or edit that file")

// RemoveTunnel closes a tunnel, and takes it out of its saved host.
func (b *Store) RemoveTunnel(s tunnel.Status) error {
	if s.Configured {
		h, err := b.LookUp(b.PresentName(s.Host))
		i := h.indexOf(s.Forward)
		if err != nil && !errors.Is(err, ErrNotSaved) {
			return err
		}
		if i < 0 {
			return ErrInSSHConfig
		}
		if h, err = b.Find(h.Name); err != nil { // without the user and port that the name may add
			return err
		}
		list := h.forwardsOf(s.Forward.Kind)
		*list = slices.Delete(*list, i, i+1)
		if _, err := b.Save(h, h.Name); err != nil {
			return err
		}
	}
	b.Tunnels.Remove(s.Host, s.Forward)
	return nil
}

// KeepConnected holds a connection to a host, and so its tunnels, until ctx ends or a login is refused. It logs in again
// when the link drops. report gets nil after each login, and the cause of each loss.
func (b *Store) KeepConnected(ctx context.Context, name string, report func(error)) error {
	if strings.HasPrefix(name, typedPrefix) {
		return errors.New("this tunnel opens when you type its ssh command again")
	}
	changes, stop := netwatch.Watch()
	defer stop()
	var pause time.Duration
	for connected := false; ; {
		began := time.Now()
		err := b.holdOnce(ctx, name, func() {
			connected = true
			report(nil)
		})
		if ctx.Err() != nil || !connected || !ssh.Retryable(err) {
			return err
		}
		report(err)
		if errors.Is(err, ssh.ErrLost) && time.Since(began) > relink.LongestPause {
			pause = 0
		}
		pause = relink.NextPause(pause)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changes:
		case <-time.After(pause):
		}
	}
}

func (b *Store) holdOnce(ctx context.Context, name string, connected func()) error {
	t, err := b.Resolve(ctx, b.PresentName(name))
	if err != nil {
		return err
	}
	t.Name = name
	conn, err := b.Connect(ctx, t)
	if err != nil {
		return err
	}
	defer conn.Release()
	connected()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-conn.Done():
		return conn.Err()
	}
}
