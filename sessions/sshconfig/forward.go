package sshconfig

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

// ForwardKind says where a forward listens.
type ForwardKind string

// The forwards of ssh -L, -R and -D.
const (
	Local   ForwardKind = "local"
	Remote  ForwardKind = "remote"
	Dynamic ForwardKind = "dynamic"
)

// Endpoint is a TCP port or, if Path is set, a Unix socket.
// For a listener, an empty Host means the default and "*" every interface.
type Endpoint struct {
	Host string
	Port int
	Path string
}

func (e Endpoint) String() string {
	switch {
	case e.Path != "":
		return e.Path
	case e.Host == "":
		return strconv.Itoa(e.Port)
	}
	return net.JoinHostPort(e.Host, strconv.Itoa(e.Port))
}

// Socket is the endpoint as net.Dial takes it.
func (e Endpoint) Socket() (network, address string) {
	if e.Path != "" {
		return "unix", e.Path
	}
	return "tcp", net.JoinHostPort(e.Host, strconv.Itoa(e.Port))
}

// Forward is one tunnel. With a zero To it is a SOCKS proxy.
type Forward struct {
	Kind       ForwardKind
	Listen, To Endpoint
}

// String gives the form that ParseForward reads.
func (f Forward) String() string {
	if f.To == (Endpoint{}) {
		return f.Listen.String()
	}
	return f.Listen.String() + ":" + f.To.String()
}

// ParseForward reads the argument of ssh -L, -R or -D, such as 8080:localhost:80.
func ParseForward(kind ForwardKind, spec string) (Forward, error) {
	example := "8080:localhost:80"
	if kind == Dynamic {
		example = "1080"
	}
	bad := fmt.Errorf("%q is not a %s forward; write it like %s", spec, kind, example)
	expanded, err := expand(spec, true, nil)
	if err != nil {
		return Forward{}, err
	}
	fields := splitFields(expanded)
	n := len(fields)
	to := 0 // how many fields name the destination
	switch {
	case n > 1 && strings.Contains(fields[n-1], "/"):
		to = 1
	case n > 2:
		to = 2
	}
	f := Forward{Kind: kind}
	lowest := 1
	if kind == Remote {
		lowest = 0 // the server chooses
	}
	var ok bool
	if f.Listen, ok = parseEndpoint(fields[:n-to], lowest); !ok {
		return Forward{}, bad
	}
	if to > 0 {
		f.To, ok = parseEndpoint(fields[n-to:], 1)
	}
	if !ok || f.To.Host == "*" || kind != Remote && (kind != Local || to == 0) && (kind != Dynamic || to > 0) {
		return Forward{}, bad
	}
	return f, nil
}

// splitFields cuts at colons outside square brackets, and drops the brackets.
func splitFields(s string) []string {
	var fields []string
	for more := true; more; {
		var field string
		if inner, rest, ok := strings.Cut(s, "]:"); ok && s[0] == '[' {
			field, s = inner[1:], rest
		} else {
			field, s, more = strings.Cut(s, ":")
		}
		fields = append(fields, field)
	}
	return fields
}

func parseEndpoint(fields []string, lowest int) (Endpoint, bool) {
	var e Endpoint
	switch {
	case len(fields) == 1 && strings.Contains(fields[0], "/"):
		return Endpoint{Path: fields[0]}, true
	case len(fields) == 2 && fields[0] == "":
		e.Host = "*"
	case len(fields) == 2:
		e.Host = fields[0]
	case len(fields) != 1:
		return e, false
	}
	var err error
	e.Port, err = parsePort(fields[len(fields)-1], lowest)
	return e, err == nil && !strings.ContainsAny(e.Host, "[] ")
}
