package sshconfig

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const maxJumps = 16

// resolver works out one host.
type resolver struct {
	values
	config    *Config
	taken     map[string]place // the slots that are set, and where
	listing   bool             // run nothing and look nothing up
	finalPass bool
	settled   bool // HostName is expanded
}

func (c *Config) newResolver(alias string) *resolver {
	return &resolver{config: c, taken: map[string]place{}, values: values{
		pubkey: true, password: true, interactive: true, fallback: true, canonicalize: "no", maxDots: 1,
		preferred: "publickey,keyboard-interactive,password",
		Settings: Settings{
			Alias: alias, Port: 22, AddressFamily: "any", ConnectionAttempts: 1, NumberOfPasswordPrompts: 3,
			// Unlike ssh, give up on a silent server by default: a window has no other way to notice one.
			ConnectTimeout: 30 * time.Second, ServerAliveInterval: 15 * time.Second, ServerAliveCountMax: 3,
			StrictHostKeyChecking: Ask, IdentityAgent: "SSH_AUTH_SOCK",
			UserKnownHostsFiles:   []string{"~/.ssh/known_hosts", "~/.ssh/known_hosts2"},
			GlobalKnownHostsFiles: []string{systemDir() + "/ssh_known_hosts", systemDir() + "/ssh_known_hosts2"},
		},
	}}
}

// Resolve gives the settings for a target in any form that ParseTarget reads. A user or a port in the target takes
// precedence over the overrides. It runs Match exec commands, so it may take a while.
func (c *Config) Resolve(ctx context.Context, target string, o Overrides) (Settings, error) {
	return c.resolve(ctx, target, o, 0)
}

func (c *Config) resolve(ctx context.Context, target string, o Overrides, jumps int) (Settings, error) {
	t, err := ParseTarget(target)
	if err != nil {
		return Settings{}, err
	}
	o.User, o.Port = cmp.Or(t.User, o.User), cmp.Or(t.Port, o.Port)
	r := c.newResolver(t.Host)
	if err := r.override(o); err != nil {
		return Settings{}, err
	}
	if err := r.passes(ctx); err != nil {
		return Settings{}, err
	}
	if err := r.jump(ctx, jumps); err != nil {
		return Settings{}, err
	}
	if err := r.finish(); err != nil {
		return Settings{}, err
	}
	r.Arguments = slices.Concat(r.config.arguments, o.arguments(), []string{"--", t.Host})
	return r.Settings, nil
}

func (r *resolver) take(o option) error {
	if name := slot(o.key); name != "" {
		if _, taken := r.taken[name]; taken {
			return nil
		}
		r.taken[name] = o.place
	}
	// Whichever of the two comes first disables the other, except that "ProxyJump none" leaves room for a command.
	if o.key == "proxycommand" {
		r.taken["proxyjump"] = o.place
	} else if o.key == "proxyjump" && !none(o.args[0]) {
		r.taken["proxycommand"] = o.place
	}
	return r.set(o)
}

// fault names the line that set an option.
func (r *resolver) fault(name string, err error) error {
	at := r.taken[slot(strings.ToLower(name))]
	return fmt.Errorf("%s: %w", Warning{at.file, at.line, name}, err)
}

func (r *resolver) user() string { return cmp.Or(r.User, r.config.localUser) }

func (r *resolver) hostName() string {
	name, _ := r.expandedHostName() // passes reports the error
	return cmp.Or(name, r.Alias)
}

func (r *resolver) expandedHostName() (string, error) {
	if r.settled {
		return r.HostName, nil
	}
	return expand(r.HostName, false, func(letter byte) (string, error) {
		if letter != 'h' {
			return "", fmt.Errorf("it takes only %%h; write %%%% for a percent sign")
		}
		return r.Alias, nil
	})
}

// passes goes through the config for the alias, and if asked once more for the real host name.
func (r *resolver) passes(ctx context.Context) error {
	if err := r.pass(ctx, r.Alias); err != nil {
		return err
	}
	if _, err := r.expandedHostName(); err != nil {
		return r.fault("HostName", err)
	}
	r.HostName, r.settled = r.hostName(), true
	if _, taken := r.taken["hostname"]; !taken {
		r.taken["hostname"] = place{}
	}
	if addr, err := netip.ParseAddr(r.HostName); err == nil {
		r.HostName = addr.String()
	} else {
		r.HostName = strings.ToLower(r.HostName)
		if err := r.canonicalName(ctx); err != nil {
			return err
		}
	}
	if !r.config.final && r.canonicalize == "no" {
		return nil
	}
	r.finalPass = true
	return r.pass(ctx, r.HostName)
}

func (r *resolver) pass(ctx context.Context, host string) error {
	candidates := slices.Clone(r.config.index[host])
	for i := range len(host) + 1 {
		candidates = append(candidates, r.config.index[host[:i]+"*"]...)
	}
	slices.Sort(candidates)
	active := map[*block]bool{nil: true}
	for _, i := range slices.Compact(candidates) {
		b := r.config.blocks[i]
		if !active[b.parent] {
			continue
		}
		applies, err := r.applies(ctx, b, host)
		if err != nil {
			return err
		}
		if applies {
			active[b] = true
			for _, o := range b.options {
				_ = r.take(o) // Load kept only valid options
			}
		}
	}
	return nil
}

func (r *resolver) canonicalName(ctx context.Context) error {
	proxied := !none(r.ProxyCommand) || !none(r.proxyJump)
	if r.listing || r.canonicalize == "no" || proxied && r.canonicalize != "always" {
		return nil
	}
	if name, anchored := strings.CutSuffix(r.HostName, "."); anchored {
		r.HostName = name
		return nil
	}
	if strings.Count(r.HostName, ".") > r.maxDots {
		return nil
	}
	for _, domain := range r.canonicalDomains {
		if none(domain) {
			break
		}
		name := r.HostName + "." + strings.ToLower(strings.TrimSuffix(domain, "."))
		if _, err := r.config.lookupHost(ctx, name+"."); err == nil {
			r.HostName = name
			return nil
		}
	}
	if !r.fallback {
		return fmt.Errorf("%s is in none of the CanonicalDomains; check the name", r.HostName)
	}
	return nil
}

// jump resolves the last hop, which is reached through the hops before it, as with ssh -J.
func (r *resolver) jump(ctx context.Context, jumps int) error {
	if none(r.proxyJump) {
		return nil
	}
	if jumps == maxJumps {
		return r.fault("ProxyJump", fmt.Errorf("the jump hosts form a loop or are over %d; give %s ProxyJump none", maxJumps, r.Alias))
	}
	hops, err := expand(r.proxyJump, false, r.token)
	if err != nil {
		return r.fault("ProxyJump", err)
	}
	comma := strings.LastIndexByte(hops, ',')
	if _, err := ParseTarget(hops[comma+1:]); err != nil {
		return r.fault("ProxyJump", err)
	}
	before := strings.ReplaceAll(hops[:max(comma, 0)], "%", "%%")
	jump, err := r.config.resolve(ctx, hops[comma+1:], Overrides{ProxyJump: before}, jumps+1)
	r.Jump = &jump
	return err
}

func none(value string) bool { return value == "" || strings.EqualFold(value, "none") }
