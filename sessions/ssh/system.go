package ssh

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// errNeedsSystem ends a login that only OpenSSH's own client can complete.
var errNeedsSystem = errors.New("the login needs the system's ssh")

// needsSystem reports whether the system's ssh has an authentication method that we lack. It is asked once our own keys
// have failed. last says that no password is left to try either.
func (l *login) needsSystem(allowed []string, last bool) bool {
	s := l.settings
	takes := func(method string) bool { return slices.Contains(allowed, method) }
	switch _, err := exec.LookPath("ssh"); {
	case err != nil, runtime.GOOS == "windows": // OpenSSH on Windows cannot share a connection
		return false
	case takes("publickey") && slices.Contains(s.Authentications, "publickey") && (s.PKCS11Provider != "" || l.hasSecurityKey):
		return true
	case takes("hostbased") && s.HostbasedAuthentication:
		return true
	}
	// Default config files turn GSSAPI on for everybody, so that alone is not a reason.
	return takes("gssapi-with-mic") && s.GSSAPIAuthentication && (last || hasKerberosTicket(l.ctx))
}

func hasKerberosTicket(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return exec.CommandContext(ctx, "klist", "-s").Run() == nil
}

func (k *identity) isSecurityKey() bool {
	return k.public != nil && strings.HasPrefix(k.public.Type(), "sk-")
}
