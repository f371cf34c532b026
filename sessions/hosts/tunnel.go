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
func (s *Store) attachTunnels(ctx context.Context, t Target, conn *ssh.Conn) error {
	user := ask.From(ctx)
	for _, status := range s.Tunnels.Attach(ctx, t.TunnelHost(), conn, t.tunnelConfig()) {
		problem := fmt.Sprintf("%s forward %s failed: %s", status.Forward.Kind, status.Forward, status.Problem)
		switch {
		case status.State == tunnel.Open && status.Forward.Kind == sshconfig.Remote && status.Forward.Listen.Port == 0 && status.Port != 0:
			user.Notice(fmt.Sprintf("The remote forward %s listens on port %d.", status.Forward, status.Port))
		case status.State != tunnel.Failed, conn.Borrowed(): // a borrowed connection's master already has the forwards of the ssh config
		case t.Settings.ExitOnForwardFailure && status.Configured:
			return errors.Join(conn.Err(), errors.New("the "+problem))
		default:
			user.Notice("The " + problem + ".")
		}
	}
	return context.Cause(ctx)
}

// UpdateTunnels rereads the settings of the hosts in use, and opens and closes tunnels to match.
func (s *Store) UpdateTunnels(ctx context.Context) {
	for _, name := range s.Tunnels.Hosts() {
		if strings.HasPrefix(name, typedPrefix) {
			continue
		}
		if t, err := s.Resolve(ctx, s.PresentName(name)); err == nil { // otherwise its next login reports the error
			s.Tunnels.Configure(name, t.tunnelConfig())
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
func (s *Store) SaveForward(ctx context.Context, name string, f sshconfig.Forward) error {
	if strings.HasPrefix(name, typedPrefix) {
		return errors.New("a typed ssh has no saved host to keep it with")
	}
	h, former, err := s.FindOrDraft(s.PresentName(name))
	if err != nil {
		return err
	}
	if list := h.forwardsOf(f.Kind); h.indexOf(f) < 0 {
		*list = append(*list, f.String())
	}
	_, err = s.Save(h, former)
	s.UpdateTunnels(ctx)
	return err
}

// ErrInSSHConfig says that a forward is not Hearth's to change.
var ErrInSSHConfig = errors.New("this forward is in the ssh config, which Hearth does not change; stop it here, or edit that file")

// RemoveTunnel closes a tunnel, and takes it out of its saved host.
func (s *Store) RemoveTunnel(status tunnel.Status) error {
	if status.Configured {
		h, err := s.LookUp(s.PresentName(status.Host))
		i := h.indexOf(status.Forward)
		if err != nil && !errors.Is(err, ErrNotSaved) {
			return err
		}
		if i < 0 {
			return ErrInSSHConfig
		}
		if h, err = s.Find(h.Name); err != nil { // without the user and port that the name may add
			return err
		}
		list := h.forwardsOf(status.Forward.Kind)
		*list = slices.Delete(*list, i, i+1)
		if _, err := s.Save(h, h.Name); err != nil {
			return err
		}
	}
	s.Tunnels.Remove(status.Host, status.Forward)
	return nil
}

// KeepConnected holds a connection to a host, and so its tunnels, until ctx ends or a login is refused. It logs in again
// when the link drops. report gets nil after each login, and the cause of each loss.
func (s *Store) KeepConnected(ctx context.Context, name string, report func(error)) error {
	if strings.HasPrefix(name, typedPrefix) {
		return errors.New("this tunnel opens when you type its ssh command again")
	}
	changes, stop := netwatch.Watch()
	defer stop()
	var pause time.Duration
	for connected := false; ; {
		began := time.Now()
		err := s.holdOnce(ctx, name, func() {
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

func (s *Store) holdOnce(ctx context.Context, name string, connected func()) error {
	t, err := s.Resolve(ctx, s.PresentName(name))
	if err != nil {
		return err
	}
	t.Name = name
	conn, err := s.Connect(ctx, t)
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
