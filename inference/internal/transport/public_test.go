package transport

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

// Nothing here dials: the checks are called as functions.

func TestOnlyPublicURLsPass(t *testing.T) {
	for urls, public := range map[string]bool{
		"https://example.com/a HTTP://EXAMPLE.COM.:8080 http://93.184.215.14 " +
			"http://[2606:4700::1] http://[64:ff9b::5db8:d70e] https://1.example.org": true,

		"http://localhost http://LOCALHOST.:80 http://a.localhost http://nas " +
			"http://printer.local http://db.internal http://nas.home.arpa " +
			"http://127.9.0.1 http://0.0.0.0 http://10.0.0.1 http://172.31.0.1 http://192.168.1.1 http://169.254.0.9 http://100.64.0.1 " +
			"http://[::1] http://[::] http://[fe80::1%25eth0] http://[fd00::1] " +
			"http://[::ffff:10.0.0.1] http://[::10.0.0.1] http://[64:ff9b::a00:1] " +
			"http://[2002:a00:1::] http://224.0.0.1 http://255.255.255.255 " +
			"http://2130706433 http://0x7f.1 http://127.1 http://0177.0.0.1 " +
			"file:///etc/passwd ftp://example.com example.com http:// http://a.. https://user:pw@example.com": false,
	} {
		for address := range strings.FieldsSeq(urls) {
			u, err := url.Parse(address)
			if err != nil {
				t.Fatal(err)
			}
			if err := CheckPublic(u); (err == nil) != public {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

func TestNoSpellingOfAPrivateAddressIsDialled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ip := [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address"))
		copy(ip[:], rapid.SampledFrom([][]byte{{127}, {10}, {172, 20}, {192, 168}, {169, 254}}).Draw(t, "network"))
		address := strings.Replace(rapid.SampledFrom([]string{"@:80", "[::ffff:@]:443", "[64:ff9b::@]:80", "[::@]:1"}).Draw(t, "form"),
			"@", netip.AddrFrom4(ip).String(), 1)
		if err := checkDial(address); !errors.Is(err, ErrNotPublic) {
			t.Fatalf("%s: %v", address, err)
		}
	})
}
