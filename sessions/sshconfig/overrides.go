package sshconfig

import (
	"fmt"
	"slices"
	"strings"
)

// Overrides take precedence over the config, as options on ssh's command line do. Zero fields change nothing.
type Overrides struct {
	HostName      string
	User          string
	Port          int
	IdentityFiles []string // tried before the config's
	ProxyJump     string   // "none" turns off the config's
	ForwardAgent  *bool
	Forwards      []Forward // beside the config's
	Options       []string  // any others, as for ssh -o: "BatchMode=yes"
}

func (r *resolver) override(o Overrides) error {
	var options []option
	add := func(key, value string) {
		if value != "" {
			options = append(options, option{name: key, key: key, args: []string{value}})
		}
	}
	if o.HostName != "" {
		if err := checkHost(o.HostName); err != nil {
			return err
		}
		add("hostname", strings.ReplaceAll(o.HostName, "%", "%%"))
	}
	if o.User != "" {
		if err := checkUser(o.User); err != nil {
			return err
		}
		add("user", o.User)
	}
	if o.Port != 0 {
		add("port", fmt.Sprint(o.Port))
	}
	if o.ForwardAgent != nil {
		add("forwardagent", fmt.Sprint(*o.ForwardAgent))
	}
	add("proxyjump", o.ProxyJump)
	for _, file := range o.IdentityFiles {
		add("identityfile", strings.ReplaceAll(file, "%", "%%"))
	}
	r.Forwards = slices.Clone(o.Forwards)
	for _, line := range o.Options {
		parsed, err := parseLine(place{}, line)
		if err != nil || parsed.key == "" {
			return fmt.Errorf("%q is not an option; write it like BatchMode=yes", line)
		}
		options = append(options, parsed)
	}
	for _, each := range options {
		each.file = "the host's own settings"
		if err := r.take(each); err != nil {
			return fmt.Errorf("%q: %w", each.name, err)
		}
	}
	return nil
}

// arguments returns the overrides as arguments for OpenSSH's ssh, apart from the forwards.
func (o Overrides) arguments() (args []string) {
	add := func(flag, value string) {
		if value != "" {
			args = append(args, flag, value)
		}
	}
	if o.HostName != "" {
		add("-o", "HostName="+strings.ReplaceAll(o.HostName, "%", "%%"))
	}
	if o.Port != 0 {
		add("-p", fmt.Sprint(o.Port))
	}
	if o.ForwardAgent != nil {
		add("-o", fmt.Sprint("ForwardAgent=", *o.ForwardAgent))
	}
	add("-l", o.User)
	add("-J", o.ProxyJump)
	for _, file := range o.IdentityFiles {
		add("-i", file)
	}
	for _, option := range o.Options {
		add("-o", option)
	}
	return args
}
