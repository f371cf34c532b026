package sshconfig

import (
	"os"
	"strings"
)

var defaultIdentities = []string{"~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ecdsa_sk", "~/.ssh/id_ed25519", "~/.ssh/id_ed25519_sk"}

// finish turns the values as written into the ones to use.
func (r *resolver) finish() error {
	if err := checkHost(r.HostName); err != nil {
		return r.fault("HostName", err)
	}
	r.User = r.user()
	r.HostKeyAlias = strings.ToLower(r.HostKeyAlias)
	var err error
	if r.ProxyCommand, err = r.command(r.ProxyCommand); err != nil {
		return r.fault("ProxyCommand", err)
	}
	if r.RemoteCommand, err = r.command(r.RemoteCommand); err != nil {
		return r.fault("RemoteCommand", err)
	}

	enabled := map[string]bool{"publickey": r.pubkey, "password": r.password, "keyboard-interactive": r.interactive}
	for method := range strings.SplitSeq(r.preferred, ",") {
		if enabled[method] {
			r.Authentications = appendNew(r.Authentications, method)
		}
	}
	r.DefaultIdentities = len(r.IdentityFiles) == 0
	if r.DefaultIdentities {
		r.IdentityFiles = defaultIdentities
	}
	r.IdentityFiles = r.paths("IdentityFile", r.IdentityFiles...)
	r.CertificateFiles = r.paths("CertificateFile", r.CertificateFiles...)
	r.UserKnownHostsFiles = r.paths("UserKnownHostsFile", r.UserKnownHostsFiles...)
	r.GlobalKnownHostsFiles = r.paths("GlobalKnownHostsFile", r.GlobalKnownHostsFiles...)
	if none(r.RevokedHostKeys) {
		r.RevokedHostKeys = ""
	}
	if r.RevokedHostKeys, err = expand(r.RevokedHostKeys, true, r.token); err != nil { // skipping it would let a revoked key in
		return r.fault("RevokedHostKeys", err)
	}
	r.RevokedHostKeys = r.config.tilde(r.RevokedHostKeys)
	r.ControlPath = strings.Join(r.paths("ControlPath", r.ControlPath), "")
	if none(r.PKCS11Provider) {
		r.PKCS11Provider = ""
	}
	r.IdentityAgent = r.socket("IdentityAgent", r.IdentityAgent)
	switch strings.ToLower(r.ForwardAgent) {
	case "yes", "true":
		r.ForwardAgent = r.IdentityAgent
	case "no", "false":
		r.ForwardAgent = ""
	default:
		r.ForwardAgent = r.socket("ForwardAgent", r.ForwardAgent)
	}

	if r.clearForwardings {
		r.Forwards = nil
	}
	for i := range r.Forwards {
		for _, end := range []*Endpoint{&r.Forwards[i].Listen, &r.Forwards[i].To} {
			if path, err := expand(end.Path, false, r.token); err == nil {
				end.Path = path
			}
		}
	}
	return nil
}

func (r *resolver) command(text string) (string, error) {
	if none(text) {
		return "", nil
	}
	return expand(text, false, r.shellToken)
}

// paths leaves out, with a warning, those that cannot be expanded.
func (r *resolver) paths(name string, written ...string) []string {
	var paths []string
	for _, text := range written {
		if none(text) {
			continue
		}
		// The home folder goes in last, as it may have a % in its name.
		path, err := expand(text, true, r.token)
		if err != nil {
			r.Warnings = append(r.Warnings, Warning{File: name + " " + text, Text: "skipped: " + err.Error()})
			continue
		}
		paths = append(paths, r.config.tilde(path))
	}
	return paths
}

func (r *resolver) socket(name, text string) string {
	switch {
	case text == "SSH_AUTH_SOCK":
		return usualAgent()
	case strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "${"):
		return os.Getenv(text[1:])
	}
	return strings.Join(r.paths(name, text), "")
}
