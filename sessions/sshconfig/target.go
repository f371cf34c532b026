package sshconfig

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode"
)

// Target is a destination as typed. User and Port are zero unless it named them.
type Target struct {
	User, Host string
	Port       int
}

// ParseTarget reads alias, user@host:port, [v6]:port or ssh://user@host:port.
func ParseTarget(text string) (Target, error) {
	var t Target
	rest, isURL := strings.CutPrefix(strings.TrimSpace(text), "ssh://")
	if isURL {
		rest = strings.TrimSuffix(rest, "/")
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		t.User, rest = rest[:at], rest[at+1:]
		if isURL {
			t.User, _, _ = strings.Cut(t.User, ";") // connection parameters
			if strings.Contains(t.User, ":") {
				return Target{}, fmt.Errorf("the address for %q holds a password; leave it out, and it is asked for", rest)
			}
			if decoded, err := url.PathUnescape(t.User); err == nil {
				t.User = decoded
			}
		}
		if err := checkUser(t.User); err != nil {
			return Target{}, err
		}
	}
	t.Host = rest
	if _, err := netip.ParseAddr(rest); err != nil {
		switch fields := splitFields(rest); {
		case strings.HasPrefix(rest, "[") && strings.HasSuffix(rest, "]"):
			t.Host = rest[1 : len(rest)-1]
		case len(fields) == 2:
			t.Host = fields[0]
			if t.Port, err = parsePort(fields[1], 1); err != nil {
				return Target{}, err
			}
		}
	}
	if isURL && strings.Contains(t.Host, "/") {
		return Target{}, fmt.Errorf("%q has a path; write ssh://user@host:port", text)
	}
	return t, checkHost(t.Host)
}

// plain reports whether s is one word, and no option, to any shell, quoted or not.
func plain(s string) bool {
	return s != "" && s[0] != '-' && s[0] != '=' && s[0] != '%' && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-:%+@/=", r)
	})
}

func checkHost(host string) error {
	if !plain(host) || len(host) > 1024 {
		return fmt.Errorf("%.80q is not a host name; write an alias or user@host:port, with letters, digits, dots and dashes", host)
	}
	return nil
}

// checkUser lets through DOMAIN\name and names with spaces, which shellToken keeps out of commands.
func checkUser(name string) error {
	if name == "" || name[0] == '-' || len(name) > 1024 || strings.ContainsAny(name, "'`\";&<>|(){}") ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("%.80q is not a user name; check it for quotes and other special characters", name)
	}
	return nil
}
