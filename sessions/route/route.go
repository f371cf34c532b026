// Package route reaches the places that lie inside a machine's login: another
// account, a container, or a host that only that machine knows.
//
// A [Route] is a list of hops, each made from the command line that the user
// typed to get there ([Parse]). [Open] repeats those hops for every command,
// beside the user's terminal, and installs nothing on the way.
package route

import (
	"slices"
	"strings"
	"sync"

	"hearth/internal/text"
	"hearth/sessions/runner"
)

// Kind is the mechanism that a hop uses.
type Kind string

// The values of Kind.
const (
	Sudo      Kind = "sudo"
	Su        Kind = "su"
	Container Kind = "container"
	Pod       Kind = "pod"
	SSH       Kind = "ssh"
	Namespace Kind = "namespace" // of a process, as after chroot or unshare
)

// Hop is one step of a Route. Its JSON holds no secret.
type Hop struct {
	Kind Kind `json:"kind"`
	// Name is the account, container or host, as the user knows it.
	Name string `json:"name"`
	// Argv is the command line that makes the hop, without the command to run there. It starts in Dir.
	Argv []string `json:"argv,omitempty"`
	Dir  string   `json:"dir,omitempty"`
	// Selectors are the variables that tell that program where to go.
	Selectors runner.Env `json:"selectors,omitempty"`
	// Identity is how the far side identified itself at the first visit. Later visits must find the same.
	Identity string `json:"identity,omitempty"`

	secrets *secrets // shared by the hop's copies
}

// secrets holds what a hop needs and what must not be stored.
type secrets struct {
	env runner.Env

	mu       sync.Mutex
	password string
}

func (s *secrets) getPassword() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.password
}

func (s *secrets) setPassword(password string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.password = password
}

// AsUser returns the hop to another account of the same machine. kind is Sudo or Su.
func AsUser(kind Kind, user string) Hop { return Hop{Kind: kind, Name: user, secrets: &secrets{}} }

// ChangesMachine reports whether the far side has other files than the near one.
func (h Hop) ChangesMachine() bool { return h.Kind != Sudo && h.Kind != Su }

// String names the far side, and is safe to display.
func (h Hop) String() string {
	if h.Kind == Container || h.Kind == Pod || h.Kind == Namespace {
		return text.Line(string(h.Kind) + " " + h.Name)
	}
	return text.Line(h.Name)
}

// Same reports whether two hops lead to the same place in the same way.
func (h Hop) Same(other Hop) bool {
	return h.Kind == other.Kind && h.Name == other.Name && slices.Equal(h.Argv, other.Argv) && slices.Equal(h.Selectors, other.Selectors)
}

// Route leads from a machine's login to a place inside it. The empty Route stays at the login.
type Route []Hop

// Describe names the place, given the name of the machine, as in "root in container web on db-1". Of the accounts on
// the way, only one at the end of the route is named.
func (r Route) Describe(machine string) string {
	name, inside, account := machine, " on ", ""
	for _, hop := range r {
		switch hop.Kind {
		case Sudo, Su:
			account = hop.String() + inside
		case SSH:
			name, inside, account = hop.String()+" through "+name, " on ", ""
		default:
			name, inside, account = hop.String()+inside+name, " in ", ""
		}
	}
	return account + name
}

// String is the hops' names, such as "root › container web".
func (r Route) String() string {
	names := make([]string, len(r))
	for i, hop := range r {
		names[i] = hop.String()
	}
	return strings.Join(names, " › ")
}

// Passwords returns those that were typed for the route, to keep them from a model.
func (r Route) Passwords() (all []string) {
	for _, hop := range r {
		if hop.secrets != nil && hop.secrets.getPassword() != "" {
			all = append(all, hop.secrets.getPassword())
		}
	}
	return all
}

// selectorNames are the variables that a Hop stores. The rest of a program's environment may hold secrets.
var selectorNames = []string{
	"PATH", "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY", "COMPOSE_FILE",
	"COMPOSE_PROJECT_NAME", "CONTAINER_CONNECTION", "CONTAINERD_NAMESPACE", "KUBECONFIG", "AWS_PROFILE", "AWS_REGION", "SSH_AUTH_SOCK",
}

func selectors(env runner.Env) (kept runner.Env) {
	for _, name := range selectorNames {
		if value := env.Get(name); value != "" {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

// ThisComputer is where the routes of local panes start.
type ThisComputer struct{}

// Name implements stream.Machine.
func (ThisComputer) Name() string { return "this computer" }
