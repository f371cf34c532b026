package service

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"hearth/inference/profile"
)

const (
	lmStudioPort = "1234"
	ollamaPort   = "11434"
	maxAddresses = 256
)

// Addresses returns the URLs that a scan asks. hosts is a list of names,
// name:port pairs and URLs; a bare name stands for the ports of LM Studio and
// Ollama. The servers of profiles are added, if they are on a private network.
func Addresses(hosts string, profiles []profile.Profile) ([]string, error) {
	var all []string
	add := func(scheme, host string) {
		if address := scheme + "://" + strings.ToLower(host); !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	usual := func(name string) {
		add("http", net.JoinHostPort(name, lmStudioPort))
		add("http", net.JoinHostPort(name, ollamaPort))
	}
	for i, entry := range strings.FieldsFunc(hosts, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if addr, err := netip.ParseAddr(entry); err == nil && addr.Zone() == "" {
			usual(entry)
		} else if u, whole := parseAddress(entry); u == nil {
			return nil, fmt.Errorf("entry %d of the hosts to scan is no address; write a name, name:port or http://name:port", i+1)
		} else if whole || u.Port() != "" {
			add(u.Scheme, u.Host)
		} else {
			usual(u.Hostname())
		}
		if len(all) > maxAddresses {
			return nil, errors.New("that is too many hosts to scan; name at most 128")
		}
	}
	for _, p := range profiles {
		u, err := url.Parse(p.URL)
		if err != nil || p.Via != "" || !p.Loopback() && !private(u.Hostname()) {
			continue
		}
		add(u.Scheme, u.Host)
		if !p.Loopback() {
			usual(u.Hostname())
		}
	}
	return all, nil
}

// parseAddress also reports whether entry was a whole URL.
func parseAddress(entry string) (u *url.URL, whole bool) {
	whole = strings.Contains(entry, "://")
	if !whole {
		entry = "http://" + entry
	}
	u, err := url.Parse(entry)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, false
	}
	return u, whole
}

func private(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsPrivate()
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return host != "" && (last == host || last == "local" || last == "lan" || last == "internal")
}

// GuessByPort returns the server that an address's port suggests.
func GuessByPort(address string) Service {
	provider := profile.OpenAI
	switch address[strings.LastIndexByte(address, ':')+1:] {
	case ollamaPort:
		provider = profile.Ollama
	case lmStudioPort:
		provider = profile.LMStudio
	}
	return Of(profile.Profile{Provider: provider})
}
