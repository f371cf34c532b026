package sshconfig

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"
)

// Strictness is the value of StrictHostKeyChecking.
type Strictness string

// What happens to a host key that is not known. A changed key is refused under all of them.
const (
	Ask       Strictness = "ask"
	Refuse    Strictness = "yes"
	AcceptNew Strictness = "accept-new"
	Accept    Strictness = "no"
)

// Settings is all that a connection needs, with defaults filled in and with ~, tokens and variables expanded.
// Most fields carry the name of their option in ssh_config(5).
type Settings struct {
	Alias    string // the host as it was asked for
	HostName string
	User     string
	Port     int

	Jump                *Settings // the last host of ProxyJump, which may have a Jump of its own
	ProxyCommand        string
	AddressFamily       string // any, inet or inet6
	BindAddress         string
	ConnectTimeout      time.Duration
	ConnectionAttempts  int
	ServerAliveInterval time.Duration // zero turns keep-alives off
	ServerAliveCountMax int

	// ControlSocket is that of an OpenSSH control master whose connection is to be shared, and ControlOnly
	// forbids a login of our own if that fails. No option sets these two.
	ControlSocket string
	ControlOnly   bool
	// ControlPath is where the user's own master listens, if one runs.
	ControlPath string

	// These ways to log in are left to OpenSSH's ssh. Arguments make that reach the same host.
	GSSAPIAuthentication, HostbasedAuthentication bool
	PKCS11Provider                                string
	Arguments                                     []string

	IdentityFiles           []string
	DefaultIdentities       bool // no IdentityFile was named, so missing files are not reported
	CertificateFiles        []string
	IdentitiesOnly          bool
	IdentityAgent           string   // a socket, or empty for none
	Authentications         []string // the enabled methods, in order
	NumberOfPasswordPrompts int
	BatchMode               bool

	HostKeyAlias                     string
	StrictHostKeyChecking            Strictness
	UserKnownHostsFiles              []string
	GlobalKnownHostsFiles            []string
	RevokedHostKeys                  string // a file, or empty for none
	HashKnownHosts                   bool
	NoHostAuthenticationForLocalhost bool

	// Algorithm lists stay as written, with their leading +, - or ^; empty means the default.
	Ciphers, MACs, KexAlgorithms, HostKeyAlgorithms, PubkeyAcceptedAlgorithms string

	ForwardAgent          string // the socket to forward, or empty for none
	Forwards              []Forward
	ExitOnForwardFailure  bool
	GatewayPorts          bool
	StreamLocalBindUnlink bool
	PermitRemoteOpen      []string

	SendEnv       []string // patterns
	SetEnv        []string // NAME=VALUE
	RemoteCommand string

	Warnings []Warning // options for this host that have no effect here
}

// Address is host:port.
func (s Settings) Address() string { return net.JoinHostPort(s.HostName, strconv.Itoa(s.Port)) }

// Target is user@host, with the port unless it is 22. ParseTarget reads it back.
func (s Settings) Target() string {
	if s.Port == 22 {
		return s.User + "@" + s.HostName
	}
	return s.User + "@" + s.Address()
}

// String lists the settings one a line, in the manner of ssh -G, and then those of the jump hosts.
func (s Settings) String() string {
	var b strings.Builder
	put := func(key string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintln(&b, key, value)
			}
		}
	}
	flag := func(key string, on bool) { put(key, map[bool]string{true: "yes", false: "no"}[on]) }
	number := func(key string, n int) { put(key, strconv.Itoa(n)) }
	put("host", s.Alias)
	put("hostname", s.HostName)
	put("user", s.User)
	number("port", s.Port)
	put("proxycommand", s.ProxyCommand)
	put("addressfamily", s.AddressFamily)
	put("bindaddress", s.BindAddress)
	number("connecttimeout", int(s.ConnectTimeout.Seconds()))
	number("connectionattempts", s.ConnectionAttempts)
	number("serveraliveinterval", int(s.ServerAliveInterval.Seconds()))
	number("serveralivecountmax", s.ServerAliveCountMax)
	put("identityfile", s.IdentityFiles...)
	put("certificatefile", s.CertificateFiles...)
	put("pkcs11provider", s.PKCS11Provider)
	put("controlpath", s.ControlPath)
	flag("identitiesonly", s.IdentitiesOnly)
	put("identityagent", s.IdentityAgent)
	put("preferredauthentications", strings.Join(s.Authentications, ","))
	number("numberofpasswordprompts", s.NumberOfPasswordPrompts)
	flag("batchmode", s.BatchMode)
	put("hostkeyalias", s.HostKeyAlias)
	put("stricthostkeychecking", string(s.StrictHostKeyChecking))
	put("userknownhostsfile", strings.Join(s.UserKnownHostsFiles, " "))
	put("globalknownhostsfile", strings.Join(s.GlobalKnownHostsFiles, " "))
	put("revokedhostkeys", s.RevokedHostKeys)
	flag("hashknownhosts", s.HashKnownHosts)
	flag("nohostauthenticationforlocalhost", s.NoHostAuthenticationForLocalhost)
	put("ciphers", s.Ciphers)
	put("macs", s.MACs)
	put("kexalgorithms", s.KexAlgorithms)
	put("hostkeyalgorithms", s.HostKeyAlgorithms)
	put("pubkeyacceptedalgorithms", s.PubkeyAcceptedAlgorithms)
	put("forwardagent", s.ForwardAgent)
	for _, f := range s.Forwards {
		put(string(f.Kind)+"forward", f.String())
	}
	flag("exitonforwardfailure", s.ExitOnForwardFailure)
	flag("gatewayports", s.GatewayPorts)
	flag("streamlocalbindunlink", s.StreamLocalBindUnlink)
	put("permitremoteopen", strings.Join(s.PermitRemoteOpen, " "))
	put("sendenv", s.SendEnv...)
	put("setenv", s.SetEnv...)
	put("remotecommand", s.RemoteCommand)
	if s.Jump != nil {
		put("proxyjump", s.Jump.Target())
		for line := range strings.Lines(s.Jump.String()) {
			b.WriteString("  " + line)
		}
	}
	return b.String()
}
