// Package mcp is Hearth's client for the Model Context Protocol.
//
// A [Registry] stores the user's servers, each with the tools that it listed last, so that a run can offer
// the tools without starting anything. [Registry.Call] starts a server at its first use, and keeps it
// until it fails or the registry is closed.
//
// Nothing that a server sends is trusted: every text is bounded and cleaned here, and what a server
// claims about its tools decides nothing.
package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/net/http/httpguts"
	"mvdan.cc/sh/v3/syntax"

	"hearth/inference/internal/transport"
	"hearth/inference/mask"
)

// DefaultTimeout limits a call, unless its server has a limit of its own.
const DefaultTimeout = time.Minute

// The keys of [Server.Hosts] that are not host names.
const (
	ThisComputer = "this computer"
	OtherHosts   = "other hosts"
)

// ErrPlainSecret says that a server was not saved, because its record would hold a secret.
var ErrPlainSecret = errors.New("holds what looks like a secret")

// Server is an MCP server, and what the user has decided about it.
type Server struct {
	Name string `json:"name"`
	// Command is a program with its arguments, which runs in Dir. A server has a Command or a URL.
	Command []string `json:"command,omitempty"`
	Dir     string   `json:"dir,omitempty"`
	URL     string   `json:"url,omitempty"`
	// Variables are a program's environment variables, or a URL's headers.
	Variables []Variable `json:"variables,omitempty"`
	// Trusted is the user's assurance that the server keeps what it gets on this computer.
	Trusted        bool `json:"trusted,omitempty"`
	TimeoutSeconds int  `json:"timeout_seconds,omitempty"`
	// Saved changes whenever the fields above do. A server that was started earlier is then restarted.
	Saved time.Time `json:"saved"`

	Disabled bool `json:"disabled,omitempty"`
	// Hosts says for which runs the server is on. A host without an entry follows OtherHosts, and the default is on.
	Hosts map[string]bool `json:"hosts,omitempty"`
	// DisabledTools and the keys of Allowed are the server's own names. Allowed holds the digest that the user allowed.
	DisabledTools []string          `json:"disabled_tools,omitempty"`
	Allowed       map[string]string `json:"allowed,omitempty"`

	// Listed says that Tools has come from the server.
	Listed bool   `json:"listed"`
	Tools  []Tool `json:"tools"`
	// Tested is when the user last had the tools listed.
	Tested time.Time `json:"tested,omitzero"`
}

// Variable is an environment variable or a header.
type Variable struct {
	Name string `json:"name"`
	// Value is never stored for a Secret. Saving moves it to the vault, and an empty one keeps what is there.
	Value  string `json:"value,omitempty"`
	Secret bool   `json:"secret,omitempty"`
}

// Permission decides what happens when a model wants a tool.
type Permission string

// The values of Permission.
const (
	Off     Permission = "off"
	Asks    Permission = "asks"
	Allowed Permission = "allowed"
	// Lapsed asks, because the server has changed the tool since the user allowed it.
	Lapsed Permission = "changed"
)

// Permission returns the permission that applies to a tool.
func (s Server) Permission(t Tool) Permission {
	digest, allowed := s.Allowed[t.Name]
	switch {
	case slices.Contains(s.DisabledTools, t.Name):
		return Off
	case !allowed:
		return Asks
	case digest != t.Digest:
		return Lapsed
	}
	return Allowed
}

// EnableTool switches a tool on or off.
func (s *Server) EnableTool(t Tool, on bool) {
	s.DisabledTools = slices.DeleteFunc(s.DisabledTools, func(name string) bool { return name == t.Name })
	if !on {
		s.DisabledTools = append(s.DisabledTools, t.Name)
	}
}

// AllowTool lets a tool run unasked for as long as it stays as t describes it, or makes it ask again.
func (s *Server) AllowTool(t Tool, allow bool) {
	if !allow {
		delete(s.Allowed, t.Name)
		return
	}
	if s.Allowed == nil {
		s.Allowed = map[string]string{}
	}
	s.Allowed[t.Name] = t.Digest
}

// FindTool takes the server's name for a tool, or the name that models call it by.
func (s Server) FindTool(name string) (Tool, bool) {
	for _, t := range s.Tools {
		if t.Name == name || t.FullName == name {
			return t, true
		}
	}
	return Tool{}, false
}

// EnableHost switches the server on or off for runs on a host, on ThisComputer or on OtherHosts.
func (s *Server) EnableHost(host string, on bool) {
	if s.Hosts == nil {
		s.Hosts = map[string]bool{}
	}
	s.Hosts[host] = on
}

// EnabledOn reports whether the server is on for a machine with these names. If they disagree, it is off.
func (s Server) EnabledOn(names ...string) bool {
	named := false
	for host, on := range s.Hosts {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) }) {
			if !on {
				return false
			}
			named = true
		}
	}
	on, chosen := s.Hosts[OtherHosts]
	return named || slices.Contains(names, ThisComputer) || on || !chosen
}

// SetVariable adds a variable, or replaces the one of its name.
func (s *Server) SetVariable(v Variable) {
	s.UnsetVariable(v.Name)
	s.Variables = append(s.Variables, v)
}

// UnsetVariable removes a variable, and reports whether there was one.
func (s *Server) UnsetVariable(name string) bool {
	before := len(s.Variables)
	s.Variables = slices.DeleteFunc(s.Variables, func(v Variable) bool {
		return v.Name == name || s.URL != "" && strings.EqualFold(v.Name, name)
	})
	return len(s.Variables) < before
}

// Destination is the program's name or the URL's host.
func (s Server) Destination() string {
	if len(s.Command) > 0 {
		return filepath.Base(s.Command[0])
	}
	address, err := url.Parse(s.URL)
	if err != nil {
		return s.Name
	}
	return address.Host
}

// origin is the scheme and the host of the URL, or empty for a program.
func (s Server) origin() string {
	scheme, _, found := strings.Cut(s.URL, "://")
	if !found {
		return ""
	}
	return strings.ToLower(scheme + "://" + s.Destination())
}

// Address is the URL, or the command as a shell would take it.
func (s Server) Address() string {
	words := slices.Clone(s.Command)
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
			words[i] = quoted
		}
	}
	return s.URL + strings.Join(words, " ")
}

// Summary counts the tools, as in "12 tools, 2 allowed, 1 off".
func (s Server) Summary() string {
	if !s.Listed {
		return "tools not listed yet"
	}
	counts := map[Permission]int{}
	for _, t := range s.Tools {
		counts[s.Permission(t)]++
	}
	summary := english.Plural(len(s.Tools), "tool", "")
	for _, permission := range []Permission{Allowed, Lapsed, Off} {
		if counts[permission] > 0 {
			summary += fmt.Sprintf(", %d %s", counts[permission], permission)
		}
	}
	return summary
}

// Check says why the server cannot be saved.
func (s Server) Check() error {
	const longestName, longestTimeout = 32, 24 * 60 * 60
	switch {
	case s.Name == "" || len(s.Name) > longestName || safeName(s.Name) != s.Name,
		strings.Contains(s.Name, separator), strings.Trim(s.Name, "_-") != s.Name:
		return fmt.Errorf("a server's name has 1 to %d letters and digits, with - or a single _ between them", longestName)
	case (len(s.Command) == 0 || s.Command[0] == "") && s.URL == "":
		return errors.New("a server needs a program or a URL")
	case len(s.Command) > 0 && s.URL != "":
		return errors.New("a server has a program or a URL, not both")
	case s.TimeoutSeconds < 0 || s.TimeoutSeconds > longestTimeout:
		return errors.New("the time limit must be between a second and a day")
	case holdsSecret(strings.Join(s.Command, " ")):
		return fmt.Errorf("the command %w; pass that in a secret variable", ErrPlainSecret)
	}
	for _, v := range s.Variables {
		if err := s.checkVariable(v); err != nil {
			return err
		}
	}
	if s.URL != "" {
		return s.checkURL()
	}
	return nil
}

func (s Server) checkURL() error {
	address, err := url.Parse(s.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("the URL must start with https:// or http://, and name a host")
	case address.User != nil || holdsSecret(s.URL):
		return fmt.Errorf("the URL %w; pass that in a secret header", ErrPlainSecret)
	case s.Trusted && !transport.Loopback(address.Hostname()):
		return errors.New("only a server on this computer can be trusted with secrets")
	}
	return nil
}

func (s Server) checkVariable(v Variable) error {
	kind, line := "variable", v.Name+"="+v.Value
	if s.URL != "" {
		kind, line = "header", v.Name+": "+v.Value
	}
	switch {
	case !httpguts.ValidHeaderFieldName(v.Name): // it may be a pasted secret, so it is not repeated
		return fmt.Errorf("a %s's name is one word, without its value", kind)
	case strings.ContainsRune(v.Value, 0) || s.URL != "" && !httpguts.ValidHeaderFieldValue(v.Value):
		return fmt.Errorf("the value of the %s %s holds a control character", kind, v.Name)
	case !v.Secret && holdsSecret(line):
		return fmt.Errorf("the %s %s %w; make it a secret %[1]s, which is kept in the vault", kind, v.Name, ErrPlainSecret)
	}
	return nil
}

func holdsSecret(text string) bool {
	_, count := mask.Text(text)
	return count > 0
}
