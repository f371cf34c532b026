package tunnel

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"hearth/sessions/sshconfig"
)

// LoopbackURL is a web address that means the machine on which it was printed.
type LoopbackURL struct {
	To  sshconfig.Endpoint
	url url.URL
}

// ParseLoopbackURL reports false for any other address. 0.0.0.0 counts, since servers print that too.
func ParseLoopbackURL(text string) (LoopbackURL, bool) {
	u, err := url.Parse(text)
	if err != nil {
		return LoopbackURL{}, false
	}
	usualPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usualPort), 10, 16)
	to := sshconfig.Endpoint{Host: "localhost", Port: int(port)}
	address, _ := netip.ParseAddr(u.Hostname()) // the zero address is neither kind
	if address.IsLoopback() {
		to.Host = address.String()
	}
	isHere := address.IsLoopback() || address.IsUnspecified() || strings.EqualFold(u.Hostname(), "localhost")
	return LoopbackURL{to, *u}, isHere && usualPort != "" && err == nil && port != 0
}

// Reach returns the address on this computer that leads to a host's. It opens a tunnel unless there
// is one, on the same port if that is free here, since pages often name their own.
func (r *Registry) Reach(ctx context.Context, name string, address LoopbackURL) (string, error) {
	same := sshconfig.Forward{Kind: sshconfig.Local, Listen: sshconfig.Endpoint{Host: "localhost", Port: address.To.Port}, To: address.To}
	var candidates []sshconfig.Forward
	for _, s := range r.List() {
		if s.Host == name && s.Forward.Kind == sshconfig.Local && s.Forward.To == address.To && s.Forward.Listen.Path == "" {
			candidates = append(candidates, s.Forward)
		}
	}
	other := same
	other.Listen.Port = freePort()
	var err error
	for _, f := range append(candidates, same, other) {
		var s Status
		if s, err = r.Add(ctx, name, f); err != nil {
			continue
		}
		if s.State != Open {
			return "", errors.New("the host is not connected; try again once it is")
		}
		address.url.Host = s.Address()
		return address.url.String(), nil
	}
	return "", err
}

func freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
