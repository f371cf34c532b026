package ssh

import (
	"sync/atomic"
	"time"

	"hearth/sessions/internal/netwatch"
)

// After a wake from sleep or a network change, a link must answer within these times. It gets the longer one if closing
// it would cost the user a shell.
const (
	probeTimeout       = 3 * time.Second
	shellProbePatience = 12 * time.Second
	// typingTimeout is for a link that showed no other sign of trouble.
	typingTimeout = 8 * time.Second
)

func (l *link) ping() error {
	_, _, err := l.client.SendRequest("keepalive@openssh.com", true, nil)
	return err
}

// keepAlive counts any data as an answer: on a slow link, the real one may queue behind a transfer.
func (l *link) keepAlive() {
	interval, limit := l.settings.ServerAliveInterval, l.settings.ServerAliveCountMax
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	changes, stop := netwatch.Watch()
	defer stop()
	var waiting atomic.Bool
	var probeEnd <-chan time.Time
	var heardAtTick, heardAtProbe int64
	var probed time.Time
	var since string // the reason for the probe
	for silent := 0; ; {
		select {
		case <-l.done:
			return
		case <-changes:
			heardAtProbe, probeEnd, since = l.wire.reads.Load(), time.After(l.probeTimeout()), "the network changed"
		case <-l.probes:
			if probeEnd != nil && l.wire.reads.Load() == heardAtProbe || l.shells.Load() > 0 || time.Since(probed) < time.Second {
				continue
			}
			probed = time.Now()
			heardAtProbe, probeEnd, since = l.wire.reads.Load(), time.After(typingTimeout), "you typed"
		case <-probeEnd:
			probeEnd = nil
			if l.wire.reads.Load() == heardAtProbe {
				l.end(fail(ErrLost, "the connection to %s was lost: no answer since %s", l.settings.Alias, since))
			}
			continue
		case <-ticker.C:
			silent++
			if heard := l.wire.reads.Load(); heard != heardAtTick {
				silent, heardAtTick = 0, heard
			}
			if limit > 0 && silent >= limit {
				l.end(fail(ErrLost, "the connection to %s was lost: no answer for %v", l.settings.Alias, time.Duration(silent)*interval))
				return
			}
		}
		if !waiting.Swap(true) {
			go func() {
				_ = l.ping() // a failure ends the link by itself
				waiting.Store(false)
			}()
		}
	}
}

// Probe ends the link unless it answers within seconds. It does nothing while that would cost the user a shell.
func (c *Conn) Probe() {
	select {
	case c.link.probes <- struct{}{}:
	default:
	}
}

func (l *link) probeTimeout() time.Duration {
	if l.shells.Load() > 0 {
		return shellProbePatience
	}
	return probeTimeout
}

// Protect marks the session's program as one that would be lost with the link. The link then gets longer timeouts.
func (s *Session) Protect() {
	s.link.shells.Add(1)
	go func() {
		<-s.ended
		s.link.shells.Add(-1)
	}()
}
