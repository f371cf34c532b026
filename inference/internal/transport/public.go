package transport

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// webConnect is how long a search engine or a site may take to connect.
const webConnect = 5 * time.Second

// ErrNotPublic refuses an address on this computer or its own networks.
var ErrNotPublic = errors.New("pages are read only from the public internet")

// Search is Network with a shorter connect timeout.
func Search() http.RoundTripper { return search() }

var search = sync.OnceValue(func() *http.Transport { return withConnectTimeout(proxy, nil) })

// Public reaches only the public internet, and so is safe for a URL that a model chose.
func Public() http.RoundTripper { return public{} }

// direct checks the address that is really dialled, since a name can resolve to another each time.
var direct = sync.OnceValue(func() *http.Transport {
	return withConnectTimeout(nil, func(_, address string, _ syscall.RawConn) error { return checkDial(address) })
})

func withConnectTimeout(
	through func(*http.Request) (*url.URL, error), control func(string, string, syscall.RawConn) error,
) *http.Transport {
	t := network().Clone()
	t.Proxy, t.TLSHandshakeTimeout = through, webConnect
	t.DialContext = (&net.Dialer{Timeout: webConnect, Control: control}).DialContext
	return t
}

type public struct{}

func (public) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := CheckPublic(req.URL); err != nil {
		return nil, err
	}
	if through, err := proxy(req); err != nil {
		return nil, err
	} else if through == nil {
		return direct().RoundTrip(req)
	}
	// A proxy dials for us, so the best that can be checked is what the name means here.
	addresses, err := net.DefaultResolver.LookupNetIP(req.Context(), "ip", req.URL.Hostname())
	for _, addr := range addresses {
		err = errors.Join(err, checkAddress(addr))
	}
	if err != nil {
		return nil, err
	}
	return search().RoundTrip(req)
}

// CheckPublic refuses a URL whose text alone shows that it is not public. It does no DNS lookup.
func CheckPublic(u *url.URL) error {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if u.Scheme != "http" && u.Scheme != "https" || host == "" {
		return errors.New("a page's address starts with https:// or http://")
	} else if u.User != nil {
		return errors.New("an address with a user name or a password is not read")
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return checkAddress(addr)
	}
	// No public name ends in a number, while 0x7f.1 is an address to some resolvers.
	dot := strings.LastIndexByte(host, '.')
	privateEndings := []string{"localhost", "local", "internal", "arpa"}
	if last := host[dot+1:]; dot < 0 || last == "" || last[0] <= '9' || slices.Contains(privateEndings, last) {
		return fmt.Errorf("%w, and %s is a local name", ErrNotPublic, host)
	}
	return nil
}

func checkDial(address string) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return checkAddress(to.Addr())
}

func checkAddress(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) }
	if within("64:ff9b::/96") { // NAT64 leads to the IPv4 address at its end
		return checkAddress(netip.AddrFrom4([4]byte(addr.AsSlice()[12:])))
	}
	// These are not routed on the internet, or (Teredo, 6to4) hide an IPv4 address. 100.64/10 holds VPNs and a cloud's metadata.
	reserved := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "2001::/32", "2002::/16"}
	if !addr.IsGlobalUnicast() || addr.IsPrivate() || addr.Is6() && !within("2000::/3") || slices.ContainsFunc(reserved, within) {
		return fmt.Errorf("%w, and %s is a loopback, private or link-local address", ErrNotPublic, addr)
	}
	return nil
}
