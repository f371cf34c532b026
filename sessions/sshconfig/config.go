package sshconfig

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
)

// Config is a parsed configuration. It never changes, so it is safe for concurrent use.
type Config struct {
	blocks    []*block
	index     map[string][]int // blocks by the alias, or the prefix and "*", that a host needs to enter them
	final     bool             // some Match asks for a second pass
	warnings  []Warning
	files     []string
	arguments []string // make OpenSSH's ssh read the same config

	home, localUser string
	lookupHost      func(context.Context, string) ([]string, error)
}

// Warning is a line that was skipped or only partly understood.
type Warning struct {
	File string
	Line int
	Text string
}

func (w Warning) String() string {
	if w.Line == 0 {
		return w.File + ": " + w.Text
	}
	return fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Text)
}

// Host is an alias for a list. Its details leave out what depends on a Match exec or on DNS.
type Host struct {
	Alias    string
	HostName string
	User     string
	Port     int
	File     string
	Line     int
}

// Load reads file alone, as ssh -F does, or for "" the user's and the system's files.
// It fails only if a file that was asked for by name cannot be read.
func Load(file string) (*Config, error) {
	c := &Config{index: map[string][]int{}, localUser: os.Getenv("USER"), lookupHost: net.DefaultResolver.LookupHost}
	if u, err := user.Current(); err == nil {
		c.localUser, c.home = u.Username, u.HomeDir
		if runtime.GOOS == "windows" { // without its domain
			c.localUser = filepath.Base(u.Username)
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		c.home = home
	}
	if file != "" {
		c.arguments = []string{"-F", file}
	}
	p := parser{config: c, dir: filepath.Join(c.home, ".ssh")}
	switch {
	case strings.EqualFold(file, "none"):
	case file != "":
		if err := p.file(file, nil); err != nil {
			return nil, fmt.Errorf("cannot read the ssh config: %w", err)
		}
	default:
		for _, top := range [][2]string{{p.dir, "config"}, {systemDir(), "ssh_config"}} {
			p.dir = top[0]
			path := filepath.Join(top[0], top[1])
			if err := p.file(path, nil); err != nil && !errors.Is(err, fs.ErrNotExist) {
				p.warn(place{file: path}, "%v", err)
			}
		}
	}
	return c, nil
}

// Warnings lists the lines that could not be used, whichever host they are for.
func (c *Config) Warnings() []Warning { return c.warnings }

// Files lists the files that were read, for a caller that watches them.
func (c *Config) Files() []string { return c.files }

// Hosts lists the aliases without wildcards, in the order written. It runs no command and asks no server.
func (c *Config) Hosts() []Host {
	var hosts []Host
	seen := map[string]bool{}
	for _, b := range c.blocks {
		for _, alias := range b.hosts {
			if !literal(alias) || seen[alias] {
				continue
			}
			seen[alias] = true
			r := c.preview(alias)
			hosts = append(hosts, Host{alias, r.hostName(), r.user(), r.Port, b.file, b.line})
		}
	}
	return hosts
}

// Aliases lists the names of Hosts, without working out where each leads.
func (c *Config) Aliases() []string {
	var aliases []string
	for _, b := range c.blocks {
		for _, alias := range b.hosts {
			if literal(alias) {
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}

// HostName returns the host name that an alias leads to. Like Hosts, it runs no command and asks no server.
func (c *Config) HostName(alias string) string { return c.preview(alias).hostName() }

func (c *Config) preview(alias string) *resolver {
	r := c.newResolver(alias)
	r.listing = true
	_ = r.passes(context.Background()) // an error is reported when the user connects
	return r
}
