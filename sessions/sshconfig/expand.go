package sshconfig

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"
)

// expand replaces %x through token, unless that is nil, and ${NAME} if variables is set.
// It makes one pass, so what it puts in is never expanded again.
func expand(s string, variables bool, token func(byte) (string, error)) (string, error) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case variables && strings.HasPrefix(s[i:], "${"):
			name, _, closed := strings.Cut(s[i+2:], "}")
			value, set := os.LookupEnv(name)
			if !closed || !set {
				return "", fmt.Errorf("the variable %q is not set", name)
			}
			b.WriteString(value)
			i += len(name) + 2
		case s[i] != '%' || token == nil:
			b.WriteByte(s[i])
		case i+1 == len(s):
			return "", fmt.Errorf("%q ends in %%; write %%%% for a percent sign", s)
		case s[i+1] == '%':
			b.WriteByte('%')
			i++
		default:
			i++
			value, err := token(s[i])
			if err != nil {
				return "", err
			}
			b.WriteString(value)
		}
	}
	return b.String(), nil
}

// localToken gives the tokens that are the same for every host.
func (c *Config) localToken(letter byte) (string, error) {
	switch letter {
	case 'd':
		return c.home, nil
	case 'u':
		return c.localUser, nil
	case 'i':
		return strconv.Itoa(os.Getuid()), nil
	case 'l':
		return os.Hostname()
	case 'L':
		name, err := os.Hostname()
		short, _, _ := strings.Cut(name, ".")
		return short, err
	}
	return "", fmt.Errorf("%q is not a token here; write %%%% for a percent sign", []byte{'%', letter})
}

func (r *resolver) token(letter byte) (string, error) {
	switch letter {
	case 'h':
		return r.hostName(), nil
	case 'n':
		return r.Alias, nil
	case 'k':
		return cmp.Or(r.HostKeyAlias, r.Alias), nil
	case 'p':
		return strconv.Itoa(r.Port), nil
	case 'r':
		return r.user(), nil
	case 'j':
		if r.Jump == nil {
			return "", nil
		}
		return r.Jump.Alias, nil
	case 'C':
		local, err := os.Hostname()
		jump, _ := r.token('j')
		return fmt.Sprintf("%x", sha1.Sum([]byte(local+r.hostName()+strconv.Itoa(r.Port)+r.user()+jump))), err
	}
	return r.config.localToken(letter)
}

// shellToken refuses names that a shell would read as more than text. Quoting cannot
// help, as the token may be inside quotes of the user's own.
func (r *resolver) shellToken(letter byte) (string, error) {
	value, err := r.token(letter)
	if strings.IndexByte("hnkr", letter) >= 0 && !plain(value) {
		return "", fmt.Errorf("%q has characters that a shell would interpret, so it cannot stand for %%%c; write it out in the command",
			value, letter)
	}
	return value, err
}

func (c *Config) tilde(path string) string {
	if !strings.HasPrefix(path, "~") {
		return path
	}
	name, _, _ := strings.Cut(path[1:], "/")
	if name == "" {
		return c.home + path[1:]
	}
	if u, err := user.Lookup(name); err == nil {
		return u.HomeDir + path[1+len(name):]
	}
	return path
}
