package sshconfig

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

var errUnknown = errors.New("no such option is known; check its spelling")

// values holds options as written, before defaults and expansion.
type values struct {
	Settings
	tag, proxyJump, preferred     string
	pubkey, password, interactive bool
	clearForwardings, fallback    bool
	canonicalize                  string
	canonicalDomains              []string
	maxDots                       int
}

// slot names the value that an option sets. The first option for a slot wins; lists, which grow, have none.
func slot(key string) string {
	switch key {
	case "identityfile", "certificatefile", "localforward", "remoteforward", "dynamicforward", "sendenv":
		return ""
	case "challengeresponseauthentication":
		return "kbdinteractiveauthentication"
	case "pubkeyacceptedkeytypes":
		return "pubkeyacceptedalgorithms"
	}
	return key
}

func (v *values) set(o option) error {
	switch o.key {
	case "proxycommand":
		v.ProxyCommand = o.rest
	case "remotecommand":
		v.RemoteCommand = o.rest
	case "proxyjump":
		// It is checked on use: skipping a faulty one would connect by a different route than the user meant.
		v.proxyJump = strings.Join(o.args, " ")
	case "userknownhostsfile":
		v.UserKnownHostsFiles = o.args
	case "globalknownhostsfile":
		v.GlobalKnownHostsFiles = o.args
	case "canonicaldomains":
		v.canonicalDomains = o.args
	case "permitremoteopen":
		v.PermitRemoteOpen = o.args
	case "localforward", "remoteforward", "dynamicforward":
		f, err := ParseForward(ForwardKind(strings.TrimSuffix(o.key, "forward")), strings.Join(o.args, ":"))
		if err != nil {
			return err
		}
		v.Forwards = appendNew(v.Forwards, f)
	case "sendenv":
		for _, arg := range o.args {
			if pattern, remove := strings.CutPrefix(arg, "-"); remove {
				v.SendEnv = slices.DeleteFunc(v.SendEnv, func(name string) bool { return wildcard(name, pattern) })
			} else {
				v.SendEnv = appendNew(v.SendEnv, arg)
			}
		}
	case "setenv":
		for _, arg := range o.args {
			name, _, ok := strings.Cut(arg, "=")
			if !ok {
				return fmt.Errorf("%q is not NAME=VALUE", arg)
			}
			if !slices.ContainsFunc(v.SetEnv, func(e string) bool { return strings.HasPrefix(e, name+"=") }) {
				v.SetEnv = append(v.SetEnv, arg)
			}
		}
	default:
		if slices.Contains(harmless, o.key) {
			return nil
		}
		if slices.Contains(unsupported, o.key) {
			if !slices.Contains([]string{"no", "false", "none"}, strings.ToLower(o.args[0])) {
				v.Warnings = append(v.Warnings, Warning{o.file, o.line, o.name + " is not supported and has no effect"})
			}
			return nil
		}
		err := v.setOne(o.key, o.args[0])
		if err == nil && (len(o.args) > 1 || o.args[0] == "") {
			return errors.New("it takes one value; put quotes around one with spaces")
		}
		return err
	}
	return nil
}

func (v *values) setOne(key, arg string) (err error) {
	if text := v.text(key); text != nil {
		*text = arg
		return nil
	}
	word := strings.ToLower(arg)
	switch word {
	case "true":
		word = "yes"
	case "false":
		word = "no"
	}
	if flag := v.flag(key); flag != nil {
		*flag = word == "yes"
		return oneOf(word, "yes", "no")
	}
	switch key {
	case "identityfile":
		v.IdentityFiles = appendNew(v.IdentityFiles, arg)
	case "certificatefile":
		v.CertificateFiles = appendNew(v.CertificateFiles, arg)
	case "port":
		v.Port, err = parsePort(arg, 1)
	case "connectionattempts":
		v.ConnectionAttempts, err = parseCount(arg)
	case "serveralivecountmax":
		v.ServerAliveCountMax, err = parseCount(arg)
	case "numberofpasswordprompts":
		v.NumberOfPasswordPrompts, err = parseCount(arg)
	case "canonicalizemaxdots":
		v.maxDots, err = parseCount(arg)
	case "connecttimeout":
		v.ConnectTimeout, err = parseTime(word)
	case "serveraliveinterval":
		v.ServerAliveInterval, err = parseTime(word)
	case "addressfamily":
		v.AddressFamily, err = word, oneOf(word, "any", "inet", "inet6")
	case "canonicalizehostname":
		v.canonicalize, err = word, oneOf(word, "yes", "no", "always")
	case "pubkeyauthentication":
		v.pubkey, err = word != "no", oneOf(word, "yes", "no", "unbound", "host-bound")
	case "stricthostkeychecking":
		if word == "off" {
			word = "no"
		}
		v.StrictHostKeyChecking, err = Strictness(word), oneOf(word, "yes", "no", "ask", "accept-new")
	default:
		err = errUnknown
	}
	return err
}

func (v *values) text(key string) *string {
	switch key {
	case "hostname":
		return &v.HostName
	case "user":
		return &v.User
	case "tag":
		return &v.tag
	case "controlpath":
		return &v.ControlPath
	case "pkcs11provider":
		return &v.PKCS11Provider
	case "bindaddress":
		return &v.BindAddress
	case "identityagent":
		return &v.IdentityAgent
	case "forwardagent":
		return &v.ForwardAgent
	case "preferredauthentications":
		return &v.preferred
	case "revokedhostkeys":
		return &v.RevokedHostKeys
	case "hostkeyalias":
		return &v.HostKeyAlias
	case "ciphers":
		return &v.Ciphers
	case "macs":
		return &v.MACs
	case "kexalgorithms":
		return &v.KexAlgorithms
	case "hostkeyalgorithms":
		return &v.HostKeyAlgorithms
	case "pubkeyacceptedalgorithms", "pubkeyacceptedkeytypes":
		return &v.PubkeyAcceptedAlgorithms
	}
	return nil
}

func (v *values) flag(key string) *bool {
	switch key {
	case "identitiesonly":
		return &v.IdentitiesOnly
	case "gssapiauthentication":
		return &v.GSSAPIAuthentication
	case "hostbasedauthentication":
		return &v.HostbasedAuthentication
	case "batchmode":
		return &v.BatchMode
	case "passwordauthentication":
		return &v.password
	case "kbdinteractiveauthentication", "challengeresponseauthentication":
		return &v.interactive
	case "hashknownhosts":
		return &v.HashKnownHosts
	case "nohostauthenticationforlocalhost":
		return &v.NoHostAuthenticationForLocalhost
	case "exitonforwardfailure":
		return &v.ExitOnForwardFailure
	case "gatewayports":
		return &v.GatewayPorts
	case "streamlocalbindunlink":
		return &v.StreamLocalBindUnlink
	case "clearallforwardings":
		return &v.clearForwardings
	case "canonicalizefallbacklocal":
		return &v.fallback
	}
	return nil
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func oneOf(word string, choices ...string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("%q is not one of %s", word, strings.Join(choices, ", "))
}

func parseCount(s string) (int, error) {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", s)
	}
	return int(n), nil
}

func parsePort(s string, lowest int) (int, error) {
	n, err := strconv.ParseUint(s, 10, 16)
	if err != nil || int(n) < lowest {
		return 0, fmt.Errorf("%q is not a port from %d to 65535", s, lowest)
	}
	return int(n), nil
}

// parseTime reads sshd_config(5)'s time format, such as 90 or 1m30s.
func parseTime(s string) (time.Duration, error) {
	if s == "none" {
		return 0, nil
	}
	var seconds int64
	for rest := s + "s"; rest != "" && rest != "s"; {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		n, err := parseCount(rest[:digits])
		unit := strings.IndexByte("smhdw", rest[digits])
		if unit >= 0 {
			seconds += int64(n) * [...]int64{1, 60, 3600, 86400, 604800}[unit]
		}
		if err != nil || unit < 0 || seconds > math.MaxInt32 {
			return 0, fmt.Errorf("%q is not a time such as 30 or 1m30s", s)
		}
		rest = rest[digits+1:]
	}
	return time.Duration(seconds) * time.Second, nil
}
